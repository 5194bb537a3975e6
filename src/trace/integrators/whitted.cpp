// Whitted 1980, "An Improved Illumination Model for Shaded Display": a tree of reflected and refracted rays, and no
// light between matte surfaces. Rough lobes take a few rays each (Cook, Porter and Carpenter 1984).
#include "optics/whitted.h"
#include "core/per_thread.hpp"
#include "trace/integrators/fog_light.hpp"
#include "trace/integrators/integrators.hpp"
#include "trace/integrators/soft_shadows.hpp"

namespace rushlight::trace {
namespace {

using optics::rays_for;

static_assert(optics::FAN_RAYS == Fan::size);

/// The blended surfaces that one ray passes, which bounds the recursion.
constexpr int most_layers = 1 << 15;

/// A ray's place in the tree of rays.
struct Branch {
  PathState state;
  float weight = 1;  ///< Its share of the pixel, in its strongest channel.
  int events = 0;
  std::uint32_t key = 0;  ///< Tells it from the other branches.
};

class Whitted {
 public:
  Whitted(const Lighting& lighting, const TraceOptions& options, const CameraSample& sample)
      : lighting_(lighting),
        world_(lighting.world),
        options_(options),
        sample_(sample),
        faintest_(optics::faintest_branch(options.samples)) {}

  /// A tree that meets a dispersive volume is traced again for each other channel.
  vec4 trace() const {
    vec4 light(0);
    for (int channel = 0; channel < (met_dispersion_ ? 3 : 1); ++channel) {
      Branch root;
      root.state.wavelength = optics::channel_wavelength(channel);
      const vec4 found = light_from(sample_.ray, sample_.hit, root);
      if (channel == 0) light = found;
      light[channel] = found[channel];
    }
    return light;
  }

 private:
  [[gnu::flatten, gnu::noinline]] vec4 light_from(Ray ray, Hit hit, Branch branch) const {
    vec4 light(0), left(1);
    for (int layer = 0; layer < most_layers; ++layer) {
      const RayEmission emission = emission_along(lighting_, branch.state, ray, hit);
      light += left * vec4(emission.lamps, 0);
      if (!lighting_.air.is_clear() && branch.state.volume_count == 0 && (branch.state.sharp || !emission.ends)) {
        const vec4 fog = fog_along({ray.origin, ray.direction, ray.t_min, emission.t}, branch, layer);
        light += left * fog;
        left *= 1 - fog.a;
      }
      if (emission.ends) return light + left * emission.end;
      Surface surface = surface_at(world_, ray, hit);
      const bool absorbs = branch.state.volume_count > 0 || surface.material->absorbs;
      const vec3 unabsorbed =
          absorbs ? branch.state.transmittance(surface, (hit.t - ray.t_min) * glm::length(ray.direction)) : vec3(1);
      const float weight = branch.weight * optics::max_component(unabsorbed);
      left *= vec4(unabsorbed, 1);
      branch.weight = weight * surface.alpha;
      light += left * surface.alpha *
               vec4(surface_emission(lighting_, branch.state, surface, hit) + scattered(surface, branch), 1);
      if (surface.alpha == 1) break;
      left *= 1 - surface.alpha;
      branch.weight = weight * (1 - surface.alpha);
      ray.t_min = hit.t;
      hit = surface_behind(world_, ray, hit);
    }
    return light;
  }

  /// The sum of what `add(accumulators)` adds.
  template <class Add>
  vec3 total(const Add& add) const {
    ShadowQueue shadows(world_);
    vec3 sum(0);
    add(Accumulators{{shadows, sum}, {shadows, sum}});
    return sum;
  }

  /// The light that it scatters once, and the share that it hides of what lies behind.
  [[gnu::noinline]] vec4 fog_along(const Ray& ray, const Branch& branch, int layer) const {
    thread_local auto& line = new_for_thread<FogLine>();
    lighting_.air.find_along(ray, line);
    if (!(line.depth > 0)) return vec4(0);
    const int count = rays_for(branch.weight, optics::FOG_ESTIMATES);
    const vec3 light = total([&](const Accumulators& accumulators) {
      for (int index = 0; index < count && branch.events <= options_.bounces; ++index) {
        Sampler sampler = sampler_for(branch, optics::FOG_KEY, index, count);
        start_vertex(sampler, layer);
        add_fog_light(lighting_, line, sampler, accumulators);
      }
    });
    return {light / static_cast<float>(count), -std::expm1(-line.depth)};
  }

  vec3 scattered(Surface& surface, const Branch& branch) const {
    if (branch.events > options_.bounces || (branch.events > 0 && branch.weight < faintest_)) return vec3(0);
    met_dispersion_ = met_dispersion_ || disperses(surface);
    const LobeProbabilities lobes = branch.state.prepare_to_scatter(surface);
    if (!lobes.scatters) return vec3(0);
    const Vertex vertex{surface, lobes, branch.state};
    if (surface.bsdf.is_lambertian) return punctual_lights(vertex, branch) + diffuse_lobe(vertex, branch);
    vec3 light = punctual_lights(vertex, branch) + rough_lobes(vertex, branch);
    if (lobes.of[LOBE_DIFFUSE] > 0) light += diffuse_lobe(vertex, branch);
    for (Lobe lobe = 0; lobe < LOBE_COUNT; ++lobe) {
      if (lobes.of[lobe] > 0 && is_smooth(surface.bsdf, lobe)) light += trace_lobe(vertex, branch, lobe, vec2(0), 1);
    }
    return light;
  }

  FanPattern pattern_for(float weight) const {
    return {rays_for(weight, Fan::size), optics::fan_shift(sample_.pixel, options_.fan_shift)};
  }

  Sampler sampler_for(const Branch& branch, std::uint32_t purpose, int index, int count) const {
    return optics::branch_sampler(sample_.seed, sample_.index, branch.key + purpose, index, count);
  }

  [[gnu::flatten]] vec3 punctual_lights(const Vertex& vertex, const Branch& branch) const {
    if (lighting_.lights.listed().empty()) return vec3(0);
    const FanPattern pattern = pattern_for(branch.weight);
    vec3 light(0);
    for (const Emitter& emitter : lighting_.lights.listed()) {
      const IncidentLight incident = incident_from(emitter, vertex.surface.position);
      if (incident.lux == vec3(0) || !emitter.sees(vertex.surface)) continue;
      const vec3 unshadowed = incident.lux * punctual_response(vertex, incident.direction);
      if (unshadowed == vec3(0)) continue;
      light += unshadowed * lighting_.fog_transmittance(emitter, incident, vertex.surface.position) *
               punctual_visibility(world_, vertex.surface, emitter, incident, pattern);
    }
    return light;
  }

  [[gnu::flatten]] vec3 diffuse_lobe(const Vertex& vertex, const Branch& branch) const {
    const Surface& surface = vertex.surface;
    const FanPattern pattern = pattern_for(branch.weight);
    vec3 lux(0);
    for (const Emitter& lamp : lighting_.lights.lamps()) {
      const float left = lighting_.air.transmittance({surface.position, lamp.position - surface.position, 0, 1});
      lux += lamp_irradiance(world_, surface, lamp, pattern) * left;
    }
    if (!lighting_.sky.is_dark()) lux += sky_irradiance(world_, surface, lighting_.sky, pattern);
    if (lighting_.lights.has_glowing_objects()) lux += glow_irradiance(surface, branch, pattern.count);
    return lux * diffuse_response(surface.bsdf);
  }

  [[gnu::noinline]] vec3 glow_irradiance(const Surface& surface, const Branch& branch, int count) const {
    vec3 lux(0);
    for (int index = 0; index < count; ++index) {
      Sampler sampler = sampler_for(branch, optics::GLOW_KEY, index, count);
      lighting_.lights.for_each_choice(
          {surface.position, surface.bsdf.normal}, [&] { return draw_line(sampler); },
          [&](const Emitter& emitter, float probability) {
            if (emitter.is_lamp()) return;
            const LightSample sample = sample_emitter(world_, emitter, surface.position, draw_square(sampler));
            const float cosine = glm::dot(sample.direction, surface.bsdf.normal);
            if (sample.pdf == 0 || cosine <= 0 || glm::dot(sample.direction, surface.geometric_normal) <= 0) return;
            const Ray ray = ray_to(surface, sample);
            lux += sample.radiance * transmittance_along(world_, ray).light *
                   (lighting_.air.transmittance(ray) * cosine / (sample.pdf * probability));
          });
    }
    return lux / static_cast<float>(count);
  }

  [[gnu::noinline]] vec3 rough_lobes(const Vertex& vertex, const Branch& branch) const {
    const auto is_rough = [&](Lobe lobe) {
      return lobe != LOBE_DIFFUSE && vertex.lobes.of[lobe] > 0 && !is_smooth(vertex.surface.bsdf, lobe);
    };
    bool any_is_rough = false;
    for (Lobe lobe = 0; lobe < LOBE_COUNT; ++lobe) any_is_rough = any_is_rough || is_rough(lobe);
    if (!any_is_rough) return vec3(0);
    const int count = rays_for(branch.weight * (1 - vertex.lobes.of[LOBE_DIFFUSE]), optics::ROUGH_RAYS);
    const float share = 1 / static_cast<float>(count);
    vec3 light(0);
    for (int index = 0; index < count; ++index) {
      Sampler sampler = sampler_for(branch, optics::ROUGH_KEY, index, count);
      const vec2 u = draw_square(sampler);
      light += share * total([&](const Accumulators& accumulators) {
                 add_sampled_light(lighting_, vertex, Branching::glossy_lobes, sampler, accumulators);
               });
      for (Lobe lobe = 0; lobe < LOBE_COUNT; ++lobe) {
        if (is_rough(lobe)) light += trace_lobe(vertex, branch, lobe, u, share, index);
      }
    }
    return light;
  }

  vec3 trace_lobe(const Vertex& vertex, Branch branch, Lobe lobe, vec2 u, float share, int index = 0) const {
    const LobeSample sample = sample_lobe(vertex.surface.bsdf, lobe, u, vertex.surface.geometric_normal);
    if (sample.weight == vec3(0)) return vec3(0);
    branch.state.scatter(vertex.surface, lobe, sample);
    branch.weight *= optics::max_component(sample.weight) * share;
    branch.key = optics::child_key(branch.key, lobe, index);
    ++branch.events;
    Ray ray = sample_.ray;
    branch.state.redirect(ray, vertex.surface.ray_towards(sample.direction));
    return sample.weight * share * vec3(light_from(ray, first_surface(world_, ray), branch));
  }

  const Lighting& lighting_;
  const World& world_;
  const TraceOptions& options_;
  const CameraSample& sample_;
  float faintest_;
  mutable bool met_dispersion_ = false;
};

}  // namespace

vec4 trace_whitted(const Lighting& lighting, const TraceOptions& options, const CameraSample& sample) {
  return Whitted(lighting, options, sample).trace();
}

}  // namespace rushlight::trace
