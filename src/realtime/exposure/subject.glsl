// What a pixel of the frame looks at: see optics/subject.h. It declares the shader's ARGUMENTS.
#include "optics/subject.h"
#include "realtime/environment/sky.glsl"
#include "realtime/fog/media.glsl"
#include "realtime/surfaces/surfaces.glsl"
#include "realtime/translucent/shown_layers.glsl"
#include "realtime/visibility/visibility.glsl"

VARIANT(1) bool is_jittered = false;
VARIANT(2) bool has_layers = false;
VARIANT(3) bool has_fog = false;

ARGUMENTS {
  World world;
  Visibility visibility;
  Layers layers;
  Fog fog;
#ifdef MORE_BUFFERS
  MORE_BUFFERS;
#endif
  View view;
  SkyFactors sky;
  float emission_scale;
};

// What fog leaves of the light from a depth, over what it left from the last one.
float fog_step(ivec2 pixel, float depth, inout float left_so_far) {
  if (!has_fog) return 1.0;
  FogRay ray = fog_ray(fog, view, pixel, depth);
  float before = left_so_far;
  left_so_far = min(transmittance(fog, ray.origin, ray.direction, ray.metres), before);
  return before > 0.0 ? left_so_far / before : 0.0;
}

Subject subject_at(ivec2 pixel, vec3 light) {
  Subject subject = no_subject();
  Visible opaque = visible_at(visibility, pixel);
  uint head = has_layers ? first_layer(layers, pixel) : ABSENT;
  Layer layer = BEFORE_ALL_LAYERS;
  float front_depth = NO_SURFACE;
  float left_by_fog = 1.0;
  float depth = depth_at(pixel);
  // One loop for the layers and the opaque surface, so that materials are compiled once.
  for (int count = 0; count <= SORTED_LAYERS; ++count) {
    if (has_layers) layer = next_layer(layers, count < SORTED_LAYERS ? head : ABSENT, layer, false);
    bool is_opaque = !has_layers || layer.depth == 0.0;
    if (is_opaque && opaque.depth == 0.0) break;
    Hit hit = find_hit(world, view, is_opaque ? opaque.triangle_id : layer.triangle_id, vec2(pixel) + 0.5);
    // Only a sphere or a rectangle light is among the depths and not among the triangles.
    if (is_opaque && depth < hit.depth - 1e-4 * abs(hit.depth)) break;
    if (is_opaque && is_jittered) hit = as_jittered(hit);
    MaterialSample sampled = material_at(world, hit);
    Surface surface = resolve_surface(world, view, hit, sampled);
    if (!is_opaque && !shows_as_layer(hit, sampled, surface, front_depth)) continue;
    subject = with_fog(subject, fog_step(pixel, hit.depth, left_by_fog));
    vec3 emitted = emitted_light(sampled, surface, emission_scale);
    float alpha = sampled.factors.base_color.a;
    subject = is_unlit(sampled) ? with_unlit(subject, emitted, alpha)
                                : with_surface(subject, surface.bsdf, alpha, emitted, sampled.factors.thickness > 0.0);
    if (is_opaque) return subject;
  }
  if (depth != NO_SURFACE) return with_lamp(subject, light);
  vec3 beyond = background(sky, ray_through(view, vec2(pixel) + 0.5).direction).rgb;
  return with_background(subject, beyond * fog_step(pixel, depth, left_by_fog));
}
