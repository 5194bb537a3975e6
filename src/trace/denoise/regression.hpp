#pragma once

#include <span>

#include "trace/denoise/plane.hpp"

namespace rushlight::trace {

/// Where each lies among the channels that regress_on_guides() takes; each has three.
inline constexpr int light_channels = 0, normal_channels = 3, inverse_albedo_channels = 6, regression_channels = 9;

/// Gives back the detail that a filter took from the light, as far as it follows what the same weights took from the
/// guides. That is the shading of bumps, and the part of the light that ignores albedo, as a highlight or fog does.
///
/// It is a first-order regression (Bitterli et al. 2016), with a prior against fitting noise. The light is over its
/// albedo, and `variance` is the noisy light's. Only the light in `filtered` changes.
void regress_on_guides(std::span<const Plane* const> noisy, const Plane& variance, std::span<Plane> filtered);

}  // namespace rushlight::trace
