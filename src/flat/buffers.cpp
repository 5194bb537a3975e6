#include "flat/buffers.hpp"

#include "core/spelling.hpp"
#include "optics/color.h"

namespace rushlight::flat {
namespace {

/// From premultiplied sRGB bytes to premultiplied linear light.
vec4 to_linear(std::uint32_t packed, int alpha) {
  vec4 color(0, 0, 0, static_cast<float>(alpha) / 255);
  for (int c = 0; c < 3 && alpha > 0; ++c) {
    color[c] = color.a * optics::srgb_to_linear(
                             std::min(static_cast<float>(channel(packed, c)) / static_cast<float>(alpha), 1.0f));
  }
  return color;
}

vec4 to_linear(std::uint32_t packed) {
  return to_linear(packed, channel(packed, 3));
}

/// One pixel of a kept frame.
struct Pixel {
  const Pipeline& frame;
  const Look& look;
  int x, y;
  vec3 bounce;

  vec4 albedo() const { return to_linear(frame.art().color.at(x, y) + frame.art().unlit.at(x, y)); }
  vec4 light_map() const { return {to_glm(look.ambient) + frame.lit().direct(x, y), 1}; }
  vec4 glow() const { return {frame.lit().glow(x, y), 1}; }
  vec4 bounced() const { return {bounce, 1}; }
  vec4 occluders() const { return {vec3(frame.lit().in_wall(x, y)), 1}; }
  vec4 emission() const { return {vec3(to_linear(frame.art().emission.at(x, y), 255)) * look.emission_scale, 1}; }
  vec4 normal() const {
    const std::uint32_t packed = frame.art().surface.at(x, y);
    const vec2 lean(normal_part(packed, 0), -normal_part(packed, 1));
    return {lean, std::sqrt(std::max(1 - glm::dot(lean, lean), 0.0f)), 1};
  }
  vec4 light() const {
    const std::uint32_t lit = frame.art().color.at(x, y);
    const vec3 emitted = vec3(to_linear(frame.art().emission.at(x, y), channel(lit, 3))) * look.emission_scale;
    const vec4 art = to_linear(lit) * light_map() + to_linear(frame.art().unlit.at(x, y));
    return art + to_linear(premultiplied(look.background)) * std::max(1 - art.a, 0.0f) +
           vec4(emitted + vec3(glow()), 0);
  }
};

struct BufferRow {
  BufferInfo info;
  vec4 (Pixel::*read)() const;
};

constexpr BufferRow buffer_table[] = {
    {{"picture", "The finished sRGB picture."}, nullptr},
    {{"light", "The picture in linear light, before exposure and post effects."}, &Pixel::light},
    {{"albedo", "The art as drawn."}, &Pixel::albedo},
    {{"normal", "The art's normals, with x to the right and y up."}, &Pixel::normal},
    {{"emission", "The light that the art gives off."}, &Pixel::emission},
    {{"occluders", "1 inside opaque occluders."}, &Pixel::occluders},
    {{"lightmap", "What multiplies the art: ambient, direct and bounce light."}, &Pixel::light_map},
    {{"glow", "The light that shows in the air."}, &Pixel::glow},
    {{"bounce", "The light from lit surfaces and from emission."}, &Pixel::bounced},
};

const BufferRow& find_buffer(std::string_view name) {
  std::vector<std::string_view> names;
  for (const BufferRow& row : buffer_table) {
    if (row.info.name == name) return row;
    names.push_back(row.info.name);
  }
  fail(ErrorCode::invalid_argument, "a 2D scene has no buffer \"{}\"; {}", name, suggest(name, names));
}

/// An image of four channels, each pixel from `convert(value)`.
template <class T, class Convert>
Image make_image(const Pipeline& pipeline, const Look& look, std::string_view name, PixelType type, Convert&& convert) {
  const auto read = find_buffer(name).read;
  const Rect view = pipeline.view();
  Image image({view.width, view.height}, 4, type);
  const std::span<T> values = image.values<T>();
  const auto bounce = std::make_unique<BlockLight>();
  for (int top = 0; top < view.y + view.height; top += block_side) {
    for (int left = 0; left < view.x + view.width; left += block_side) {
      bounce->has_direct = false;
      if (read == &Pixel::bounced && pipeline.bounce()) pipeline.bounce()->add_to(*bounce, {left, top});
      for (int at = 0; at < block_pixels; ++at) {
        const int x = left + at % block_side - view.x, y = top + at / block_side - view.y;
        if (x < 0 || y < 0 || x >= view.width || y >= view.height) continue;
        const Pixel pixel{pipeline,
                          look,
                          view.x + x,
                          view.y + y,
                          {bounce->direct[0][at], bounce->direct[1][at], bounce->direct[2][at]}};
        const vec4 value = convert((pixel.*read)());
        for (int c = 0; c < 4; ++c)
          values[(static_cast<std::size_t>(y) * view.width + x) * 4 + c] = static_cast<T>(value[c]);
      }
    }
  }
  return image;
}

}  // namespace

std::span<const BufferInfo> list_buffers() {
  static const auto list = [] {
    std::array<BufferInfo, std::size(buffer_table)> infos;
    std::ranges::transform(buffer_table, infos.begin(), &BufferRow::info);
    return infos;
  }();
  return list;
}

void check_buffer(std::string_view name) {
  find_buffer(name);
}

Image read_buffer(const Pipeline& pipeline, const Look& look, std::string_view name) {
  return make_image<float>(pipeline, look, name, PixelType::float32, [](vec4 value) { return value; });
}

Image show_buffer(const Pipeline& pipeline, const Look& look, std::string_view name) {
  return make_image<std::uint8_t>(pipeline, look, name, PixelType::uint8, [is_normal = name == "normal"](vec4 value) {
    const float alpha = std::min(std::max({value.a, value.r, value.g, value.b, 1e-9f}), 1.0f);
    const vec3 shown = is_normal ? vec3(value) * 0.5f + 0.5f : optics::linear_to_srgb(vec3(value) / alpha);
    return glm::clamp(vec4(shown, alpha), 0.0f, 1.0f) * 255.0f + 0.5f;
  });
}

}  // namespace rushlight::flat
