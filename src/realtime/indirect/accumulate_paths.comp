#version 460
// Finds what each pixel's surface had gathered in the last frame, and adds its new path to that.
#include "realtime/indirect/gathered_lobes.glsl"
#include "realtime/indirect/ray_grid.glsl"
#include "realtime/indirect/signals.glsl"
#include "realtime/noise.glsl"
#include "realtime/surfaces/find_links.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

ARGUMENTS {
  View view;
  View before;
  RayGrid grid;
  float most_frames;  // 0 forgets the past.
  uint has_moved;
};

IMAGE utexture2D aimed_rays;
IMAGE utexture2D samples;
IMAGE texture2D motions;
IMAGE texture2D changes;  // See find_changes.comp.
IMAGE utexture2D past_signals;
IMAGE utexture2D past_features;
IMAGE texture2D past_ages;
OUTPUT(rgba32ui) writeonly uimage2D signals;
OUTPUT(rgba32ui) writeonly uimage2D features;
OUTPUT(rg16f) writeonly image2D ages;  // In frames, for the diffuse and the glossy light.

// A reflection slides over its surface as the eye moves. It is remembered while it slides by this many times the
// width of its lobe, which narrows towards grazing.
const float MOST_SLIDE = 0.25;

struct Past {
  SignalSum diffuse;
  SignalSum glossy;
  FeatureSum features;
  vec2 ages;
  float slide;  // Radians since then.
};

// Resampling does not make a mean less noisy, or else the filter would trust it ever more.
void add_past(inout SignalSum sum, Signal signal, float share) {
  float variance = sum.variance + share * square(signal.weight * deviation_of(signal));
  add_signal(sum, signal, share);
  sum.variance = variance;
}

void scale(inout SignalSum sum, float factor, float variance_factor) {
  sum = SignalSum(sum.light * factor, sum.weight * factor, sum.variance * variance_factor);
}

// The four pixels round where it was. If none shows this surface, as at a jittered edge, the eight round the nearest.
Past find_past(ivec2 pixel, Surface surface, Features own, float frames) {
  const float depth_rounding = 4e-3;  // The depth in a motion is good to about this share.
  const float least_cosine = 0.6;
  vec2 place = vec2(pixel) + 0.5;
  float depth = own.depth;
  if (has_moved != 0u) {
    vec4 motion = texelFetch(motions, pixel, 0);
    place -= motion.xy;
    depth = before.near_plane + exp2(motion.z);
  }
  vec3 position = position_at(before, place, depth);
  vec3 to_eye = direction_to_eye(before, position);
  float slack = 1.5 * pixel_size_at(before, depth) +
                depth_rounding * (depth - before.near_plane) * abs(dot(surface.face_normal, to_eye));
  Past past = Past(NO_SIGNALS, NO_SIGNALS, NO_FEATURES, vec2(0.0), distance(to_eye, surface.bsdf.to_eye));
  vec2 totals = vec2(0.0);
  for (int i = 0; i < 12 && (i != 4 || totals.x < 0.05); ++i) {
    int around = i - 4 + int(i >= 8);
    ivec2 tap = i < 4 ? ivec2(floor(place - 0.5)) + ivec2(i & 1, i >> 1)
                      : ivec2(floor(place)) + ivec2(around % 3, around / 3) - 1;
    vec2 tent = 1.0 - abs(vec2(tap) + 0.5 - place);
    float share = i < 4 ? tent.x * tent.y : 0.125;
    if (any(greaterThanEqual(uvec2(tap), uvec2(view.size)))) {
      // It counts as empty. Else the picture's edge would be copied over all that comes into view, noise and all.
      totals += share;
      continue;
    }
    if (share <= 0.0) continue;
    Features theirs = unpack_features(texelFetch(past_features, tap, 0));
    vec3 apart = position_at(before, vec2(tap) + 0.5, min(theirs.depth, 1e30)) - position;
    float facing = max(dot(theirs.mean_normal, surface.face_normal), dot(theirs.mean_normal, own.normal));
    if (!(abs(dot(apart, surface.face_normal)) < slack && facing > least_cosine * length(theirs.mean_normal))) continue;
    uvec4 words = texelFetch(past_signals, tap, 0);
    Signal diffuse = unpack_signal(words.xy);
    vec2 shares = share * vec2(1.0, float(abs(theirs.roughness - own.roughness) < 0.5 * own.roughness));
    add_past(past.diffuse, diffuse, share);
    add_past(past.glossy, unpack_signal(words.zw), shares.y);
    add_features(past.features, theirs, diffuse, share);
    past.ages += shares * texelFetch(past_ages, tap, 0).xy;
    totals += shares;
  }
  totals = max(totals, 1e-9);
  past.ages /= totals;
  // How much is kept must not depend on the paths' own weights, or bright ones would count too much.
  float glossy_frames =
      min(frames, 1.0 + MOST_SLIDE * square(own.roughness) * max(dot(own.normal, to_eye), 0.2) / max(past.slide, 1e-9));
  vec2 kept = min(vec2(frames, glossy_frames) / max(past.ages, 1e-9), 1.0);
  past.ages *= kept;
  scale(past.diffuse, kept.x / totals.x, kept.x / totals.x);
  scale(past.glossy, kept.y / totals.y, kept.y / totals.y);
  past.features =
      FeatureSum(past.features.normal * (kept.x / totals.x), past.features.lean_and_sky * (kept.x / totals.x));
  return past;
}

void add_path(inout SignalSum sum, vec3 light, float weight) {
  // A first path is as uncertain as it is bright.
  float surprise = luminance(light) - luminance(sum.light) / (sum.weight + 0.25 * exp2(-sum.weight));
  sum = SignalSum(sum.light + weight * light, sum.weight + weight,
                  sum.variance + square(weight * min(abs(surprise), 1e15)));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  float depth = depth_at(pixel);
  Features own = Features(depth, vec3(0.0), vec3(0.0), 0.0, vec3(0.0), 0.0, 0u);
  Past past = Past(NO_SIGNALS, NO_SIGNALS, NO_FEATURES, vec2(0.0), 0.0);
  if (depth != NO_SURFACE) {
    Surface surface = surface_at(view, pixel, depth);
    own.normal = own.mean_normal = surface.bsdf.normal;
    own.roughness = grid.gathers_gloss != 0u ? gathered_roughness(surface.bsdf) : 0.0;
    own.links = find_links(view, pixel, depth, surface.position, surface.face_normal);
    vec2 uv = (vec2(pixel) + 0.5) / vec2(textureSize(changes, 0) * TILE_RAYS * grid.block);
    vec4 change = textureLod(sampler2D(changes, linear_clamp), uv, 0.0);
    if (most_frames > 0.0) past = find_past(pixel, surface, own, min(1.0 / max(change.a, 1e-9) - 1.0, most_frames));
    vec3 grown = past.diffuse.light * (1.0 + change.rgb);
    past.features.lean_and_sky.xyz *= luminance(grown) / max(luminance(past.diffuse.light), 1e-30);
    past.diffuse.light = grown;
    past.glossy.light *= 1.0 + change.rgb;

    ivec2 ray = pixel / grid.block;
    if (pixel == pixel_of_ray(grid, ray)) {
      PathSample found = unpack_sample(texelFetch(samples, ray, 0));
      // The floor under the cosine biases only how the light leans, never how much it is.
      const float least_cosine = 0.35;
      vec3 direction = unpack_aimed_ray(texelFetch(aimed_rays, ray, 0)).direction;
      float cosine = dot(direction, own.normal);
      own.lean = (direction - own.normal * cosine) / max(cosine, least_cosine);
      own.sky_share = float(found.has_escaped);
      add_features(past.features, own, Signal(found.light[0], found.weights.x, 0.0), 1.0);
      add_path(past.diffuse, found.light[0], found.weights.x);
      add_path(past.glossy, found.light[1], found.weights.y);
    }
    take_means(own, past.features, past.diffuse);
  }
  uint seed = uint(pixel.y * view.size.x + pixel.x) + grid.pass * 0x9e3779b9u;
  float dither = random_triple(seed).x;
  imageStore(signals, pixel,
             uvec4(pack_signal(mean_of(past.diffuse), dither), pack_signal(mean_of(past.glossy), dither)));
  imageStore(features, pixel, pack_features(own, dither));
  imageStore(ages, pixel, vec4(past.ages + 1.0, 0.0, 0.0));
}
