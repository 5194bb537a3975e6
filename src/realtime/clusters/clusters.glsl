// Walks the lamps that may reach a point:
//
//   for (LampWalk walk = walk_lamps(clusters, pixel, position); next_lamp(clusters, walk);) use(walk.lamp);
#ifndef RUSHLIGHT_REALTIME_CLUSTERS_CLUSTERS_GLSL
#define RUSHLIGHT_REALTIME_CLUSTERS_CLUSTERS_GLSL

#include "gpu_scene/lights/lights.glsl"
#include "realtime/clusters/records.h"

BUFFER(Tiles, ClusterTile, 16);

struct Clusters {
  TilesIn tiles;
  WordsIn pool;
};

// An entry of a tile's list is a lamp's place in its batch, then its first and last slices.
const uint ENTRY_LAMP_MASK = 0xffffu;

// Nearer slices are thinner.
uint slice_at(float share) {
  return min(uint(sqrt(saturate(share)) * float(CLUSTER_SLICES)), CLUSTER_SLICES - 1u);
}

struct LampWalk {
  uint lamp;
  uint bits;
  uint next_word;
  uint masks;
  uint words;
  uint list;
  uint first_lamp;
};

LampWalk walk_lamps(Clusters clusters, ivec2 pixel, vec3 position) {
  uvec2 place = uvec2(pixel) / CLUSTER_TILE;
  ClusterTile tile = clusters.tiles.at[place.y * clusters.pool.at[POOL_TILES_IN_ROW] + place.x];
  uint slice = tile.list == ABSENT ? 0u : slice_at(dot(tile.distance_row, vec4(position, 1.0)));
  return LampWalk(0u, 0u, 0u, tile.masks + slice, tile.words, tile.list, clusters.pool.at[POOL_FIRST_LAMP]);
}

bool next_lamp(Clusters clusters, inout LampWalk walk) {
  while (walk.bits == 0u && walk.next_word < walk.words) {
    walk.bits = clusters.pool.at[walk.masks + walk.next_word++ * (walk.list == ABSENT ? 1u : CLUSTER_SLICES)];
  }
  if (walk.bits == 0u) return false;
  uint entry = (walk.next_word - 1u) * 32u + uint(findLSB(walk.bits));
  walk.bits &= walk.bits - 1u;
  walk.lamp = walk.first_lamp + (walk.list == ABSENT ? entry : clusters.pool.at[walk.list + entry] & ENTRY_LAMP_MASK);
  return true;
}

// Walks all the lamps along a pixel's ray, with next_in_tile().
LampWalk walk_tile(Clusters clusters, ivec2 pixel) {
  uvec2 place = uvec2(pixel) / CLUSTER_TILE;
  ClusterTile tile = clusters.tiles.at[place.y * clusters.pool.at[POOL_TILES_IN_ROW] + place.x];
  return LampWalk(0u, 0u, 0u, tile.masks, tile.list == ABSENT ? tile.words : tile.count, tile.list,
                  clusters.pool.at[POOL_FIRST_LAMP]);
}

// Of a number of walkers, each takes its own share.
bool next_in_tile(Clusters clusters, inout LampWalk walk, uint walker, uint walkers) {
  if (walk.list == ABSENT) return walker == 0u && next_lamp(clusters, walk);
  uint entry = walkers * walk.next_word++ + walker;
  if (entry >= walk.words) return false;
  walk.lamp = walk.first_lamp + (clusters.pool.at[walk.list + entry] & ENTRY_LAMP_MASK);
  return true;
}

#endif
