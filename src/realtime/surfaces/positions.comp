#version 460
// The labels `position` and `distance`, from each pixel's depth.
#include "realtime/surfaces/label_view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  LabelViewsIn views;
};

IMAGE texture2DArray depths;
IMAGE utexture2DArray ids;
OUTPUT(rgba32f) writeonly image2DArray positions;
OUTPUT(r32f) writeonly image2DArray distances;

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  View view = pinhole_at(views, texel.z, vec2(texel.xy) + 0.5);
  if (any(greaterThanEqual(texel.xy, view.size))) return;
  ViewRay ray = ray_through(view, vec2(texel.xy) + 0.5);
  float depth = texelFetch(depths, texel, 0).x;
  vec3 position = view.origin.high + (view.origin.low + (ray.origin + depth * ray.direction));
  bool is_background = texelFetch(ids, texel, 0).x == 0u;
  imageStore(positions, texel, is_background ? vec4(0.0) : vec4(position, 0.0));
  imageStore(distances, texel, vec4(is_background ? 0.0 : depth * length(ray.direction)));
}
