#version 460
// Puts the sphere and rectangle lights among the labels.
#include "realtime/clusters/seen_lamps.glsl"
#include "realtime/surfaces/label_view.glsl"

VARIANT(2) bool has_tiles = false;  // If not, each pixel tries every lamp.

ARGUMENTS {
  Lights lights;
  SeenLamps areas;
  LabelViewsIn views;
  uint count;
};

OUTPUT(r32f) image2DArray depths;
OUTPUT(rgba32f) writeonly image2DArray normals;
OUTPUT(r32ui) uimage2DArray ids;
OUTPUT(rgba32f) writeonly image2DArray albedos;
OUTPUT(r32ui) writeonly uimage2DArray meshlets;
OUTPUT(rg32f) writeonly image2DArray motions;

vec3 position_of(uint slot, View view) {
  return relative_to(lights.lamps.at[slot].position, view.origin);
}

// As seen_lamp().
uint try_every_lamp(View view, ViewRay ray, inout float nearest) {
  nearest += 1e-5 * abs(nearest);
  uint seen = ABSENT;
  for (uint index = 0u; index < count; ++index) {
    uint slot = areas.slots.at[index];
    float depth =
        intersect_area_light(lights.lamps.at[slot].source, position_of(slot, view) - ray.origin, ray.direction).x;
    if (depth < view.near_plane || !(depth < nearest)) continue;
    nearest = depth;
    seen = slot;
  }
  return seen;
}

void main() {
  const float beyond_all = 3e38;
  int layer = int(gl_GlobalInvocationID.z);
  ivec3 texel = ivec3(min(ivec2(gl_GlobalInvocationID.xy), views.at[layer].now.size - 1), layer);
  vec2 pixel = vec2(texel.xy) + 0.5;
  View view = pinhole_at(views, layer, pixel);
  ViewRay ray = ray_through(view, pixel);
  float depth = imageLoad(ids, texel).x == 0u ? beyond_all : imageLoad(depths, texel).x;
  uint seen = has_tiles ? seen_lamp(lights, areas, count, view, ray, depth) : try_every_lamp(view, ray, depth);
  if (seen == ABSENT || texel != ivec3(gl_GlobalInvocationID)) return;
  LightSource lamp = lights.lamps.at[seen].source;
  vec3 position = ray.origin + ray.direction * depth;
  vec3 outward = normalize_or(position - position_of(seen, view), -ray.direction);
  imageStore(depths, texel, vec4(depth));
  imageStore(normals, texel, vec4(lamp.kind == LIGHT_SPHERE ? outward : lamp.direction, 0.0));
  imageStore(ids, texel, uvec4(lamp.id));
  imageStore(albedos, texel, vec4(0.0));
  imageStore(meshlets, texel, uvec4(0u));
  imageStore(motions, texel, label_motion(views, layer, view, position, false, pixel));
}
