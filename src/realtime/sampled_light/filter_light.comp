#version 460
// One step of a widening blur (Dammertz et al. 2010), which joins only what differs by no more than its noise (Schied
// et al. 2017). What one pixel gains another loses, so no light is lost. The last step adds the light to the picture.
#include "realtime/sampled_light/albedos.glsl"
#include "realtime/surfaces/links.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

VARIANT(1) bool is_last = false;

ARGUMENTS {
  View view;
  int stride;
};

IMAGE utexture2D noisy_light;
IMAGE utexture2D guides;
OUTPUT(rgba32ui) writeonly uimage2D filtered_light;
OUTPUT(rgba32f) image2D light;
OUTPUT(rg16f) writeonly image2D unrest;  // See Relighting.

// A neighbour counts half if it differs by the root of this many times the variance of the difference.
const float VARIANCES_TO_HALVE = 6.0;
// Noise below this share of the light does not show.
const float UNSEEN_NOISE = 0.003;

NoisyLight filtered_at(ivec2 pixel) {
  NoisyLight own = unpack_noisy_light(texelFetch(noisy_light, pixel, 0));
  Guide guide = unpack_guide(texelFetch(guides, pixel, 0));
  float brightness = brightness_of(own.light, guide.diffuse_share);
  if (own.deviation <= UNSEEN_NOISE * abs(brightness)) return NoisyLight(own.light, own.deviation, 0u);

  NoisyLight sum = NoisyLight(LobeLight(0.0), 0.0, 0u);
  float total = 0.0;
  float variance = 0.0;
  [[unroll]] for (int i = 0; i < 9; ++i) {
    ivec2 step = ivec2(i % 3, i / 3) - 1;
    if (i == 4) continue;
    ivec2 tap = clamp(pixel + step * stride, ivec2(0), view.size - 1);
    NoisyLight other = unpack_noisy_light(texelFetch(noisy_light, tap, 0));
    LobeLight light = carried(other.light, unpack_guide(texelFetch(guides, tap, 0)), guide);
    float difference = brightness_of(light, guide.diffuse_share) - brightness;
    float weight =
        (i % 2 == 1 ? 2.0 : 1.0) / 16.0 *
        exp2(-square(difference) / (VARIANCES_TO_HALVE * (square(own.deviation) + square(other.deviation)) + 1e-37));
    if (!are_linked(own.links, other.links, step)) weight = 0.0;
    sum.light += light * weight;
    variance += square(weight * other.deviation);
    total += weight;
    // Two links in a row make one for the next, wider step.
    if (i % 2 == 1) sum.links |= own.links & other.links & links_towards(step);
  }
  sum.light += own.light * (1.0 - total);
  sum.deviation = sqrt(variance + square((1.0 - total) * own.deviation));
  return sum;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  NoisyLight filtered = filtered_at(pixel);
  if (!is_last) {
    imageStore(filtered_light, pixel, pack_noisy_light(filtered));
    return;
  }
  float depth = depth_at(pixel);
  if (depth == NO_SURFACE) {
    imageStore(unrest, pixel, vec4(0.0));
    return;
  }
  LobeLight reflected = matrixCompMult(filtered.light, albedos_of(surface_at(view, pixel, depth).bsdf));
  vec3 sum = finite_light(reflected[0] + reflected[1]);
  imageStore(light, pixel, imageLoad(light, pixel) + vec4(sum, 0.0));
  imageStore(unrest, pixel,
             vec4(unpack_guide(texelFetch(guides, pixel, 0)).unrest, log2(max(luminance(sum), 1e-30)), 0.0, 0.0));
}
