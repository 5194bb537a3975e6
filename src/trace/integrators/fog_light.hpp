#pragma once

#include "trace/integrators/direct_light.hpp"

namespace rushlight::trace {

/// A point of a line where light scatters, picked by how much of what scatters there gets back to the line's start.
double sample_scattering(const FogLine& line, float u);

/// One estimate of the light that fog scatters back along a line, straight from its sources. It leaves none of that
/// for a ray that goes on from the fog to find.
void add_fog_light(const Lighting& lighting, const FogLine& line, Sampler& sampler, const Accumulators& accumulators);

}  // namespace rushlight::trace
