#version 460
// Scales an image up to its pool's square, with its own filter and wrap modes, in linear light. It also premultiplies.
#include "gpu/pass.glsl"
#include "optics/color.h"
#include "gpu_scene/records.h"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  WordsIn source;
  WordsOut enlarged;
  TextureRef place;
};

bool is_srgb() {
  return place.bits % TEXTURE_POOLS >= TEXTURE_SIZES;
}

vec4 read(ivec2 texel, ivec2 size) {
  bvec2 clamped = notEqual(place.bits & uvec2(TEXTURE_CLAMP_U, TEXTURE_CLAMP_V), uvec2(0u));
  texel = mix((texel + size) % size, clamp(texel, ivec2(0), size - 1), clamped);
  vec4 value = unpackUnorm4x8(source.at[texel.y * size.x + texel.x]);
  if (is_srgb()) value.rgb = vec3(srgb_to_linear(value.r), srgb_to_linear(value.g), srgb_to_linear(value.b));
  if ((place.bits & TEXTURE_PREMULTIPLIED) != 0u) value.rgb *= value.a;
  return value;
}

void main() {
  uint side = SMALLEST_TEXTURE << place.bits % TEXTURE_SIZES;
  ivec2 size = ivec2(place.size & 0xffffu, place.size >> 16u);
  vec2 at = (vec2(gl_GlobalInvocationID.xy) + 0.5) * vec2(size) / float(side);
  at = (place.bits & TEXTURE_NEAREST) != 0u ? floor(at) : at - 0.5;
  ivec2 corner = ivec2(floor(at));
  vec2 share = fract(at);
  vec4 value = mix(mix(read(corner, size), read(corner + ivec2(1, 0), size), share.x),
                   mix(read(corner + ivec2(0, 1), size), read(corner + 1, size), share.x), share.y);
  if (is_srgb()) value.rgb = linear_to_srgb(value.rgb);
  enlarged.at[gl_GlobalInvocationID.y * side + gl_GlobalInvocationID.x] = packUnorm4x8(value);
}
