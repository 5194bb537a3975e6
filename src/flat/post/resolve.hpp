#pragma once

#include "flat/planes.hpp"
#include "rushlight/flat/renderer.hpp"

namespace rushlight::flat {

/// Where the pixels of a block go.
struct BlockOutput {
  std::uint32_t* first;
  std::size_t stride;  ///< In pixels.
  bool bgra = false;
};

/// Multiplies a block of art by its light, and writes sRGB with straight alpha.
/// `origin` is the view's place in the world, to which the dither keeps.
void resolve_block(const ArtPlanes& art, const BlockLight& light, const Look& look, ivec2 corner, ivec2 origin,
                   const BlockOutput& output);

/// Writes what a white block would show, in linear light. `corner` is within the target, whose stride is not 0.
void write_light(const BlockLight& light, const Look& look, ivec2 corner, ivec2 origin, const LinearPixels& target);

}  // namespace rushlight::flat
