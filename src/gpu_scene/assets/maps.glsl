// Reads a material's maps, with each texture's own wrap and filter modes.
#ifndef RUSHLIGHT_GPU_SCENE_ASSETS_MAPS_GLSL
#define RUSHLIGHT_GPU_SCENE_ASSETS_MAPS_GLSL

#include "gpu_scene/world.glsl"

VARIANT(0) uint pools_in_use = 0u;

// The one sampler repeats, so other modes fold the coordinates and keep the filter off the far edge.
vec2 wrap_and_snap(TextureRef image, vec2 uv, vec2 footprint) {
  vec2 size = vec2(image.size & 0xffffu, image.size >> 16u);
  float side = float(SMALLEST_TEXTURE << image.bits % TEXTURE_SIZES);
  bvec2 mirrored = notEqual(image.bits & uvec2(TEXTURE_MIRROR_U, TEXTURE_MIRROR_V), uvec2(0u));
  bvec2 clamped = notEqual(image.bits & uvec2(TEXTURE_CLAMP_U, TEXTURE_CLAMP_V), uvec2(0u));
  uv = mix(uv, abs(uv - 2.0 * round(0.5 * uv)), mirrored);
  vec2 margin = clamp(footprint, 0.5 / side, 0.5);
  uv = mix(uv, clamp(uv, margin, 1.0 - margin), clamped);
  bool snaps = (image.bits & TEXTURE_NEAREST) != 0u && all(lessThanEqual(footprint * size, vec2(1.0)));
  return snaps ? (floor((floor(uv * size) + 0.5) / size * side) + 0.5) / side : uv;
}

// Sets `texel` by READ_POOL(), from the pool of `image`. Not every driver can index an array of textures.
#define POOL(n)                                                              \
  case n:                                                                    \
    if ((pools_in_use & 1u << n) != 0u) texel = READ_POOL(texture_pools[n]); \
    break;
#define FOUR_POOLS(n) POOL(n) POOL(n + 1u) POOL(n + 2u) POOL(n + 3u)
#define FROM_OWN_POOL \
  switch (image.bits % TEXTURE_POOLS) { FOUR_POOLS(0u) FOUR_POOLS(4u) FOUR_POOLS(8u) FOUR_POOLS(12u) }

// `dx` and `dy` are the changes of `uv` to the next pixels.
vec4 read_texture(TextureRef image, vec2 uv, vec2 dx, vec2 dy) {
  if ((image.bits & TEXTURE_NO_MIPMAPS) != 0u) dx = dy = vec2(0.0);
  if ((image.bits & (TEXTURE_CLAMP_U | TEXTURE_CLAMP_V | TEXTURE_NEAREST)) != 0u) {
    vec2 footprint = max(abs(dx), abs(dy));
    uv = wrap_and_snap(image, uv, footprint);
    vec2 texels = footprint * vec2(image.size & 0xffffu, image.size >> 16u);
    if ((image.bits & TEXTURE_NEAREST) != 0u && max(texels.x, texels.y) <= 1.0) dx = dy = vec2(0.0);
  }
  if (pools_in_use != ~0u) {
    // A software driver takes its level from the longer axis, which blurs an image that was stretched to a square.
    vec2 size = vec2(image.size & 0xffffu, image.size >> 16u);
    dx *= size / max(size.x, size.y);
    dy *= size / max(size.x, size.y);
  }
  vec3 at = vec3(uv, image.bits >> 16u);
  vec4 texel = vec4(1.0);
#define READ_POOL(pool) textureGrad(sampler2DArray(pool, anisotropic_repeat), at, dx, dy)
  FROM_OWN_POOL
#undef READ_POOL
  if ((image.bits & TEXTURE_PREMULTIPLIED) != 0u) texel.rgb = min(texel.rgb / max(texel.a, 1e-6), 1.0);
  return texel;
}

// At full resolution, for its alpha.
vec4 read_sharp_texture(TextureRef image, vec2 uv) {
  if ((image.bits & (TEXTURE_CLAMP_U | TEXTURE_CLAMP_V | TEXTURE_NEAREST)) != 0u)
    uv = wrap_and_snap(image, uv, vec2(0.0));
  vec4 texel = vec4(1.0);
#define READ_POOL(pool) textureLod(sampler2DArray(pool, linear_repeat), vec3(uv, image.bits >> 16u), 0.0)
  FROM_OWN_POOL
#undef READ_POOL
  return texel;
}

vec2 map_coordinates(Map map, vec3 homogeneous_uv) {
  return vec2(dot(map.u_row, homogeneous_uv), dot(map.v_row, homogeneous_uv));
}

bool uses_second_uvs(Map map) {
  return (map.image.bits & TEXTURE_SECOND_UVS) != 0u;
}

#endif
