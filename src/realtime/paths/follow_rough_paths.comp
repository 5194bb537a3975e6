#version 460
// Follows each listed path until it is wider than the cache's cells, and ends in one. At each surface before that it
// takes one shadow ray and turns.
#include "realtime/noise.glsl"
#include "realtime/paths/light_changes.glsl"
#include "realtime/paths/path.glsl"
#include "realtime/paths/pick_light.glsl"
#include "realtime/radiance_cache/visit.glsl"

layout(local_size_x = 64) in;

// Most paths end at their first surface. This variant traces no ray to find one, and lists the rest again.
VARIANT(2) bool is_first_try = false;

ARGUMENTS {
  PathScene scene;
  RadianceCache cache;
  WorkListIn starts;
  QuadsIn hits;
  QuadsIn
      hits_behind;    // Of first rays that met a translucent surface. Only a first try, and what follows it, has them.
  WorkListIn listed;  // After a first try, the starts to take and their sun patches. Otherwise all the starts.
  WorkListOut unended;
  QuadsOut ends;
  PairsOut changes;  // In the places of the ends.
  PathRules rules;
  CacheGrid grid;
  SkyFactors sky;
  uint follows_first_try;
  uint frame;
  uint tells_changes;
  uint most_turns;  // The pass takes as long as its longest path. After so many, any cell will do.
};

const int MOST_TRANSLUCENT_LAYERS = 6;
// Roulette starts on paths that carry less than this.
const float ROULETTE_THROUGHPUT = 0.4;
// A path is wide enough at this share of a cell.
const float LEAST_WIDTH = 0.3;

Path path;
PathEnd end = NO_PATH_END;
bool traced_to_first_surface = false;
uint sun_patch = ABSENT;                 // The partly sunlit cell that the path is to end in.
vec4 change = vec4(0.0, 0.0, 0.0, 1.0);  // Its alpha is 1 if it is known.

// Whether a first try has asked for the first surface's cell.
bool was_tried() {
  return !is_first_try && follows_first_try != 0u && !traced_to_first_surface;
}

// It goes straight through glass, as shadow rays do. Returns whether it did.
bool passes_through(RaySurface met, float metres, vec2 u) {
  bool was_within = met.bounds_volume && met.is_back && path.volume == ABSENT;
  absorb(path, scene.world, met, metres);
  MaterialFactors factors = met.sampled.factors;
  float clear = is_unlit(met.sampled) ? 0.0 : factors.transmission * (1.0 - factors.metallic);
  if (u.x >= 1.0 - factors.base_color.a * (1.0 - clear)) return false;
  vec3 direction = path.ray.direction;
  if (u.x >= 1.0 - factors.base_color.a) {
    // Under water, the surface also sends much of the floor's light back down.
    float reflected = was_within ? dielectric_fresnel(-dot(direction, met.normal), 1.0 / factors.ior) : 0.0;
    path.throughput *= 1.0 + reflected;
    if (u.y * (1.0 + reflected) < reflected) {
      direction = reflect(direction, met.normal);
      path.flags &= ~PATH_LEAVES_SKY;
    } else {
      path.throughput *= factors.base_color.rgb;
      cross_into(path, met);
    }
  }
  leave_surface(path, met, direction);
  return true;
}

// Returns false if the path has escaped or run out of steps. `hit` is already that of its first ray.
bool find_surface(uint index, out RaySurface met, inout RayHit hit) {
  vec3 first_direction = path.ray.direction;
  for (int layer = 0; layer <= (!has_translucent ? 0 : is_first_try ? 2 : MOST_TRANSLUCENT_LAYERS); ++layer) {
    if (layer == 1 && path.turns == 0u && (is_first_try || follows_first_try != 0u) &&
        path.ray.direction == first_direction) {
      float passed = hit.t;
      hit = read_first_hit(hits_behind, index);
      hit.t -= passed;
    } else if (layer > 0 || path.turns > 0u) {
      traced_to_first_surface = traced_to_first_surface || path.turns == 0u;
      if (is_first_try) return true;
      hit = trace_ray(scene.world, scene.trees, rules.tops, path.ray,
                      RAY_OPAQUE_CASTERS | (has_translucent ? RAY_TRANSLUCENT_CASTERS : 0u), false);
    }
    end.is_finished = hit.triangle_id != UNFINISHED;
    if (hit.triangle_id >= UNFINISHED) break;
    met = arrive(path, scene.world, rules, hit);
    if (path.turns == 0u && scene.world.details.at[met.triangle.instance_slot].moved_in_frame == frame)
      end.met_motion = true;
    bool is_translucent = has_translucent && (met.triangle.instance.flags & TRANSLUCENT) != 0u;
    if (!is_translucent || !passes_through(met, hit.t, random_triple(path.seed).xy)) return !is_unlit(met.sampled);
  }
  if (hit.triangle_id != ABSENT) return false;
  end.has_escaped = (path.flags & PATH_LEAVES_SKY) != 0u;
  end.light +=
      path.throughput * (end.has_escaped ? vec3(1.0) : glossy_sky(sky, path.ray.direction, sky.path_roughness));
  return false;
}

bool is_sun_patch(uint cell, vec3 normal) {
  const float least_share = 0.002, whole_share = 0.95;
  float unshadowed = 0.0;
  for (uint index = 0u; index < scene.lights.suns.count; ++index) {
    LightSource sun = scene.lights.suns.at[index].source;
    unshadowed += luminance(sun.strength) * max(-dot(sun.direction, normal), 0.0) / PI;
  }
  float direct = luminance(read_cell(cache.cells, cell, CELL_DIRECT).rgb);
  return direct > least_share * unshadowed && direct < whole_share * unshadowed;
}

bool ends_in_cache(RaySurface met, float metres, bool is_last) {
  if (grid.least_size == 0.0) return is_last;
  if (path.turns == 0u && (is_first_try ? traced_to_first_surface : was_tried())) return false;
  float size = cell_size_at(cache, grid, met.position);
  bool may_end = is_last || (path.width > LEAST_WIDTH * size && !is_mirror(met.sampled.factors) &&
                             (path.flags & PATH_TURNS) == 0u);
  // A path that goes on still asks a cell how the light has changed, but does not keep it alive.
  bool asks = path.turns == 0u && tells_changes != 0u;
  if (!may_end && !asks) return false;
  uint cell =
      visit_cell(cache, grid, scene.world, scene.trees, rules.tops,
                 Visitor(met.position, met.normal, lookout_before(met.position, path.ray.direction, metres, size), size,
                         vec3(0.0), may_end ? path.flags & GENERATION_BITS : LAST_GENERATION, path.seed,
                         layers_of(met.triangle.instance.flags)));
  if (asks) change.a = float(cell != ABSENT);
  if (cell == ABSENT) return false;
  if (may_end && grid.checks_sun_patches != 0u && is_sun_patch(cell, met.normal)) {
    sun_patch = cell;
    return false;
  }
  Bsdf bsdf = bsdf_of(met, met.normal, -path.ray.direction);
  vec3 albedo = reflected_albedo(bsdf);
  if (asks) change.rgb = path.throughput * albedo * read_cell(cache.cells, cell, CELL_CHANGE).rgb;
  if (may_end) end.light += path.throughput * reflected_cell_light(cache.cells, cell, bsdf, albedo);
  return may_end;
}

// Returns whether the path goes on.
bool turn(RaySurface met, RayHit hit, bool is_last) {
  Bsdf bsdf = bsdf_of(met, smooth_normal_of(scene.world, met, hit), -path.ray.direction);
  vec3 random = random_triple(path.seed);
  for (uint group = 0u; group < LIGHT_GROUPS && has_rough_lobe(bsdf); ++group) {
    Reservoir picked =
        pick_light(scene, rules, group, met.position, bsdf.normal, layers_of(met.triangle.instance.flags),
                   vec4(random_triple(path.seed), random_triple(path.seed).x));
    vec3 light = path.throughput * rough_response(bsdf, picked.direction, MIN_BOUNCE_ROUGHNESS) *
                 shadowed_lux(scene, rules, met.position, picked);
    if (!is_mapped(rules, picked.slot)) {
      end.light += light;
    } else if (end.inverse_luminance == 0.0) {
      end.glow += light;
    }
  }
  if (sun_patch != ABSENT) {
    end.light += path.throughput * reflected_albedo(bsdf) * read_cell(cache.cells, sun_patch, CELL_BOUNCED).rgb;
    return false;
  }
  if (is_last) {
    end.remainder = path.throughput * reflected_albedo(bsdf);
    return false;
  }
  LobeProbabilities lobes = lobe_probabilities(bsdf);
  if (!lobes.scatters) return false;
  uint lobe = pick_lobe(lobes, random.z);
  LobeSample onward = sample_lobe(bsdf, lobe, random.xy, met.normal);
  [[unroll]] for (uint other = 0u; other < LOBE_COUNT; ++other) onward.weight /= other == lobe ? lobes.of[other] : 1.0;
  scatter(path, met, bsdf, lobe, onward);
  float survival = min(max_component(path.throughput) / ROULETTE_THROUGHPUT, 1.0);
  path.throughput /= max(survival, 1e-20);
  return random.z < survival;
}

void main() {
  if (THREAD_INDEX >= listed.count) return;
  uint index = follows_first_try != 0u ? listed.at[THREAD_INDEX].x : THREAD_INDEX;
  if (follows_first_try != 0u) sun_patch = listed.at[THREAD_INDEX].y;
  PathStart start = read_path_start(starts, index);
  path = path_from(start);
  RaySurface met;
  RayHit hit = read_first_hit(hits, index);
  bool has_ended = true;
  while (find_surface(index, met, hit)) {
    if (has_translucent) leave_out_glass(met.sampled.factors);
    met.sampled.factors.transmission = 0.0;
    add_emission(end, path, scene.world, scene.tree, rules, met);
    choose_side(path, met, hit);
    // The cache has no direction to stand in for a mirror.
    bool is_last = path.turns >= most_turns + uint(grid.least_size > 0.0 && is_mirror(met.sampled.factors)) &&
                   (path.flags & PATH_TURNS) == 0u;
    if (ends_in_cache(met, hit.t, is_last)) break;
    has_ended = !is_first_try;
    if (is_first_try || !turn(met, hit, is_last)) break;
  }
  if (tells_changes != 0u && !was_tried()) changes.at[start.place] = pack_change(change.rgb, change.a > 0.0);
  if (has_ended) {
    write_path_end(ends, start.place, end);
  } else {
    unended.at[reserve(unended, 1u, 64u)] = uvec2(index, sun_patch);
  }
}
