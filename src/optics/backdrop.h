// Puts a finished picture over its backdrop and the ground's shadow. A renderer's light has none of an exact backdrop,
// not even behind glass. A matte says for each pixel how much of it shows.
#ifndef RUSHLIGHT_OPTICS_BACKDROP_H
#define RUSHLIGHT_OPTICS_BACKDROP_H

#include "optics/bsdf_sampling.h"
#include "optics/ground.h"
#include "optics/sampler.h"
#include "optics/tone.h"

SHARED_BEGIN

SHARED_CONSTANT uint BACKDROP_LIT = 0u;  // It is in the light already, and only the shadow is missing.
SHARED_CONSTANT uint BACKDROP_CLEAR = 1u;
SHARED_CONSTANT uint BACKDROP_COLOR = 2u;

struct Backdrop {
  vec3 color;  // Linear, as it is to be shown.
  uint kind;
  uint has_glass;
};

// Shares of the backdrop, as means over a pixel's samples.
struct Matte {
  vec3 behind_glass;
  float shadow_behind_glass;  // The luminance of that which the ground's shadow takes.
  float open;                 // With no glass in front.
  float shade;                // What the shadow leaves of that.
  uint samples;               // How many it needs, as far as is known.
};
SHARED_SIZE(Matte, 28)

// In place of a shade: no ray reaches the pixel, so it is clear and black.
SHARED_CONSTANT float OUTSIDE_THE_LENS = -1.0f;

// A pixel's samples are taken in rounds. The first tells whether it has glass or an edge.
SHARED_CONSTANT uint FIRST_MATTE_SAMPLES = 4u;
SHARED_CONSTANT uint EDGE_MATTE_SAMPLES = 16u;
SHARED_CONSTANT uint ROUGH_MATTE_SAMPLES = 1024u;  // At most: see most_matte_samples().
SHARED_CONSTANT uint MOST_MATTE_SURFACES = 1024u;

// Before any ray. A cut-out backdrop needs none but for glass, since the light's alpha tells where it shows.
SHARED Matte untraced_matte(SHARED_IN(Backdrop) backdrop, SHARED_IN(GroundView) ground, GroundDarkness grid,
                            ivec2 pixel) {
  Matte outside = {vec3(0.0f), 0.0f, 0.0f, OUTSIDE_THE_LENS, 0u};
  if (!lens_ray(ground.lens, ground.axes, vec2(pixel) + 0.5f).exists) return outside;
  float shade = shade_at_pixel(ground, grid, vec2(pixel) + 0.5f);
  bool needs_rays = backdrop.kind == BACKDROP_LIT ? shade < 1.0f : backdrop.has_glass != 0u;
  Matte matte = {vec3(0.0f), 0.0f, 1.0f, shade, needs_rays ? FIRST_MATTE_SAMPLES : 0u};
  return matte;
}

// A ray on its way from the eye to the backdrop.
struct MatteRay {
  vec3 through;
  bool is_behind_glass;
  bool is_scattered;  // By chance, so that it needs more samples.
};

SHARED MatteRay matte_ray_at_camera() {
  MatteRay ray = {vec3(1.0f), false, false};
  return ray;
}

// Returns whether the ray goes straight on past a surface. If not, it is refracted there or stops.
SHARED bool passes_by_alpha(SHARED_INOUT(MatteRay) ray, float alpha, bool is_glass, float u) {
  if (!is_glass) ray.through *= 1.0f - alpha;
  if (is_glass && alpha < 1.0f) ray.is_scattered = true;
  return !is_glass || u >= alpha;
}

// Returns its new direction.
SHARED vec3 refract_matte_ray(SHARED_INOUT(MatteRay) ray, SHARED_IN(Bsdf) bsdf, vec3 geometric_normal, vec2 u) {
  LobeSample onward = sample_lobe(bsdf, LOBE_TRANSMISSION, u, geometric_normal);
  ray.through *= onward.weight;
  ray.is_behind_glass = true;
  ray.is_scattered = ray.is_scattered || !is_smooth(bsdf, LOBE_TRANSMISSION);
  return onward.direction;
}

// Takes a ray that has ended into the mean of the `count` before it. `shade` is the ground's along its last part.
SHARED void add_to_matte(SHARED_INOUT(Matte) matte, SHARED_IN(MatteRay) ray, float shade, uint count) {
  vec3 behind_glass = ray.is_behind_glass ? ray.through : vec3(0.0f);
  float open = ray.is_behind_glass ? 0.0f : ray.through.x;
  if (ray.is_behind_glass || (count > 0u && open != matte.open))
    matte.samples = max(matte.samples, ray.is_scattered ? ROUGH_MATTE_SAMPLES : EDGE_MATTE_SAMPLES);
  float share = 1.0f / float(count + 1u);
  matte.behind_glass += (behind_glass - matte.behind_glass) * share;
  matte.shadow_behind_glass += (luminance(behind_glass) * (1.0f - shade) - matte.shadow_behind_glass) * share;
  matte.open += (open - matte.open) * share;
}

SHARED float shade_behind_glass(SHARED_IN(Matte) matte) {
  return 1.0f - saturate(matte.shadow_behind_glass / max(luminance(matte.behind_glass), 1e-6f));
}

// The share of a pixel that surfaces cover, glass too. Real time leaves that out of its alpha.
SHARED float cover_of(float alpha, SHARED_IN(Matte) matte) {
  return saturate(matte.behind_glass != vec3(0.0f) ? max(alpha, 1.0f - matte.open) : alpha);
}

// What the shadow leaves of a pixel's light, if the backdrop is a part of that.
SHARED float shade_of_light(SHARED_IN(Matte) matte) {
  return saturate(1.0f - matte.open * (1.0f - matte.shade) - matte.shadow_behind_glass);
}

// A pixel of the `light` buffer. A backdrop that is no light is clear there, and the shadow is black with an alpha.
SHARED vec4 light_with_ground(vec4 light, SHARED_IN(Matte) matte, SHARED_IN(Backdrop) backdrop) {
  if (matte.shade == OUTSIDE_THE_LENS) return vec4(0.0f);
  if (backdrop.kind == BACKDROP_LIT) return vec4(vec3(light) * shade_of_light(matte), light.w);
  float clear =
      (1.0f - cover_of(light.w, matte)) * matte.shade + luminance(matte.behind_glass) - matte.shadow_behind_glass;
  return vec4(vec3(light), saturate(1.0f - clear));
}

// As develop_pixel().
SHARED vec4 develop_over_backdrop(vec4 premultiplied, vec4 unlit, SHARED_IN(Matte) matte, SHARED_IN(Backdrop) backdrop,
                                  float exposure, uint curve, uvec2 pixel) {
  if (matte.shade == OUTSIDE_THE_LENS) return vec4(0.0f);
  if (backdrop.kind == BACKDROP_LIT)
    return develop_pixel(light_with_ground(premultiplied, matte, backdrop), unlit, exposure, curve, pixel);
  float cover = cover_of(premultiplied.w, matte);
  vec3 shown = shown_color(vec4(vec3(premultiplied), cover), unlit, exposure, curve) * cover;
  vec3 behind_glass = min(matte.behind_glass, cover);
  if (backdrop.kind == BACKDROP_COLOR) {
    shown += backdrop.color * ((1.0f - cover) * matte.shade + behind_glass * shade_behind_glass(matte));
    return floor(vec4(linear_to_srgb(min(shown, 1.0f)) * 255.0f + dither_threshold(pixel), 255.0f));
  }
  // Browsers blend the encoded values, so a shadow's alpha is that which gives the same picture over white. One alpha
  // cannot tint what lies behind it, so the tint of glass is taken for its own colour.
  float clear_glass = min(behind_glass.x, min(behind_glass.y, behind_glass.z));
  shown += (behind_glass - clear_glass) * shade_behind_glass(matte);
  float own_alpha = clamp(max_component(shown), cover - clear_glass, cover);
  float shadow = (1.0f - cover) * (1.0f - linear_to_srgb(matte.shade)) +
                 (cover - own_alpha) * (1.0f - linear_to_srgb(shade_behind_glass(matte)));
  float alpha = saturate(own_alpha + shadow);
  vec3 encoded = own_alpha > 0.0f
                     ? linear_to_srgb(min(shown / own_alpha, 1.0f)) * min(own_alpha / max(alpha, 1e-9f), 1.0f)
                     : vec3(0.0f);
  return floor(vec4(encoded, alpha) * 255.0f + dither_threshold(pixel));
}

SHARED_END
#endif
