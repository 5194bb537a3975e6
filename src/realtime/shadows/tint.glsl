// Draws a fragment of a translucent caster. Whole numbers add up to the same in any order.
#ifndef RUSHLIGHT_REALTIME_SHADOWS_TINT_GLSL
#define RUSHLIGHT_REALTIME_SHADOWS_TINT_GLSL

#include "gpu_scene/assets/material_sample.glsl"
#include "realtime/shadows/tint_texel.glsl"

IMAGE texture2D opaque_depths;

void add_tint(World world, WordsOut tints, ivec2 texel, float depth, uint triangle_id, vec3 weights) {
  ivec2 atlas_size = textureSize(opaque_depths, 0);
  vec4 opaque = textureGather(sampler2D(opaque_depths, nearest_clamp), vec2(2 * texel + 1) / vec2(atlas_size));
  if (depth < min(min(opaque.x, opaque.y), min(opaque.z, opaque.w))) return;

  Triangle triangle = find_triangle(world, triangle_id);
  MaterialFactors factors = sample_material(world, triangle, mat3(weights, vec3(0.0), vec3(0.0))).factors;
  // Each of a volume's two faces stands for half of the way through it.
  vec3 kept = exp(-factors.absorption * (0.5 * factors.thickness * triangle.instance.scale));
  vec3 glass = shadow_transmittance(reflectance_of(factors)) * kept;
  vec3 passed = clamp(mix(vec3(1.0), glass, factors.base_color.a), 1e-9, 1.0);
  uvec3 steps = uvec3(0.5 - log2(passed) * TINT_STEPS_PER_STOP);
  if (steps == uvec3(0u)) return;

  int place = 2 * (texel.y * (atlas_size.x / 2) + texel.x);
  atomicMax(tints.at[place], floatBitsToUint(depth));
  for (uint expected = 0u;;) {
    uvec3 sum = min(tint_steps(expected) + steps, DARKEST_TINT);
    uint found = atomicCompSwap(tints.at[place + 1], expected, sum.r | sum.g << 10u | sum.b << 20u);
    if (found == expected) break;
    expected = found;
  }
}

#endif
