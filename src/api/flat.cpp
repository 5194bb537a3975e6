// rushlight/c/flat.h
#include <shared_mutex>

#include "api/flat_links.hpp"
#include "rushlight/flat/level.hpp"

using namespace rushlight::c;
using namespace rushlight::flat;
using rushlight::Color;

namespace {

struct SharedLevel {
  Level level;
  std::shared_mutex mutex;
};

struct SharedRenderer {
  Renderer renderer;
  std::mutex mutex;
};

// They are never destroyed: a host's own statics may destroy handles as the process ends.
auto& levels = *new Registry<rush_flat_scene, SharedLevel>("2D scene");
auto& renderers = *new Registry<rush_flat_renderer, SharedRenderer>("2D renderer");

rush_result look_at(rush_flat_scene scene, auto work) {
  return with_locked<std::shared_lock>(levels, scene, [&](const SharedLevel& shared) { work(shared.level); });
}

rush_result edit(rush_flat_scene scene, auto work) {
  return with_locked<std::unique_lock>(levels, scene, [&](SharedLevel& shared) { work(shared.level.scene); });
}

template <class Value>
rush_result add(rush_flat_scene scene, const auto* desc, auto* handle) {
  return edit(scene, [&](Scene& it) { give(handle, it.add(take<Value>(desc))); });
}

template <class IdType>
rush_result get(rush_flat_scene scene, Handle auto handle, auto* desc) {
  return look_at(scene, [&](const Level& it) { tell(desc, it.scene.get(to_id<IdType>(handle))); });
}

/// What the descriptor does not have, such as a layer's properties, stays.
template <class IdType>
rush_result set(rush_flat_scene scene, Handle auto handle, const auto* desc) {
  const auto id = to_id<IdType>(handle);
  return edit(scene, [&](Scene& it) { it.set(id, take(desc, it.get(id))); });
}

template <class IdType>
rush_result discard(rush_flat_scene scene, Handle auto handle) {
  return edit(scene, [&](Scene& it) { it.remove(to_id<IdType>(handle)); });
}

template <class Pixels>
Pixels to_pixels(const rush_pixels* given) {
  if (!given) return {};
  return {given->data, {given->size[0], given->size[1]}, given->stride, given->bgra};
}

rush_result draw(rush_flat_renderer renderer, rush_flat_scene scene, auto work) {
  return look_at(scene, [&](const Level& it) {
    const std::shared_ptr<SharedRenderer> shared = renderers[renderer];
    const std::scoped_lock lock(shared->mutex);
    work(shared->renderer, it.scene);
  });
}

}  // namespace

rush_result rush_flat_scene_create(rush_flat_scene* scene) {
  return guard([&] {
    required("scene", scene);
    *scene = levels.add(std::make_shared<SharedLevel>());
  });
}

rush_result rush_flat_scene_load(const char* path, bool confined, rush_flat_scene* scene) {
  const rush_load_options options{sizeof options, confined};
  return rush_flat_scene_load_with(path, &options, scene);
}

rush_result rush_flat_scene_load_with(const char* path, const rush_load_options* options, rush_flat_scene* scene) {
  return guard([&] {
    required("scene", scene);
    const auto shared = std::make_shared<SharedLevel>();
    shared->level = load_level(to_path(path), take_load_options(options));
    *scene = levels.add(shared);
  });
}

rush_result rush_flat_scene_destroy(rush_flat_scene scene) {
  return guard([&] { levels.remove(scene); });
}

rush_result rush_flat_scene_view(rush_flat_scene scene, rush_flat_view* view) {
  return look_at(scene, [&](const Level& it) { tell(view, it.view); });
}

rush_result rush_flat_setting_set(rush_flat_scene scene, const char* key, const char* value) {
  return edit(scene, [&](Scene& it) {
    Look look = it.look();
    apply_setting(look, required("key", key), required("value", value));
    it.set(std::move(look));
  });
}

rush_result rush_flat_map_object_list(rush_flat_scene scene, rush_flat_map_object* objects, size_t capacity,
                                      size_t* count) {
  return look_at(scene, [&](const Level& it) {
    tell_list(it.objects, objects, capacity, count, [way = ToC{}](const MapObject& value) {
      rush_flat_map_object desc{};
      LINK(name), LINK(type), LINK(position), LINK(size), LINK(sprite), LINK(light), LINK(occluder);
      return desc;
    });
  });
}

rush_result rush_flat_sheet_load(rush_flat_scene scene, const char* path, rush_flat_sheet* sheet) {
  return edit(scene, [&](Scene& it) { give(sheet, it.add(load_sheet(to_path(path)))); });
}

rush_result rush_flat_tile_add(rush_flat_scene scene, rush_flat_sheet sheet, const int32_t area[4],
                               rush_flat_tile* tile) {
  const Rect rectangle = area ? Rect{area[0], area[1], area[2], area[3]} : Rect{};
  return edit(scene, [&](Scene& it) { give(tile, it.add(Tile{to_id<SheetId>(sheet), rectangle})); });
}

rush_result rush_flat_cell_get(rush_flat_scene scene, rush_flat_layer layer, int32_t column, int32_t row,
                               rush_flat_tile* tile, rush_flat_flip* flip) {
  return look_at(scene, [&](const Level& it) {
    const Cell cell = it.scene.cell(to_id<LayerId>(layer), column, row);
    give(required("tile", tile), cell.tile);
    if (flip) *flip = {cell.flip.horizontal, cell.flip.vertical, cell.flip.diagonal};
  });
}

rush_result rush_flat_cell_set(rush_flat_scene scene, rush_flat_layer layer, int32_t column, int32_t row,
                               rush_flat_tile tile, const rush_flat_flip* flip) {
  const Cell cell{to_id<TileId>(tile), flip ? Flip{flip->horizontal, flip->vertical, flip->diagonal} : Flip{}};
  return edit(scene, [&](Scene& it) { it.set_cell(to_id<LayerId>(layer), column, row, cell); });
}

rush_result rush_flat_layer_list(rush_flat_scene scene, rush_flat_layer* layers, size_t capacity, size_t* count) {
  return look_at(scene, [&](const Level& it) { tell_list(it.scene.layers(), layers, capacity, count); });
}

rush_result rush_flat_light_list(rush_flat_scene scene, rush_flat_light* lights, size_t capacity, size_t* count) {
  return look_at(scene, [&](const Level& it) { tell_list(it.scene.lights(), lights, capacity, count); });
}

rush_result rush_flat_light_at(rush_flat_scene scene, float x, float y, rush_flat_sprite ignoring, float color[3]) {
  return look_at(scene, [&](const Level& it) {
    const Color light = it.scene.light_at({.position = {x, y}, .ignoring = to_id<SpriteId>(ignoring)});
    std::memcpy(required("color", color), &light, sizeof light);
  });
}

rush_result rush_flat_renderer_create(rush_flat_renderer* renderer) {
  return guard([&] {
    required("renderer", renderer);
    *renderer = renderers.add(std::make_shared<SharedRenderer>());
  });
}

rush_result rush_flat_renderer_destroy(rush_flat_renderer renderer) {
  return guard([&] { renderers.remove(renderer); });
}

rush_result rush_flat_output_size(rush_flat_scene scene, const rush_flat_view* view, int32_t size[2]) {
  return look_at(scene, [&](const Level& it) {
    const auto [width, height] = take<View>(view).size;
    rushlight::check_between("width", width, 1, rushlight::Image::max_side);
    rushlight::check_between("height", height, 1, rushlight::Image::max_side);
    required("size", size)[0] = width * it.scene.look().upscale;
    size[1] = height * it.scene.look().upscale;
  });
}

rush_result rush_flat_render(rush_flat_renderer renderer, rush_flat_scene scene, const rush_flat_view* view,
                             const rush_pixels* target) {
  return draw(renderer, scene, [&](Renderer& drawing, const Scene& it) {
    drawing.render(it, take<View>(view), to_pixels<Pixels>(required("target", target)));
  });
}

rush_result rush_flat_relight(rush_flat_renderer renderer, rush_flat_scene scene, const rush_flat_view* view,
                              const rush_pixels* color, const rush_pixels* normal, const rush_pixels* target) {
  return draw(renderer, scene, [&](Renderer& drawing, const Scene& it) {
    drawing.relight(it, take<View>(view), {to_pixels<ConstPixels>(color), to_pixels<ConstPixels>(normal)},
                    to_pixels<Pixels>(required("target", target)));
  });
}

// The rest differ only in their types.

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
