#pragma once

#include "trace/lights/lights.hpp"
#include "trace/lights/sky.hpp"
#include "trace/sampler.hpp"
#include "trace/trail.hpp"
#include "trace/visibility.hpp"

// Light straight from its sources. Shadow rays and scattered rays both find it, and share it by multiple importance
// sampling, lobe by lobe.
namespace rushlight::trace {

/// Everything that a frame's rays read.
struct Lighting {
  const World& world;
  const Lights& lights;
  const Sky& sky;
  std::optional<vec4> backdrop;
};

/// A surface that a path has reached.
struct Vertex {
  const Surface& surface;
  const Bsdf& bsdf;
  const Trail& trail;
};

/// The cd/m² that a surface sends on for each lux of a punctual light.
vec3 punctual_response(const Vertex& vertex, vec3 to_light);

/// How a tracer goes on from a surface: by one lobe that it picks by chance, or by each but the diffuse one.
enum class Branching { one_lobe, glossy_lobes };

/// One estimate of the light that those lobes scatter, from the lights that are sampled and from the sky.
vec3 sampled_light(const Lighting& lighting, const Vertex& vertex, Branching branching, Sampler& sampler);
/// One estimate of what a punctual light gives.
vec3 punctual_light(const Lighting& lighting, const Vertex& vertex, const Emitter& light, Sampler& sampler);
/// What gets from a sample of a light to a surface.
Passage passage_to(const World& world, const Surface& surface, const LightSample& sample);

/// What a ray finds up to its hit, or beyond the scene if it has none.
struct Glimpse {
  vec4 light{0};  ///< Its alpha counts only if the ray ends.
  bool ends = false;
};
Glimpse light_along(const Lighting& lighting, const Trail& trail, Ray ray, const Hit& hit);

/// What a surface gives off itself, as far as the ray that found it is to count it.
vec3 own_light(const Lighting& lighting, const Trail& trail, const Surface& surface, const Hit& hit);

}  // namespace rushlight::trace
