#pragma once

#include "rushlight/math.hpp"

namespace rushlight::gpu {

enum class Format {
  r8,
  r16f,
  r32f,
  r32u,
  r32f_atomic,  ///< Read as floats and written as their bits, so that atomic max works on positive values.
  rg16f,
  rg32f,
  rg32u,
  rgba8,
  rgba8_srgb,
  rgba8_srgb_writable,  ///< Read as sRGB and written as its bytes, so the shader that writes it encodes.
  rgba16f,
  rgba32f,
  rgba32u,
  depth32,
};

struct ImageSpec {
  Format format = Format::rgba8;
  Size size;
  int levels = 1;
  int layers = 1;
  bool cube = false;        ///< With six layers.
  bool attachment = false;  ///< Whether the hardware rasteriser draws into it.

  bool operator==(const ImageSpec&) const = default;
};

int bytes_per_texel(Format format);
Size level_size(Size size, int level);

}  // namespace rushlight::gpu
