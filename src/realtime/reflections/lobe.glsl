// The one lobe of a surface whose reflection is traced: the outermost glossy one.
#ifndef RUSHLIGHT_REALTIME_REFLECTIONS_LOBE_GLSL
#define RUSHLIGHT_REALTIME_REFLECTIONS_LOBE_GLSL

#include "gpu_scene/records.h"
#include "realtime/surfaces/surface.glsl"
#include "realtime/view.h"

// Below this, every pixel has a ray. Above it, one in each square of four does.
const float SHARP_ROUGHNESS = 0.08;

ivec2 traced_corner(View view, ivec2 square) {
  return square.yx + ivec2(view.tick, view.tick >> 1u) & 1;
}

ivec2 traced_pixel(View view, ivec2 square) {
  return min(2 * square + traced_corner(view, square), view.size - 1);
}

// Between these roughnesses a lobe fades to the ambient light, which is by then close to what its rays would find.
const float ROUGHEST_FULLY_TRACED = 0.4, ROUGHEST_TRACED = 0.55;
// With bounce light it fades between these, to what is gathered and denoised with that.
const vec2 MIRROR_ROUGHNESS = vec2(0.1, ROUGHEST_POLISHED);

struct TracedLobe {
  uint lobe;
  vec3 normal;
  float roughness;
  float share;  // Of its light that is traced.
};

TracedLobe traced_lobe(Surface surface, bool has_paths) {
  uint lobe = top_glossy_lobe(surface.bsdf);
  float roughness = lobe_roughness(surface.bsdf, lobe);
  vec2 fade = has_paths ? MIRROR_ROUGHNESS : vec2(ROUGHEST_FULLY_TRACED, ROUGHEST_TRACED);
  float share = 1.0 - smoothstep(fade.x, fade.y, roughness);
  return TracedLobe(lobe, lobe_normal(surface.bsdf, lobe), roughness, has_lobe(surface.bsdf, lobe) ? share : 0.0);
}

#endif
