#version 460
// Follows each listed path, with one shadow ray at each surface, until it is wider than the cache's cells and ends in
// one. With no cache it is a path tracer.
#include "realtime/blur/light_pyramid.glsl"
#include "realtime/noise.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/paths/path_surface.glsl"
#include "realtime/paths/pick_light.glsl"
#include "realtime/radiance_cache/visit.glsl"

layout(local_size_x = 64) in;

// Most rough paths end with their first ray. This variant does no more than that, and lists the rest again.
VARIANT(2) bool is_first_try = false;
VARIANT(3) bool may_be_seen = false;

ARGUMENTS {
  PathScene scene;
  RadianceCache cache;
  WorkListIn starts;
  WorkListOut unended;
  QuadsOut ends;
  PathRules rules;
  CacheGrid grid;
  SkyFactors sky;
  View view;
  uint frame;
};

// A path that is seen ends in these, where they show its surface.
IMAGE texture2D picture;
IMAGE texture2D picture_pyramid;
IMAGE texture2D picture_depths;

const int MOST_RAYS = 20;
// Roulette starts on paths that carry less than this.
const float ROULETTE_THROUGHPUT = 0.7;
// A path that is seen goes on by a lobe that is this smooth and this bright. The cache stands in for any other.
const float ROUGHEST_SEEN = 0.2, FAINTEST_SEEN = 0.03;

struct Path {
  Ray ray;
  vec3 throughput;
  float spread;
  float width;
  uint flags;
  uint volume;
  uint surfaces;     // That have scattered it.
  };

Path path;
Path waiting;  // The weaker of the two ways from a smooth boundary.
PathEnd end = PathEnd(vec3(0.0), vec3(0.0), 0.0, 0.0, false, false, true);
uint seed;

bool is_seen() {
  return may_be_seen && (path.flags & PATH_IS_SEEN) != 0u;
}

void escape() {
  if ((path.flags & PATH_LEAVES_SKY) != 0u) {
    end.light = path.throughput;
    end.has_escaped = true;
    return;
  }
  vec4 found = vec4(glossy_sky(sky, path.ray.direction, is_seen() ? sqrt(0.5 * path.spread) : SKY_ROUGHNESS), 1.0);
  if (may_be_seen && (path.flags & PATH_SEES_BACKDROP) != 0u && (sky.has_backdrop != 0u || path.spread < 0.01))
    found = background(sky, path.ray.direction);
  end.light += path.throughput * found.rgb;
  end.transparency += sum_of(path.throughput) / 3.0 * (1.0 - found.a);
}

void leave_surface(RaySurface met, vec3 direction) {
  path.ray = ray_to(dot(direction, met.normal) < 0.0 ? met.behind : met.position, direction, 1e30);
}

void cross_into(RaySurface met) {
  if (met.bounds_volume) path.volume = met.is_back ? ABSENT : met.triangle.instance.material;
}

void scatter(RaySurface met, Bsdf bsdf, uint lobe, LobeSample onward) {
  ++path.surfaces;
  path.throughput *= onward.weight;
  float roughness = lobe_roughness(bsdf, lobe);
  path.spread = lobe == LOBE_DIFFUSE ? DIFFUSE_SPREAD : min(path.spread + 2.0 * square(roughness), DIFFUSE_SPREAD);
  path.flags &= GENERATION_BITS | (lobe == LOBE_TRANSMISSION ? PATH_IS_SEEN | PATH_SEES_BACKDROP
                                   : lobe != LOBE_DIFFUSE && roughness < ROUGHEST_SEEN ? PATH_IS_SEEN : 0u);
  if (lobe == LOBE_TRANSMISSION || is_smooth(bsdf, lobe)) path.flags |= PATH_COUNTS_GLOW;
  if (lobe == LOBE_TRANSMISSION) cross_into(met);
  leave_surface(met, onward.direction);
}

// Light that is not seen sharply goes straight through glass, as shadow rays do.
bool passes_through(RaySurface met, float u) {
  MaterialFactors factors = met.sampled.factors;
  float clear = is_seen() || is_unlit(met.sampled) ? 0.0 : factors.transmission * (1.0 - factors.metallic);
  if (u >= 1.0 - factors.base_color.a * (1.0 - clear)) return false;
  if (u >= 1.0 - factors.base_color.a) {
    path.throughput *= factors.base_color.rgb;
    cross_into(met);
  }
  leave_surface(met, path.ray.direction);
  return true;
}

void add_emission(RaySurface met) {
  if (met.emission == vec3(0.0)) return;
  vec3 glow = path.throughput * met.emission * rules.emission_scale;
  if ((path.flags & PATH_COUNTS_GLOW) != 0u || !is_in_light_tree(scene.tree, met.triangle.instance_slot)) {
    end.light += glow;
  } else if (path.surfaces == 0u) {
    end.glow = glow;
    end.inverse_luminance = inverse_luminance_of(
        scene.world.materials.at[met.triangle.instance.material].factors.emission * rules.emission_scale);
  }
}

// Sphere and rectangle lights are not in the trees, and rays pass through them.
void add_lamps_before(float reach) {
  for (uint slot = 0u; slot < rules.listed_lamps; ++slot) {
    PlacedLamp lamp = scene.lights.placed.at[slot];
    if (!has_area(lamp.kind) || lamp.strength == vec3(0.0)) continue;
    float t = intersect_area_light(scene.lights.lamps.at[slot].source, lamp.position - path.ray.origin, path.ray.direction).x;
    if (t > 0.0 && t < reach) end.light += path.throughput * lamp.strength;
  }
}

// The picture has the surface's light with no noise. What depends on the view counts only if the path looks the same way.
bool ends_in_picture(RaySurface met) {
  const float least_cosine = 0.2, same_way = 0.97;
  vec3 seen = project(view, met.position);
  vec3 to_eye = direction_to_eye(view, met.position);
  if (seen.z < view.near_plane || any(lessThan(seen.xy, vec2(0.0))) || any(greaterThanEqual(seen.xy, vec2(view.size))) ||
      dot(to_eye, met.normal) < least_cosine || met.emission != vec3(0.0) ||
      (met.triangle.instance.flags & TRANSLUCENT) != 0u)
    return false;
  MaterialFactors factors = met.sampled.factors;
  bool is_glossy = factors.clearcoat > 0.0 || factors.metallic > 0.5 || (factors.specular > 0.0 && factors.roughness < ROUGHEST_SHINY);
  if (is_glossy && -dot(to_eye, path.ray.direction) < same_way) return false;
  float pixel_size = pixel_size_at(view, seen.z);
  vec3 shown = position_at(view, floor(seen.xy) + 0.5, min(texelFetch(picture_depths, ivec2(seen.xy), 0).x, 1e30));
  if (!(abs(dot(shown - met.position, met.normal)) < pixel_size)) return false;
  // Rays are jittered over their lobe too, so half its width hides their noise.
  end.light += path.throughput * read_blurred(picture, picture_pyramid, seen.xy, 0.5 * path.width / pixel_size).rgb;
  return true;
}

uint find_cell(RaySurface met, float metres, vec3 random) {
  float size = cell_size_at(grid, met.position);
  if (grid.least_size == 0.0 || (path.flags & PATH_SKIPS_CACHE) != 0u || is_shiny(met.sampled.factors) ||
      (!is_seen() && path.width < size))
    return ABSENT;
  // Going on from a surface that is seen would make a spark. So if its cell is out of sight, it asks for smaller ones.
  const int most_tries = 3;
  vec3 jitter = is_seen() ? basis_around(met.normal) * vec3(random.xy - 0.5, 0.0) : vec3(0.0);
  uint cell = ABSENT;
  for (int tries = is_seen() ? most_tries : 1; tries > 0 && cell == ABSENT; --tries) {
    cell = visit_cell(cache, grid, scene.world, scene.trees, rules.tops,
                      Visitor(met.position, met.normal, lookout_before(met.position, path.ray.direction, metres, size), size,
                              jitter, path.flags & GENERATION_BITS, seed));
    if (tries < most_tries) size *= 0.25;
    jitter = vec3(0.0);
  }
  return cell;
}

void add_direct_light(RaySurface met, Bsdf bsdf) {
  const float least_seen_roughness = 0.12;
  bool is_clear = bsdf.base.transmission == 1.0 || bsdf.base.metallic == 1.0;
  if (is_clear && is_smooth(bsdf, LOBE_SPECULAR) && !has_extra_layers(bsdf.layers)) return;
  vec4 random = vec4(random_triple(seed), random_triple(seed).x);
  Reservoir picked = pick_light(scene, rules, met.position, bsdf.normal, (path.flags & PATH_SKIPS_MAPPED) != 0u, random);
  vec3 response = rough_response(bsdf, picked.direction, is_seen() ? least_seen_roughness : MIN_BOUNCE_ROUGHNESS);
  end.light += path.throughput * response * shadowed_lux(scene, rules, met.position, picked);
}

// Both ways, the stronger first. Only one can wait, so the weakest of three gives its share to the strongest.
bool split_at_glass(RaySurface met, Bsdf bsdf, vec2 u) {
  LobeSample reflected = sample_lobe(bsdf, LOBE_SPECULAR, u, met.normal);
  LobeSample passed = sample_lobe(bsdf, LOBE_TRANSMISSION, u, met.normal);
  Path arrived = path;
  bool passes = sum_of(passed.weight) > sum_of(reflected.weight);
  uint stronger = passes ? LOBE_TRANSMISSION : LOBE_SPECULAR;
  LobeSample strong = reflected, weak = passed;
  if (passes) {
    strong = passed;
    weak = reflected;
  }
  if (max_component(path.throughput * weak.weight) > max(max_component(waiting.throughput), FAINTEST_SEEN)) {
    scatter(met, bsdf, LOBE_SPECULAR + LOBE_TRANSMISSION - stronger, weak);
    arrived.throughput += waiting.throughput;
    waiting = path;
    path = arrived;
  } else {
    strong.weight += weak.weight;
  }
  scatter(met, bsdf, stronger, strong);
  return strong.weight != vec3(0.0);
}

bool scatter_at_random(RaySurface met, Bsdf bsdf, vec3 random) {
  LobeProbabilities lobes = lobe_probabilities(bsdf);
  if (!lobes.scatters) return false;
  uint lobe = pick_lobe(lobes, random.z);
  LobeSample onward = sample_lobe(bsdf, lobe, random.xy, met.normal);
  [[unroll]] for (uint other = 0u; other < LOBE_COUNT; ++other) onward.weight /= other == lobe ? lobes.of[other] : 1.0;
  scatter(met, bsdf, lobe, onward);
  float survival = min(max_component(path.throughput) / ROULETTE_THROUGHPUT, 1.0);
  path.throughput /= max(survival, 1e-20);
  return random.z < survival;
}

// Returns whether the path has another ray. On a first try, that is whether it must start again.
bool meet(RayHit hit) {
  RaySurface met = surface_of_hit(scene.world, rules.tops.origin, path.ray, hit,
                                  min(path.spread, 0.1) + path.width / max(hit.t, 1e-20),
                                  1u << MAP_BASE_COLOR | 1u << MAP_EMISSION | 1u << MAP_METALLIC_ROUGHNESS | 1u << MAP_TRANSMISSION);
  path.width += path.spread * hit.t;
  if (path.surfaces == 0u && scene.world.details.at[met.triangle.instance_slot].moved_in_frame == frame) end.met_motion = true;
  vec3 random = random_triple(seed);
  if (has_translucent) {
    if (is_first_try && (met.triangle.instance.flags & TRANSLUCENT) != 0u) return true;
    uint volume = met.bounds_volume && met.is_back && path.volume == ABSENT ? met.triangle.instance.material : path.volume;
    if (volume != ABSENT) path.throughput *= exp(-scene.world.materials.at[volume].factors.absorption * hit.t);
    if (passes_through(met, random_triple(seed).x)) return true;
    if (!is_seen()) met.sampled.factors.transmission = 0.0;
  }
  if (is_unlit(met.sampled)) {
    // It shows in a mirror, and lights nothing.
    if (is_seen()) end.light += path.throughput * met.sampled.factors.base_color.rgb;
    return false;
  }
  add_emission(met);
  if (path.surfaces >= rules.surfaces && !is_seen()) return false;
  if (is_seen() && ends_in_picture(met)) return false;

  uint cell = find_cell(met, hit.t, random);
  if (cell != ABSENT && !is_seen()) {
    end.light += path.throughput * reflected_cell_light(cache.cells, cell, bsdf_of(met, met.normal, -path.ray.direction),
                                                        (path.flags & PATH_SKIPS_MAPPED) != 0u);
    return false;
  }
  if (is_first_try) {
    path.flags |= PATH_SKIPS_CACHE;
    return true;
  }

  Bsdf bsdf = bsdf_of(met, smooth_normal_of(scene.world, met, hit), -path.ray.direction);
  float ior = met.sampled.factors.ior;
  if (is_seen() && met.bounds_volume) set_volume_boundary(bsdf, met.is_back ? 1.0 / ior : ior, ior);
  add_direct_light(met, bsdf);
  if (cell != ABSENT) {
    uint lobe = top_glossy_lobe(bsdf);
    LobeSample onward = sample_lobe(bsdf, lobe, random_triple(seed).xy, met.normal);
    bool goes_on = has_lobe(bsdf, lobe) && lobe_roughness(bsdf, lobe) < ROUGHEST_SEEN &&
                   max_component(path.throughput * lobe_albedo(bsdf, lobe)) > FAINTEST_SEEN;
    end.light += path.throughput * reflected_albedo(bsdf, goes_on ? lobe : LOBE_COUNT) * read_cell(cache.cells, cell, CELL_STEADY).rgb;
    scatter(met, bsdf, lobe, onward);
    return goes_on && onward.weight != vec3(0.0);
  }
  if (has_translucent && is_seen() && bsdf.base.transmission == 1.0 && !has_extra_layers(bsdf.layers))
    return split_at_glass(met, bsdf, random.xy);
  return scatter_at_random(met, bsdf, random);
}

void main() {
  if (THREAD_INDEX >= starts.count) return;
  PathStart start = read_path_start(starts, THREAD_INDEX);
  seed = start.seed;
  path = Path(ray_to(start.origin, start.direction, 1e30), vec3(1.0), start.spread, 0.0, start.flags, start.volume, 0u);
  waiting = path;
  waiting.throughput = vec3(0.0);
  for (int rays = 0; rays < (is_first_try ? 1 : MOST_RAYS); ++rays) {
    // On a rough surface, a bulb shows by its lamp's own highlight.
    uint mask = is_seen() ? RAY_OPAQUE | (has_translucent ? RAY_TRANSLUCENT : 0u)
                          : RAY_OPAQUE_CASTERS | (has_translucent ? RAY_TRANSLUCENT_CASTERS : 0u);
    RayHit hit = trace_ray(scene.world, scene.trees, rules.tops, path.ray, mask, false);
    if (hit.triangle_id == UNFINISHED) {
      end.is_finished = false;
      break;
    }
    if (is_seen() && (path.flags & PATH_COUNTS_GLOW) != 0u) add_lamps_before(hit.triangle_id == ABSENT ? 1e30 : hit.t);
    if (hit.triangle_id == ABSENT) { escape();
    } else if (meet(hit)) {
      if (!is_first_try) continue;
      start.flags = path.flags;
      start_path(unended, start);
      return;
    }
    if (!may_be_seen || waiting.throughput == vec3(0.0)) break;
    path = waiting;
    waiting.throughput = vec3(0.0);
  }
  end.light = finite_light(end.light);
  end.glow = finite_light(end.glow);
  write_path_end(ends, start.place, end);
}
