#version 460
// Gives each pixel the widely filtered light of those round it that are on its surface. Where none is, it keeps its
// own.
#include "realtime/environment/sky.glsl"
#include "realtime/indirect/filter_taps.glsl"
#include "realtime/surfaces/surfaces.glsl"

const int GROUP_SIDE = 16;
layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

ARGUMENTS {
  View view;
  SkyFactors sky;
};

IMAGE utexture2D own_signals;
IMAGE utexture2D own_features;
IMAGE utexture2D wide_signals;
IMAGE utexture2D wide_features;
// See ambient.glsl.
OUTPUT(rgba32ui) writeonly uimage2D gathered_lobes;
OUTPUT(rgba32f) writeonly image2D indirect_light;

const float OWN_SHARE = 0.02;

// The group unpacks each texel round it once.
const int TAPS_ACROSS = GROUP_SIDE / 2 + 2;
const int TAP_COUNT = TAPS_ACROSS * TAPS_ACROSS;
shared vec4 tap_vectors[5][TAP_COUNT];
shared uvec2 tap_words[TAP_COUNT];

void stage_tap(int index, Tap tap) {
  tap_vectors[0][index] = tap.place;
  tap_vectors[1][index] = tap.diffuse;
  tap_vectors[2][index] = tap.glossy;
  tap_vectors[3][index] = tap.normals;
  tap_vectors[4][index] = tap.moments;
  tap_words[index] = tap.words;
}

Tap staged_tap(ivec2 place) {
  int index = place.y * TAPS_ACROSS + place.x;
  return Tap(tap_vectors[0][index], tap_vectors[1][index], tap_vectors[2][index], tap_vectors[3][index],
             tap_vectors[4][index], tap_words[index]);
}

void main() {
  ivec2 corner = ivec2(gl_WorkGroupID.xy) * (GROUP_SIDE / 2) - 1;
  int thread = int(gl_LocalInvocationIndex);
  if (thread < TAP_COUNT) {
    ivec2 texel = corner + ivec2(thread % TAPS_ACROSS, thread / TAPS_ACROSS);
    ivec2 inside = clamp(texel, ivec2(0), textureSize(wide_signals, 0) - 1);
    stage_tap(thread,
              make_tap(view, 2 * texel, texelFetch(wide_signals, inside, 0), texelFetch(wide_features, inside, 0)));
  }
  barrier();
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  uvec4 feature_words = texelFetch(own_features, pixel, 0);
  Features result = unpack_features(feature_words);
  if (result.depth == NO_SURFACE) {
    imageStore(gathered_lobes, pixel, uvec2(pack_light(vec3(0.0), 0u)).xyxy);
    imageStore(indirect_light, pixel, vec4(0.0, 0.0, 0.0, 1.0));
    return;
  }
  Tap own = make_tap(view, pixel, texelFetch(own_signals, pixel, 0), feature_words);
  vec2 paths = vec2(own.diffuse.w, own.glossy.w);
  TapSum sum = NO_TAPS;
  add_tap(sum, own, vec2(OWN_SHARE));
  [[unroll]] for (int i = 0; i < 9; ++i) {
    ivec2 texel = pixel / 2 + ivec2(i % 3, i / 3) - 1;
    ivec2 step = 2 * texel - pixel;
    vec2 tent = max(1.0 - abs(vec2(step)) / 3.0, 0.0);
    Tap other = staged_tap(texel - corner);
    if (other.place.w < 0.0) continue;
    // Its own light is too noisy to judge theirs by: it would refuse the bright ones, and so lose light.
    bool is_linked = (~result.links & links_towards(step)) == 0u;
    add_tap(sum, other,
            tent.x * tent.y * shares_by_surface(own, other, paths, pixel_size_at(view, result.depth), 0.0) *
                (is_linked ? vec2(1.0) : shares_across_a_gap(own, other)));
  }
  take_means(result, sum);

  vec3 normal = unpack_direction(texelFetch(surface_materials, pixel, 0).x);
  vec3 diffuse =
      finite_light(mean_of(sum.diffuse).light * clamp(1.0 + dot(result.lean, normal - result.mean_normal), 0.1, 1.9));
  vec3 glossy = sum.glossy.weight > 0.0 ? finite_light(mean_of(sum.glossy).light) : diffuse;
  imageStore(gathered_lobes, pixel, uvec4(pack_light(diffuse, 0u), pack_light(glossy, 0u)));
  vec3 whole_sky = diffuse_sky(sky, normal);
  float sky_share = min(result.sky_share * luminance(diffuse) / max(luminance(whole_sky), 1e-30), 1.0);
  imageStore(indirect_light, pixel, vec4(diffuse - sky_share * whole_sky, sky_share));
}
