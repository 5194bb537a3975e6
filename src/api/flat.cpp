// rushlight/c/flat.h: scenes, their looks and their parts.
#include "api/flat_scenes.hpp"
#include "core/per_thread.hpp"

using namespace rushlight::c;
using namespace rushlight::flat;

Registry<rush_flat_scene, SharedLevel>& rushlight::c::levels() {
  // It is never destroyed: a host's own statics may destroy handles as the process ends.
  static auto& all = *new Registry<rush_flat_scene, SharedLevel>("2D scene");
  return all;
}

namespace {

template <class Value>
rush_result add(rush_flat_scene scene, const auto* desc, auto* handle) {
  return edit_level(scene, [&](Scene& it) { give(handle, it.add(take<Value>(desc))); });
}

template <class IdType>
rush_result get(rush_flat_scene scene, Handle auto handle, auto* desc) {
  return look_at_level(scene, [&](const Level& it) { tell(desc, it.scene.get(to_id<IdType>(handle))); });
}

/// What the descriptor does not have, such as a layer's properties, stays.
template <class IdType>
rush_result set(rush_flat_scene scene, Handle auto handle, const auto* desc) {
  const auto id = to_id<IdType>(handle);
  return edit_level(scene, [&](Scene& it) { it.set(id, take(desc, it.get(id))); });
}

template <class IdType>
rush_result discard(rush_flat_scene scene, Handle auto handle) {
  return edit_level(scene, [&](Scene& it) { it.remove(to_id<IdType>(handle)); });
}

}  // namespace

rush_result rush_flat_scene_create(rush_flat_scene* scene) {
  return guard([&] {
    required("scene", scene);
    *scene = levels().add(std::make_shared<SharedLevel>());
  });
}

rush_result rush_flat_scene_create_dungeon(rush_flat_scene* scene) {
  return guard([&] {
    required("scene", scene);
    const auto shared = std::make_shared<SharedLevel>();
    shared->level = make_dungeon();
    *scene = levels().add(shared);
  });
}

rush_result rush_flat_scene_destroy(rush_flat_scene scene) {
  return guard([&] { levels().remove(scene); });
}

rush_result rush_flat_scene_view(rush_flat_scene scene, rush_flat_view* view) {
  return look_at_level(scene, [&](const Level& it) { tell(view, it.view); });
}

rush_result rush_flat_scene_animate(rush_flat_scene scene, double seconds) {
  return with_locked<std::unique_lock>(levels(), scene, [&](SharedLevel& shared) {
    rushlight::check_finite("seconds", seconds);
    if (shared.level.animate) shared.level.animate(shared.level.scene, seconds);
  });
}

rush_result rush_flat_look_defaults(rush_flat_look_desc* desc) {
  return tell_defaults<Look>(desc);
}

rush_result rush_flat_look_get(rush_flat_scene scene, rush_flat_look_desc* desc) {
  return look_at_level(scene, [&](const Level& it) { tell(desc, it.scene.look()); });
}

rush_result rush_flat_look_set(rush_flat_scene scene, const rush_flat_look_desc* desc) {
  return edit_level(scene, [&](Scene& it) { it.set(take(desc, it.look())); });
}

rush_result rush_flat_setting_get(rush_flat_scene scene, const char* key, const char** value) {
  return look_at_level(scene, [&](const Level& it) {
    thread_local auto& text = rushlight::new_for_thread<std::string>();
    text = setting_of(it.scene.look(), required("key", key));
    *required("value", value) = text.c_str();
  });
}

const char* rush_flat_setting_key(size_t index) {
  const char* key = nullptr;
  guard([&] { key = index < list_settings().size() ? list_settings()[index].key.c_str() : nullptr; });
  return key;
}

rush_result rush_flat_setting_set(rush_flat_scene scene, const char* key, const char* value) {
  return edit_level(scene, [&](Scene& it) {
    Look look = it.look();
    apply_setting(look, required("key", key), required("value", value));
    it.set(std::move(look));
  });
}

rush_result rush_flat_tile_add(rush_flat_scene scene, rush_flat_sheet sheet, const int32_t area[4],
                               rush_flat_tile* tile) {
  const Rect rectangle = area ? Rect{area[0], area[1], area[2], area[3]} : Rect{};
  return edit_level(scene, [&](Scene& it) { give(tile, it.add(Tile{to_id<SheetId>(sheet), rectangle})); });
}

rush_result rush_flat_tile_add_with(rush_flat_scene scene, const rush_flat_tile_desc* desc, rush_flat_tile* tile) {
  return edit_level(scene, [&](Scene& it) { give(tile, it.add(take_tile(desc))); });
}

rush_result rush_flat_tile_get(rush_flat_scene scene, rush_flat_tile tile, rush_flat_tile_desc* desc) {
  return look_at_level(scene, [&](const Level& it) { tell_tile(desc, it.scene.get(to_id<TileId>(tile))); });
}

rush_result rush_flat_layer_property_list(rush_flat_scene scene, rush_flat_layer layer, rush_flat_property* properties,
                                          size_t capacity, size_t* count) {
  return look_at_level(scene, [&](const Level& it) {
    tell_list(it.scene.get(to_id<LayerId>(layer)).properties, properties, capacity, count, to_c_property);
  });
}

rush_result rush_flat_layer_set_properties(rush_flat_scene scene, rush_flat_layer layer,
                                           const rush_flat_property* properties, size_t count) {
  return edit_level(scene, [&](Scene& it) {
    Layer changed = it.get(to_id<LayerId>(layer));
    changed.properties = take_properties(properties, count);
    it.set(to_id<LayerId>(layer), std::move(changed));
  });
}

rush_result rush_flat_cell_get(rush_flat_scene scene, rush_flat_layer layer, int32_t column, int32_t row,
                               rush_flat_tile* tile, rush_flat_flip* flip) {
  return look_at_level(scene, [&](const Level& it) {
    const Cell cell = it.scene.cell(to_id<LayerId>(layer), column, row);
    give(required("tile", tile), cell.tile);
    if (flip) *flip = {cell.flip.horizontal, cell.flip.vertical, cell.flip.diagonal};
  });
}

rush_result rush_flat_cell_set(rush_flat_scene scene, rush_flat_layer layer, int32_t column, int32_t row,
                               rush_flat_tile tile, const rush_flat_flip* flip) {
  const Cell cell{to_id<TileId>(tile), flip ? Flip{flip->horizontal, flip->vertical, flip->diagonal} : Flip{}};
  return edit_level(scene, [&](Scene& it) { it.set_cell(to_id<LayerId>(layer), column, row, cell); });
}

rush_result rush_flat_cell_get_with(rush_flat_scene scene, rush_flat_layer layer, int32_t column, int32_t row,
                                    rush_flat_cell* cell) {
  return look_at_level(scene, [&](const Level& it) {
    Cell value = it.scene.cell(to_id<LayerId>(layer), column, row);
    link(ToC{}, *required("cell", cell), value);
  });
}

rush_result rush_flat_cell_set_with(rush_flat_scene scene, rush_flat_layer layer, int32_t column, int32_t row,
                                    const rush_flat_cell* cell) {
  return edit_level(scene, [&](Scene& it) {
    rush_flat_cell given = *required("cell", cell);
    Cell value;
    link(FromC{}, given, value);
    it.set_cell(to_id<LayerId>(layer), column, row, value);
  });
}

rush_result rush_flat_cell_at(rush_flat_scene scene, rush_flat_layer layer, float x, float y, int32_t index[2]) {
  return look_at_level(scene, [&](const Level& it) {
    const CellIndex found = it.scene.cell_at(to_id<LayerId>(layer), {x, y});
    std::memcpy(required("index", index), &found, sizeof found);
  });
}

rush_result rush_flat_cell_center(rush_flat_scene scene, rush_flat_layer layer, int32_t column, int32_t row,
                                  float point[2]) {
  return look_at_level(scene, [&](const Level& it) {
    const rushlight::Vec2 center = it.scene.cell_center(to_id<LayerId>(layer), column, row);
    std::memcpy(required("point", point), &center, sizeof center);
  });
}

rush_result rush_flat_layer_find(rush_flat_scene scene, const char* name, rush_flat_layer* layer) {
  return look_at_level(
      scene, [&](const Level& it) { give(required("layer", layer), it.scene.find_layer(required("name", name))); });
}

rush_result rush_flat_layer_list(rush_flat_scene scene, rush_flat_layer* layers, size_t capacity, size_t* count) {
  return look_at_level(scene, [&](const Level& it) { tell_list(it.scene.layers(), layers, capacity, count); });
}

rush_result rush_flat_light_list(rush_flat_scene scene, rush_flat_light* lights, size_t capacity, size_t* count) {
  return look_at_level(scene, [&](const Level& it) { tell_list(it.scene.lights(), lights, capacity, count); });
}

rush_result rush_flat_light_at(rush_flat_scene scene, float x, float y, rush_flat_sprite ignoring, float color[3]) {
  const rush_flat_probe probe{sizeof probe, {x, y}, every_mask, ignoring};
  return rush_flat_light_at_probe(scene, &probe, color);
}

rush_result rush_flat_light_at_probe(rush_flat_scene scene, const rush_flat_probe* probe, float color[3]) {
  return look_at_level(scene, [&](const Level& it) {
    const rushlight::Color light = it.scene.light_at(take<Probe>(probe));
    std::memcpy(required("color", color), &light, sizeof light);
  });
}

// The rest differ only in their types.

rush_result rush_flat_probe_defaults(rush_flat_probe* probe) {
  return tell_defaults<Probe>(probe);
}

rush_result rush_flat_tile_defaults(rush_flat_tile_desc* desc) {
  return tell_defaults<Tile>(desc);
}

rush_result rush_flat_sheet_list(rush_flat_scene scene, rush_flat_sheet* sheets, size_t capacity, size_t* count) {
  return look_at_level(scene, [&](const Level& it) { tell_list(it.scene.sheets(), sheets, capacity, count); });
}

rush_result rush_flat_tile_list(rush_flat_scene scene, rush_flat_tile* tiles, size_t capacity, size_t* count) {
  return look_at_level(scene, [&](const Level& it) { tell_list(it.scene.tiles(), tiles, capacity, count); });
}

rush_result rush_flat_sprite_list(rush_flat_scene scene, rush_flat_sprite* sprites, size_t capacity, size_t* count) {
  return look_at_level(scene, [&](const Level& it) { tell_list(it.scene.sprites(), sprites, capacity, count); });
}

rush_result rush_flat_occluder_list(rush_flat_scene scene, rush_flat_occluder* occluders, size_t capacity,
                                    size_t* count) {
  return look_at_level(scene, [&](const Level& it) { tell_list(it.scene.occluders(), occluders, capacity, count); });
}

rush_result rush_flat_sheet_defaults(rush_flat_sheet_desc* desc) {
  return tell_defaults<Sheet>(desc);
}

rush_result rush_flat_sheet_add(rush_flat_scene scene, const rush_flat_sheet_desc* desc, rush_flat_sheet* sheet) {
  return add<Sheet>(scene, desc, sheet);
}

rush_result rush_flat_sheet_remove(rush_flat_scene scene, rush_flat_sheet sheet) {
  return discard<SheetId>(scene, sheet);
}

rush_result rush_flat_tile_remove(rush_flat_scene scene, rush_flat_tile tile) {
  return discard<TileId>(scene, tile);
}

rush_result rush_flat_layer_defaults(rush_flat_layer_desc* desc) {
  return tell_defaults<Layer>(desc);
}

rush_result rush_flat_layer_add(rush_flat_scene scene, const rush_flat_layer_desc* desc, rush_flat_layer* layer) {
  return add<Layer>(scene, desc, layer);
}

rush_result rush_flat_layer_get(rush_flat_scene scene, rush_flat_layer layer, rush_flat_layer_desc* desc) {
  return get<LayerId>(scene, layer, desc);
}

rush_result rush_flat_layer_set(rush_flat_scene scene, rush_flat_layer layer, const rush_flat_layer_desc* desc) {
  return set<LayerId>(scene, layer, desc);
}

rush_result rush_flat_layer_remove(rush_flat_scene scene, rush_flat_layer layer) {
  return discard<LayerId>(scene, layer);
}

rush_result rush_flat_sprite_defaults(rush_flat_sprite_desc* desc) {
  return tell_defaults<Sprite>(desc);
}

rush_result rush_flat_sprite_add(rush_flat_scene scene, const rush_flat_sprite_desc* desc, rush_flat_sprite* sprite) {
  return add<Sprite>(scene, desc, sprite);
}

rush_result rush_flat_sprite_get(rush_flat_scene scene, rush_flat_sprite sprite, rush_flat_sprite_desc* desc) {
  return get<SpriteId>(scene, sprite, desc);
}

rush_result rush_flat_sprite_set(rush_flat_scene scene, rush_flat_sprite sprite, const rush_flat_sprite_desc* desc) {
  return set<SpriteId>(scene, sprite, desc);
}

rush_result rush_flat_sprite_remove(rush_flat_scene scene, rush_flat_sprite sprite) {
  return discard<SpriteId>(scene, sprite);
}

rush_result rush_flat_light_defaults(rush_flat_light_desc* desc) {
  return tell_defaults<Light>(desc);
}

rush_result rush_flat_light_add(rush_flat_scene scene, const rush_flat_light_desc* desc, rush_flat_light* light) {
  return add<Light>(scene, desc, light);
}

rush_result rush_flat_light_get(rush_flat_scene scene, rush_flat_light light, rush_flat_light_desc* desc) {
  return get<LightId>(scene, light, desc);
}

rush_result rush_flat_light_set(rush_flat_scene scene, rush_flat_light light, const rush_flat_light_desc* desc) {
  return set<LightId>(scene, light, desc);
}

rush_result rush_flat_light_remove(rush_flat_scene scene, rush_flat_light light) {
  return discard<LightId>(scene, light);
}

rush_result rush_flat_occluder_defaults(rush_flat_occluder_desc* desc) {
  return tell_defaults<Occluder>(desc);
}

rush_result rush_flat_occluder_add(rush_flat_scene scene, const rush_flat_occluder_desc* desc,
                                   rush_flat_occluder* occluder) {
  return add<Occluder>(scene, desc, occluder);
}

rush_result rush_flat_occluder_get(rush_flat_scene scene, rush_flat_occluder occluder, rush_flat_occluder_desc* desc) {
  return get<OccluderId>(scene, occluder, desc);
}

rush_result rush_flat_occluder_set(rush_flat_scene scene, rush_flat_occluder occluder,
                                   const rush_flat_occluder_desc* desc) {
  return set<OccluderId>(scene, occluder, desc);
}

rush_result rush_flat_occluder_remove(rush_flat_scene scene, rush_flat_occluder occluder) {
  return discard<OccluderId>(scene, occluder);
}
