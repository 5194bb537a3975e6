// rushlight/c/flat.h: what a map's file said.
#include "api/flat_scenes.hpp"

using namespace rushlight::c;
using namespace rushlight::flat;

namespace {

template <class Item>
const Item& listed_at(const std::vector<Item>& items, std::size_t index) {
  if (index >= items.size()) {
    rushlight::fail(rushlight::ErrorCode::invalid_argument, "index: must be below {}, got {}", items.size(), index);
  }
  return items[index];
}

}  // namespace

rush_result rush_flat_level_list(rush_flat_scene scene, rush_flat_level* levels, size_t capacity, size_t* count) {
  return look_at_level(scene, [&](const Level& it) { tell_list(it.levels, levels, capacity, count, to_c_level); });
}

rush_result rush_flat_map_property_list(rush_flat_scene scene, rush_flat_property* properties, size_t capacity,
                                        size_t* count) {
  return look_at_level(scene,
                       [&](const Level& it) { tell_list(it.properties, properties, capacity, count, to_c_property); });
}

rush_result rush_flat_map_object_list(rush_flat_scene scene, rush_flat_map_object* objects, size_t capacity,
                                      size_t* count) {
  return look_at_level(scene, [&](const Level& it) {
    tell_list(it.objects, objects, capacity, count, [way = ToC{}](const MapObject& value) {
      rush_flat_map_object desc{};
      LINK(name), LINK(type), LINK(position), LINK(size), LINK(sprite), LINK(light), LINK(occluder);
      return desc;
    });
  });
}

rush_result rush_flat_map_object_get(rush_flat_scene scene, size_t index, rush_flat_map_object_desc* desc) {
  return look_at_level(scene, [&](const Level& it) { tell(desc, listed_at(it.objects, index)); });
}

rush_result rush_flat_map_object_property_list(rush_flat_scene scene, size_t index, rush_flat_property* properties,
                                               size_t capacity, size_t* count) {
  return look_at_level(scene, [&](const Level& it) {
    tell_list(listed_at(it.objects, index).properties, properties, capacity, count, to_c_property);
  });
}

rush_result rush_flat_tileset_list(rush_flat_scene scene, const char** names, size_t capacity, size_t* count) {
  return look_at_level(scene, [&](const Level& it) {
    tell_list(it.tilesets, names, capacity, count, [](const Tileset& tileset) { return tileset.name.c_str(); });
  });
}

rush_result rush_flat_tileset_tile_list(rush_flat_scene scene, size_t index, rush_flat_numbered_tile* tiles,
                                        size_t capacity, size_t* count) {
  return look_at_level(scene, [&](const Level& it) {
    tell_list(listed_at(it.tilesets, index).tiles, tiles, capacity, count, [](const auto& entry) {
      return rush_flat_numbered_tile{entry.first, to_handle<rush_flat_tile>(entry.second)};
    });
  });
}
