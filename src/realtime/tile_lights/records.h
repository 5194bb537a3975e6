// For each tile of the picture, a cut through the light tree that suits a stretch of the tile's rays.
#ifndef RUSHLIGHT_REALTIME_TILE_LIGHTS_RECORDS_H
#define RUSHLIGHT_REALTIME_TILE_LIGHTS_RECORDS_H

#include "realtime/shared.h"

REALTIME_BEGIN

// To single out a lamp, a cut must also hold what lies beside the way down to it. So it is much longer than its list.
SHARED_CONSTANT uint TILE_ENTRIES = 128u;
SHARED_CONSTANT uint MOST_LISTED = 16u;
// A tile's side has this many blocks. It also serves pixels in the ring of blocks around it, so that no seam shows.
SHARED_CONSTANT int BLOCKS_IN_TILE = 4;

struct TileEntry {
  uint node;
  uint path;          // A 1, and then a bit for each step from the root. It outlasts the node's index.
  float preference;   // What its unshadowed light is multiplied by when one is chosen.
  float cumulative;   // The probability of the unlisted entries up to this one.
  vec2 earlier_rays;  // Those of earlier frames that were stopped and that got through, fading with age.
  uvec2 rays;         // The same, for this frame.
};

// Its first entries are listed: the single lamps and small emitters that give most. Each pixel weighs those for itself.
struct LightTile {
  uint listed;
  uint count;
  uvec2 padding;
  TileEntry entries[TILE_ENTRIES];
};
SHARED_SIZE(LightTile, 16 + 32 * TILE_ENTRIES)

// In pixels. At any but the smallest sizes a picture is about 22 tiles high.
SHARED int block_side(ivec2 size) {
  return max(size.y / (22 * BLOCKS_IN_TILE), 4);
}

SHARED ivec2 tile_counts(ivec2 size) {
  return (size - 1) / (BLOCKS_IN_TILE * block_side(size)) + 1;
}

SHARED_END
#endif
