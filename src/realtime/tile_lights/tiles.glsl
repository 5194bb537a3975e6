// Chooses among a tile's lights, and tells the tile what their shadow rays found.
#ifndef RUSHLIGHT_REALTIME_TILE_LIGHTS_TILES_GLSL
#define RUSHLIGHT_REALTIME_TILE_LIGHTS_TILES_GLSL

#include "optics/sampling.h"
#include "realtime/noise.glsl"
#include "realtime/tile_lights/records.h"

BUFFER(LightTiles, LightTile, 16);

// Near an edge it may be the next one. `u` is uniform from 0 to 1.
uint tile_at(View view, ivec2 pixel, vec2 u) {
  int side = block_side(view.size);
  ivec2 counts = tile_counts(view.size);
  ivec2 tile = clamp((pixel + ivec2(u * float(2 * side)) - side) / (BLOCKS_IN_TILE * side), ivec2(0), counts - 1);
  return uint(tile.y * counts.x + tile.x);
}

// Where `u` lies in a range, from 0 to 1.
float remainder_in(float u, float start, float length) {
  return clamp((u - start) / length, 0.0, ONE_MINUS_EPSILON);
}

// The tile must have unlisted entries. It makes `u` uniform again.
uint pick_unlisted(LightTilesIn tiles, uint tile, inout float u, out float probability) {
  uvec2 range = uvec2(tiles.at[tile].listed, tiles.at[tile].count - 1u);
  vec2 ends = vec2(0.0, 1.0);
  while (range.x < range.y) {
    uint middle = (range.x + range.y) / 2u;
    float cumulative = tiles.at[tile].entries[middle].cumulative;
    if (u < cumulative) {
      range.y = middle;
      ends.y = cumulative;
    } else {
      range.x = middle + 1u;
      ends.x = cumulative;
    }
  }
  probability = ends.y - ends.x;
  u = remainder_in(u, ends.x, probability);
  return range.x;
}

// An `entry` from TILE_ENTRIES up stands for none.
void count_ray(LightTilesOut tiles, uint tile, uint entry, bool found_light) {
  if (entry >= TILE_ENTRIES) return;
  if (found_light) {
    atomicAdd(tiles.at[tile].entries[entry].rays.y, 1u);
  } else {
    atomicAdd(tiles.at[tile].entries[entry].rays.x, 1u);
  }
}

// Weighted reservoir sampling with one number (Ogaki 2021): whether a candidate takes the place of the one so far.
bool replaces(float weight, inout float total, inout float u) {
  if (!(weight > 0.0)) return false;
  total += weight;
  float kept = 1.0 - weight / total;
  bool is_taken = u >= kept;
  u = is_taken ? remainder_in(u, kept, weight / total) : remainder_in(u, 0.0, kept);
  return is_taken;
}

#endif
