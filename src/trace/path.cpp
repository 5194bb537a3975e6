// Kajiya 1986, "The Rendering Equation", with next-event estimation.
#include <utility>

#include "trace/integrators.hpp"

namespace rushlight::trace {
namespace {

/// Russian roulette starts on paths that carry less than this, and keeps the survivors there.
constexpr float roulette_throughput = 0.35f;

}  // namespace

vec4 trace_path(const Lighting& lighting, const TraceOptions& options, const CameraSample& sample) {
  const World& world = lighting.world;
  Sampler sampler(sample.seed, sample.index);
  Ray ray = sample.ray;
  Hit hit = sample.hit;
  Trail trail;
  vec3 light(0), throughput(1);
  for (std::uint32_t crossed = 0, events = 0;; ++crossed) {
    sampler.start_vertex(crossed);
    const Glimpse glimpse = light_along(lighting, trail, ray, hit);
    light += throughput * vec3(glimpse.light);
    if (glimpse.ends) return {light, trail.from_camera ? glimpse.light.a : 1};

    const Surface surface = surface_at(world, ray, hit);
    throughput *= trail.transmittance(surface, (hit.t - ray.t_min) * glm::length(ray.direction));
    if (surface.alpha < 1 && sampler.line() >= surface.alpha) {
      ray.t_min = hit.t;
      hit = surface_behind(world, ray, hit);
      continue;
    }
    light += throughput * own_light(lighting, trail, surface, hit);
    if (std::cmp_greater(events++, options.bounces)) break;
    const Bsdf bsdf(surface, trail.eta_at(surface));
    if (!bsdf.scatters()) break;

    vec2 u = sampler.square();
    const Vertex vertex{surface, bsdf, trail};
    light += throughput * sampled_light(lighting, vertex, Branching::one_lobe, sampler);
    for (const Emitter& sun : lighting.lights.listed())
      light += throughput * punctual_light(lighting, vertex, sun, sampler);

    const Lobe lobe = bsdf.pick(u.x);
    const Bsdf::Sample scattered = bsdf.sample(lobe, u);
    throughput *= scattered.weight / bsdf.chance(lobe);
    trail.follow(surface, bsdf, lobe, scattered, bsdf.chance(lobe));
    // A mirror may show a lamp, however dim it is.
    const float survival = optics::max_component(throughput) / roulette_throughput;
    if (survival == 0) break;
    if (survival < 1 && events > 1 && !trail.sharp) {
      if (sampler.line() >= survival) break;
      throughput /= survival;
    }
    ray = surface.ray_towards(scattered.direction);
    ray.heeds = has_holes;
    hit = first_surface(world, ray);
  }
  return {light, 1};
}

}  // namespace rushlight::trace
