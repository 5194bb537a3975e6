// Finds what a pixel's surface had in the last frame. It reads the arguments and images of accumulate_light.comp.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_FIND_HISTORY_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_FIND_HISTORY_GLSL

// Under changing lights, shadows move by more than noise lets the test for lag see. A pixel then remembers only this
// many frames.
const float MOST_RESTLESS_FRAMES = 3.0;

struct History {
  LobeLight light;
  float variance;  // Of one frame.
  float frames;
  vec3 carried_stops;  // By which its diffuse light was raised.
  vec3 color;          // As it was.
  float unrest;
};

const History NO_HISTORY = History(LobeLight(0.0), 0.0, 0.0, vec3(0.0), vec3(0.0), 0.0);

// The four pixels round where it was. If none shows this surface, as at a jittered edge, the four next to the nearest.
History find_history(ivec2 pixel, float depth, vec3 normal, Guide guide) {
  vec2 place = vec2(pixel) + 0.5;
  if (has_moved != 0u) {
    vec4 motion = texelFetch(motions, pixel, 0);
    place -= motion.xy;
    depth = before.near_plane + exp2(motion.z);
  }
  vec3 position = position_at(before, place, depth);
  // The depth in a motion is good to about this share.
  const float depth_rounding = 4e-3;
  float slack = 2.0 * pixel_size_at(before, depth) +
                depth_rounding * (depth - before.near_plane) * abs(dot(normal, direction_to_eye(before, position)));
  History sum = NO_HISTORY;
  float total = 0.0;
  for (int attempt = 0; attempt < 2 && total < 0.01; ++attempt) {
    [[unroll]] for (int i = 0; i < 4; ++i) {
      ivec2 tap = attempt == 0 ? ivec2(floor(place - 0.5)) + ivec2(i & 1, i >> 1)
                               : ivec2(floor(place)) + (i < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (i % 2 * 2 - 1);
      vec2 tent = 1.0 - abs(vec2(tap) + 0.5 - place);
      float weight = attempt == 0 ? tent.x * tent.y : 0.25;
      if (weight <= 0.0 || any(greaterThanEqual(uvec2(tap), uvec2(view.size)))) continue;
      vec3 apart = position_at(before, vec2(tap) + 0.5, min(texelFetch(past_depths, tap, 0).x, 1e30)) - position;
      float facing = dot(normal, unpack_direction(texelFetch(past_normals, tap, 0).x));
      NoisyLight past = unpack_noisy_light(texelFetch(past_light, tap, 0));
      Guide past_guide = unpack_guide(texelFetch(past_guides, tap, 0));
      if (!(abs(dot(apart, normal)) < slack && facing > LINK_COSINE && past_guide.frames > 0.0)) continue;
      sum.light += carried(past.light, past_guide, guide) * weight;
      sum.variance += square(past.deviation) * past_guide.frames * weight;
      sum.carried_stops += stops_carried(past_guide, guide)[0] * weight;
      sum.color += color_of(past.light, guide.diffuse_share) * weight;
      sum.frames += past_guide.frames * weight;
      sum.unrest = max(sum.unrest, past_guide.unrest);
      total += weight;
    }
  }
  float scale = 1.0 / max(total, 1e-9);
  float remembered = mix(most_frames, MOST_RESTLESS_FRAMES, saturate(2.0 * sum.unrest));
  return History(sum.light * scale, sum.variance * scale, min(sum.frames * scale, remembered),
                 sum.carried_stops * scale, sum.color * scale, sum.unrest);
}

#endif
