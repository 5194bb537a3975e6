// Which pixel of a block has its path, and what is known of that path before it is followed.
#ifndef RUSHLIGHT_REALTIME_INDIRECT_RAY_GRID_GLSL
#define RUSHLIGHT_REALTIME_INDIRECT_RAY_GRID_GLSL

#include "gpu/pass.glsl"
#include "gpu_scene/packing.h"
#include "realtime/indirect/records.h"

// It may lie just outside the picture.
ivec2 pixel_of_ray(RayGrid grid, ivec2 ray) {
  // The parity slips now and then, or else a pixel would always have its path under the same half of the jitter.
  int turn = int(grid.pass + grid.pass / 8u);
  return ray * grid.block + ((ray.yx + ivec2(turn, turn >> 1)) & (grid.block - 1));
}

ivec2 tile_counts(RayGrid grid) {
  return (grid.size + TILE_RAYS - 1) / TILE_RAYS;
}

struct AimedRay {
  vec3 direction;
  vec2 weights;        // For the diffuse and the glossy light: a lobe's value over the pdf, with a mean of about 1.
  float roughness;     // Of the glossy lobes.
  float top_share;     // Of the glossy weight, which the outermost lobe has.
  vec3 sky_direction;  // Where the glossy lobes read the sky, which is filtered for them already.
};

uvec4 pack_aimed_ray(AimedRay ray) {
  return uvec4(pack_direction(ray.direction), packHalf2x16(ray.weights),
               packUnorm2x16(vec2(ray.roughness, ray.top_share)), pack_direction(ray.sky_direction));
}

AimedRay unpack_aimed_ray(uvec4 words) {
  vec2 lobe = unpackUnorm2x16(words.z);
  return AimedRay(unpack_direction(words.x), unpackHalf2x16(words.y), lobe.x, lobe.y, unpack_direction(words.w));
}

#endif
