#pragma once

#include "trace/integrators/direct_light.hpp"
#include "trace/integrators/fan_shapes.hpp"

// The Whitted tracer's light. What a source would give with nothing in the way is exact, and a fan of shadow rays finds
// the share of it that arrives, so only penumbras have any noise (Heitz, Hill and McGuire 2018, "Combining Analytic
// Direct Illumination and Stochastic Shadows").
namespace rushlight::trace {

/// The share of a punctual light's beam that reaches a surface.
vec3 punctual_visibility(const World& world, const Surface& surface, const Emitter& light,
                         const IncidentLight& incident, FanPattern pattern);

// In lux.
vec3 lamp_irradiance(const World& world, const Surface& surface, const Emitter& lamp, FanPattern pattern);
vec3 sky_irradiance(const World& world, const Surface& surface, const Sky& sky, FanPattern pattern);

}  // namespace rushlight::trace
