#pragma once

#include <array>
#include <string_view>

#include "rushlight/flat.hpp"

// The 2D structs and enums, under the names that web/src/types.ts gives them. `visit(name, field)` serves both ways.
namespace rushlight::web {

template <class... Words>
constexpr std::array<std::string_view, sizeof...(Words)> words(Words... all) {
  return {all...};
}
constexpr auto words_of(flat::LightType) {
  return words("point", "cone", "directional");
}
constexpr auto words_of(flat::Casts) {
  return words("automatic", "none", "box", "shapes", "alpha");
}
constexpr auto words_of(flat::DrawOrder) {
  return words("right_down", "right_up", "left_down", "left_up", "by_y");
}
constexpr auto words_of(flat::Orientation) {
  return words("orthogonal", "isometric", "staggered", "hexagonal");
}

#define FIELD(name) visit(#name, it.name)

void fields(auto visit, flat::Light& it) {
  FIELD(type), FIELD(position), FIELD(radius), FIELD(color), FIELD(intensity), FIELD(height), FIELD(angle);
  FIELD(spread), FIELD(softness), FIELD(glow), FIELD(mask), FIELD(flicker);
  visit("radialFalloff", it.radial_falloff);
  visit("normalStrength", it.normal_strength);
  visit("coneSoftness", it.cone_softness);
  visit("castShadows", it.cast_shadows);
  visit("flickerSpeed", it.flicker_speed);
}

void fields(auto visit, flat::Blocking& it) {
  FIELD(transmission), FIELD(height), FIELD(mask);
}

void fields(auto visit, flat::Outline& it) {
  FIELD(points), FIELD(closed);
}

void fields(auto visit, flat::Occluder& it) {
  FIELD(outline), FIELD(position), FIELD(blocking);
}

void fields(auto visit, flat::NormalFormat& it) {
  visit("greenDown", it.green_down);
  visit("redLeft", it.red_left);
}

void fields(auto visit, flat::Sheet& it) {
  FIELD(color), FIELD(normal), FIELD(emission), FIELD(bevel);
  visit("normalFormat", it.normal_format);
}

void fields(auto visit, flat::AnimationStep& it) {
  FIELD(tile), FIELD(seconds);
}

void fields(auto visit, flat::Tile& it) {
  FIELD(sheet), FIELD(area), FIELD(offset), FIELD(scale), FIELD(shapes), FIELD(animation), FIELD(properties);
}

void fields(auto visit, flat::Flip& it) {
  FIELD(horizontal), FIELD(vertical), FIELD(diagonal);
}

void fields(auto visit, flat::Cell& it) {
  FIELD(tile), FIELD(flip), FIELD(turns);
}

void fields(auto visit, flat::Grid& it) {
  FIELD(orientation), FIELD(origin);
  visit("staggerColumns", it.stagger_columns);
  visit("staggerEven", it.stagger_even);
  visit("hexSide", it.hex_side);
}

void fields(auto visit, flat::Layer& it) {
  FIELD(name), FIELD(order), FIELD(offset), FIELD(parallax), FIELD(repeat), FIELD(tint), FIELD(visible), FIELD(lit);
  FIELD(mask), FIELD(casts), FIELD(blocking), FIELD(properties), FIELD(grid), FIELD(level);
  visit("cellSize", it.cell_size);
  visit("drawOrder", it.draw_order);
  visit("parallaxOrigin", it.parallax_origin);
}

void fields(auto visit, flat::Sprite& it) {
  FIELD(tile), FIELD(layer), FIELD(position), FIELD(pivot), FIELD(scale), FIELD(rotation), FIELD(flip), FIELD(tint);
  FIELD(order), FIELD(visible), FIELD(upright), FIELD(footprint), FIELD(casts), FIELD(blocking);
  visit("animationStart", it.animation_start);
}

void fields(auto visit, flat::Probe& it) {
  FIELD(position), FIELD(mask), FIELD(ignoring), FIELD(time);
}

void fields(auto visit, flat::View& it) {
  FIELD(size), FIELD(position), FIELD(time), FIELD(parallax);
}

void fields(auto visit, flat::MapObject& it) {
  FIELD(id), FIELD(name), FIELD(type), FIELD(layer), FIELD(position), FIELD(size), FIELD(rotation), FIELD(outline);
  FIELD(properties), FIELD(sprite), FIELD(light), FIELD(occluder);
}

void fields(auto visit, flat::Tileset& it) {
  FIELD(name), FIELD(tiles);
}

void fields(auto visit, flat::LevelInfo& it) {
  FIELD(name), FIELD(id), FIELD(world), FIELD(position), FIELD(size), FIELD(depth);
}

void fields(auto visit, flat::Stats& it) {
  FIELD(lights), FIELD(edges);
  visit("frameMs", it.frame_ms);
}

void fields(auto visit, flat::BufferInfo& it) {
  FIELD(name), FIELD(help);
}

void fields(auto visit, SettingInfo& it) {
  FIELD(key), FIELD(accepts), FIELD(help);
  visit("default", it.default_value);
}

/// A frame that a game drew itself.
struct HostFrame {
  Image color, normal;
  flat::NormalFormat normal_format;
};

void fields(auto visit, HostFrame& it) {
  FIELD(color), FIELD(normal);
  visit("normalFormat", it.normal_format);
}

#undef FIELD

}  // namespace rushlight::web
