#pragma once

#include "trace/denoise/atrous.hpp"

// Rare, bright samples hold most of a picture's variance and little of its light. Filtered with the rest, they would
// blur it or blotch it. So they are taken out, spread far more widely, and put back.
namespace rushlight::trace {

/// Takes them out of `light`, whose variance falls. A sample that outweighs the others in its pixel adds as much to the
/// mean as to its standard error, so the error tells how much to take, even where the mean does not stand out.
ColorPlanes take_fireflies(NoisyLight& light);

/// `pilot` is a clean estimate of the light that was left.
void spread_fireflies(ColorPlanes& fireflies, const ColorPlanes& pilot, const SurfacePlanes& surfaces);

}  // namespace rushlight::trace
