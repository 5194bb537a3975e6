#version 460
// Each pixel sums the unshadowed light of its block's entries, and chooses one of them by its likely share (Talbot et al.
// 2005). It lists a shadow ray to a lamp or a sun. A group of lights, or one with an outline, is left to sample_emitters.
#include "gpu/work_list.glsl"
#include "realtime/sampled_light/samples.glsl"
#include "realtime/sampled_light/unshadowed.glsl"

// A group is a quarter of a block.
layout(local_size_x = BLOCK_SIDE / 2u, local_size_y = BLOCK_SIDE / 2u) in;

ARGUMENTS {
  Lights lights;
  LightTree tree;
  Fog fog;
  QuadsIn lists;
  ShadowRays rays;
  QuadsOut samples;
  WorkListOut unfinished;
  View view;
  SampleRules rules;
};

struct Choice {
  uint entry;  // Its first quad, or ABSENT if no light reaches the pixel.
  uint sun;
  float probability;
  LobeLight light;  // Its own, unshadowed.
  LobeLight guide;  // Of all entries.
  float changed_share;
};

// Among the entries whose quads run from `first` to `end`. `nearness` weighs the four cuts.
Choice choose_entry(uint first, uint end, LitSurface surface, vec4 nearness, float u) {
  Choice choice = Choice(ABSENT, 0u, 0.0, LobeLight(0.0), LobeLight(0.0), 0.0);
  float total = 0.0;
  for (uint place = first, passed_suns = 0u; place < end;) {
    BlockLight entry = read_block_light(lists, place);
    LobeLight light;
    if (find_unshadowed_light(lights, tree, entry, entry.link + passed_suns, surface, light)) {
      float weight = min(brightness_of(light, surface.diffuse_share), MOST_LOBE_LIGHT) * dot(entry.chances, nearness);
      choice.guide += light * dot(entry.guides, nearness);
      total += weight;
      choice.changed_share += weight * entry.changed_share;
      // The first entries are the brightest, so the choices that matter take the best bits of `u`.
      float chance = weight / max(total, 1e-37);
      bool takes = u < chance;
      if (takes) choice = Choice(place, passed_suns, weight, light, choice.guide, choice.changed_share);
      u = min((takes ? u : u - chance) / (takes ? chance : 1.0 - chance), ONE_MINUS_EPSILON);
    }
    passed_suns += MOST_SUN_ENTRIES;
    if (entry.kind != LIGHT_SUN || entry.link + passed_suns >= lights.suns.count) {
      passed_suns = 0u;
      place += QUADS_IN_BLOCK_LIGHT;
    }
  }
  choice.probability /= max(total, 1e-37);
  choice.changed_share /= max(total, 1e-37);
  return choice;
}

void main() {
  uvec2 in_block = gl_LocalInvocationID.xy + uvec2(corner_offset(gl_WorkGroupID.z)) * gl_WorkGroupSize.xy;
  ivec2 pixel = ivec2((gl_WorkGroupID.xy + uvec2(0, rules.first_row)) * BLOCK_SIDE + in_block);
  float depth = all(lessThan(pixel, view.size)) ? depth_at(pixel) : NO_SURFACE;
  uint list = first_of_list(view);
  uvec4 head = lists.at[list];
  uint strata = head.y;
  uint count = depth == NO_SURFACE ? 0u : head.x;
  LitSurface surface = lit_surface_at(view, tree, rules, min(pixel, view.size - 1), min(depth, 1e30));
  vec2 across = (vec2(in_block) + 0.5) / float(BLOCK_SIDE);
  vec4 nearness = vec2(1.0 - across.x, across.x).xyxy * vec2(1.0 - across.y, across.y).xxyy;

  [[dont_unroll]] for (uint stratum = 0u; stratum < strata; ++stratum) {
    Choice choice = choose_entry(first_of_entry(list, stratum), first_of_entry(list, stratum + 1u < strata ? min(count, 1u) : count), surface,
                                 nearness, random_numbers(pixel, rules.sequence).x);
    uint index = sample_index(view, stratum, in_block);
    LightSample taken = no_sample(count > 0u ? surface.diffuse_share : 0.5, strata);
    if (choice.entry == ABSENT) {
      rays.results.at[index] = 0u;
      write_sample(samples, index, taken);
      continue;
    }

    BlockLight entry = read_block_light(lists, choice.entry);
    float guide = dot(entry.guides, nearness);
    float presence = dot(sign(entry.chances), nearness);
    taken.guide = LobeLight(min(choice.guide[0], MOST_LOBE_LIGHT), min(choice.guide[1], MOST_LOBE_LIGHT));
    taken.control = quotient(choice.light * (guide / choice.probability), choice.guide);
    taken.places = entry.places;
    taken.entry_guide = guide / presence;
    taken.changed_share = choice.changed_share;
    taken.randomness = 1.0;
    if (entry.kind >= LIGHT_RECTANGLE) {
      
      bool is_doubted = guide < DOUBTED_GUIDE * presence;
      uint place = reserve(unfinished, 1u, EMITTER_SAMPLES_IN_GROUP);
      unfinished.at[place] = uvec2(index, choice.entry);
      rays.results.at[index] = floatBitsToUint((is_doubted ? -presence : presence) / choice.probability);
    } else {
      LightSource source;
      if (entry.kind == LIGHT_SUN) {
        source = lights.suns.at[entry.link + choice.sun].source;
      } else {
        source = lights.lamps.at[entry.link].source;
      }
      vec4 way = way_to_disc(source, entry.center - surface.position, surface.horizon, random_numbers(pixel, rules.sequence).zw);
      float kept = send_ray(rays, index, fog, view, rules, pixel, surface.position, way);
      taken.light = taken.control * (kept / taken.entry_guide);
      if (source.radius == 0.0) taken.randomness = 1.0 - choice.probability;
    }
    write_sample(samples, index, taken);
  }
}
