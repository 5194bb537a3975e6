#version 460
// Fills tiles of one mip level in one pool, a workgroup to a tile: from whole images, or from the level before.
#include "gpu_scene/assets/texture_pools.glsl"
#include "optics/color.h"

layout(local_size_x = 64) in;

VARIANT(0) bool is_first_level = false;

BUFFER(Jobs, TileJob, 16);

ARGUMENTS {
  PairsIn tiles;
  JobsIn jobs;
  WordsIn sources;
  uint job_count;
  uint level;
  uint is_srgb;
  uint is_gathered;  // Whether a source has just the texels of its tile.
};

OUTPUT(rgba8) writeonly image2DArray filled;

vec4 from_source(TileJob job, uvec2 texel, uint index_in_tile) {
  uint index = is_gathered != 0u ? index_in_tile : texel.y * texture_level_size(job.image, 0u).x + texel.x;
  return unpackUnorm4x8(sources.at[job.source + index]);
}

vec4 finer_texel(TextureRef image, uvec2 at) {
  TilePlace place = tile_place(tiles, tile_entry(image, level - 1u, at / TEXTURE_TILE_STEP));
  vec4 texel = vec4(0.0);
#define READ_POOL(pool) texelFetch(pool, ivec3(place.corner + vec2(at % TEXTURE_TILE_STEP), place.page), 0)
  FROM_OWN_POOL(~0u)
  if (is_srgb == 0u) return texel;
  // A driver decodes sRGB only to the nearest byte, and lavapipe's error of 0.3% would add up from level to level.
  vec3 encoded = round(linear_to_srgb(texel.rgb) * 255.0) / 255.0;
  return vec4(srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b), texel.a);
}

// A box filter in linear light. Along an odd side, a texel covers parts of three finer ones.
vec4 from_finer_level(TextureRef image, uvec2 texel) {
  uvec2 finer = texture_level_size(image, level - 1u);
  uvec2 size = texture_level_size(image, level);
  uvec2 taps = min(2u + finer % 2u, finer);
  vec4 sum = vec4(0.0);
  for (uint tap = 0u; tap < taps.x * taps.y; ++tap) {
    uvec2 at = 2u * texel + uvec2(tap % taps.x, tap / taps.x);
    uvec2 overlap = min((at + 1u) * size, (texel + 1u) * finer) - max(at * size, texel * finer);
    sum += float(overlap.x * overlap.y) * finer_texel(image, at);
  }
  sum /= float(finer.x * finer.y);
  if (is_srgb != 0u) sum.rgb = linear_to_srgb(sum.rgb);
  // Means of bytes are often ties. Were those all rounded one way, each level would be brighter than the last.
  const float tie_precision = 64.0;
  return roundEven(round(sum * 255.0 * tie_precision) / tie_precision) / 255.0;
}

void main() {
  if (GROUP_INDEX >= job_count) return;
  TileJob job = jobs.at[GROUP_INDEX];
  uvec2 tile = uvec2(job.tile & 0xffffu, job.tile >> 16u);
  TilePlace place = tile_place(tiles, tile_entry(job.image, level, tile));
  uvec2 size = texture_level_size(job.image, level);
  uvec2 extent = tile_extent(job.image, level, tile);
  bvec2 clamps = notEqual(job.image.bits & uvec2(TEXTURE_CLAMP_U, TEXTURE_CLAMP_V), uvec2(0u));
  for (uint index = gl_LocalInvocationID.x; index < extent.x * extent.y; index += gl_WorkGroupSize.x) {
    uvec2 in_tile = uvec2(index % extent.x, index / extent.x);
    uvec2 texel = tile * TEXTURE_TILE_STEP + in_tile;
    texel = mix(texel, mix(uvec2(0u), size - 1u, clamps), equal(texel, size));
    vec4 value = is_first_level ? from_source(job, texel, index) : from_finer_level(job.image, texel);
    imageStore(filled, ivec3(place.corner + vec2(in_tile), place.page), value);
  }
}
