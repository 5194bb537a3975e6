#pragma once

#include <glm/mat2x2.hpp>
#include <glm/mat3x2.hpp>

#include "scene/scene_data.hpp"

namespace rushlight::trace {

/// A material's map, ready to read. The tracers filter by taking many samples in a pixel, so it has no mip chain.
class MapReader {
 public:
  MapReader() = default;
  /// `texture` must outlive it.
  MapReader(const Texture& texture, const TextureMap& map, bool srgb, bool weighted_by_alpha = false);

  explicit operator bool() const { return texture_ != nullptr; }
  int uv_set() const { return uv_set_; }
  /// From a change in the mesh's coordinates to one in the texture's.
  glm::mat2 linear_transform() const { return {transform_[0], transform_[1]}; }
  /// Linear, from 0 to 1, at a mesh's coordinates.
  vec4 read(vec2 uv) const;
  /// Whether it is an atlas. Then read() needs the coordinates of the triangle's corners too.
  bool has_cells() const { return has_cells_; }
  vec4 read(vec2 uv, const glm::mat3x2& corners) const;

 private:
  /// `place` is in the cell whose first texel is at `cell`.
  vec4 read_cell(vec2 place, const std::uint8_t* cell) const;

  const Texture* texture_ = nullptr;
  const std::uint8_t* texels_ = nullptr;
  const float* decode_ = nullptr;  ///< From a colour channel's byte to its value.
  glm::mat3x2 transform_{1};
  Size cell_size_;
  int uv_set_ = 0;
  bool has_cells_ = false;
  bool weighted_by_alpha_ = false;
};

}  // namespace rushlight::trace
