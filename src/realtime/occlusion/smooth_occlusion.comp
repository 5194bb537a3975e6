#version 460
// Averages a square of 4 by 4 pixels, as far as they lie on one surface.
#include "realtime/occlusion/chequerboard.glsl"
#include "realtime/surfaces/neighbours.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  View view;
};

IMAGE texture2D noisy;
OUTPUT(r32f) writeonly image2D occlusion;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  float depth = depth_at(pixel);
  vec2 sums = vec2(1e-6);
  if (depth != NO_SURFACE) {
    Neighbourhood around = neighbourhood_of(view, pixel, depth, 2.0);
    // The square shifts from frame to frame, so that on average it is centred.
    ivec2 first = ivec2(pixel.x - 1 >> 1, pixel.y - 1 - int(view.tick >> 1u & 1u));
    [[unroll]] for (int i = 0; i < 8; ++i) {
      ivec2 place = clamp(first + ivec2(i % 2, i / 2), ivec2(0), textureSize(noisy, 0) - 1);
      sums += plane_weight(around, searched_pixel(view, place)) * vec2(texelFetch(noisy, place, 0).x, 1.0);
    }
  }
  imageStore(occlusion, pixel, vec4(saturate(sums.x / sums.y)));
}
