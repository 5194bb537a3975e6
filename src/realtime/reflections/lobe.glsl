// The one lobe of a surface whose reflection is traced: its clearcoat if it has one.
#ifndef RUSHLIGHT_REALTIME_REFLECTIONS_LOBE_GLSL
#define RUSHLIGHT_REALTIME_REFLECTIONS_LOBE_GLSL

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

struct Lobe {
  vec3 normal;
  float roughness;
  float share;  // Rough lobes fade to the ambient light, which is close to what they would find.
};

Lobe traced_lobe(Surface surface) {
  bool coated = surface.clearcoat_share > 0.0;
  float roughness = coated ? surface.clearcoat_roughness : surface.reflectance.roughness;
  bool shines = coated || surface.reflectance.specular + surface.reflectance.metallic > 0.0;
  return Lobe(coated ? surface.clearcoat_normal : surface.normal, roughness,
              shines ? 1.0 - smoothstep(0.4, 0.55, roughness) : 0.0);
}

#endif
