// How Whitted's tracer shares its rays out, on either back end.
#ifndef RUSHLIGHT_OPTICS_WHITTED_H
#define RUSHLIGHT_OPTICS_WHITTED_H

#include "optics/bsdf_albedo.h"
#include "optics/sampler.h"
#include "optics/tone.h"

SHARED_BEGIN

// The shadow rays to a light with a size, from a branch that fills its pixel. Then the rays of a rough lobe, and the
// estimates of the fog's light.
SHARED_CONSTANT int FAN_RAYS = 16;
SHARED_CONSTANT int ROUGH_RAYS = 8;
SHARED_CONSTANT int FOG_ESTIMATES = 4;

// Added to a branch's key, they give each use of random numbers its own.
SHARED_CONSTANT uint FOG_KEY = 0u;
SHARED_CONSTANT uint GLOW_KEY = 1u;
SHARED_CONSTANT uint ROUGH_KEY = 2u;
SHARED_CONSTANT uint FIRST_CHILD_KEY = 3u;

// The cosine has this floor, for the rays that stand in for the sliver of a lamp that is above the horizon.
SHARED_CONSTANT float LEAST_FAN_COSINE = 1e-6f;

// A branch that adds less than this share to a sample is cut. More samples follow fainter ones.
SHARED float faintest_branch(int samples) {
  return max(0.01f / float(samples), 1e-4f);
}

// Of `most` rays, as many as a branch of this weight is worth.
SHARED int rays_for(float weight, int most) {
  // It keeps them all down to a weight of one over this, so that glass, which takes a little, adds no noise.
  const float generosity = 1.5f;
  return clamp(int(min(weight, 1.0f) * generosity * float(most)) + 1, 1, most);
}

// For lattice_point(). `of_sample` is the same in every pixel. Neighbouring pixels get shifts that are far apart, which
// the eye averages well.
SHARED vec2 fan_shift(uvec2 pixel, vec2 of_sample) {
  // The last point of the lattice stays inside the unit square, whatever rounding does.
  const float largest = 0.999f;
  vec2 shift = vec2(pixel_noise(pixel), pixel_noise(uvec2(pixel.y, 3u * pixel.x))) + of_sample;
  return min(shift - vec2(ivec2(shift)), largest);
}

// One of `count` samplers that a branch uses for one purpose, which its key includes.
SHARED Sampler branch_sampler(uint seed, uint sample_index, uint key, int index, int count) {
  return make_sampler(seed ^ mix_bits(key), sample_index * uint(count) + uint(index));
}

SHARED uint child_key(uint key, uint lobe, int index) {
  return mix_bits(key + FIRST_CHILD_KEY + lobe + MOST_LOBES * uint(index));
}

// The cd/m² that the diffuse lobe sends on for each lux. The Fresnel weight is nearly the same for light from any
// direction, so that from straight above stands for all.
SHARED vec3 diffuse_response(SHARED_IN(Bsdf) bsdf) {
  return diffuse_albedo(bsdf, LOBE_DIFFUSE, fresnel_weight(bsdf, sqrt(0.5f + 0.5f * dot(bsdf.normal, bsdf.to_eye)))) *
         (1.0f / PI);
}

SHARED_END

#endif
