// What a tile's paths say of changes to its light.
#ifndef RUSHLIGHT_REALTIME_INDIRECT_TALLIES_GLSL
#define RUSHLIGHT_REALTIME_INDIRECT_TALLIES_GLSL

#include "gpu/pass.glsl"

// Sums over its paths. Those of four parts end with a sum of squares.
struct Tally {
  vec4 differences;  // From what the last frame showed.
  vec4 known;        // The changes that the cache knows of.
  vec3 known_light;  // What was shown, for the paths that it could tell.
  float shown;       // The same for all of them, as one number.
  float moving_share;
  float usual_noise;  // A mean over frames of the squared differences, over the square of `shown`.
  vec2 unused;
};

BUFFER(Tallies, Tally, 16);

#endif
