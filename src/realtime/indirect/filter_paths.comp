#version 460
// One step of a widening blur (Dammertz et al. 2010), which joins only what differs by no more than its noise (Schied
// et al. 2017). Two pixels trade equal shares of their paths, so no light is lost.
#include "realtime/environment/sky.glsl"
#include "realtime/indirect/signals.glsl"
#include "realtime/surfaces/links.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

VARIANT(0) bool is_last = false;

ARGUMENTS {
  View view;
  SkyFactors sky;
  int stride;
};

IMAGE utexture2D noisy_signals;
IMAGE utexture2D noisy_features;
OUTPUT(rgba32ui) writeonly uimage2D signals;  // After the last step, only their light counts.
OUTPUT(rgba32ui) writeonly uimage2D features;
OUTPUT(rgba32f) writeonly image2D indirect_light;  // See ambient.glsl.

// A neighbour counts half if it differs by the root of this many times the variance of the difference.
const float VARIANCES_TO_HALVE = 8.0;
// It also does if their normals are so far apart, or if it lies off the plane by so much of its distance.
const float NORMALS_TO_HALVE = 0.35, SLOPE_TO_HALVE = 0.15;
// A mean of fewer paths than this knows little of its own noise.
const float FEW_PATHS = 6.0;
// A pixel that has no paths takes so much of any neighbour, rather than stay black.
const float STARVED_SHARE = 1e-3;

// How many times a neighbour's share halves for the difference of its light.
float halvings_for(Signal own, Signal other, bool is_linked) {
  vec2 lights = vec2(luminance(own.light), luminance(other.light));
  float scale = 1.0 / max(max(lights.x, lights.y), 1e-30);
  lights *= scale;
  vec2 variances = lights * vec2(own.deviation, other.deviation);
  variances *= variances;
  float paths = min(own.weight, other.weight) * float(stride * stride);
  // What lies between them may be a wall. Then a dark side, which has no noise, takes nothing from a bright one.
  float variance = is_linked ? variances.x + variances.y + square(FEW_PATHS / max(paths, 1e-3)) / VARIANCES_TO_HALVE
                             : 2.0 * min(variances.x, variances.y);
  return paths == 0.0 && is_linked ? 0.0 : square(lights.x - lights.y) / (VARIANCES_TO_HALVE * variance + 1e-9);
}

void finish(ivec2 pixel, Features own, vec3 diffuse, Signal glossy) {
  vec3 normal = unpack_direction(texelFetch(surface_materials, pixel, 0).x);
  diffuse = finite_light(diffuse * clamp(1.0 + dot(own.lean, normal - own.mean_normal), 0.1, 1.9));
  imageStore(signals, pixel, uvec4(pack_light(diffuse, 0u), pack_light(glossy.weight > 0.0 ? finite_light(glossy.light) : diffuse, 0u)));
  vec3 whole_sky = diffuse_sky(sky, normal);
  float sky_share = min(own.sky_share * luminance(diffuse) / max(luminance(whole_sky), 1e-30), 1.0);
  imageStore(indirect_light, pixel, vec4(diffuse - sky_share * whole_sky, sky_share));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  uvec4 own_words = texelFetch(noisy_features, pixel, 0);
  Features own = unpack_features(own_words);
  if (own.depth == NO_SURFACE) {
    imageStore(signals, pixel, uvec2(pack_light(vec3(0.0), 0u)).xyxy);
    if (is_last) {
      imageStore(indirect_light, pixel, vec4(0.0, 0.0, 0.0, 1.0));
    } else {
      imageStore(features, pixel, own_words);
    }
    return;
  }
  uvec4 words = texelFetch(noisy_signals, pixel, 0);
  Signal own_diffuse = unpack_signal(words.xy), own_glossy = unpack_signal(words.zw);
  vec3 position = position_at(view, vec2(pixel) + 0.5, own.depth);
  float pixel_size = pixel_size_at(view, own.depth);
  vec2 starved = STARVED_SHARE * vec2(lessThan(vec2(own_diffuse.weight, own_glossy.weight), vec2(0.01)));

  SignalSum diffuse = NO_SIGNALS, glossy = NO_SIGNALS;
  FeatureSum carried = NO_FEATURES;
  vec2 traded = vec2(0.0);
  uint links = 0u;
  [[unroll]] for (int i = 0; i < 9; ++i) {
    ivec2 step = ivec2(i % 3, i / 3) - 1;
    ivec2 tap = pixel + step * stride;
    if (i == 4 || any(greaterThanEqual(uvec2(tap), uvec2(view.size)))) continue;
    Features theirs = unpack_features(texelFetch(noisy_features, tap, 0));
    if (theirs.depth == NO_SURFACE) continue;
    words = texelFetch(noisy_signals, tap, 0);
    bool is_linked = are_linked(own.links, theirs.links, step);
    // Two links in a row make one for the next, wider step.
    if (i % 2 == 1) links |= own.links & theirs.links & links_towards(step);

    vec3 apart = (position_at(view, vec2(tap) + 0.5, theirs.depth) - position) / pixel_size;
    float off_plane = square(0.5 * dot(apart, own.mean_normal + theirs.mean_normal)) / (square(SLOPE_TO_HALVE) * dot(apart, apart) + 0.25);
    vec3 turn = own.mean_normal - theirs.mean_normal;
    float kernel = (i % 2 == 1 ? 2.0 : 1.0) / 16.0;
    Signal other = unpack_signal(words.xy);
    float share = kernel * (starved.x + exp2(-off_plane - dot(turn, turn) / square(NORMALS_TO_HALVE) - halvings_for(own_diffuse, other, is_linked)));
    add_signal(diffuse, other, share);
    add_features(carried, theirs, other, share);
    traded.x += share;
    if (own.roughness * theirs.roughness == 0.0) continue;

    // A lobe's light holds only as far as its mirror direction turns by less than its width.
    const float coarseness = 0.03;  // Of the normals.
    float alpha = own.roughness * theirs.roughness;
    turn = own.normal - theirs.normal;
    float turned = dot(turn, turn) + float(stride * stride) * square(2.0 / view.focal.y) * float(view.orthographic == 0u);
    other = unpack_signal(words.zw);
    share = kernel * (starved.y + exp2(-off_plane - turned / square(0.7 * alpha + coarseness) -
                                       16.0 * square(own.roughness - theirs.roughness) / alpha -
                                       halvings_for(own_glossy, other, is_linked)));
    add_signal(glossy, other, share);
    traded.y += share;
  }
  add_signal(diffuse, own_diffuse, 1.0 - traded.x);
  add_features(carried, own, own_diffuse, 1.0 - traded.x);
  add_signal(glossy, own_glossy, 1.0 - traded.y);
  take_means(own, carried, diffuse);
  if (is_last) {
    finish(pixel, own, mean_of(diffuse).light, mean_of(glossy));
    return;
  }
  own.links = links;
  imageStore(signals, pixel, uvec4(pack_signal(mean_of(diffuse), 0.5), pack_signal(mean_of(glossy), 0.5)));
  imageStore(features, pixel, pack_features(own, 0.5));
}
