#version 460
// Moves what comes straight from unlit surfaces out of the light, into an image of its own.
#include "realtime/exposure/subject.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

OUTPUT(rgba32f) image2D light;
OUTPUT(rgba32f) writeonly image2D unlit;

bool may_show_unlit(ivec2 pixel) {
  if (has_layers && first_layer(layers, pixel) != ABSENT) return true;
  Visible opaque = visible_at(visibility, pixel);
  return opaque.depth > 0.0 && (find_triangle(world, opaque.triangle_id).instance.flags & UNLIT) != 0u;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  vec4 own = vec4(0.0);
  if (may_show_unlit(pixel)) {
    vec4 seen = imageLoad(light, pixel);
    own = subject_at(pixel, seen.rgb).unlit;
    own.rgb = own.a == 1.0 ? seen.rgb : min(own.rgb, seen.rgb);
    imageStore(light, pixel, seen - vec4(own.rgb, 0.0));
  }
  imageStore(unlit, pixel, own);
}
