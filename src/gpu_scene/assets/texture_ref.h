// How a material names a texture on the GPU. A texture is an image of its own in the device's table, or else tiles.
#ifndef RUSHLIGHT_GPU_SCENE_ASSETS_TEXTURE_REF_H
#define RUSHLIGHT_GPU_SCENE_ASSETS_TEXTURE_REF_H

#include "gpu_scene/shared.h"

GPU_SCENE_BEGIN

// TextureRef.bits holds these, and above them the number of its image, or its first entry in the table of tiles.
SHARED_CONSTANT uint TEXTURE_CLAMP_U = 1u;
SHARED_CONSTANT uint TEXTURE_CLAMP_V = 2u;
SHARED_CONSTANT uint TEXTURE_MIRROR_U = 4u;  // Along with its clamp.
SHARED_CONSTANT uint TEXTURE_MIRROR_V = 8u;
SHARED_CONSTANT uint TEXTURE_NEAREST = 16u;
SHARED_CONSTANT uint TEXTURE_NO_MIPMAPS = 32u;
SHARED_CONSTANT uint TEXTURE_SECOND_UVS = 64u;
SHARED_CONSTANT uint TEXTURE_PREMULTIPLIED = 128u;  // So that filters weigh texels by their alpha.
SHARED_CONSTANT uint TEXTURE_OWN_IMAGE = 256u;
// It is the first cell of a grid (optics/texture_grid.h). The entry before it in the table of tiles has the columns
// plus the rows times 65,536, and the entries from one cell to the next.
SHARED_CONSTANT uint TEXTURE_GRID = 512u;
SHARED_CONSTANT uint TEXTURE_FLAG_BITS = 10u;

// The VARIANT of a shader that reads textures holds these, and above them a bit for each pool of tiles that it may
// meet.
SHARED_CONSTANT uint TEXTURES_ANISOTROPIC = 1u;
SHARED_CONSTANT uint TEXTURES_WITH_OWN_IMAGES = 2u;
SHARED_CONSTANT uint TEXTURE_VARIANT_FLAG_BITS = 2u;

struct TextureRef {
  uint bits;
  uint size;  // Width, plus height times 65,536.
};

SHARED uvec2 texture_level_size(TextureRef image, uint level) {
  return max(uvec2(image.size & 0xffffu, image.size >> 16u) >> level, uvec2(1u));
}

SHARED_END
#endif
