// Finds a pixel's links: see links.glsl.
#ifndef RUSHLIGHT_REALTIME_SURFACES_FIND_LINKS_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_FIND_LINKS_GLSL

#include "realtime/surfaces/links.glsl"
#include "realtime/surfaces/surfaces.glsl"

// Two pixels are on one surface if each is within so many pixels of the other's plane, and they turn by less than this.
const float LINK_PIXELS = 1.5;
const float LINK_COSINE = 0.5;

uint find_links(View view, ivec2 pixel, float depth, vec3 position, vec3 normal) {
  uint links = 0u;
  [[unroll]] for (int side = 0; side < 4; ++side) {
    ivec2 other = pixel + (side < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (side % 2 * 2 - 1);
    ivec2 inside = clamp(other, ivec2(0), view.size - 1);
    float other_depth = depth_at(inside);
    vec3 other_normal = face_normal_at(inside);
    vec3 apart = position_at(view, vec2(other) + 0.5, other_depth) - position;
    float most = LINK_PIXELS * pixel_size_at(view, min(depth, other_depth));
    if (other == inside && max(depth, other_depth) != NO_SURFACE && dot(normal, other_normal) > LINK_COSINE &&
        max(abs(dot(apart, normal)), abs(dot(apart, other_normal))) < most)
      links |= 1u << side;
  }
  return links;
}

#endif
