#version 460
// Samples the traced lamps and emitters along each cell's ray. A candidate is a point on a light and one on the ray,
// and a few candidates are resampled for each shadow ray (Talbot et al. 2005). The tile's listed lights have rays of
// their own, so that their shafts need little filtering.
#include "gpu_scene/lights/light_tree.glsl"
#include "realtime/fog/fog_samples.glsl"
#include "realtime/tile_lights/segments.glsl"
#include "realtime/tile_lights/ways.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  World world;
  Lights lights;
  LightTree tree;
  Fog fog;
  LightTilesIn tiles;
  ShadowRays list;
  QuadsOut samples;
  View view;
  FogPass pass;
};

const uint LISTED_CANDIDATES = 2u, UNLISTED_CANDIDATES = 1u;

// The running sums of the listed entries' weights, for each thread.
shared float cumulative[MOST_LISTED][64];

uint pick_listed(uint listed, inout float u, out float probability) {
  uint thread = gl_LocalInvocationIndex;
  float total = cumulative[listed - 1u][thread];
  uint entry = 0u;
  for (uint other = 0u; other + 1u < listed; ++other) entry += uint(cumulative[other][thread] <= u * total);
  float start = entry > 0u ? cumulative[entry - 1u][thread] / total : 0.0;
  probability = cumulative[entry][thread] / total - start;
  u = remainder_in(u, start, max(probability, 1e-30));
  return entry;
}

// Goes down to a leaf, and makes `u` uniform again. `probability` becomes 0 if none gives light.
EmitterNode walk_down(inout uint index, Segment segment, inout float u, inout float probability, inout uint seed) {
  EmitterNode node = read_emitter_node(tree, index);
  while (node.kind == INNER_EMITTER_NODE && probability > 0.0) {
    EmitterNode second = read_emitter_node(tree, node.link + 1u);
    index = node.link;
    node = read_emitter_node(tree, index);
    vec2 weights = vec2(segment_importance(node, segment), segment_importance(second, segment));
    weights /= max(weights.x + weights.y, 1e-30);
    bool takes_second = u >= weights.x;
    if (takes_second) {
      node = second;
      ++index;
    }
    float share = takes_second ? weights.y : weights.x;
    probability *= share;
    // Each step uses up some of the number's bits.
    seed = seed * 747796405u + 2891336453u;
    u = fract(remainder_in(u, takes_second ? weights.x : 0.0, max(share, 1e-30)) + float(seed >> 8u) * exp2(-32.0));
  }
  return node;
}

// By how much each scatters of a light. It narrows `span` to the medium, and makes `u` uniform again.
uint pick_medium(FogRay ray, Passing passing, inout vec2 span, inout float u, inout float probability) {
  if (!has_fog_volumes) return 0u;
  vec3 picked = vec3(NO_SPAN, 0.0);
  uint picked_medium = 0u;
  float total = 0.0;
  for (FogWalk walk = walk_fog(span); next_medium(fog, ray.origin, ray.direction, walk);) {
    uint medium = walk.medium;
    vec2 own = walk.span;
    if (own.x >= own.y) continue;
    float weight =
        swept_angle(passing, own) * own_optical_depth(fog, medium, ray.origin, ray.direction, own) / (own.y - own.x);
    if (!replaces(weight, total, u)) continue;
    picked = vec3(own, weight);
    picked_medium = medium;
  }
  span = picked.xy;
  probability *= picked.z / max(total, 1e-30);
  return picked_medium;
}

struct Candidate {
  vec3 light;  // Unshadowed, and over its probability.
  float t;
  vec4 way;  // The shadow ray's direction and reach.
  uint unseen_layers;
};

const Candidate NO_CANDIDATE = Candidate(vec3(0.0), 0.0, vec4(0.0), 0u);

Candidate scatter(FogRay ray, vec2 span, uint index, EmitterNode leaf, float u, float probability, vec2 on_light) {
  vec3 source;
  vec3 area_normal;  // Of a triangle.
  PlacedLamp lamp;
  float least_gap = 0.0;
  if (leaf.kind == LIGHT_TRIANGLE) {
    mat3 corners = emitter_corners(tree, index);
    mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
    source = corners[0] + edges * sample_triangle(on_light);
    area_normal = 0.5 * cross(edges[0], edges[1]);
    if (leaf.cos_reach > -1.0)
      span = overlap(span, front_span(ray.origin - source, ray.direction, normalize_or(area_normal, vec3(0.0))));
  } else {
    lamp = lights.placed.at[leaf.link];
    span = span_in_reach(lights, leaf.link, lamp, ray.origin, ray.direction, span);
    source = lamp.position;
    if (leaf.kind == LIGHT_RECTANGLE) source += point_on_rectangle(lights.lamps.at[leaf.link].source, on_light);
    if (leaf.kind == LIGHT_SPHERE) least_gap = 0.5 * lights.lamps.at[leaf.link].source.radius;
  }
  if (span.x >= span.y) return NO_CANDIDATE;
  Passing passing = passing_of(ray.origin - source, ray.direction, least_gap);
  passing.gap = max(passing.gap, pixel_size_at(view, abs(passing.nearest)) + 1e-4 * span.y);
  uint medium = pick_medium(ray, passing, span, u, probability);
  if (span.x >= span.y) return NO_CANDIDATE;

  float sweep = swept_angle(passing, span);
  float t = turn_along(passing, span, sweep * u);
  vec3 position = point_in_air(ray, t);
  float metres = max(distance(position, source), 1e-9);
  vec3 away = (position - source) / metres;
  vec3 candela;
  vec4 way;
  if (leaf.kind == LIGHT_TRIANGLE) {
    candela = emitter_radiance(world, tree, index, sample_triangle(on_light)) * abs(dot(area_normal, away));
    way = way_to_glow(position, source, normalize_or(area_normal, away));
  } else {
    candela = lamp.strength * intensity_share(lights, leaf.link, leaf.kind, away) *
              range_window(dot(position - lamp.position, position - lamp.position), lamp.inverse_range_squared);
    way = shadow_disc_ray(shadow_disc(lights.lamps.at[leaf.link].source, source - position, vec3(0.0)),
                          sample_disc(on_light));
  }
  float kept = transmittance(fog, ray.origin, ray.direction, t) * transmittance(fog, source, away, metres);
  return Candidate(candela * scattered_share(fog, medium, -dot(away, ray.direction)) *
                       (kept * density_at(fog, medium, position) * sweep / (passing.gap * probability)),
                   t, way, unseen_by_emitter(lights, leaf.kind, leaf.link));
}

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  ivec2 counts = cell_counts(fog, view);
  if (any(greaterThanEqual(cell, counts))) return;
  ivec2 pixel = pixel_of(fog, view, cell);
  FogRay ray = fog_ray(fog, view, pixel, depth_at(pixel));
  Segment segment = segment_through(fog, view, vec2(pixel) + 0.5, 1.0, foggy_span(fog, ray));
  uint tile = tile_of(fog, view, cell);
  bool is_foggy = segment.span.x < segment.span.y;
  uint listed = is_foggy ? tiles.at[tile].listed : 0u;
  float total = 0.0;
  for (uint entry = 0u; entry < listed; ++entry) {
    total += tiles.at[tile].entries[entry].preference *
             segment_importance(read_emitter_node(tree, tiles.at[tile].entries[entry].node), segment);
    cumulative[entry][gl_LocalInvocationIndex] = total;
  }
  // Their walks and rays are long, and their light is blurred widely.
  uint unlisted_rays = uint(is_foggy && tiles.at[tile].count > listed);

  uint seed = seed_of(view, cell, pass);
  float first = stratified_number(view, cell, pass, seed);
  for (uint number = 0u; number < pass.lamp_rays; ++number) {
    bool is_unlisted = number < unlisted_rays;
    uint rays = is_unlisted ? unlisted_rays : pass.lamp_rays - unlisted_rays;
    uint candidates = is_unlisted ? UNLISTED_CANDIDATES : total > 0.0 ? LISTED_CANDIDATES : 0u;
    Candidate best = NO_CANDIDATE;
    uint flags = NO_ENTRY;
    vec2 weights = vec2(0.0);  // The best one's, and the sum.
    float choice = fract(noise_at(view, cell).y + 0.618034 * float(pass.number));
    for (uint turn = 0u; turn < candidates; ++turn) {
      uint stratum = (is_unlisted ? number : number - unlisted_rays) * candidates + turn;
      float u = min((float(stratum) + first) / float(rays * candidates), ONE_MINUS_EPSILON);
      float probability;
      uint entry = is_unlisted ? pick_unlisted(tiles, tile, u, probability) : pick_listed(listed, u, probability);
      uint index = tiles.at[tile].entries[entry].node;
      EmitterNode leaf = walk_down(index, segment, u, probability, seed);
      if (weights.y == 0.0) flags = entry;
      if (!(probability > 0.0)) continue;
      Candidate candidate = scatter(ray, segment.span, index, leaf, u, probability, random_triple(seed).xy);
      float weight = luminance(finite_light(candidate.light)) * tiles.at[tile].entries[entry].preference;
      if (!replaces(weight, weights.y, choice)) continue;
      best = candidate;
      weights.x = weight;
      flags = entry | (leaf.has_changed ? HAS_CHANGED : 0u);
    }
    vec3 light = weights.x > 0.0 ? best.light * (weights.y / weights.x / float(rays * candidates)) : vec3(0.0);
    uint place = sample_index(counts, cell, pass.sun_rays + number);
    samples.at[place] =
        pack_fog_sample(light, flags | (is_unlisted ? IS_UNLISTED : 0u), best.t / max(ray.metres, 1e-30));
    add_shadow_ray(list, place, point_in_air(ray, best.t), best.way.xyz, pass.has_shadows != 0u ? best.way.w : 0.0,
                   best.unseen_layers);
  }
}
