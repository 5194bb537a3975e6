#pragma once

#include "trace/world/world.hpp"
#include "view/develop.hpp"

namespace rushlight::trace {

/// Traces the ground's shadow, and how much of the backdrop shows in each pixel, if the job has either.
Mattes draw_mattes(const World& world, const Job& job, int light_samples);

}  // namespace rushlight::trace
