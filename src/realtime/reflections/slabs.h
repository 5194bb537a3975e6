// A pyramid of the depths that the picture's surfaces fill. Each is taken for a slab, so that rays can pass behind it.
#ifndef RUSHLIGHT_REALTIME_REFLECTIONS_SLABS_H
#define RUSHLIGHT_REALTIME_REFLECTIONS_SLABS_H

#include "realtime/view.h"

REALTIME_BEGIN

// Level n has cells of 2^n pixels. Level 0 is not stored.
SHARED_CONSTANT uint SLAB_LEVELS = 6u;
SHARED_CONSTANT uint SLAB_TILE = 1u << SLAB_LEVELS;
SHARED_CONSTANT float SLAB_THICKNESS = 0.012f;  // As a share of the picture's height, at its depth.

SHARED uvec2 slab_tiles(ivec2 size) {
  return (uvec2(size) + SLAB_TILE - 1u) / SLAB_TILE;
}

SHARED uint slab_level_start(uvec2 tiles, uint level) {
  return tiles.x * tiles.y * ((4096u - (16384u >> 2u * level)) / 3u);
}

SHARED uint slab_place(uvec2 tiles, uint level, uvec2 cell) {
  return slab_level_start(tiles, level) + cell.y * (tiles.x * SLAB_TILE >> level) + cell.x;
}

// It grows with depth, and evenly along a line in the picture.
SHARED float remoteness(View view, float depth) {
  return view.orthographic != 0u ? depth : -1.0f / depth;
}

// The remoteness of its front and back.
SHARED vec2 slab_at(View view, float depth) {
  if (depth > 1e37f) return vec2(3e38f, -3e38f);
  float thickness = SLAB_THICKNESS * float(view.size.y) * pixel_size_at(view, depth);
  return vec2(remoteness(view, depth), remoteness(view, depth + thickness));
}

SHARED_END
#endif
