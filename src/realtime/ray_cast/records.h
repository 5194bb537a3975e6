// Stills of many small views, by rays alone. Every pass covers all the views. A sample takes a few rounds: the first
// follows the camera's rays, and each later one the rays that mirrors and glass have sent on.
#ifndef RUSHLIGHT_REALTIME_RAY_CAST_RECORDS_H
#define RUSHLIGHT_REALTIME_RAY_CAST_RECORDS_H

#include "optics/lens.h"
#include "realtime/shared.h"

REALTIME_BEGIN

struct CastView {
  LensModel lens;
  mat3 axes;
  vec3 origin;  // From that of the trees.
  float near_plane;
  float far_plane;
  uint seed;
};

// What lights a rough lobe, besides the lights themselves.
SHARED_CONSTANT uint AMBIENT_SKY = 0u;
SHARED_CONSTANT uint AMBIENT_OCCLUDED_SKY = 1u;
SHARED_CONSTANT uint AMBIENT_PATHS = 2u;

struct CastRules {
  ivec2 size;
  uint places;  // The pixels of all views, in whole tiles.
  uint samples;
  uint sample_index;
  uint round;
  uint rounds;
  uint sun_rays;   // At a surface: one for each sun,
  uint lamp_rays;  // and these among the lamps and the emitters.
  uint area_lights;
  uint ambient;
  uint is_jittered;
  uint has_shadows;
  uint has_reflections;
  uint has_noise;  // If not, all light is sharp, and there are only SHARP_SUMS.
  uint has_unlit;
};

SHARED_CONSTANT int CAST_TILE = 8;
SHARED_CONSTANT uint SEEN_RAY_BYTES = 64u;
// A light that is wider than this, in radians, has penumbras that a few samples leave noisy.
SHARED_CONSTANT float WIDEST_SHARP_LIGHT = 0.02f;

// Each pixel's sums over its samples. They are planes of four floats to a place.
SHARED_CONSTANT uint SUM_SHARP = 0u;       // Light that needs no filter, and alpha.
SHARED_CONSTANT uint SUM_SUBJECT = 1u;     // The four numbers that the meter needs of a Subject.
SHARED_CONSTANT uint SUM_UNSHADOWED = 2u;  // What shadow rays offered of the sharp light, and the luminance that came.
SHARED_CONSTANT uint SHARP_SUMS = 3u;
SHARED_CONSTANT uint SUM_NOISY = 3u;   // The other light, and the squares of its luminance.
SHARED_CONSTANT uint SUM_ALBEDO = 4u;  // Of all that reflects that; and the luminance of the part off the main surface.
SHARED_CONSTANT uint SUM_SKY = 5u;     // The light of the sky if nothing were in its way.
SHARED_CONSTANT uint SUM_OPENNESS = 6u;  // The weight of the rays that found the sky, and of all that sought it.
SHARED_CONSTANT uint SUM_NORMAL = 7u;    // And the gloss, each by the luminance of the albedo.
// These are no sums: a position and a face's normal on the pixel's main surface, and on another if it has an edge.
SHARED_CONSTANT uint MAIN_POINT = 8u;
SHARED_CONSTANT uint OTHER_POINT = 9u;
SHARED_CONSTANT uint NOISY_SUMS = 10u;

// The plane after those has Subject::unlit.
SHARED uint unlit_sum(SHARED_IN(CastRules) rules) {
  return rules.has_noise != 0u ? NOISY_SUMS : SHARP_SUMS;
}

SHARED uint shadow_rays_at_surface(SHARED_IN(CastRules) rules) {
  return rules.sun_rays + rules.lamp_rays + (rules.ambient == AMBIENT_OCCLUDED_SKY ? 1u : 0u);
}

SHARED_END
#endif
