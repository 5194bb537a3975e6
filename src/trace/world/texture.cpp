#include "trace/world/texture.hpp"

#include <algorithm>
#include <cstring>

#include "optics/color.h"
#include "optics/texture_grid.h"

namespace rushlight::trace {
namespace {

const float* decoding_table(bool srgb) {
  static const auto tables = [] {
    std::array<std::array<float, 256>, 2> values{};
    for (int byte = 0; byte < 256; ++byte) {
      values[0][byte] = static_cast<float>(byte) / 255;
      values[1][byte] = optics::srgb_to_linear(values[0][byte]);
    }
    return values;
  }();
  return tables[srgb].data();
}

/// Past a billion a float has no fraction left, and all such coordinates read as 0.
float fraction_of(float value) {
  if (!(std::abs(value) < 1e9f)) return 0;
  const float part = value - static_cast<float>(static_cast<int>(value));
  return part < 0 ? part + 1 : part;
}

/// The texels on either side of a coordinate, and the share of the second.
struct Pair {
  int first, second;
  float share;
};

inline Pair texels_round(float coordinate, int size, Wrap wrap) {
  float inside = fraction_of(coordinate);
  if (wrap == Wrap::clamp) inside = std::min(1.0f, std::max(0.0f, coordinate));
  if (wrap == Wrap::mirror) inside = 1 - std::abs(2 * fraction_of(coordinate / 2) - 1);
  const float place = inside * static_cast<float>(size) + 0.5f;
  const int second = static_cast<int>(place);
  const bool repeats = wrap == Wrap::repeat;
  return {second > 0 ? second - 1
          : repeats  ? size - 1
                     : 0,
          second < size ? second
          : repeats     ? 0
                        : size - 1,
          place - static_cast<float>(second)};
}

}  // namespace

MapReader::MapReader(const Texture& texture, const TextureMap& map, bool srgb, bool weighted_by_alpha)
    : texture_(&texture),
      texels_(texture.image.values<std::uint8_t>().data()),
      decode_(decoding_table(srgb)),
      transform_(uv_matrix(map, texture)),
      cell_size_(tile_size(texture)),
      uv_set_(map.uv_set),
      has_cells_(has_tiles(texture)),
      weighted_by_alpha_(weighted_by_alpha) {}

[[gnu::flatten, gnu::noinline]] vec4 MapReader::read(vec2 uv) const {
  return has_cells_ ? read(uv, {uv, uv, uv}) : read_cell(transform_ * vec3(uv, 1), texels_);
}

[[gnu::noinline]] vec4 MapReader::read(vec2 uv, const glm::mat3x2& corners) const {
  const auto in_grid = [&](vec2 point) { return transform_ * vec3(point, 1); };
  const vec2 cell = optics::cell_of_triangle(in_grid(corners[0]), in_grid(corners[1]), in_grid(corners[2]));
  const auto [columns, rows] = texture_->tiles;
  const std::size_t number = optics::number_of_cell(cell, glm::uvec2(columns, rows));
  const std::size_t first = (number / columns * cell_size_.height * columns + number % columns) * cell_size_.width;
  return read_cell(in_grid(uv) - cell, texels_ + 4 * first);
}

vec4 MapReader::read_cell(vec2 place, const std::uint8_t* cell) const {
  const Pair x = texels_round(place.x, cell_size_.width, texture_->wrap_u);
  const Pair y = texels_round(place.y, cell_size_.height, texture_->wrap_v);
  const auto bytes_at = [&](int column, int row) {
    return cell + 4 * (static_cast<std::size_t>(row) * texture_->image.width() + column);
  };
  const auto texel = [&](int column, int row) {
    const std::uint8_t* bytes = bytes_at(column, row);
    return vec4(decode_[bytes[0]], decode_[bytes[1]], decode_[bytes[2]], static_cast<float>(bytes[3]));
  };
  const auto between = [](vec4 from, vec4 to, float share) { return from + (to - from) * share; };
  const auto is_like_first = [&](int column, int row) {
    return std::memcmp(bytes_at(column, row), bytes_at(x.first, y.first), 4) == 0;
  };
  vec4 value;
  if (texture_->filter == Filter::nearest ||
      (is_like_first(x.second, y.first) && is_like_first(x.first, y.second) && is_like_first(x.second, y.second))) {
    value = texel(x.share < 0.5f ? x.first : x.second, y.share < 0.5f ? y.first : y.second);
  } else {
    vec4 four[] = {texel(x.first, y.first), texel(x.second, y.first), texel(x.first, y.second),
                   texel(x.second, y.second)};
    const bool weighs =
        weighted_by_alpha_ && !(four[0].a == four[1].a && four[0].a == four[2].a && four[0].a == four[3].a);
    for (vec4& one : std::span(four, weighs ? 4 : 0)) one = {vec3(one) * one.a, one.a};
    value = between(between(four[0], four[1], x.share), between(four[2], four[3], x.share), y.share);
    if (weighs) value = {glm::clamp(vec3(value) / std::max(value.a, 1e-20f), 0.0f, 1.0f), value.a};
  }
  return {vec3(value), value.a / 255};
}

}  // namespace rushlight::trace
