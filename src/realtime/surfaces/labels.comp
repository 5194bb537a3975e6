#version 460
// What each pixel's triangle is, at full precision, for the user.
#include "realtime/surfaces/hit_motion.glsl"
#include "realtime/surfaces/label_view.glsl"
#include "realtime/surfaces/resolve.glsl"
#include "realtime/visibility/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

VARIANT(2) bool has_more_than_depth_and_id = false;

ARGUMENTS {
  World world;
  Visibility visibility;
  LabelViewsIn views;  // For each layer of the images.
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
  vec2 pixel = vec2(texel.xy) + 0.5;
  View view = pinhole_at(views, texel.z, pixel);
  if (any(greaterThanEqual(texel.xy, view.size))) return;
  Visible visible = visible_at(visibility, texel.xy + ivec2(0, texel.z * view.size.y));
  bool is_background = visible.depth == 0.0;
  Hit hit;
  if (!is_background) hit = find_hit(world, view, visible.triangle_id, pixel);
  imageStore(depths, texel, vec4(is_background ? 0.0 : hit.depth));
  imageStore(ids, texel, uvec4(is_background ? 0u : world.details.at[hit.triangle.instance_slot].label));
  if (!has_more_than_depth_and_id) return;

  vec3 then = ray_through(view, pixel).direction, normal = vec3(0.0);
  vec4 albedo = vec4(0.0);
  if (!is_background) {
    MaterialSample sampled = material_at(world, hit);
    then = last_position_of(world, frame, hit);
    normal = resolve_surface(world, view, hit, sampled).bsdf.normal;
    albedo = sampled.factors.base_color;
  }
  imageStore(motions, texel, label_motion(views, texel.z, view, then, is_background, pixel));
  imageStore(normals, texel, vec4(normal, 0.0));
  imageStore(albedos, texel, albedo);
  imageStore(meshlets, texel, uvec4(is_background ? 0u : visible.triangle_id / MESHLET_SIZE + 1u));
}
