#include "flat/scene/validation.hpp"

#include "core/checks.hpp"
#include "core/error.hpp"

namespace rushlight::flat {
namespace {

/// Any number of lights this bright, and any product of such factors, stays finite.
constexpr double max_strength = 1e6;
constexpr double max_scale = 1 << 14;

void check_length(std::string_view field, float length) {
  check_between(field, length, 0, max_coordinate);
}

void check_each(std::string_view field, Vec2 value, double low, double high) {
  for (const float part : {value.x, value.y}) check_between(field, part, low, high);
}

template <class Enum>
void check_choice(std::string_view field, Enum value, Enum last) {
  check_between(field, static_cast<int>(value), 0, static_cast<int>(last));
}

void check_image(std::string_view field, const Image& image, Size size) {
  if (image.type() != PixelType::uint8 || image.channels() != 4) {
    fail(ErrorCode::invalid_argument, "{}: must be an image with four uint8 channels", field);
  }
  if (image.size() != size) {
    fail(ErrorCode::invalid_argument, "{}: must be {}x{} like the colour image, got {}x{}", field, size.width,
         size.height, image.width(), image.height());
  }
}

void validate(const Blocking& blocking) {
  check_color("transmission", blocking.transmission, 1);
  check_above_zero("height", blocking.height);
}

void validate(const Outline& outline) {
  const std::size_t least = outline.closed ? 3 : 2;
  if (outline.points.size() < least) {
    fail(ErrorCode::invalid_argument, "{} needs at least {} points, got {}", outline.closed ? "a polygon" : "a line",
         least, outline.points.size());
  }
  for (const Vec2 point : outline.points) check_position("points", point);
}

}  // namespace

void check_position(std::string_view field, Vec2 position) {
  check_each(field, position, -max_coordinate, max_coordinate);
}

void validate(const Sheet& sheet) {
  check_image("color", sheet.color, sheet.color.size());
  if (sheet.color.width() == 0 || sheet.color.height() == 0) fail(ErrorCode::invalid_argument, "color: is empty");
  if (sheet.normal.width() > 0) check_image("normal", sheet.normal, sheet.color.size());
  if (sheet.emission.width() > 0) check_image("emission", sheet.emission, sheet.color.size());
  check_between("bevel", sheet.bevel, 0, 1024);
}

void validate(const Tile& tile, Size sheet_size) {
  const auto [x, y, width, height] = tile.area;
  if (x < 0 || y < 0 || width < 1 || height < 1 || width > sheet_size.width - x || height > sheet_size.height - y) {
    fail(ErrorCode::invalid_argument, "area: must lie within {}x{}, got {}x{} at {},{}", sheet_size.width,
         sheet_size.height, width, height, x, y);
  }
  check_each("offset", tile.offset, -Image::max_side, Image::max_side);
  check_each("scale", tile.scale, 1 / max_scale, max_scale);
  for (const Outline& shape : tile.shapes) at_place("shapes", [&] { validate(shape); });
  for (const AnimationStep& step : tile.animation) check_not_negative("animation.seconds", step.seconds);
}

void validate(const Layer& layer) {
  check_choice("orientation", layer.grid.orientation, Orientation::hexagonal);
  for (const int side : {layer.cell_size.width, layer.cell_size.height}) {
    check_between("cell_size", side, layer.grid.orientation == Orientation::orthogonal ? 1 : 2, Image::max_side);
  }
  check_between("hex_side", layer.grid.hex_side, 0, Image::max_side);
  check_position("origin", layer.grid.origin);
  check_choice("draw_order", layer.draw_order, DrawOrder::by_y);
  check_position("offset", layer.offset);
  check_each("parallax", layer.parallax, -100, 100);
  check_position("parallax_origin", layer.parallax_origin);
  for (const float spacing : {layer.repeat.x, layer.repeat.y}) {
    if (spacing != 0) check_between("repeat", spacing, 1, max_coordinate);
  }
  check_choice("casts", layer.casts, Casts::alpha);
  validate(layer.blocking);
}

void validate(const Sprite& sprite) {
  check_position("position", sprite.position);
  check_position("pivot", sprite.pivot);
  check_each("scale", sprite.scale, -max_scale, max_scale);
  check_finite("rotation", sprite.rotation);
  check_finite("animation_start", sprite.animation_start);
  check_each("footprint", sprite.footprint, 0, max_coordinate);
  check_choice("casts", sprite.casts, Casts::alpha);
  validate(sprite.blocking);
}

void validate(const Light& light) {
  check_choice("type", light.type, LightType::directional);
  check_position("position", light.position);
  check_above_zero("radius", light.radius);
  check_length("radius", light.radius);
  check_color("color", light.color, max_strength);
  check_between("intensity", light.intensity, 0, max_strength);
  check_between("radial_falloff", light.radial_falloff, 0, max_strength);
  check_length("height", light.height);
  check_between("normal_strength", light.normal_strength, 0, 100);
  check_finite("angle", light.angle);
  if (!(light.spread >= 0 && light.spread <= radians(360.001f))) {
    fail(ErrorCode::invalid_argument, "spread: must be from 0 to 360 degrees, got {:g}", light.spread / radians(1));
  }
  check_between("cone_softness", light.cone_softness, 0, 1);
  check_length("softness", light.softness);
  check_between("glow", light.glow, 0, 100);
  check_between("flicker", light.flicker, 0, 1);
  check_between("flicker_speed", light.flicker_speed, 0, 1000);
}

void validate(const Occluder& occluder) {
  validate(occluder.outline);
  check_position("position", occluder.position);
  validate(occluder.blocking);
}

void validate(const Look& look) {
  check_color("ambient", look.ambient, max_strength);
  check_length("wall_depth", look.wall_depth);
  check_between("light_scale", look.light_scale, 0, max_strength);
  check_between("emission_scale", look.emission_scale, 0, max_strength);
  check_between("bounce", look.bounce, 0, 100);
  check_between("bounce_distance", look.bounce_distance, 1, 4096);
  check_between("emission_glow", look.emission_glow, 0, 1000);
  check_between("exposure", look.exposure, -20, 20);
  check_choice("tonemap", look.tonemap, Tonemap::none);
  check_between("bands", look.bands, 0, 256);
  check_choice("dither", look.dither, Dither::blue_noise);
  check_between("palette size", static_cast<double>(look.palette.size()), 0, 256);
  check_between("upscale", look.upscale, 1, 64);
  check_between("scanlines", look.scanlines, 0, 1);
}

}  // namespace rushlight::flat
