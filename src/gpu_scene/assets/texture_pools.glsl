// The images that hold the tiles of all textures (texture_tiles.h).
#ifndef RUSHLIGHT_GPU_SCENE_ASSETS_TEXTURE_POOLS_GLSL
#define RUSHLIGHT_GPU_SCENE_ASSETS_TEXTURE_POOLS_GLSL

#include "gpu/pass.glsl"
#include "gpu_scene/assets/texture_tiles.h"

IMAGE texture2DArray texture_pools[TEXTURE_POOLS];

struct TilePlace {
  vec2 corner;
  float page;
  float pool;
};

// Half floats hold these whole numbers exactly, and unpack faster than integers convert.
TilePlace tile_place(PairsIn tiles, uint entry) {
  uvec2 halves = tiles.at[entry];
  vec2 page_and_pool = unpackHalf2x16(halves.y);
  return TilePlace(unpackHalf2x16(halves.x), page_and_pool.x, page_and_pool.y);
}

// Sets `texel` by READ_POOL(), from the pool of `place`, which is among the bits of `pools`. Not every driver can index
// an array of textures.
#define TRY_POOL(pools, n) \
  if (((pools)&1u << n) != 0u && place.pool == float(n)) texel = READ_POOL(texture_pools[n]);
#define FROM_OWN_POOL(pools) \
  TRY_POOL(pools, 0) TRY_POOL(pools, 1) TRY_POOL(pools, 2) TRY_POOL(pools, 3) TRY_POOL(pools, 4) TRY_POOL(pools, 5)

#endif
