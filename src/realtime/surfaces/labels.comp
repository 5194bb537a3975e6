#version 460
// What each pixel's triangle is, at full precision, for the user.
#include "realtime/surfaces/hit_motion.glsl"
#include "realtime/surfaces/resolve.glsl"
#include "realtime/visibility/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

BUFFER(Views, View, 4);

ARGUMENTS {
  World world;
  Visibility visibility;
  ViewsIn views;  // For each layer of the images: its camera, and that of its last frame.
  uint frame;
};

OUTPUT(r32f) writeonly image2DArray depths;
OUTPUT(rgba32f) writeonly image2DArray normals;
OUTPUT(r32ui) writeonly uimage2DArray ids;
OUTPUT(rgba32f) writeonly image2DArray albedos;
OUTPUT(r32ui) writeonly uimage2DArray meshlets;
OUTPUT(rg32f) writeonly image2DArray motions;

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  ivec2 pixel = texel.xy;
  View view = views.at[2 * texel.z], before = views.at[2 * texel.z + 1];
  if (any(greaterThanEqual(pixel, view.size))) return;
  Visible visible = visible_at(visibility, pixel + ivec2(0, texel.z * view.size.y));
  if (visible.depth == 0.0) {
    imageStore(motions, texel, background_motion(view, before, vec2(pixel) + 0.5));
    imageStore(depths, texel, vec4(0.0));
    imageStore(normals, texel, vec4(0.0));
    imageStore(ids, texel, uvec4(0u));
    imageStore(albedos, texel, vec4(0.0));
    imageStore(meshlets, texel, uvec4(0u));
    return;
  }
  Hit hit = find_hit(world, view, visible.triangle_id, vec2(pixel) + 0.5);
  MaterialSample sampled = material_at(world, hit);
  imageStore(motions, texel, motion_of(world, view, before, frame, hit, vec2(pixel) + 0.5));
  imageStore(depths, texel, vec4(hit.depth));
  imageStore(normals, texel, vec4(resolve_surface(world, view, hit, sampled).bsdf.normal, 0.0));
  imageStore(ids, texel, uvec4(world.details.at[hit.triangle.instance_slot].label));
  imageStore(albedos, texel, sampled.factors.base_color);
  imageStore(meshlets, texel, uvec4(visible.triangle_id / MESHLET_SIZE + 1u));
}
