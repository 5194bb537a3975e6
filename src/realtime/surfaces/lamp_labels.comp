#version 460
// Puts the sphere and rectangle lights among the labels.
#include "realtime/clusters/seen_lamps.glsl"
#include "realtime/surfaces/motion.glsl"

ARGUMENTS {
  Lights lights;
  SeenLamps areas;
  View view;
  View before;
  uint count;
  int layer;
};

OUTPUT(r32f) image2DArray depths;
OUTPUT(rgba32f) writeonly image2DArray normals;
OUTPUT(r32ui) uimage2DArray ids;
OUTPUT(rgba32f) writeonly image2DArray albedos;
OUTPUT(r32ui) writeonly uimage2DArray meshlets;
OUTPUT(rg32f) writeonly image2DArray motions;

void main() {
  const float beyond_all = 3e38;
  ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), view.size - 1);
  ivec3 texel = ivec3(pixel, layer);
  ViewRay ray = ray_through(view, vec2(pixel) + 0.5);
  float depth = imageLoad(ids, texel).x == 0u ? beyond_all : imageLoad(depths, texel).x;
  uint seen = seen_lamp(lights, areas, count, view, ray, depth);
  if (seen == ABSENT || pixel != ivec2(gl_GlobalInvocationID.xy)) return;
  LightSource lamp = lights.lamps.at[seen].source;
  vec3 position = ray.origin + ray.direction * depth;
  vec3 outward = normalize_or(position - lights.placed.at[seen].position, -ray.direction);
  imageStore(depths, texel, vec4(depth));
  imageStore(normals, texel, vec4(lamp.kind == LIGHT_SPHERE ? outward : lamp.direction, 0.0));
  imageStore(ids, texel, uvec4(lamp.id));
  imageStore(albedos, texel, vec4(0.0));
  imageStore(meshlets, texel, uvec4(0u));
  imageStore(motions, texel, motion_from(view, before, position, depth, vec2(pixel) + 0.5));
}
