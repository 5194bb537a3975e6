#version 460
// Filters the traced light of the layers' rough lobes over pixels and frames, without their albedo, and adds it to the
// picture. A pixel that one sun and one lamp light has no noise to lose, and is left alone.
#include "realtime/tile_lights/history.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  View view;
  View before;
  uint has_past;
  uint shows_history;  // As in resolve_fog.comp.
};

IMAGE texture2D guide;  // See sample_layers.comp.
IMAGE texture2D rough_light;
IMAGE texture2D past_light;  // With its number of frames.
OUTPUT(rgba32f) writeonly image2D history;
OUTPUT(rgba32f) image2D light;

const float DEPTH_TOLERANCE = 0.1;
const float MOST_FRAMES = 10.0;
const float BAND = 2.0;  // In standard errors.
// The filter is wholly on from this noisiness up.
const float FULL_NOISINESS = 0.05;

// A channel with next to no albedo may still have a sheen, so it borrows from the others.
vec3 divisor_of(vec3 albedo) {
  return albedo + 0.02 * max_component(albedo);
}

vec4 read_past(ivec2 pixel, float depth) {
  if (has_past == 0u) return vec4(0.0);
  vec2 place = place_before(view, before, position_at(view, vec2(pixel) + 0.5, depth)) - 0.5;
  vec4 sum = vec4(0.0);
  float total = 0.0;
  [[unroll]] for (int i = 0; i < 4; ++i) {
    ivec2 other = ivec2(floor(place)) + ivec2(i & 1, i >> 1);
    if (mirrored(other, view.size) != other) continue;
    vec4 past = texelFetch(past_light, other, 0);
    vec2 tent = 1.0 - abs(vec2(other) - place);
    float weight = past.a > 0.0 ? tent.x * tent.y : 0.0;
    sum += weight * past;
    total += weight;
  }
  return sum / max(total, 1e-20);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  vec4 own = texelFetch(guide, pixel, 0);
  vec4 mean = vec4(0.0);
  if (max_component(own.rgb) > 1e-9) {
    vec4 found = texelFetch(rough_light, pixel, 0);
    if (found.a > 0.0) {
      Neighbourhood around = NO_NEIGHBOURS;
      for (int y = -2; y <= 2; ++y) {
        [[unroll]] for (int x = -2; x <= 2; ++x) {
          ivec2 place = mirrored(pixel + ivec2(x, y), view.size);
          vec4 other = texelFetch(guide, place, 0);
          if (max_component(other.rgb) <= 1e-9) continue;
          include(around, texelFetch(rough_light, place, 0).rgb / divisor_of(other.rgb),
                  exp(-0.15 * float(x * x + y * y)) * distance_weight(other.a, own.a, DEPTH_TOLERANCE));
        }
      }
      mean = blend_with_past(mean_of(around), BAND * error_share(around) * deviation_of(around),
                             read_past(pixel, own.a), MOST_FRAMES);
      found.rgb = mix(found.rgb, (shows_history != 0u ? mean.rgb : mean_of(around)) * divisor_of(own.rgb),
                      saturate(found.a / FULL_NOISINESS));
    }
    imageStore(light, pixel, imageLoad(light, pixel) + vec4(found.rgb, 0.0));
  }
  imageStore(history, pixel, mean);
}
