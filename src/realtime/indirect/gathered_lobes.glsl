// The glossy lobes whose light is gathered with the diffuse lobe's: all but the share that has reflected rays of its
// own.
#ifndef RUSHLIGHT_REALTIME_INDIRECT_GATHERED_LOBES_GLSL
#define RUSHLIGHT_REALTIME_INDIRECT_GATHERED_LOBES_GLSL

#include "realtime/reflections/lobe.glsl"

float gathered_share(Bsdf bsdf, uint lobe) {
  if (!is_surface_reflection(lobe) || !has_lobe(bsdf, lobe)) return 0.0;
  return lobe == top_glossy_lobe(bsdf) ? smoothstep(MIRROR_ROUGHNESS.x, MIRROR_ROUGHNESS.y, lobe_roughness(bsdf, lobe))
                                       : 1.0;
}

// Of the smoothest of them; 0 if there is none.
float gathered_roughness(Bsdf bsdf) {
  float least = 2.0;
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (gathered_share(bsdf, lobe) > 0.0) least = min(least, max(lobe_roughness(bsdf, lobe), MIRROR_ROUGHNESS.x));
  }
  return least > 1.0 ? 0.0 : least;
}

#endif
