// The light that one branch of Whitted's tree takes straight from the sources.
#ifndef RUSHLIGHT_GPU_TRACE_WHITTED_BRANCH_LIGHT_GLSL
#define RUSHLIGHT_GPU_TRACE_WHITTED_BRANCH_LIGHT_GLSL

#include "gpu_trace/camera.glsl"
#include "gpu_trace/integrators/fog_light.glsl"
#include "gpu_trace/whitted/fans.glsl"

// The most that the making of a shadow ray draws.
const uint DRAWS_PER_RAY = 4u;

// A ray's place in the tree of rays.
struct Branch {
  Ray ray;
  PathState state;
  vec3 throughput;
  int events;
  uint key;  // Tells it from the other branches.
};

float weight_of(Branch branch) {
  return max_component(branch.throughput);
}

// A bit for each of its lobes that is rough, but for the diffuse one, and above them one for each that is smooth.
uint branching_lobes(Bsdf bsdf, LobeProbabilities lobes) {
  uint bits = 0u;
  [[unroll]] for (uint lobe = LOBE_SPECULAR; lobe < LOBE_COUNT; ++lobe) {
    if (lobes.of[lobe] > 0.0) bits |= 1u << (is_smooth(bsdf, lobe) ? LOBE_COUNT + lobe : lobe);
  }
  return bits;
}

// The rays of each rough lobe.
int rough_ray_count(Bsdf bsdf, LobeProbabilities lobes, float weight) {
  if (branching_lobes(bsdf, lobes) % (1u << LOBE_COUNT) == 0u) return 0;
  return rays_for(weight * (1.0 - lobes.of[LOBE_DIFFUSE]), ROUGH_RAYS);
}

// A shadow ray from a surface to a sample of a light: for its rough lobes, or else for its diffuse one, which samples
// only glowing objects. `response` is that lobe's.
LightRay sampled_light_ray(Surface surface, LobeProbabilities lobes, PathHistory history, bool is_diffuse,
                           vec3 response, uint number, Sampler numbers) {
  Receiver receiver = Receiver(surface.position, receiver_normal(surface.bsdf), vec3(0.0));
  bool is_sky = number == setup.lights.choice_count;
  LightChoice choice = LightChoice(0u, 1.0);
  if (!is_sky) choice = choose_light(number, receiver, numbers);
  vec2 u = draw_square(numbers);
  if (!(choice.probability > 0.0) || (is_diffuse && (is_sky || !is_glowing_object(choice.light))))
    return no_light_ray();
  LightSample picked = is_sky ? sample_sky(receiver.normal, u) : sample_emitter(choice.light, surface.position, u);
  float pdf = picked.pdf * choice.probability;
  if (!(pdf > 0.0)) return no_light_ray();
  Ray ray = is_sky ? ray_towards(surface, picked.direction) : ray_to_sample(surface, picked);
  float cosine = dot(picked.direction, surface.geometric_normal) > 0.0
                     ? max(dot(picked.direction, surface.bsdf.normal), 0.0)
                     : 0.0;
  lobes = lobes_for_sky(lobes, history, is_sky && setup.sky.is_cut_out != 0u);
  UnshadowedLight light = is_diffuse ? unshared_light(response * cosine)
                                     : area_light_response(surface.bsdf, lobes, history, surface.geometric_normal,
                                                           picked.direction, pdf, true, unguided_pdf());
  LightRay result =
      LightRay(ray, scaled_light(light, picked.radiance * ((is_sky ? 1.0 : fog_transmittance(ray)) / pdf)),
               is_sky || casts_shadows(choice.light), is_sky);
  if (!is_sky) apply_mask(surface, choice.light, result);
  return result;
}

// The fog that a branch passes on its way to a surface.
struct FogPassage {
  FogLine line;  // Of no depth if there is none.
  vec3 throughput;
  uint layer;
};

// From the fog and then the surface, if any of its lobes scatters. `branch` is as at the surface. All shadow rays go
// through one loop, since drivers compile each call of the traversal anew.
vec3 direct_light(PixelSample own, FogPassage fog, Branch branch, Surface surface, LobeProbabilities lobes) {
  bool is_foggy = HAS(FOG) && fog.line.depth > 0.0 && branch.events <= setup.bounces;
  int fog_estimates = is_foggy ? rays_for(max_component(fog.throughput), FOG_ESTIMATES) : 0;
  uint first_fan = uint(fog_estimates) * fog_ray_count();
  vec3 response = lobes.of[LOBE_DIFFUSE] > 0.0 ? diffuse_response(surface.bsdf) : vec3(0.0);
  uint skipped_fans = !lobes.scatters ? fan_count() : response != vec3(0.0) ? 0u : 1u + setup.lights.lamp_count;
  uint first_sample = first_fan + fan_count() - skipped_fans;
  int fan_rays = rays_for(weight_of(branch), FAN_RAYS);
  int rough_rays = rough_ray_count(surface.bsdf, lobes, weight_of(branch));
  int samples = rough_rays + (has_glowing_objects() && response != vec3(0.0) ? fan_rays : 0);
  vec2 shift = fan_shift(uvec2(own.pixel), first_square(setup.seed, own.index));

  vec3 light = vec3(0.0);
  for (uint job = 0u; job < first_sample + uint(samples) * sampled_ray_count(); ++job) {
    Fan fan;
    if (HAS(FOG) && job < first_fan) {
      uint number = job % fog_ray_count();
      Sampler numbers =
          branch_sampler(own.seed, own.index, branch.key + FOG_KEY, int(job / fog_ray_count()), fog_estimates);
      start_vertex(numbers, fog.layer);
      FogSample points = sample_fog(fog.line, numbers);
      numbers.draw += DRAWS_PER_RAY * number;
      fan = single_ray(fog_light_ray(fog.line, points, number, numbers), fog.throughput / float(fog_estimates));
    } else if (job < first_sample) {
      fan = make_fan(surface, lobes, branch.state.history, response, job - first_fan + skipped_fans, fan_rays);
      fan.light = unshared_light(fan.light.dimmed * branch.throughput);
    } else {
      int index = int((job - first_sample) / sampled_ray_count());
      uint number = (job - first_sample) % sampled_ray_count();
      bool is_diffuse = HAS(GLOWING_OBJECTS) && index >= rough_rays;
      int count = is_diffuse ? fan_rays : rough_rays;
      Sampler numbers = branch_sampler(own.seed, own.index, branch.key + (is_diffuse ? GLOW_KEY : ROUGH_KEY),
                                       is_diffuse ? index - rough_rays : index, count);
      // The first draw is for the lobes' own rays.
      numbers.draw += 1u + DRAWS_PER_RAY * number;
      fan = single_ray(sampled_light_ray(surface, lobes, branch.state.history, is_diffuse, response, number, numbers),
                       branch.throughput / float(count));
    }
    light += trace_fan(fan, shift);
  }
  return light;
}

#endif
