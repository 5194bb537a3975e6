// Reads a texture, with its own wrap and filter modes.
#ifndef RUSHLIGHT_GPU_SCENE_ASSETS_TEXTURES_GLSL
#define RUSHLIGHT_GPU_SCENE_ASSETS_TEXTURES_GLSL

#include "gpu/image_table.glsl"
#include "gpu_scene/assets/tiled_textures.glsl"

bool has_own_image(TextureRef image) {
  if ((texture_variant & TEXTURES_WITH_OWN_IMAGES) == 0u) return false;
  return POOLS_IN_USE == 0u || (image.bits & TEXTURE_OWN_IMAGE) != 0u;
}

vec2 nearest_texel_center(TextureRef image, vec2 uv) {
  vec2 size = vec2(texture_level_size(image, 0u));
  return (floor(uv * size) + 0.5) / size;
}

vec4 with_straight_alpha(TextureRef image, vec4 texel) {
  return (image.bits & TEXTURE_PREMULTIPLIED) != 0u ? vec4(min(texel.rgb / max(texel.a, 1e-6), 1.0), texel.a) : texel;
}

// `dx` and `dy` are the changes of `uv` to the next pixels.
vec4 read_texture(PairsIn tiles, TextureRef image, vec2 uv, vec2 dx, vec2 dy) {
  if ((image.bits & TEXTURE_NO_MIPMAPS) != 0u) dx = dy = vec2(0.0);
  if ((image.bits & TEXTURE_NEAREST) != 0u) {
    vec2 texels = max(abs(dx), abs(dy)) * vec2(texture_level_size(image, 0u));
    if (max(texels.x, texels.y) <= 1.0) {
      uv = nearest_texel_center(image, uv);
      dx = dy = vec2(0.0);
    }
  }
  vec4 texel = vec4(1.0);
  if (has_own_image(image)) {
    texel = read_table_image(image.bits >> TEXTURE_FLAG_BITS, uv, dx, dy);
  } else if (POOLS_IN_USE != 0u) {
    texel = read_tiled_texture(tiles, image, uv, dx, dy);
  }
  return with_straight_alpha(image, texel);
}

// At full resolution, and premultiplied if the texture is.
vec4 read_sharp_texture(PairsIn tiles, TextureRef image, vec2 uv) {
  if ((image.bits & TEXTURE_NEAREST) != 0u) uv = nearest_texel_center(image, uv);
  if (has_own_image(image)) return read_sharp_table_image(image.bits >> TEXTURE_FLAG_BITS, uv);
  return POOLS_IN_USE != 0u ? read_bilinear(tiles, image, 0u, wrap_coordinates(image, uv)) : vec4(1.0);
}

#endif
