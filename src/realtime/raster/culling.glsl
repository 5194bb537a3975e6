// The tests that culling makes of a bounding sphere, which counts from the view's origin.
#ifndef RUSHLIGHT_REALTIME_RASTER_CULLING_GLSL
#define RUSHLIGHT_REALTIME_RASTER_CULLING_GLSL

#include "realtime/raster/draws.glsl"
#include "realtime/view.h"

VARIANT(0) uint phase = PHASE_ONLY;

// In a chunk's instance: the early phase has looked at its meshlets.
const uint WAS_EARLY = 0x80000000u;

// Room for rounding.
vec4 padded(vec3 center, float radius) {
  return vec4(center, radius * 1.0001 + 1e-6 * max_component(abs(center)));
}

bool is_in_view(RasterViewsIn views, uint view, vec4 sphere) {
  if (length(sphere.xyz) - sphere.w > views.at[view].reach) return false;
  float nearest = 0.0;
  [[unroll]] for (int side = 0; side < 6; ++side) {
    nearest = min(nearest, dot(views.at[view].planes[side], vec4(sphere.xyz, 1.0)));
  }
  return nearest >= -sphere.w;
}

bool is_occluded(FloatsIn pyramid, View camera, RasterViewsIn views, vec4 sphere) {
  const uint span = 4u;  // Texels across that are worth reading.
  vec3 eye = sphere.xyz * camera.axes;
  if (eye.z - sphere.w <= camera.near_plane) return false;

  vec2 low = vec2(1e30);
  vec2 high = vec2(-1e30);
  [[unroll]] for (int corner = 0; corner < 8; ++corner) {
    vec2 pixel = pixel_from_eye_space(camera, eye + sphere.w * vec3((ivec3(corner) >> ivec3(0, 1, 2) & 1) * 2 - 1));
    low = min(low, pixel);
    high = max(high, pixel);
  }
  uvec2 first = uvec2(clamp(low, vec2(0.0), vec2(camera.size - 1)));
  uvec2 last = uvec2(clamp(high, vec2(0.0), vec2(camera.size - 1)));
  uint extent = max(last.x - first.x, last.y - first.y);
  uint level = min(uint(findMSB(extent / (4u * (span - 1u))) + 1), PYRAMID_LEVELS - 1u);
  first >>= level + 2u;
  last >>= level + 2u;
  if (any(greaterThan(last - first, uvec2(2u * span)))) return false;

  uvec2 tiles = (uvec2(camera.size) + PYRAMID_TILE - 1u) / PYRAMID_TILE;
  uint start = pyramid_level_start(tiles.x * tiles.y, level);
  uint width = tiles.x * (PYRAMID_TILE >> level + 2u);
  float farthest = 1.0;
  for (uint y = first.y; y <= last.y; ++y) {
    for (uint x = first.x; x <= last.x; ++x) farthest = min(farthest, pyramid.at[start + y * width + x]);
  }
  vec4 nearest = vec4(sphere.xyz - camera.axes[2] * sphere.w, 1.0);
  return dot(views.at[0].rows[2], nearest) / dot(views.at[0].rows[3], nearest) * 1.00001 < farthest;
}

#endif
