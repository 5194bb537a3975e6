#version 460
// Each pixel sums the unshadowed light of its block's entries, chooses one of them by its likely share (Talbot et al.
// 2005), goes down the tree from there to a light, and lists a shadow ray to that.
#include "realtime/fog/media.glsl"
#include "realtime/noise.glsl"
#include "realtime/sampled_light/samples.glsl"
#include "realtime/sampled_light/unshadowed.glsl"
#include "realtime/shadow_rays/shadow_rays.glsl"
#include "realtime/surfaces/ray_origin.glsl"

layout(local_size_x = BLOCK_SIDE, local_size_y = BLOCK_SIDE) in;

VARIANT(3) bool has_fog = false;

ARGUMENTS {
  World world;
  Lights lights;
  LightTree tree;
  Fog fog;
  CutsIn cuts;
  ShadowRays rays;
  QuadsOut samples;
  View view;
  int first_row;
  uint sequence;  // It counts the view's rounds of samples.
  uint has_shadows;
  uint has_reflections;
};

// A pixel's place along a Hilbert curve through its block.
uint hilbert_index(uvec2 place) {
  uint index = 0u;
  [[unroll]] for (uint half_side = BLOCK_SIDE / 2u; half_side > 0u; half_side /= 2u) {
    uvec2 quadrant = uvec2(notEqual(place & half_side, uvec2(0u)));
    index += half_side * half_side * (3u * quadrant.x ^ quadrant.y);
    if (quadrant.y == 0u) place = (quadrant.x == 1u ? BLOCK_SIDE - 1u - place : place).yx;
  }
  return index;
}

// Four numbers that are evenly spread over any patch of pixels, and over a pixel's next frames. Each is an additive
// sequence, in 32-bit fractions, along the curve and through time.
vec4 random_numbers(ivec2 block) {
  const uvec4 along_curve = uvec4(2654435769u, 1779033703u, 3242174889u, 2447445414u);
  const uvec4 through_time = uvec4(1779033703u, 2654435769u, 3518319155u, 2882110345u);
  uint seed = uint(block.y << 16 | block.x);
  vec4 start = vec4(random_triple(seed), random_triple(seed).x);
  uvec4 steps = hilbert_index(gl_LocalInvocationID.xy) * along_curve + sequence * through_time;
  return min(fract(start + vec4(steps >> 8u) * exp2(-24.0)), ONE_MINUS_EPSILON);
}

struct Choice {
  uint entry;  // ABSENT if no light reaches the pixel.
  uint sun;
  float probability;
  LobeLight light;  // Its own, unshadowed.
  LobeLight guide;  // Of all entries.
  float changed_share;
};

// `nearness` weighs the four cuts.
Choice choose_entry(uint first, uint end, LitSurface surface, vec4 nearness, float diffuse_share, float u) {
  Choice choice = Choice(ABSENT, 0u, 0.0, LobeLight(0.0), LobeLight(0.0), 0.0);
  float total = 0.0;
  for (uint index = first, turn = 0u; index < end;) {
    BlockLight entry = block_lights[index];
    uint sun = entry.link + turn * MOST_SUN_ENTRIES;
    LobeLight light = unshadowed_light(lights, tree, entry, sun, surface);
    float weight = min(brightness_of(light, diffuse_share), MOST_LOBE_LIGHT) * dot(entry.chances, nearness);
    if (weight > 0.0) {
      choice.guide += light * dot(entry.guides, nearness);
      total += weight;
      choice.changed_share += weight * entry.changed_share;
      // The first entries are the brightest, so the choices that matter take the best bits of `u`.
      float keep = 1.0 - weight / total;
      if (u >= keep) choice = Choice(index, sun, weight, light, choice.guide, choice.changed_share);
      u = min(u >= keep ? (u - keep) / (1.0 - keep) : u / keep, ONE_MINUS_EPSILON);
    }
    bool has_more = entry.kind == LIGHT_SUN && sun + MOST_SUN_ENTRIES < lights.suns.count;
    turn = has_more ? turn + 1u : 0u;
    index += has_more ? 0u : 1u;
  }
  choice.probability /= max(total, 1e-37);
  choice.changed_share /= max(total, 1e-37);
  return choice;
}

// What the chosen entry's light comes to, by one point on one of its lights.
struct Found {
  LobeLight light;    // Unshadowed.
  LobeLight control;  // Its mean is the entry's light, as the guide has it.
  vec3 direction;
  float reach;
  bool is_exact;  // Whether every try would be the same.
};

Found sample_entry(Choice choice, LitSurface surface, bool is_hidden, vec3 u) {
  Found found = Found(choice.light, choice.light, vec3(0.0), 0.0, false);
  uint kind = block_lights[choice.entry].kind;
  uint link = block_lights[choice.entry].link;
  bool is_group = kind == INNER_EMITTER_NODE;
  if (is_group || kind >= LIGHT_RECTANGLE) {
    PickedEmitter picked =
        pick_emitter(tree, block_lights[choice.entry].node, surface.position, surface.horizon, u.x, is_hidden);
    EmitterSample point = sample_picked_emitter(world, lights, tree, picked, surface.position, u.yz);
    kind = picked.kind;
    link = picked.link;
    found.direction = point.direction;
    found.reach = point.reach;

    vec2 glossy_shares = vec2(1.0);
    bool is_even = kind == LIGHT_RECTANGLE;
    if (has_glowing_triangles && kind == LIGHT_TRIANGLE) {
      is_even = floatBitsToInt(tree.corners.at[3u * picked.node + EMITS_UNEVENLY].w) >= 0;
    }
    found.light =
        tinted(point_response(surface, point.direction, glossy_shares), point.lux / max(picked.probability, 1e-30));
    if (!is_group && is_even) found.control[0] = found.light[0];
    // Its highlight is known, and needs only its shadow.
    if (!is_group && kind == LIGHT_RECTANGLE) found.light[1] = choice.light[1];
    if (picked.probability == 0.0) return found;
    if (kind >= LIGHT_RECTANGLE || (is_group && kind == LIGHT_SPHERE)) return found;
  }

  LightSource source;
  vec3 offset = vec3(0.0);
  if (kind == LIGHT_SUN) {
    source = lights.suns.at[choice.sun].source;
  } else {
    source = lights.lamps.at[link].source;
    offset = lights.placed.at[link].position - surface.position;
  }
  vec4 ray = shadow_disc_ray(shadow_disc(source, offset, surface.horizon), sample_disc(u.yz));
  float scale = length(ray.xyz);
  found.direction = ray.xyz / scale;
  found.reach = source.casts_shadows != 0u ? min(ray.w * scale, 1e30) : 0.0;
  found.is_exact = source.radius == 0.0 && !is_group;
  return found;
}

void main() {
  ivec2 block = ivec2(gl_WorkGroupID.xy) + ivec2(0, first_row);
  gather_block_lights(lights, tree, cuts, view, block);
  ivec2 pixel = block * int(BLOCK_SIDE) + ivec2(gl_LocalInvocationID.xy);
  float depth = all(lessThan(pixel, view.size)) ? depth_at(pixel) : NO_SURFACE;
  uint strata = block_has_leader ? 2u : 1u;
  if (depth == NO_SURFACE) {
    for (uint stratum = 0u; stratum < strata; ++stratum) {
      write_sample(samples, sample_index(view, stratum), no_sample(0.5, strata));
      rays.results.at[sample_index(view, stratum)] = 0u;
    }
    return;
  }

  Surface whole = surface_at(view, pixel, depth);
  LobeLight albedos = albedos_of(whole.bsdf);
  LitSurface surface =
      LitSurface(whole.position, whole.is_curved ? whole.bsdf.normal : whole.face_normal, whole.bsdf, 1.0 / albedos[1]);
  // Neither kind of light goes without samples, since neighbours of another colour take it up.
  const float least_share = 0.02;
  float diffuse_share =
      clamp(luminance(albedos[0]) / luminance(albedos[0] + albedos[1]), least_share, 1.0 - least_share);
  vec2 across = (vec2(gl_LocalInvocationID.xy) + 0.5) / float(BLOCK_SIDE);
  vec4 nearness = vec2(1.0 - across.x, across.x).xyxy * vec2(1.0 - across.y, across.y).xxyy;
  vec4 u = random_numbers(block);

  [[dont_unroll]] for (uint stratum = 0u; stratum < strata; ++stratum) {
    uint index = sample_index(view, stratum);
    Choice choice =
        choose_entry(stratum, stratum + 1u < strata ? 1u : block_light_count, surface, nearness, diffuse_share, u.x);
    LightSample taken = no_sample(diffuse_share, strata);
    bool has_ray = false;
    if (choice.entry != ABSENT) {
      float guide = dot(block_lights[choice.entry].guides, nearness);
      float chance = dot(block_lights[choice.entry].chances, nearness);
      Found found = sample_entry(choice, surface, guide < 2.0 * LEAST_GUIDE_PER_CHANCE * chance, u.yzw);
      if (has_fog && found.reach < 1e30)
        found.light *= transmittance(fog, surface.position, found.direction, found.reach);
      float presence = dot(sign(block_lights[choice.entry].chances), nearness);
      taken.guide = LobeLight(min(choice.guide[0], MOST_LOBE_LIGHT), min(choice.guide[1], MOST_LOBE_LIGHT));
      taken.light = quotient(found.light * (presence / choice.probability), choice.guide);
      taken.control = quotient(found.control * (guide / choice.probability), choice.guide);
      taken.places = block_places[choice.entry];
      taken.entry_guide = guide / presence;
      taken.changed_share = choice.changed_share;
      taken.randomness = found.is_exact ? 1.0 - choice.probability : 1.0;

      vec3 origin = shadow_ray_origin(view, pixel, whole, found.direction);
      has_ray = found.light != LobeLight(0.0) && dot(found.direction, surface.horizon) > 0.0;
      // It ends where it would have from the surface, and so never behind a light that lies in a wall.
      if (found.reach > 0.0 && found.reach < 1e30) found.direction += (surface.position - origin) / found.reach;
      if (has_ray) add_shadow_ray(rays, index, origin, found.direction, has_shadows != 0u ? found.reach : 0.0);
    }
    if (!has_ray) rays.results.at[index] = 0u;
    write_sample(samples, index, taken);
  }
}
