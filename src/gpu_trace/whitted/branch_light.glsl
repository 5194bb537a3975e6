// The light that one branch of Whitted's tree takes straight from the sources.
#ifndef RUSHLIGHT_GPU_TRACE_WHITTED_BRANCH_LIGHT_GLSL
#define RUSHLIGHT_GPU_TRACE_WHITTED_BRANCH_LIGHT_GLSL

#include "gpu_trace/camera.glsl"
#include "gpu_trace/integrators/fog_light.glsl"
#include "gpu_trace/whitted/fans.glsl"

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

vec3 arriving_light(LightRay ray) {
  if (!ray.casts_shadows || ray.light.dimmed == vec3(0.0)) return ray.light.dimmed;
  return shadowed_light(ray.light, transmittance_along(ray.ray));
}

// The light that it scatters once, and the share that it hides of what lies behind.
vec4 fog_light(PixelSample own, Branch branch, Ray ray, uint layer) {
  FogLine line = fog_along(ray);
  if (!(line.depth > 0.0)) return vec4(0.0);
  int count = rays_for(weight_of(branch), FOG_ESTIMATES);
  vec3 light = vec3(0.0);
  for (int index = 0; index < count && branch.events <= setup.bounces; ++index) {
    Sampler numbers = branch_sampler(own.seed, own.index, branch.key + FOG_KEY, index, count);
    start_vertex(numbers, layer);
    FogSample points = sample_fog(line, numbers);
    for (uint number = 0u; number < fog_ray_count(); ++number)
      light += arriving_light(fog_light_ray(line, points, number, numbers));
  }
  return vec4(light / float(count), -expm1(-line.depth));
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

// A shadow ray from the diffuse lobe to a glowing object. `response` is that lobe's.
LightRay glow_ray(Surface surface, vec3 response, uint which, inout Sampler numbers) {
  LightChoice choice = choose_light(which, Receiver(surface.position, surface.bsdf.normal, vec3(0.0)), numbers);
  vec2 u = draw_square(numbers);
  if (!(choice.probability > 0.0) || !is_glowing_object(choice.light)) return no_light_ray();
  LightSample picked = sample_glowing_object(choice.light, surface.position, u);
  float cosine = dot(picked.direction, surface.bsdf.normal);
  if (picked.pdf == 0.0 || cosine <= 0.0 || dot(picked.direction, surface.geometric_normal) <= 0.0)
    return no_light_ray();
  Ray ray = ray_to_sample(surface, picked);
  return LightRay(ray,
                  unshared_light(picked.radiance * response *
                                 (fog_transmittance(ray) * cosine / (picked.pdf * choice.probability))),
                  true, false);
}

// `weight` is the surface's share of the pixel.
vec3 surface_light(PixelSample own, Branch branch, Surface surface, LobeProbabilities lobes, float weight) {
  vec3 response = lobes.of[LOBE_DIFFUSE] > 0.0 ? diffuse_response(surface.bsdf) : vec3(0.0);
  int fan_rays = rays_for(weight, FAN_RAYS);
  vec2 shift = fan_shift(uvec2(own.pixel), first_square(setup.seed, own.index));
  vec3 light = vec3(0.0);
  for (uint number = response != vec3(0.0) ? 0u : 1u + setup.lights.lamp_count; number < fan_count(); ++number)
    light += trace_fan(make_fan(surface, lobes, branch.state.history, response, number, fan_rays), shift);

  // The samples of the rough lobes, and then those of glowing objects.
  int rough = rough_ray_count(surface.bsdf, lobes, weight);
  bool sees_glow =
      HAS(GLOWING_OBJECTS) && setup.lights.first_glowing < setup.lights.sampled_count && response != vec3(0.0);
  for (int index = 0; index < rough + (sees_glow ? fan_rays : 0); ++index) {
    bool is_glow = HAS(GLOWING_OBJECTS) && index >= rough;
    int count = is_glow ? fan_rays : rough;
    Sampler numbers = branch_sampler(own.seed, own.index, branch.key + (is_glow ? GLOW_KEY : ROUGH_KEY),
                                     is_glow ? index - rough : index, count);
    ++numbers.draw;  // The first is for the lobes' own rays.
    for (uint number = 0u; number < (is_glow ? setup.lights.choice_count : sampled_ray_count()); ++number) {
      LightRay ray = is_glow ? glow_ray(surface, response, number, numbers)
                             : surface_light_ray(surface, lobes, branch.state.history, true, number, numbers);
      light += arriving_light(ray) / float(count);
    }
  }
  return light;
}

#endif
