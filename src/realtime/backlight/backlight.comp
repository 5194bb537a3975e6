#version 460
// Adds the direct light that comes through leaves and paper from behind: one shadow ray for the suns, and one for the
// lamps and emitters. Bounce light from behind is gathered with that from the front.
#include "realtime/noise.glsl"
#include "realtime/paths/pick_light.glsl"
#include "realtime/surfaces/ray_origin.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  PathScene scene;
  PathRules rules;
  View view;
  uint has_shadows;
};

OUTPUT(rgba32f) image2D light;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  float depth = depth_at(pixel);
  if (depth == NO_SURFACE) return;
  Surface surface = surface_at(view, pixel, depth);
  if (!transmits_diffusely(surface.bsdf.layers)) return;
  vec3 origin = far_side_origin(pixel, surface);
  vec4 random = vec4(noise_at(view, pixel), noise_at(view, pixel.yx));
  vec3 sum = vec3(0.0);
  for (uint group = 0u; group < LIGHT_GROUPS; ++group) {
    Reservoir picked = pick_light(scene, rules, group, origin, -surface.bsdf.normal, surface.object_layers, random);
    if (has_shadows == 0u) picked.reach = 0.0;
    sum += diffuse_color(surface.bsdf, LOBE_DIFFUSE_TRANSMISSION, picked.direction) *
           shadowed_lux(scene, rules, origin, picked);
  }
  imageStore(light, pixel, imageLoad(light, pixel) + vec4(finite_light(sum / PI), 0.0));
}
