#pragma once

#include "flat/planes.hpp"
#include "rushlight/flat/renderer.hpp"

namespace rushlight::flat {

/// Multiplies a block of art by its light, and writes sRGB with straight alpha into a plane that holds one band.
/// `origin` is the view's place in the world, to which the dither keeps.
void resolve_block(const ArtPlanes& art, const BlockLight& light, const Look& look, ivec2 corner, ivec2 origin,
                   Plane& band);

/// Writes what a white block would show, in linear light. The target's stride is not 0.
void write_light(const BlockLight& light, const Look& look, ivec2 corner, ivec2 origin, const LinearPixels& target);

}  // namespace rushlight::flat
