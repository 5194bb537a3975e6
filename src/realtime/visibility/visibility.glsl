// Reads the visibility buffer of either rasteriser.
#ifndef RUSHLIGHT_REALTIME_VISIBILITY_VISIBILITY_GLSL
#define RUSHLIGHT_REALTIME_VISIBILITY_VISIBILITY_GLSL

#include "gpu/pass.glsl"

IMAGE utexture2D visible_ids;
IMAGE texture2D visible_depths;

layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer Visibility {
  uint width;  // 0 if the samples are in the images.
  uint padding;
  uvec2 at[];
};

struct Visible {
  uint triangle_id;
  float depth;  // As in RasterView; 0 where there is nothing.
};

Visible visible_at(Visibility visibility, ivec2 pixel) {
  uint width = visibility.width;
  if (width == 0u) return Visible(texelFetch(visible_ids, pixel, 0).x, texelFetch(visible_depths, pixel, 0).x);
  uvec2 pair = visibility.at[uint(pixel.y) * width + uint(pixel.x)];
  return Visible(pair.x, uintBitsToFloat(pair.y));
}

#endif
