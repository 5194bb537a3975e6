// Traces a picture's camera rays again, to tell what its light came from, as trace/buffers/subject.cpp does. The shader
// has the constants `film_start` and `is_whitted`.
#ifndef RUSHLIGHT_GPU_TRACE_BUFFERS_SUBJECT_GLSL
#define RUSHLIGHT_GPU_TRACE_BUFFERS_SUBJECT_GLSL

#include "gpu_trace/billboards/meet.glsl"
#include "gpu_trace/camera.glsl"
#include "gpu_trace/integrators/direct_light.glsl"
#include "gpu_trace/world/visibility.glsl"
#include "optics/subject.h"

// A path's sample passes blended surfaces or stops at them just as the path did.
Subject subject_along(Ray ray, Sampler numbers) {
  Subject subject = no_subject();
  Layer layer = Layer(NO_HIT, MISS, 0.0);
  uint vertex = 0u, passed = 0u;
  for (uint count = 0u; count < MOST_LAYERS && subject.through != vec3(0.0); ++count) {
    Ray part = ray;
    part.start = max(ray.start, layer.found.t);
    layer = next_layer(ray, true, layer.found);
    if (layer.hit.instance != ABSENT) part.reach = layer.found.t;
    RayEmission emission = emission_along(state_at_camera(), part, layer.hit.instance != ABSENT);
    part.reach = emission.t;
    if (has_billboards) {
      MetBillboards met = meet_billboards_before(part, layer.hit.instance, billboard_seed(numbers, vertex));
      subject.emitted += luminance(subject.through * met.glow);
      if (met.t >= 0.0) return with_fog(subject, 0.0);
    }
    float left = fog_transmittance(part);
    if (emission.lamp != ABSENT) return with_lamp(subject, emission.end.rgb * left);
    if (emission.ends) return with_background(subject, emission.end.rgb * left);
    Surface surface = surface_at(ray, layer.hit);
    float alpha = is_whitted != 0u ? layer.alpha : float(stops_at_layer(numbers, vertex, passed++, layer.alpha));
    subject = with_fog(subject, left);
    subject = surface.is_unlit ? with_unlit(subject, surface.bsdf.base.base_color, alpha)
                               : with_surface(subject, surface.bsdf, alpha, surface.emission, surface.bounds_volume);
    if (surface.bsdf.base.transmission > 0.0 && alpha > 0.0) {
      ray = masked_ray(ray_towards(surface, ray.direction), ray.unseen_layers);
      layer.found = NO_HIT;
      ++vertex;
      passed = 0u;
    }
  }
  return subject;
}

// Takes a range of a pixel's samples into the mean of those before.
void add_subjects(inout Subject mean, ivec2 pixel, uint first, uint end) {
  uint seed = pixel_seed(setup.seed, pixel);
  for (uint index = first; index < end; ++index) {
    vec2 point = is_whitted != 0u ? whitted_point(index, setup.samples) : first_square(seed, film_start + index);
    Ray ray = sample_camera(pixel, point, seed, film_start + index);
    add_to_mean(mean, subject_along(ray, make_sampler(seed, film_start + index)), index);
  }
  check_loops(faults);
}

#endif
