#version 460
// Adds the environment's light to each surface, and fills the background.
#include "realtime/shading/ambient.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

VARIANT(0) bool has_gathered_gloss = false;

ARGUMENTS {
  View view;
  SkyFactors sky;
};

OUTPUT(rgba32f) image2D light;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  float depth = depth_at(pixel);
  if (depth == NO_SURFACE) {
    imageStore(light, pixel, background(sky, ray_through(view, vec2(pixel) + 0.5).direction));
    return;
  }
  Surface surface = surface_at(view, pixel, depth);
  vec3 sum = imageLoad(light, pixel).rgb +
             (has_gathered_gloss ? gathered_light(sky, surface, pixel)
                                 : ambient_light(sky, surface, indirect_light_at(pixel), ambient_visibility_at(pixel)));
  imageStore(light, pixel, vec4(finite_light(sum), 1.0));
}
