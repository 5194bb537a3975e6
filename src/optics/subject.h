// What a pixel looks at, gathered from front to back, for finishing the picture. The meter wants the light that falls
// on it, which is its luminance over its reflectance. An unlit surface is to keep its colour.
#ifndef RUSHLIGHT_OPTICS_SUBJECT_H
#define RUSHLIGHT_OPTICS_SUBJECT_H

#include "optics/bsdf.h"
#include "optics/exposure.h"

SHARED_BEGIN

// Each share is of the whole pixel.
struct Subject {
  vec4 unlit;         // Premultiplied. What is behind glass has colour and no alpha.
  float coverage;     // By what is lit.
  float reflectance;  // Of that, times its coverage.
  float emitted;      // Luminance.
  float background;   // The luminance that comes from beyond the scene.

  // On the way.
  vec3 through;
  bool is_behind_glass;
  bool is_displaced;  // By glass that bends or blurs.
};

SHARED Subject no_subject() {
  Subject subject = {vec4(0.0f), 0.0f, 0.0f, 0.0f, 0.0f, vec3(1.0f), false, false};
  return subject;
}

SHARED Subject with_reflector(Subject subject, float share, float reflectance) {
  subject.coverage += share * luminance(subject.through);
  subject.reflectance += share * luminance(subject.through) * reflectance;
  return subject;
}

SHARED Subject with_fog(Subject subject, float transmittance) {
  const float reflectance = 0.5f;  // Thick fog sends about half of its light each way.
  subject = with_reflector(subject, 1.0f - transmittance, reflectance);
  subject.through *= transmittance;
  return subject;
}

SHARED Subject with_surface(Subject subject, SHARED_IN(Bsdf) bsdf, float alpha, vec3 emission, bool bounds_volume) {
  Reflectance surface = bsdf.base;
  float glass = surface.transmission * (1.0f - surface.metallic);
  float specular = luminance(surface.dielectric_f0) * surface.specular * (1.0f - surface.metallic);
  float reflectance = mix(luminance(surface.base_color), 1.0f, specular);
  if (has_sheen(bsdf.layers))
    reflectance = reflectance * (1.0f - bsdf.layers.sheen_share) + luminance(sheen_albedo(bsdf));
  subject = with_reflector(subject, alpha * (1.0f - glass), reflectance);
  subject.emitted += alpha * luminance(subject.through * emission);
  subject.through *= mix(vec3(1.0f), surface.base_color * glass, alpha);
  if (glass * alpha > 0.0f) {
    subject.is_behind_glass = true;
    subject.is_displaced = subject.is_displaced || bounds_volume || ggx_alpha(surface.roughness) > MIN_GGX_ALPHA;
  }
  return subject;
}

SHARED Subject with_unlit(Subject subject, vec3 color, float alpha) {
  if (subject.is_displaced) {
    subject.background += alpha * luminance(subject.through * color);
  } else {
    subject.unlit += vec4(subject.through * color, subject.is_behind_glass ? 0.0f : subject.through.x) * alpha;
  }
  subject.through *= 1.0f - alpha;
  return subject;
}

SHARED Subject with_lamp(Subject subject, vec3 radiance) {
  subject.emitted += luminance(subject.through * radiance);
  subject.through = vec3(0.0f);
  return subject;
}

SHARED Subject with_background(Subject subject, vec3 radiance) {
  subject.background += luminance(subject.through * radiance);
  // How much of it glass lets by is not known well enough to take it away again.
  if (subject.is_behind_glass && luminance(subject.through) > 0.0f) subject.coverage = 0.0f;
  return subject;
}

// Enough of a pixel's samples for the meter, and for telling whether a tile has an edge of an unlit surface.
SHARED_CONSTANT uint FIRST_SUBJECT_SAMPLES = 8u;

// Takes a sample into the mean of the `count` before it.
SHARED void add_to_mean(SHARED_INOUT(Subject) mean, SHARED_IN(Subject) one, uint count) {
  if (count == 0u) mean = one;
  float share = 1.0f / float(count + 1u);
  mean.unlit += (one.unlit - mean.unlit) * share;
  mean.coverage += (one.coverage - mean.coverage) * share;
  mean.reflectance += (one.reflectance - mean.reflectance) * share;
  mean.emitted += (one.emitted - mean.emitted) * share;
  mean.background += (one.background - mean.background) * share;
}

// A pixel's bin of the histogram, and its weight there. The bin is that of a white surface in the same light.
SHARED uvec2 meter_reading(vec3 light, Subject subject, bool meters_sky) {
  const float lit_weight = 255.0f;
  const uint emitter_weight = 1u;  // Emitters set the exposure only where there is little else.
  const uint sky_weight = 96u;
  const float sky_reflectance = 0.25f;    // So a sunset keeps its colours, over dark ground.
  const float least_reflectance = 0.01f;  // What is blacker shows the light too faintly to tell it.
  const float least_share = 0.02f;        // Of a pixel's light: less may be no more than rounding and noise.
  float all_light = luminance(light);
  float reflected = all_light - luminance(vec3(subject.unlit)) - subject.emitted - subject.background;
  if (subject.coverage > 0.0f && reflected > least_share * all_light) {
    float white = reflected / max(subject.reflectance, least_reflectance * subject.coverage);
    // On an edge it is unsure how much of the light is the background's.
    float weight = ceil(lit_weight * square(square(saturate(subject.coverage))));
    return uvec2(histogram_bin(vec3(max(white, subject.emitted))), uint(weight));
  }
  if (meters_sky && subject.background > subject.emitted)
    return uvec2(histogram_bin(vec3(subject.background / sky_reflectance)), sky_weight);
  return subject.emitted > 0.0f ? uvec2(histogram_bin(vec3(subject.emitted)), emitter_weight) : uvec2(0u);
}

// The meter reads one pixel in each square of this side.
SHARED int meter_stride(ivec2 size) {
  const float readings = 32768.0f;
  return int(ceil(sqrt(float(size.x) * float(size.y) / readings)));
}

SHARED_END
#endif
