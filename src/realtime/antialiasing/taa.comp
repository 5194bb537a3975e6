#version 460
// Finds each pixel in the last frame, and keeps of that what the pixel's neighbours make believable (Salvi 2016).
// If the past is larger than the frame, it leaves the blending to upscaling/upscale.comp.
#include "gpu/pass.glsl"
#include "gpu_scene/records.h"
#include "realtime/antialiasing/past_light.glsl"
#include "realtime/window_sums.glsl"

layout(local_size_x = WINDOW_GROUP_SIDE, local_size_y = WINDOW_GROUP_SIDE) in;

VARIANT(0) bool is_upscaled = false;

BUFFER(Instances, Instance, 16);
BUFFER(Details, InstanceDetail, 4);

ARGUMENTS {
  FloatsIn exposure;
  InstancesIn instances;
  DetailsIn details;
  uint frame;
  uint has_relighting;
  uint follows_an_edit;
  vec2 jitter;
};

IMAGE texture2D light;
IMAGE texture2D lost_shares;  // See Relighting.
IMAGE texture2D unrest;
IMAGE texture2D bounce_changes;
IMAGE texture2D motions;  // See motion.glsl.
IMAGE texture2D past_motions;
IMAGE utexture2D past_instances;
OUTPUT(rgba32f) writeonly image2D blend;  // When it is upscaled, the least light that is believable.
OUTPUT(rgba32f) writeonly image2D most_light;
OUTPUT(rgba16f) writeonly image2DArray verdicts;

const ivec2 TILE = ivec2(gl_WorkGroupSize.xy) + 2;
shared vec4 colors[TILE.x * TILE.y];

// The motion of the nearest surface among a pixel and its diagonal neighbours, so that edges travel with their object.
vec4 nearest_motion(texture2D image, inout ivec2 pixel, ivec2 size) {
  ivec2 middle = pixel = clamp(pixel, ivec2(0), size - 1);
  vec4 nearest = texelFetch(image, pixel, 0);
  [[unroll]] for (int i = 0; i < 4; ++i) {
    ivec2 other = clamp(middle + 2 * ivec2(i & 1, i >> 1) - 1, ivec2(0), size - 1);
    vec4 motion = texelFetch(image, other, 0);
    if (motion.w >= nearest.w) continue;
    nearest = motion;
    pixel = other;
  }
  return nearest;
}

// Whether something else was at a place. Depth alone would also blame the jitter at every thin edge, so that thing
// must have moved otherwise, or have just now moved or gone.
bool was_covered(vec4 motion, ivec2 place, ivec2 size) {
  vec4 past = nearest_motion(past_motions, place, size);
  if (abs(past.w - motion.z) < 0.1) return false;
  if (distance(past.xy, motion.xy) > 0.25) return true;
  if (past.w > motion.z) return false;
  uint slot = texelFetch(past_instances, place, 0).x;
  return details.at[slot].moved_in_frame == frame || instances.at[slot].flags == 0u;
}

// What to multiply the past by, for the changes of light that are known; and the pixel's unrest.
vec4 known_change(ivec2 pixel) {
  if (has_relighting == 0u) return vec4(1.0, 1.0, 1.0, 0.0);
  vec2 part = texelFetch(unrest, pixel, 0).xy;
  float share = min(exp2(part.y) / max(luminance(texelFetch(light, pixel, 0).rgb), 1e-30), 1.0);
  return vec4(1.0 / (1.0 + share * texelFetch(lost_shares, pixel, 0).rgb), share * part.x);
}

// Texture widens the clamp, so it alone would let the past lag behind a change of light. But such a change moves all
// the pixels nearby the same way, and jitter does not. This is what to multiply the past by, to follow it. Every thread
// calls it, and those with a `weight` take part. `stirred` is 1 if the pixel's lights are known to be changing.
vec3 change_of_light(vec3 now, vec3 remembered, float weight, float stirred) {
  // The square of a sum of differences over the sum of their squares: under 1 for noise, and 16 if all agree.
  // Jitter along a straight edge can reach the lower figures, so they hold only when a change is to be expected.
  vec2 agreement_to_follow = mix(vec2(6.0, 11.0), vec2(3.0, 7.0), max(float(follows_an_edit), stirred));
  // A smaller change is as likely to be the noise of the light itself.
  float least_change = 0.02 * (1.0 - stirred);
  const float followed_in_a_frame = 0.75;
  // The result feeds back through the past. A box would make stripes grow there, and a tent cannot.
  const float tent = 1.0 / float(WINDOW_REACH + 1);
  vec3 difference = weight * (now - remembered);
  vec4 differences = window_sum(vec4(difference, dot(difference, difference)), widest_window(), tent);
  vec3 before = window_sum(vec4(weight * remembered, 0.0), widest_window(), tent).rgb;
  float squared = dot(differences.rgb, differences.rgb);
  float share = smoothstep(agreement_to_follow.x, agreement_to_follow.y, squared / max(differences.a, 1e-30)) *
                saturate(1.0 - square(least_change) * dot(before, before) / max(squared, 1e-30));
  return 1.0 + followed_in_a_frame * share * clamp(differences.rgb / max(before, 1e-30), -1.0, 8.0);
}

// The past's pixels round a sample. What lies between the samples is no reason to doubt it.
struct PastAtSample {
  vec4 mean;
  vec4 least;
  vec4 most;
};

PastAtSample past_at_sample(vec2 place, ivec2 size) {
  ivec2 past_size = textureSize(past_light, 0);
  place = clamp((place - jitter) * vec2(past_size) / vec2(size) - 0.5, vec2(0.0), vec2(past_size - 1));
  PastAtSample past = PastAtSample(vec4(0.0), vec4(3e38), vec4(0.0));
  [[unroll]] for (int i = 0; i < 4; ++i) {
    ivec2 tap = ivec2(place) + ivec2(i & 1, i >> 1);
    vec4 color = texelFetch(past_light, min(tap, past_size - 1), 0);
    vec2 tent = 1.0 - abs(vec2(tap) - place);
    past = PastAtSample(past.mean + tent.x * tent.y * color, min(past.least, color), max(past.most, color));
  }
  return past;
}

void main() {
  ivec2 size = imageSize(blend);
  float scale = exposure.at[0];
  ivec2 corner = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) - 1;
  for (int i = int(gl_LocalInvocationIndex); i < colors.length(); i += WINDOW_GROUP_SIDE * WINDOW_GROUP_SIDE) {
    colors[i] =
        compressed(texelFetch(light, clamp(corner + ivec2(i % TILE.x, i / TILE.x), ivec2(0), size - 1), 0), scale);
  }
  barrier();
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);

  int own = (pixel.y - corner.y) * TILE.x + pixel.x - corner.x;
  vec4 sum = vec4(0.0);
  vec4 squares = vec4(0.0);
  vec4 least = colors[own];
  vec4 most = least;
  [[unroll]] for (int i = 0; i < 9; ++i) {
    vec4 color = colors[own + (i / 3 - 1) * TILE.x + i % 3 - 1];
    sum += color - colors[own];
    squares += (color - colors[own]) * (color - colors[own]);
    least = min(least, color);
    most = max(most, color);
  }
  vec4 mean = colors[own] + sum / 9.0;
  vec4 deviation = sqrt(max(squares / 9.0 - sum * sum / 81.0, 0.0));

  ivec2 leader = pixel;
  vec4 motion = nearest_motion(motions, leader, size);
  vec2 place = vec2(pixel) + 0.5 - motion.xy;
  bool was_outside = any(lessThan(place, vec2(0.0))) || any(greaterThan(place, vec2(size)));
  float speed = saturate(0.5 * length(motion.xy));
  vec4 clamp_width = deviation * mix(2.0, 1.1, speed);
  vec4 known = known_change(min(pixel, size - 1));
  PastAtSample around;
  if (is_upscaled) around = past_at_sample(place, size);
  vec4 remembered =
      compressed((is_upscaled ? around.mean : read_past(place, vec2(size))) * vec4(known.rgb, 1.0), scale);
  bool is_inside = all(lessThan(pixel, size));
  bool is_new = was_outside || was_covered(motion, ivec2(place), size);
  // Edges say least of the light.
  float evenness = 1.0 / (length(deviation.rgb) + 0.05 * length(mean.rgb) + 1e-9);
  if (follows_an_edit != 0u || has_relighting != 0u) {
    vec3 change = change_of_light(colors[own].rgb, remembered.rgb, is_inside && !is_new ? evenness : 0.0,
                                  saturate(2.0 * known.a));
    remembered.rgb *= change;
    known.rgb *= change;
  }
  if (!is_inside) return;
  // A wire that all samples miss would be wiped out. So the past stands if the sample could be one end of
  // the edge that it has there. In motion that would leave smears, since a missed wire has no motion of its own.
  if (is_upscaled) {
    vec4 gain = vec4(known.rgb, 1.0), span = (around.most - around.least) * saturate(1.0 - 8.0 * speed);
    remembered = compressed(
        clamp(texelFetch(light, pixel, 0), (around.least - span) * gain, (around.most + span) * gain), scale);
  }
  vec4 past = clamp(remembered, max(least, mean - clamp_width), min(most, mean + clamp_width));
  // A past that is far from anything nearby is not worth even its nearest believable value: the light has changed.
  float rejection =
      saturate(distance(remembered, past) / (2.0 * distance(least, most) + 0.2 * length(most.rgb) + 1e-9) - 0.5);
  if (is_new) rejection = 1.0;
  // Where lamps move, a short memory costs less in aliasing than a long one does in lag.
  float bounce_unrest = textureLod(sampler2D(bounce_changes, linear_clamp), (vec2(pixel) + 0.5) / vec2(size), 0.0).a;
  float renewed = mix(mix(0.07, 0.2, speed), 0.5, max(known.a, saturate(4.0 * bounce_unrest - 0.2)));
  if (is_upscaled) {
    const float full_doubt_at = 0.125;  // Of the contrast nearby.
    const float doubt_at_speed = 0.5;   // Resampling smears the past.
    float doubt = saturate(distance(remembered, past) /
                           (full_doubt_at * (distance(least, most) + 0.2 * length(most.rgb)) + 1e-9));
    imageStore(blend, pixel, max(least, mean - clamp_width));
    imageStore(most_light, pixel, min(most, mean + clamp_width));
    imageStore(verdicts, ivec3(pixel, 0), vec4(min(known.rgb, 6e4), max(doubt, doubt_at_speed * speed)));
    imageStore(verdicts, ivec3(pixel, 1), vec4(motion.xy, rejection, renewed));
    return;
  }
  vec4 result = mix(mix(past, mix(colors[own], mean, 0.3), rejection), colors[own], renewed);
  // Light too bright to squeeze stays as it is.
  imageStore(blend, pixel, max_component(result.rgb) > 0.999 ? texelFetch(light, pixel, 0) : expanded(result, scale));
}
