#pragma once

#include "api/descriptors.hpp"
#include "rushlight/c/flat.h"
#include "rushlight/flat/renderer.hpp"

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

void link(auto way, rush_flat_layer_desc& desc, flat::Layer& value) {
  LINK(name), LINK(order), LINK(cell_size), LINK(offset), LINK(parallax), LINK(parallax_origin), LINK(repeat);
  LINK(tint), LINK(visible), LINK(lit), LINK(mask);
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
}

template <class Way>
void link(Way way, rush_flat_occluder_desc& desc, flat::Occluder& value) {
  if constexpr (!Way::reads_c) desc.point_count = value.outline.points.size();
  if (Way::reads_c && desc.point_count > 0) required("points", desc.points);
  link_array(way, "point_count", desc.points, desc.point_count, value.outline.points);
  way("closed", desc.closed, value.outline.closed);
  LINK(position);
  link(way, desc.blocking, value.blocking);
}

}  // namespace rushlight::c
