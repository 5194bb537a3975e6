// The mean of sampled light over a few frames, held to what this frame's samples make believable.
#ifndef RUSHLIGHT_REALTIME_TILE_LIGHTS_HISTORY_GLSL
#define RUSHLIGHT_REALTIME_TILE_LIGHTS_HISTORY_GLSL

#include "gpu/pass.glsl"
#include "optics/color.h"
#include "realtime/view.h"

// Sums for a weighted mean, and for its standard error.
struct Neighbourhood {
  vec3 sum;
  vec3 squares;
  vec2 weights;  // Their sum, and that of their squares.
};

const Neighbourhood NO_NEIGHBOURS = Neighbourhood(vec3(0.0), vec3(0.0), vec2(0.0));

void include(inout Neighbourhood around, vec3 light, float weight) {
  around.sum += weight * light;
  around.squares += weight * min(light, 1e17) * min(light, 1e17);
  around.weights += vec2(weight, weight * weight);
}

vec3 mean_of(Neighbourhood around) {
  return around.sum / max(around.weights.x, 1e-30);
}

vec3 deviation_of(Neighbourhood around) {
  vec3 mean = min(mean_of(around), 1e17);
  return sqrt(max(around.squares / max(around.weights.x, 1e-30) - mean * mean, 0.0));
}

// The standard error of its mean, over the deviation.
float error_share(Neighbourhood around) {
  return sqrt(around.weights.y) / max(around.weights.x, 1e-15);
}

// Light that is blurred widely comes from rays whose lengths differ by up to this share.
const float BROAD_TOLERANCE = 0.5;

// Brings a tap that lies outside an image back in. Unlike clamping, it gives the edge no more weight than the rest.
ivec2 mirrored(ivec2 texel, ivec2 size) {
  return clamp(min(max(texel, -1 - texel), 2 * size - 1 - texel), ivec2(0), size - 1);
}

// 1 for the same distance, and 0 from a share `tolerance` of it away.
float distance_weight(float other, float own, float tolerance) {
  return saturate(1.0 - abs(other - own) / max(tolerance * abs(own), 1e-9));
}

// Where a point was in the last frame's picture; far outside it, if it was behind the eye.
vec2 place_before(View view, View before, vec3 position) {
  vec3 then = project(before, position + relative_to(view.origin, before.origin));
  return then.z > 0.0 || before.orthographic != 0u ? clamp(then.xy, -1e6, 1e6) : vec2(-1e6);
}

// `past` and the result have the number of frames in the mean as their last part. `band` is how far it may be from
// `now`. The further it was beyond that, the more of its frames are forgotten: the light has changed.
vec4 blend_with_past(vec3 now, vec3 band, vec4 past, float most_frames) {
  vec3 believed = clamp(past.rgb, now - band, now + band);
  float excess = luminance(abs(past.rgb - believed)) / max(luminance(band), 1e-30);
  float frames = min(past.a / (1.0 + 2.0 * square(min(excess, 1e3))) + 1.0, most_frames);
  return vec4(mix(believed, now, 1.0 / frames), frames);
}

#endif
