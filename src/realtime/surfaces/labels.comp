#version 460
// What each pixel's triangle is, at full precision, for the user.
#include "realtime/surfaces/hit_motion.glsl"
#include "realtime/surfaces/resolve.glsl"
#include "realtime/visibility/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  World world;
  Visibility visibility;
  View view;
  View before;
  uint frame;
};

OUTPUT(r32f) writeonly image2D depths;
OUTPUT(rgba32f) writeonly image2D normals;
OUTPUT(r32ui) writeonly uimage2D ids;
OUTPUT(rgba32f) writeonly image2D albedos;
OUTPUT(r32ui) writeonly uimage2D meshlets;
OUTPUT(rg32f) writeonly image2D motions;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  Visible visible = visible_at(visibility, pixel);
  if (visible.depth == 0.0) {
    imageStore(motions, pixel, background_motion(view, before, vec2(pixel) + 0.5));
    imageStore(depths, pixel, vec4(0.0));
    imageStore(normals, pixel, vec4(0.0));
    imageStore(ids, pixel, uvec4(0u));
    imageStore(albedos, pixel, vec4(0.0));
    imageStore(meshlets, pixel, uvec4(0u));
    return;
  }
  Hit hit = find_hit(world, view, visible.triangle_id, vec2(pixel) + 0.5);
  MaterialSample sampled = material_at(world, hit);
  imageStore(motions, pixel, motion_of(world, view, before, frame, hit, vec2(pixel) + 0.5));
  imageStore(depths, pixel, vec4(hit.depth));
  imageStore(normals, pixel, vec4(resolve_surface(world, view, hit, sampled).bsdf.normal, 0.0));
  imageStore(ids, pixel, uvec4(world.details.at[hit.triangle.instance_slot].label));
  imageStore(albedos, pixel, sampled.factors.base_color);
  imageStore(meshlets, pixel, uvec4(visible.triangle_id / MESHLET_SIZE + 1u));
}
