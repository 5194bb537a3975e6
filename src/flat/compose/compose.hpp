#pragma once

#include "flat/planes.hpp"
#include "rushlight/flat/renderer.hpp"

namespace rushlight::flat {

/// Draws one band of the art, blending in sRGB as map editors do.
void compose_band(const DrawList& draws, int band, ArtPlanes& art);

/// Fills one band from a game's own frame, which lies at `view`. Its rim is repeated beyond it. Strides are not 0.
void import_band(const Surfaces& surfaces, Rect view, int band, ArtPlanes& art);

}  // namespace rushlight::flat
