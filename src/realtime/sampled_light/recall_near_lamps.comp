#version 460
// A lamp that is only a few pixels away lights too few of them for a filter to clean. So a pixel that saw such a lamp
// in the last frame, or whose neighbour did, takes it apart from the rest, with a ray of its own.
#include "realtime/sampled_light/samples.glsl"
#include "realtime/sampled_light/unshadowed.glsl"

layout(local_size_x = BLOCK_SIDE / 2u, local_size_y = BLOCK_SIDE / 2u) in;

ARGUMENTS {
  Lights lights;
  LightTree tree;
  Fog fog;
  QuadsIn lists;
  ShadowRays rays;
  QuadsOut samples;
  PicksOut picks;
  View view;
  SampleRules rules;
  uint lamp_slots;
  uint has_moved;
};

IMAGE texture2D motions;
IMAGE utexture2D past_lamps;

// The slot of the brightest, or ABSENT. Any lamp would be a right choice, so a slot may have changed hands.
uint recall_lamp(ivec2 pixel, float depth) {
  vec2 place = vec2(pixel) + 0.5 - (has_moved != 0u ? texelFetch(motions, pixel, 0).xy : vec2(0.0));
  // At rest the four lie to another side in each round.
  place += 0.02 * (vec2(corner_offset(rules.sequence % 4u)) - 0.5);
  vec3 position = position_at(view, vec2(pixel) + 0.5, depth);
  uint brightest = ABSENT;
  float most = 0.0;
  [[unroll]] for (uint corner = 0u; corner < 4u; ++corner) {
    ivec2 tap = clamp(ivec2(floor(place - 0.5)) + corner_offset(corner), ivec2(0), textureSize(past_lamps, 0) - 1);
    uint slot = texelFetch(past_lamps, tap, 0).x;
    if (slot >= lamp_slots) continue;
    PlacedLamp lamp = lights.placed.at[slot];
    float metres = distance(lamp.position, position);
    float lux = luminance(lamp.strength) * distance_falloff(square(metres), lamp.inverse_range_squared);
    if (lamp.kind >= LIGHT_SUN || lux <= most || !is_near(view, depth, metres)) continue;
    brightest = slot;
    most = lux;
  }
  return brightest;
}

void main() {
  if (lists.at[first_of_list(view)].y == STRATA) return;
  uvec2 in_block = pixel_in_block();
  ivec2 pixel = ivec2((gl_WorkGroupID.xy + uvec2(0, rules.first_row)) * BLOCK_SIDE + in_block);
  float depth = all(lessThan(pixel, view.size)) ? depth_at(pixel) : NO_SURFACE;
  uint slot = depth == NO_SURFACE ? ABSENT : recall_lamp(pixel, depth);
  uint index = sample_index(view, NEAR_STRATUM, in_block);
  picks.at[index].lamp = ABSENT;
  if (slot == ABSENT) return;

  LitSurface surface = lit_surface_at(view, tree, rules, pixel, depth);
  PlacedLamp lamp = lights.placed.at[slot];
  vec3 to_light, lux;
  if (!find_lamp_lux(lights, slot, lamp, surface, to_light, lux)) return;
  vec3 offset = lamp.position - surface.position;
  vec4 way =
      way_to_disc(lights.lamps.at[slot].source, offset, surface.horizon, random_numbers(pixel, rules.sequence).zw);
  lux *=
      send_ray(rays, index, fog, view, rules, pixel, surface.position, way, lights.lamps.at[slot].source.unseen_layers);
  LightSample taken = no_sample(surface.diffuse_share, 1u);
  taken.guide = tinted(point_response(surface, to_light, vec2(1.0)), lux);
  taken.guide = LobeLight(min(taken.guide[0], MOST_LOBE_LIGHT), min(taken.guide[1], MOST_LOBE_LIGHT));
  write_sample(samples, index, taken);
  picks.at[index].lamp = slot;
}
