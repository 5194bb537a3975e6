#pragma once

#include "api/descriptors.hpp"
#include "rushlight/c/flat.h"
#include "rushlight/flat/level.hpp"

// The 2D scene's structs, field by field.
namespace rushlight::c {

void link(auto way, rush_flat_view& desc, flat::View& value) {
  LINK(size), LINK(position), LINK(time), LINK(parallax), LINK(threads);
}

void link(auto way, rush_flat_sheet_desc& desc, flat::Sheet& value) {
  link_image(way, "color", desc.color, value.color);
  link_image(way, "normal", desc.normal, value.normal, true);
  link_image(way, "emission", desc.emission, value.emission, true);
  way("green_down", desc.green_down, value.normal_format.green_down);
  way("red_left", desc.red_left, value.normal_format.red_left);
  LINK(bevel);
}

void link(auto way, rush_flat_blocking& desc, flat::Blocking& value) {
  LINK(transmission), LINK(height), LINK(mask);
}

void link(auto way, rush_flat_grid& desc, flat::Grid& value) {
  way("orientation", desc.orientation, value.orientation, RUSH_GRID_HEXAGONAL);
  LINK(origin), LINK(stagger_columns), LINK(stagger_even), LINK(hex_side);
}

void link(auto way, rush_flat_cell& desc, flat::Cell& value) {
  LINK(tile), LINK(flip), LINK(turns);
}

void link(auto way, rush_flat_layer_desc& desc, flat::Layer& value) {
  LINK(name), LINK(order), LINK(cell_size), LINK(offset), LINK(parallax), LINK(parallax_origin), LINK(repeat);
  LINK(tint), LINK(visible), LINK(lit), LINK(mask), LINK(level);
  link(way, desc.grid, value.grid);
  way("draw_order", desc.draw_order, value.draw_order, RUSH_ORDER_BY_Y);
  way("casts", desc.casts, value.casts, RUSH_CASTS_ALPHA);
  link(way, desc.blocking, value.blocking);
}

void link(auto way, rush_flat_sprite_desc& desc, flat::Sprite& value) {
  LINK(tile), LINK(layer), LINK(position), LINK(pivot), LINK(scale), LINK(rotation), LINK(flip), LINK(tint);
  LINK(order), LINK(visible), LINK(animation_start), LINK(upright), LINK(footprint);
  way("casts", desc.casts, value.casts, RUSH_CASTS_ALPHA);
  link(way, desc.blocking, value.blocking);
}

void link(auto way, rush_flat_light_desc& desc, flat::Light& value) {
  way("type", desc.type, value.type, RUSH_FLAT_DIRECTIONAL);
  LINK(position), LINK(radius), LINK(color), LINK(intensity), LINK(radial_falloff), LINK(height), LINK(normal_strength);
  LINK(angle), LINK(spread), LINK(cone_softness), LINK(softness), LINK(glow), LINK(cast_shadows), LINK(mask);
  LINK(flicker), LINK(flicker_speed);
}

/// For any struct with `points`, `point_count` and `closed`.
template <class Way>
void link_outline(Way way, auto& desc, flat::Outline& value) {
  if constexpr (!Way::reads_c) desc.point_count = value.points.size();
  if (Way::reads_c && desc.point_count > 0) required("points", desc.points);
  link_array(way, "point_count", desc.points, desc.point_count, value.points);
  LINK(closed);
}

void link(auto way, rush_flat_occluder_desc& desc, flat::Occluder& value) {
  link_outline(way, desc, value.outline);
  LINK(position);
  link(way, desc.blocking, value.blocking);
}

template <class Way>
void link(Way way, rush_flat_look_desc& desc, flat::Look& value) {
  way("ambient", desc.ambient, static_cast<Color&>(value.ambient));
  LINK(background), LINK(shadows), LINK(wall_depth), LINK(light_scale), LINK(emission_scale);
  LINK(bounce), LINK(emission_glow), LINK(bounce_distance), LINK(exposure), LINK(bands), LINK(upscale), LINK(scanlines);
  LINK(smooth_scroll);
  way("automatic_ambient", desc.automatic_ambient, value.ambient.automatic);
  way("tonemap", desc.tonemap, value.tonemap, RUSH_TONEMAP_NONE);
  way("dither", desc.dither, value.dither, RUSH_DITHER_BLUE_NOISE);
  if constexpr (!Way::reads_c) desc.palette_count = value.palette.size();
  if (Way::reads_c && desc.palette_count > 0) required("palette", desc.palette);
  link_array(way, "palette_count", desc.palette, desc.palette_count, value.palette);
}

void link(auto way, rush_flat_probe& desc, flat::Probe& value) {
  LINK(position), LINK(mask), LINK(ignoring), LINK(time);
}

void link(auto way, rush_flat_stats& desc, flat::Stats& value) {
  LINK(frame_ms), LINK(compose_ms), LINK(light_ms), LINK(bounce_ms), LINK(finish_ms);
  LINK(lights), LINK(edges), LINK(rows_composed);
}

void link(auto way, rush_flat_map_object_desc& desc, flat::MapObject& value) {
  LINK(id), LINK(name), LINK(type), LINK(layer), LINK(position), LINK(size), LINK(rotation);
  LINK(sprite), LINK(light), LINK(occluder);
  link_outline(way, desc.outline, value.outline);
}

/// All but its arrays, whose items C lays out differently: take_tile() and tell_tile() add those.
void link(auto way, rush_flat_tile_desc& desc, flat::Tile& value) {
  LINK(sheet), LINK(area), LINK(offset), LINK(scale);
}

/// Its text points into `value`.
inline rush_flat_level to_c_level(const flat::LevelInfo& value) {
  const ToC way;
  rush_flat_level desc{};
  LINK(name), LINK(id), LINK(world), LINK(position), LINK(size), LINK(depth);
  return desc;
}

flat::Tile take_tile(const rush_flat_tile_desc* given);
void tell_tile(rush_flat_tile_desc* target, const flat::Tile& tile);

flat::Properties take_properties(const rush_flat_property* properties, std::size_t count);
/// Its text points into `entry`.
rush_flat_property to_c_property(const flat::Properties::value_type& entry);

}  // namespace rushlight::c
