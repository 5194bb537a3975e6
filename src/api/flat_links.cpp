#include "api/flat_links.hpp"

#include <span>

#include "core/per_thread.hpp"

namespace rushlight::c {
namespace {

template <class Item>
std::span<const Item> given_array(const char* name, const Item* items, std::size_t count) {
  return {count > 0 ? required(name, items) : items, count};
}

template <class Item>
const Item* first_or_null(const std::vector<Item>& items) {
  return items.empty() ? nullptr : items.data();
}

}  // namespace

flat::Properties take_properties(const rush_flat_property* properties, std::size_t count) {
  flat::Properties taken;
  for (const rush_flat_property& given : given_array("properties", properties, count)) {
    check_between("a property's type", given.type, RUSH_PROPERTY_FLAG, RUSH_PROPERTY_TEXT);
    flat::Property& value = taken[required("a property's name", given.name)];
    if (given.type == RUSH_PROPERTY_FLAG) value = given.flag;
    if (given.type == RUSH_PROPERTY_NUMBER) value = given.number;
    if (given.type == RUSH_PROPERTY_TEXT) value = std::string(required("a property's text", given.text));
  }
  return taken;
}

rush_flat_property to_c_property(const flat::Properties::value_type& entry) {
  const auto& [name, value] = entry;
  rush_flat_property property{name.c_str(), static_cast<rush_flat_property_type>(value.index()), false, 0, ""};
  if (const bool* flag = std::get_if<bool>(&value)) property.flag = *flag;
  if (const double* number = std::get_if<double>(&value)) property.number = *number;
  if (const std::string* text = std::get_if<std::string>(&value)) property.text = text->c_str();
  return property;
}

flat::Tile take_tile(const rush_flat_tile_desc* given) {
  flat::Tile tile = take<flat::Tile>(given);
  const rush_flat_tile_desc desc = read_sized(given, rush_flat_tile_desc{});
  for (rush_flat_outline shape : given_array("shapes", desc.shapes, desc.shape_count))
    link_outline(FromC{}, shape, tile.shapes.emplace_back());
  for (const rush_flat_animation_step& step : given_array("animation", desc.animation, desc.animation_count))
    tile.animation.push_back({to_id<flat::TileId>(step.tile), step.seconds});
  tile.properties = take_properties(desc.properties, desc.property_count);
  return tile;
}

void tell_tile(rush_flat_tile_desc* target, const flat::Tile& tile) {
  thread_local auto& shapes = new_for_thread<std::vector<rush_flat_outline>>();
  thread_local auto& steps = new_for_thread<std::vector<rush_flat_animation_step>>();
  thread_local auto& properties = new_for_thread<std::vector<rush_flat_property>>();
  shapes.clear(), steps.clear(), properties.clear();
  for (const flat::Outline& shape : tile.shapes)
    link_outline(ToC{}, shapes.emplace_back(), const_cast<flat::Outline&>(shape));
  for (const auto& [shown, seconds] : tile.animation) steps.push_back({to_handle<rush_flat_tile>(shown), seconds});
  for (const auto& entry : tile.properties) properties.push_back(to_c_property(entry));

  auto desc = describe<rush_flat_tile_desc>(tile);
  desc.shapes = first_or_null(shapes), desc.shape_count = shapes.size();
  desc.animation = first_or_null(steps), desc.animation_count = steps.size();
  desc.properties = first_or_null(properties), desc.property_count = properties.size();
  write_sized(target, desc);
}

}  // namespace rushlight::c
