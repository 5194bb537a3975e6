#version 460
// One step of a widening blur (Dammertz et al. 2010), for one pixel in four. The first step reads all pixels.
#include "gpu/pass.glsl"
#include "realtime/indirect/filter_taps.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

ARGUMENTS {
  View view;
  int stride;        // In the texels that it reads.
  int texel_pixels;  // The width of those: 1 or 2.
};

IMAGE utexture2D noisy_signals;
IMAGE utexture2D noisy_features;
OUTPUT(rgba32ui) writeonly uimage2D signals;
OUTPUT(rgba32ui) writeonly uimage2D features;

Tap read_tap(ivec2 source) {
  ivec2 inside = clamp(source, ivec2(0), textureSize(noisy_signals, 0) - 1);
  return make_tap(view, source * texel_pixels, texelFetch(noisy_signals, inside, 0),
                  texelFetch(noisy_features, inside, 0));
}

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(texel, imageSize(signals)))) return;
  ivec2 middle = texel_pixels == 1 ? 2 * texel : texel;
  Tap own = read_tap(middle);
  Features result = unpack_features(texelFetch(noisy_features, middle, 0));
  float pixels = float(stride * texel_pixels);
  float turn_of_view = view.orthographic != 0u ? 0.0 : square(2.0 * pixels / view.focal.y);

  TapSum sum = NO_TAPS;
  vec2 kept = vec2(1.0);
  uint links = 0u;
  [[unroll]] for (int i = 0; i < 9; ++i) {
    ivec2 step = ivec2(i % 3, i / 3) - 1;
    Tap other = read_tap(middle + step * stride);
    if (i == 4 || min(own.place.w, other.place.w) < 0.0) continue;
    // Their links reach at least half way to each other. With the other's onward link they make one for the next step.
    uint theirs = coarse_features(other).links;
    bool is_linked = (~result.links & links_towards(step) | ~theirs & links_towards(-step)) == 0u;
    if (i % 2 == 1 && is_linked) links |= theirs & links_towards(step);

    vec2 paths = min(vec2(own.diffuse.w, own.glossy.w), vec2(other.diffuse.w, other.glossy.w)) * square(pixels);
    vec2 offered = shares_by_surface(own, other, paths, pixel_size_at(view, result.depth), turn_of_view);
    vec2 taken =
        offered * shares_by_light(own, other, paths) * (is_linked ? vec2(1.0) : shares_across_a_gap(own, other));
    add_tap(sum, other, taken);
    // Each keeps of its own what it refuses of the other's, so that no light is lost.
    kept += offered - taken;
  }
  add_tap(sum, own, kept);
  take_means(result, sum);
  result.links = links;
  Signal diffuse = mean_of(sum.diffuse), glossy = mean_of(sum.glossy);
  diffuse.weight /= sum.shares.x;
  glossy.weight /= sum.shares.y;
  imageStore(signals, texel, uvec4(pack_signal(diffuse, 0.5), pack_signal(glossy, 0.5)));
  imageStore(features, texel, pack_features(result, 0.5));
}
