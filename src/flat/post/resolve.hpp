#pragma once

#include "flat/planes.hpp"

namespace rushlight::flat {

/// Multiplies a block of art by its light, and writes sRGB with straight alpha into a plane that holds one band.
/// `origin` is the view's place in the world, to which the dither keeps.
void resolve_block(const ArtPlanes& art, const BlockLight& light, const Look& look, ivec2 corner, ivec2 origin,
                   Plane& band);

}  // namespace rushlight::flat
