// Shadow maps as the GPU finds them. Each is a square tile of one atlas.
#ifndef RUSHLIGHT_REALTIME_SHADOWS_RECORDS_H
#define RUSHLIGHT_REALTIME_SHADOWS_RECORDS_H

#include "realtime/shared.h"

REALTIME_BEGIN

// The widest that a filter reaches: in a lamp's map as a tangent, and in a cascade as a share of half its width.
SHARED_CONSTANT float WIDEST_LAMP_FILTER = 0.25f;
SHARED_CONSTANT float WIDEST_SUN_FILTER = 0.06f;

// A cascade blends into the next over this share of its distance.
SHARED_CONSTANT float CASCADE_BLEND = 0.12f;
// A cascade's depth reaches this many half widths towards the sun. Reversed floats lose nothing by it.
SHARED_CONSTANT float CASCADE_DEPTH = 65536.0f;

// A lamp has the six faces of a cube on the world's axes, or one face along `axis`.
struct LampShadow {
  vec3 axis;
  float slope;  // Of its one face; 0 for a cube.
  float near_plane;
  float radius;
  int side;
  uint redrawn;     // Two bits for each face: its static and its dynamic casters were drawn in this frame.
  uint corners[6];  // pack_corner(), or ABSENT for a face that nothing in view needs.
  uvec2 padding;
};
SHARED_SIZE(LampShadow, 64)

// A sun's cascades stand in a row, from near to far.
struct Cascade {
  mat3 axes;  // The third is the way that the light travels.
  vec3 center;
  float half_width;
  float end;     // The distance from the camera to which it serves.
  float spread;  // The tangent of the sun's angular radius.
  float top;     // How far the scene reaches from `center` towards the sun.
  uint corner;
  int side;
  uint is_last;
  uint redrawn;
};
SHARED_SIZE(Cascade, 80)

// The part of a light that is shaded through the clusters, and not by rays.
struct LightShare {
  uint slot;  // In the scene.
  float share;
  uint maps;  // Its LampShadow, its first Cascade, or ABSENT.
};

// What holds for all of a frame's maps.
struct ShadowHeader {
  uint lamps;  // So many of the clustered lamps, the first, have maps.
  uint cascades;
  uint most_tap_pairs;
  uint has_tints;
  uint is_temporal;
};

// Part of a tile, small enough for one workgroup to reset.
struct TilePatch {
  ivec2 corner;
  int side;
  float rim_depth;  // Of the sphere at which the lamp's light ends, on the tile's axis. 0 if there is none.
  vec2 tile_center;
  float slope_per_texel;
};

SHARED uint pack_corner(ivec2 corner) {
  return uint(corner.x) | uint(corner.y) << 16u;
}

SHARED ivec2 unpack_corner(uint word) {
  return ivec2(word & 0xffffu, word >> 16u);
}

// Faces go +X, -X, +Y, -Y, +Z, -Z. In a face's own space it looks along z.
SHARED vec3 to_cube_face(vec3 v, uint face) {
  vec3 turned = face < 2u ? vec3(v.y, v.z, v.x) : face < 4u ? vec3(v.z, v.x, v.y) : v;
  return vec3(turned.x, turned.y, face % 2u == 0u ? turned.z : -turned.z);
}

SHARED vec3 from_cube_face(vec3 v, uint face) {
  float z = face % 2u == 0u ? v.z : -v.z;
  return face < 2u ? vec3(z, v.x, v.y) : face < 4u ? vec3(v.y, z, v.x) : vec3(v.x, v.y, z);
}

// The face past the nearer edge of `face`, for a place in that face's map.
SHARED uint next_cube_face(uint face, vec2 uv) {
  bool sideways = abs(uv.x) >= abs(uv.y);
  uint next = (face & 6u) + (sideways ? 2u : 4u) + ((sideways ? uv.x : uv.y) < 0.0f ? 1u : 0u);
  return next < 6u ? next : next - 6u;
}

// Takes `v` from the space of `face` to that of the next.
SHARED vec3 to_next_cube_face(vec3 v, uint face, vec2 uv) {
  float z = face % 2u == 0u ? v.z : -v.z;
  return abs(uv.x) >= abs(uv.y) ? vec3(v.y, z, uv.x < 0.0f ? -v.x : v.x) : vec3(z, v.x, uv.y < 0.0f ? -v.y : v.y);
}

SHARED uint cube_face_of(vec3 v) {
  vec3 size = abs(v);
  if (size.x >= size.y && size.x >= size.z) return v.x < 0.0f ? 1u : 0u;
  if (size.y >= size.z) return v.y < 0.0f ? 3u : 2u;
  return v.z < 0.0f ? 5u : 4u;
}

SHARED_END
#endif
