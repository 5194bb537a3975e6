// Reads a texture that is stored as tiles (texture_tiles.h). The sampler only blends four texels of a tile, so
// wrapping, mip-mapping and anisotropic filtering are done here.
#ifndef RUSHLIGHT_GPU_SCENE_ASSETS_TILED_TEXTURES_GLSL
#define RUSHLIGHT_GPU_SCENE_ASSETS_TILED_TEXTURES_GLSL

#include "gpu_scene/assets/texture_pools.glsl"

VARIANT(0) uint texture_variant = 0u;

const uint POOLS_IN_USE = texture_variant >> TEXTURE_VARIANT_FLAG_BITS;
// As in hardware: a footprint that is longer than this many times its width is widened.
const float MAX_ANISOTROPY = 16.0;

bvec2 has_flags(TextureRef image, uint along_u, uint along_v) {
  return notEqual(image.bits & uvec2(along_u, along_v), uvec2(0u));
}

// Into [0, 1].
vec2 wrap_coordinates(TextureRef image, vec2 uv) {
  if ((image.bits & (TEXTURE_CLAMP_U | TEXTURE_CLAMP_V)) == 0u) return fract(uv);
  uv = mix(uv, abs(uv - 2.0 * round(0.5 * uv)), has_flags(image, TEXTURE_MIRROR_U, TEXTURE_MIRROR_V));
  return mix(fract(uv), clamp(uv, 0.0, 1.0), has_flags(image, TEXTURE_CLAMP_U, TEXTURE_CLAMP_V));
}

vec4 read_bilinear(PairsIn tiles, TextureRef image, uint level, vec2 wrapped_uv) {
  vec2 span = vec2(texture_level_span(image, level));
  vec2 at = wrapped_uv * span - 0.5;
  // Before the first texel's centre, a level that repeats is read at its far edge.
  vec2 period = mix(span, vec2(0.0), has_flags(image, TEXTURE_CLAMP_U, TEXTURE_CLAMP_V));
  at = mix(at, max(at + period, 0.0), lessThan(at, vec2(0.0)));
  vec2 tile = floor(at * (1.0 / float(TEXTURE_TILE_STEP)));
  // The bound keeps coordinates that are not numbers inside the table.
  uint first = first_tile_of_level(image, level);
  uint last = first_tile_of_level(image, level + 1u) - 1u;
  TilePlace place = tile_place(tiles, min(first + uint(tile.y * float(tiles_across(image)) + tile.x), last));
  // Samplers weigh texels in 256ths. Rounding to those first keeps the tile's place in its page from deciding how.
  vec2 in_tile = round((at - tile * float(TEXTURE_TILE_STEP)) * 256.0) / 256.0;
  vec2 in_page = (in_tile + place.corner + 0.5) / float(TEXTURE_PAGE_SIDE);
  vec4 texel = vec4(1.0);
#define READ_POOL(pool) textureLod(sampler2DArray(pool, linear_clamp), vec3(in_page, place.page), 0.0)
  FROM_OWN_POOL(POOLS_IN_USE)
#undef READ_POOL
  return texel;
}

// A row of trilinear taps that covers a pixel.
struct TextureFootprint {
  float width;  // Of a tap, in texels of level 0.
  uint taps;
  vec2 step;  // From tap to tap, in texels.
};

// The taps lie along the major axis of the pixel's ellipse (McCormack et al. 1999, "Feline").
// `dx` and `dy` are the changes to the next pixels, in texels.
TextureFootprint texture_footprint(vec2 dx, vec2 dy) {
  if ((texture_variant & TEXTURES_ANISOTROPIC) == 0u)
    return TextureFootprint(sqrt(max(max(dot(dx, dx), dot(dy, dy)), 1.0)), 1u, vec2(0.0));

  // The squares of the axes are the eigenvalues of this covariance.
  vec2 variances = dx * dx + dy * dy;
  float covariance = dx.x * dx.y + dy.x * dy.y;
  float mean = 0.5 * (variances.x + variances.y);
  float skew = 0.5 * (variances.x - variances.y);
  float spread = sqrt(skew * skew + covariance * covariance);
  float major_squared = mean + spread;
  float width_squared = max(max(mean - spread, major_squared / square(MAX_ANISOTROPY)), 1.0);
  // Taps may lie this much of their width further apart than it, which saves one on a nearly round footprint.
  const float slack = 0.25;
  uint taps = min(uint(sqrt(major_squared / width_squared) + 1.0 - slack), uint(MAX_ANISOTROPY));
  if (taps <= 1u) return TextureFootprint(sqrt(width_squared), 1u, vec2(0.0));

  // The row adds the variance that one tap lacks.
  vec2 axis = skew > 0.0 ? vec2(spread + skew, covariance) : vec2(covariance, spread - skew);
  float step_squared = (major_squared - width_squared) / float(taps * taps - 1u);
  return TextureFootprint(sqrt(width_squared), taps, axis * sqrt(step_squared / dot(axis, axis)));
}

vec4 read_tiled_texture(PairsIn tiles, TextureRef image, vec2 uv, vec2 dx, vec2 dy) {
  const float most_texels = 1e8;  // Its fourth power is still a float.
  uvec2 size = texture_level_size(image, 0u);
  TextureFootprint footprint = texture_footprint(clamp(dx * vec2(size), -most_texels, most_texels),
                                                 clamp(dy * vec2(size), -most_texels, most_texels));
  uint coarsest = uint(findMSB(size.x | size.y));
  float detail = min(log2(footprint.width), float(coarsest));
  uint level = min(uint(detail), coarsest);
  float coarser_share = level < coarsest ? detail - float(level) : 0.0;
  vec2 step = footprint.step / vec2(size);
  uv -= 0.5 * float(footprint.taps - 1u) * step;
  vec4 texel = vec4(0.0);
  for (uint tap = 0u; tap < footprint.taps; ++tap, uv += step) {
    vec2 wrapped = wrap_coordinates(image, uv);
    vec4 value = read_bilinear(tiles, image, level, wrapped);
    if (coarser_share > 0.0) value = mix(value, read_bilinear(tiles, image, level + 1u, wrapped), coarser_share);
    texel += value;
  }
  return texel / float(footprint.taps);
}

#endif
