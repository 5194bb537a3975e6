#version 460
// Each pixel sums the unshadowed light of its block's entries, and chooses one of them by its likely share (Talbot et
// al. 2005). It lists a shadow ray to a lamp or a sun. A group of lights, or one with an outline, is left to
// sample_emitters.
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
  PicksOut picks;
  WorkListOut unfinished;
  View view;
  SampleRules rules;
};

// Over the pixel's guide.
const float MOST_SPARK = 2.0;

struct Choice {
  uint entry;  // Its first quad, or ABSENT if no light reaches the pixel.
  uint sun;
  float probability;
  LobeLight light;  // Its own, unshadowed.
  LobeLight guide;  // Of all entries.
  float changed_share;
};

// Round the surfaces of a subgroup's pixels.
struct Receivers {
  vec3 low, high;
};

// A bit for each of the next entries, up to `count`, that is not a lamp out of their range. A thread tests one.
uint entries_in_reach(uint first, uint count, uint tested, Receivers receivers) {
  bool is_out = false;
  if (gl_SubgroupInvocationID < tested) {
    BlockLight entry = read_block_light(lists, first + gl_SubgroupInvocationID * QUADS_IN_BLOCK_LIGHT);
    vec3 gap = max(max(receivers.low - entry.center, entry.center - receivers.high), 0.0);
    is_out = entry.kind < LIGHT_SUN && dot(gap, gap) * entry.inverse_range_squared >= 1.0;
  }
  return ~subgroupBallot(is_out).x & ~0u >> 32u - count;
}

// Among `majors` entries from the quad `first`, and then the one at `minor`, which stands for `minors` of its kind.
// `nearness` weighs the four cuts, and is 0 where there is no surface. The `near_lamp` is passed over.
Choice choose_entry(uint first, uint majors, uint minor, float minors, uint near_lamp, LitSurface surface,
                    Receivers receivers, vec4 nearness, float u) {
  Choice choice = Choice(ABSENT, 0u, 0.0, LobeLight(0.0), LobeLight(0.0), 0.0);
  float total = 0.0;
  uint count = majors + uint(minors > 0.0);
  uint batch = min(gl_SubgroupSize, 32u);
  for (uint start = 0u; start < count; start += batch) {
    uint left = entries_in_reach(first + start * QUADS_IN_BLOCK_LIGHT, min(count - start, batch),
                                 min(majors - start, batch), receivers);
    if (nearness == vec4(0.0)) left = 0u;
    for (uint passed_suns = 0u; left != 0u;) {
      uint next = start + uint(findLSB(left));
      uint place = next < majors ? first + next * QUADS_IN_BLOCK_LIGHT : minor;
      BlockLight entry = read_block_light(lists, place);
      LobeLight light;
      if ((entry.kind >= LIGHT_SUN || entry.link != near_lamp) &&
          find_unshadowed_light(lights, tree, entry, entry.link + passed_suns, surface, light)) {
        float copies = next < majors ? 1.0 : minors;
        float weight =
            min(brightness_of(light, surface.diffuse_share), MOST_LOBE_LIGHT) * dot(entry.chances, nearness) * copies;

        choice.guide += light * (dot(entry.guides, nearness) * copies);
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
        left &= left - 1u;
      }
    }
  }
  choice.probability /= max(total, 1e-37) * (choice.entry == minor ? max(minors, 1.0) : 1.0);
  choice.changed_share /= max(total, 1e-37);
  return choice;
}

void main() {
  uvec2 in_block = pixel_in_block();
  ivec2 pixel = ivec2((gl_WorkGroupID.xy + uvec2(0, rules.first_row)) * BLOCK_SIDE + in_block);
  float depth = all(lessThan(pixel, view.size)) ? depth_at(pixel) : NO_SURFACE;
  uint list = first_of_list(view);
  uvec4 head = lists.at[list];
  uint strata = head.y;
  uint near_lamp = strata == STRATA ? ABSENT : picks.at[sample_index(view, NEAR_STRATUM, in_block)].lamp;
  uvec2 counts = head.xz;
  LitSurface surface = lit_surface_at(view, tree, rules, min(pixel, view.size - 1), min(depth, 1e30));
  vec2 across = (vec2(in_block) + 0.5) / float(BLOCK_SIDE);
  vec4 nearness =
      vec2(1.0 - across.x, across.x).xyxy * vec2(1.0 - across.y, across.y).xxyy * float(depth != NO_SURFACE);
  Receivers receivers = Receivers(subgroupMin(depth == NO_SURFACE ? vec3(3e38) : surface.position),
                                  subgroupMax(depth == NO_SURFACE ? vec3(-3e38) : surface.position));

  [[dont_unroll]] for (uint stratum = 0u; stratum < strata; ++stratum) {
    vec4 u = random_numbers(pixel, rules.sequence);
    uint seed = floatBitsToUint(u.x) ^ floatBitsToUint(u.y) << 7u;
    uvec2 own = stratum + 1u < strata ? uvec2(min(counts.x, 1u), 0u) : counts;
    uint minor = own.x + uint(random_triple(seed).x * float(own.y));
    uint passed = min(stratum, own.x);
    Choice choice = choose_entry(first_of_entry(list, passed), own.x - passed, first_of_entry(list, minor),
                                 float(own.y), near_lamp, surface, receivers, nearness, u.x);
    uint index = sample_index(view, stratum, in_block);
    LightSample taken = no_sample(depth == NO_SURFACE ? 0.5 : surface.diffuse_share, strata);
    if (choice.entry == ABSENT) {
      picks.at[index] = Pick(ABSENT, 0u);
      rays.results.at[index] = 0u;
      write_sample(samples, index, taken);
      continue;
    }

    BlockLight entry = read_block_light(lists, choice.entry);
    // A group's light is soft, and its walk and long ray are dear, so only every other pixel samples one.
    bool is_halved = entry.kind == INNER_EMITTER_NODE && rules.is_sequence != 0u;
    bool is_left_out = is_halved && (pixel.x + pixel.y + int(rules.sequence) & 1) != 0;
    if (is_halved) choice.probability *= 0.5;
    float guide = dot(entry.guides, nearness);
    float presence = dot(sign(entry.chances), nearness);
    // A light that comes out of hiding would show as a few sparks, so it stays dim until its cuts have learnt.
    if (entry.kind != INNER_EMITTER_NODE && guide < 1.1 * LEAST_GUIDE_PER_CHANCE * dot(entry.chances, nearness)) {
      float own = brightness_of(choice.light, surface.diffuse_share);
      choice.probability = max(choice.probability,
                               own / (own + MOST_SPARK * brightness_of(choice.guide, surface.diffuse_share) + 1e-37));
    }
    taken.guide = LobeLight(min(choice.guide[0], MOST_LOBE_LIGHT), min(choice.guide[1], MOST_LOBE_LIGHT));
    taken.control = quotient(choice.light * (guide / choice.probability), choice.guide);
    taken.places = entry.places;
    taken.entry_guide = guide / presence;
    taken.changed_share = choice.changed_share;
    taken.randomness = 1.0;
    Pick pick = Pick(ABSENT, entry.path);
    if (is_left_out) {
      taken = LightSample(taken.guide, LobeLight(0.0), LobeLight(0.0), NO_PLACES, 0.0, 0.0, taken.changed_share,
                          taken.diffuse_share, strata);
      rays.results.at[index] = 0u;
    } else if (entry.kind >= LIGHT_RECTANGLE) {
      uint place = reserve(unfinished, 1u, EMITTER_SAMPLES_IN_GROUP);
      unfinished.at[place] = uvec2(index, choice.entry);
      rays.results.at[index] = floatBitsToUint(presence / choice.probability);
    } else {
      LightSource source;
      if (entry.kind == LIGHT_SUN) {
        source = lights.suns.at[entry.link + choice.sun].source;
      } else {
        source = lights.lamps.at[entry.link].source;
        if (entry.kind < LIGHT_SUN) pick.lamp = sampled_lamp(view, depth, entry.link, entry.center - surface.position);
      }
      vec4 way = way_to_disc(source, entry.center - surface.position, surface.horizon,
                             random_numbers(pixel, rules.sequence).zw);
      // A shadow comes into the cells round a block before the block, so one ray in four is enough to keep watch.
      SampleRules ray_rules = rules;
      if (entry.is_clear && rules.is_sequence != 0u && ((pixel.x + 2 * pixel.y + int(rules.sequence)) & 3) != 0) {
        ray_rules.has_shadows = 0u;
        taken.places = NO_PLACES;
      }
      float kept = send_ray(rays, index, fog, view, ray_rules, pixel, surface.position, way, source.unseen_layers);
      taken.light = taken.control * (kept / taken.entry_guide);
      if (source.radius == 0.0) taken.randomness = 1.0 - choice.probability;
    }
    picks.at[index] = pick;
    write_sample(samples, index, taken);
  }
}
