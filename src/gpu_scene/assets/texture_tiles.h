// Textures as tiles. Each mip level is cut into tiles, which are packed into the pages of a few array images, the
// pools. A table says where each tile is. So a texture of any shape takes little more than its texels.
//
// A tile repeats the first column and row of the next, so that a bilinear read never leaves it. At a level's far edges
// those are the ones that its wrap mode puts there.
#ifndef RUSHLIGHT_GPU_SCENE_ASSETS_TEXTURE_TILES_H
#define RUSHLIGHT_GPU_SCENE_ASSETS_TEXTURE_TILES_H

#include "gpu_scene/assets/texture_ref.h"

GPU_SCENE_BEGIN

// Pool 0 is sRGB and pool 1 linear. The others take what passes a block of memory in those.
SHARED_CONSTANT uint TEXTURE_POOLS = 6u;
// A page is 4 MiB, the step by which a pool grows. A power of two keeps the coordinates of its texels exact.
SHARED_CONSTANT uint TEXTURE_PAGE_SIDE = 1024u;
// From one tile to the next. With the shared texel, 16 tiles fill a page's side, at a cost of 3%.
SHARED_CONSTANT uint TEXTURE_TILE_STEP = 63u;

// The work of filling one tile.
struct TileJob {
  TextureRef image;
  uint tile;    // Its column, plus its row times 65,536.
  uint source;  // For level 0: where its image starts.
};

// How far the last stored texel of a level lies from its first. A side of one texel has nothing to blend with.
SHARED uvec2 texture_level_span(TextureRef image, uint level) {
  uvec2 size = uvec2(image.size & 0xffffu, image.size >> 16u) >> level;
  return uvec2(size.x > 1u ? size.x : 0u, size.y > 1u ? size.y : 0u);
}

// In texels, with the shared ones.
SHARED uvec2 tile_extent(TextureRef image, uint level, uvec2 tile) {
  return min(texture_level_span(image, level) - tile * TEXTURE_TILE_STEP, uvec2(TEXTURE_TILE_STEP)) + 1u;
}

// The table has a row for each row of tiles, as long at every level as at the first.
SHARED uint tiles_across(TextureRef image) {
  return (image.size & 0xffffu) / TEXTURE_TILE_STEP + 1u;
}

// Level n has (full_rows >> n) + 1 rows. This bounds the sum of those before it, without a loop.
SHARED uint first_tile_of_level(TextureRef image, uint level) {
  uint full_rows = (image.size >> 16u) / TEXTURE_TILE_STEP;
  uint rows_before = 2u * full_rows - (2u * full_rows >> level) + level;
  return (image.bits >> TEXTURE_FLAG_BITS) + rows_before * tiles_across(image);
}

SHARED uint tile_entry(TextureRef image, uint level, uvec2 tile) {
  return first_tile_of_level(image, level) + tile.y * tiles_across(image) + tile.x;
}

SHARED_END
#endif
