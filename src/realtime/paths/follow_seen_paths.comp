#version 460
// Follows each listed path through mirrors and glass, and lights the surface that it then shows: from the picture, or
// else by one shadow ray and the cache's steady light.
#include "realtime/blur/light_pyramid.glsl"
#include "realtime/noise.glsl"
#include "realtime/paths/path.glsl"
#include "realtime/paths/pick_light.glsl"
#include "realtime/radiance_cache/visit.glsl"

layout(local_size_x = 64) in;

// Most paths show their first surface. This variant goes no farther, and lists the rest again.
VARIANT(2) bool is_first_try = false;

ARGUMENTS {
  PathScene scene;
  RadianceCache cache;
  WorkListIn starts;
  QuadsIn hits;
  WorkListIn listed;  // After a first try, the numbers of the starts to take. Otherwise all the starts.
  WorkListOut unended;
  QuadsOut ends;
  PathRules rules;
  CacheGrid grid;
  SkyFactors sky;
  View view;
  uint follows_first_try;
  uint has_shadow_rays;  // If not, direct light is the cache's too.
  ivec2 ray_limits;      // For the stronger way through glass, and for the weaker.
};

IMAGE texture2D picture;
IMAGE texture2D picture_pyramid;
IMAGE texture2D picture_depths;

// A way that carries less is not worth its rays.
const float FAINTEST_BRANCH = 0.03;
// One that carries more is worth some noise: ambient light would stand in for it badly.
const float HEAVY_BRANCH = 0.1;

Path path;
Path waiting;
PathEnd end = NO_PATH_END;
bool has_ended = true;

void escape() {
  vec4 found = vec4(glossy_sky(sky, path.ray.direction, sqrt(0.5 * path.spread)), 1.0);
  if ((path.flags & PATH_SEES_BACKDROP) != 0u && (sky.has_backdrop != 0u || path.spread < 0.01))
    found = background(sky, path.ray.direction);
  end.light += path.throughput * found.rgb;
  end.transparency += sum_of(path.throughput) / 3.0 * (1.0 - found.a);
}

// Sphere and rectangle lights are not in the trees, and rays pass through them.
void add_lamps_before(float reach) {
  for (uint slot = 0u; slot < rules.listed_lamps; ++slot) {
    PlacedLamp lamp = scene.lights.placed.at[slot];
    if (!has_area(lamp.kind) || lamp.strength == vec3(0.0)) continue;
    float t =
        intersect_area_light(scene.lights.lamps.at[slot].source, lamp.position - path.ray.origin, path.ray.direction).x;
    if (t > 0.0 && t < reach) end.light += path.throughput * lamp.strength;
  }
}

// It takes the stronger way. The strongest of the weaker ones waits, and ambient light stands in for the others,
// unless they are heavy. Then it takes either way by chance.
void cross_glass(RaySurface met, Bsdf bsdf, vec2 u, bool may_branch) {
  uint channel = path.flags / PATH_CHANNEL % 4u;
  float ior = ior_at(met.sampled.factors, channel == 0u ? D_LINE : channel_wavelength(channel - 1u));
  if (met.bounds_volume) set_volume_boundary(bsdf, met.is_back ? 1.0 / ior : ior, met.sampled.factors.ior);
  LobeSample strong = sample_lobe(bsdf, LOBE_SPECULAR, u, met.normal);
  LobeSample weak = sample_lobe(bsdf, LOBE_TRANSMISSION, u, met.normal);
  bool passes = sum_of(weak.weight) > sum_of(strong.weight);
  if (passes) {
    LobeSample reflected = strong;
    strong = weak;
    weak = reflected;
  }
  float carried = max_component(path.throughput * weak.weight), waits = max_component(waiting.throughput);
  if (may_branch && carried > max(waits, FAINTEST_BRANCH) && waits < HEAVY_BRANCH) {
    end.remainder += waiting.throughput;
    waiting = path;
    scatter(waiting, met, bsdf, passes ? LOBE_SPECULAR : LOBE_TRANSMISSION, weak);
  } else if (carried > HEAVY_BRANCH) {
    float chance = sum_of(weak.weight) / sum_of(weak.weight + strong.weight);
    bool swaps = random_triple(path.seed).x < chance;
    if (swaps) strong = weak;
    passes = passes != swaps;
    strong.weight /= swaps ? chance : 1.0 - chance;
  } else {
    end.remainder += path.throughput * weak.weight;
  }
  scatter(path, met, bsdf, passes ? LOBE_TRANSMISSION : LOBE_SPECULAR, strong);
}

// Returns whether it found a surface to light. `hit` is already that of the first branch's first ray.
bool pass_mirrors(bool is_first_branch, out RaySurface met, inout RayHit hit) {
  int most_rays = is_first_branch ? ray_limits.x : ray_limits.y;
  for (int rays = 1; path.throughput != vec3(0.0); ++rays) {
    if (!is_first_try && (rays > 1 || !is_first_branch))
      hit = trace_ray(scene.world, scene.trees, rules.tops,
                      masked_ray(path.ray, unseen_by_path(path.flags, rules.unseen_layers)),
                      RAY_OPAQUE | (has_translucent ? RAY_TRANSLUCENT : 0u), false);
    if (hit.triangle_id == UNFINISHED) {
      end.is_finished = false;
      return false;
    }
    if ((path.flags & PATH_COUNTS_GLOW) != 0u) add_lamps_before(hit.triangle_id == ABSENT ? 1e30 : hit.t);
    if (hit.triangle_id == ABSENT) {
      escape();
      return false;
    }
    met = arrive(path, scene.world, rules, hit);
    vec3 random = random_triple(path.seed);
    MaterialFactors factors = met.sampled.factors;
    if (has_translucent) absorb(path, scene.world, met, hit.t);
    bool is_clear = has_translucent && random.z >= factors.base_color.a;
    // Glass may be partly metal. What is neither is taken by chance.
    float undiffused =
        has_translucent && factors.transmission > 0.0 ? mix(factors.transmission, 1.0, factors.metallic) : 0.0;
    bool is_glass = random.z < factors.base_color.a * undiffused;
    if (!is_clear) {
      if (is_unlit(met.sampled)) {
        end.light += path.throughput * factors.base_color.rgb;
        return false;
      }
      add_emission(end, path, scene.world, scene.tree, rules, met);
      met.sampled.factors.transmission = float(is_glass);
      if (undiffused > 0.0) met.sampled.factors.metallic = is_glass ? factors.metallic / undiffused : 0.0;
      if (!is_glass && (!is_mirror(met.sampled.factors) || rays >= most_rays)) return true;
    }
    if (is_first_try) {
      has_ended = false;
      return false;
    }
    if (rays >= most_rays) {
      end.remainder += path.throughput;
      return false;
    }
    if (is_clear) {
      leave_surface(path, met, path.ray.direction);
      continue;
    }
    Bsdf bsdf = bsdf_of(met, smooth_normal_of(scene.world, met, hit), -path.ray.direction);
    if (is_glass) {
      cross_glass(met, bsdf, random.xy, is_first_branch);
    } else {
      scatter(path, met, bsdf, LOBE_SPECULAR, sample_lobe(bsdf, LOBE_SPECULAR, random.xy, met.normal));
    }
  }
  return false;
}

// The picture has the surface's light with no noise. A glossy one's holds only for a path that looks the same way.
bool ends_in_picture(RaySurface met) {
  const float least_cosine = 0.1, same_way = 0.97, roughest_glossy = 0.35;
  vec3 seen = project(view, met.position);
  vec3 to_eye = direction_to_eye(view, met.position);
  if (seen.z < view.near_plane || any(lessThan(seen.xy, vec2(0.0))) ||
      any(greaterThanEqual(seen.xy, vec2(view.size))) || dot(to_eye, met.normal) < least_cosine ||
      met.emission != vec3(0.0) || (met.triangle.instance.flags & TRANSLUCENT) != 0u)
    return false;
  MaterialFactors factors = met.sampled.factors;
  bool is_glossy = factors.metallic > 0.5 || (factors.specular > 0.0 && factors.roughness < roughest_glossy);
  if (is_glossy && -dot(to_eye, path.ray.direction) < same_way) return false;
  float pixel_size = pixel_size_at(view, seen.z);
  vec3 shown = position_at(view, floor(seen.xy) + 0.5, min(texelFetch(picture_depths, ivec2(seen.xy), 0).x, 1e30));
  if (!(abs(dot(shown - met.position, met.normal)) < pixel_size)) return false;
  // Rays are jittered over their lobe too, so half its width hides their noise.
  end.light += path.throughput * read_blurred(picture, picture_pyramid, seen.xy, 0.5 * path.width / pixel_size).rgb;
  return true;
}

// It asks for a cell by how far the surface looks, which in a mirror may be much farther than it is. If that one is out
// of sight or too young, it asks for the one that rough paths use, or else for a smaller one.
uint find_cell(RaySurface met, float metres) {
  const float smaller = 0.25, mature_frames = 32.0;
  if (grid.least_size == 0.0) return ABSENT;
  float usual = cell_size_at(cache, grid, met.position);
  float size = max(cell_size_at(cache, grid, vec3(0.0, 0.0, length(path.ray.origin) + metres)), usual);
  vec3 jitter = basis_around(met.normal) * vec3(random_triple(path.seed).xy - 0.5, 0.0);
  uint best = ABSENT;
  float best_frames = 0.0;
  for (int tries = 0; tries < 2; ++tries) {
    uint cell =
        visit_cell(cache, grid, scene.world, scene.trees, rules.tops,
                   Visitor(met.position, met.normal, lookout_before(met.position, path.ray.direction, metres, size),
                           size, jitter, 0u, path.seed, layers_of(met.triangle.instance.flags)));
    float frames = cell == ABSENT ? 0.0 : read_cell(cache.cells, cell, CELL_STEADY).a;
    if (frames > best_frames) best = cell;
    best_frames = max(best_frames, frames);
    if (best_frames > (size > usual ? mature_frames : 0.0)) break;
    size = size > usual ? usual : smaller * size;
  }
  return best;
}

void light_surface(RaySurface met, RayHit hit) {
  const float least_roughness = 0.12;
  choose_side(path, met, hit);
  Bsdf bsdf = bsdf_of(met, smooth_normal_of(scene.world, met, hit), -path.ray.direction);
  vec3 albedo = path.throughput * reflected_albedo(bsdf);
  for (uint group = 0u; group < LIGHT_GROUPS && has_shadow_rays != 0u; ++group) {
    Reservoir picked =
        pick_light(scene, rules, group, met.position, bsdf.normal, layers_of(met.triangle.instance.flags),
                   vec4(random_triple(path.seed), random_triple(path.seed).x));
    vec3 response = path.throughput * rough_response(bsdf, picked.direction, least_roughness);
    end.light += response * shadowed_lux(scene, rules, met.position, picked);
  }
  uint cell = find_cell(met, hit.t);
  if (cell == ABSENT) {
    end.remainder += albedo;
  } else {
    end.light += albedo * read_cell(cache.cells, cell, CELL_STEADY).rgb;
    if (has_shadow_rays == 0u) end.light += albedo * read_cell(cache.cells, cell, CELL_DIRECT).rgb;
  }
}

void main() {
  if (THREAD_INDEX >= listed.count) return;
  uint index = follows_first_try != 0u ? listed.at[THREAD_INDEX].x : THREAD_INDEX;
  PathStart start = read_path_start(starts, index);
  path = waiting = path_from(start);
  waiting.throughput = vec3(0.0);
  for (int branch = 0; branch < (has_translucent && !is_first_try ? 2 : 1); ++branch) {
    RaySurface met;
    RayHit hit = read_first_hit(hits, index);
    if (pass_mirrors(branch == 0, met, hit) && !ends_in_picture(met)) light_surface(met, hit);
    path = waiting;
  }
  if (has_ended) {
    write_path_end(ends, start.place, end);
  } else {
    unended.at[reserve(unended, 1u, 64u)].x = index;
  }
}
