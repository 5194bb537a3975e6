// The light that comes along a ray: a short path that treats what it meets as rough, with one shadow ray at each turn.
#ifndef RUSHLIGHT_REALTIME_PATHS_PATHS_GLSL
#define RUSHLIGHT_REALTIME_PATHS_PATHS_GLSL

#include "gpu_scene/lights/lights.glsl"
#include "gpu_scene/rays/trace.glsl"
#include "optics/color.h"
#include "realtime/environment/sky.glsl"
#include "realtime/noise.glsl"
#include "realtime/paths/light_grid.glsl"
#include "realtime/paths/paths.h"
#include "realtime/surfaces/resolve.glsl"

struct PathScene {
  World world;
  Trees trees;
  Lights lights;
  QuadsIn grid;
};

// The sky is read this blurred, which keeps a sun in its map from making sparks.
const float SKY_ROUGHNESS = 0.7;
// Slanting light on stone bounces mostly by its sheen. Anything sharper than this would be noise.
const float MIN_BOUNCE_ROUGHNESS = 0.55;

vec3 cosine_direction(vec3 normal, vec2 random) {
  return basis_around(normal) * sample_cosine(random);
}

vec3 clear_of_surface(vec3 position, vec3 normal, float size) {
  return position + normal * (2e-5 * (max_component(abs(position)) + size));
}

// One light, drawn by how much it would give (Talbot et al. 2005).
struct Reservoir {
  vec3 lux;
  vec3 direction;
  float reach;
  float total;
  float random;
};

void offer(inout Reservoir reservoir, vec3 lux, vec3 direction, float reach) {
  float weight = luminance(lux);
  if (!(weight > 0.0)) return;
  reservoir.total += weight;
  float chance = weight / reservoir.total;
  if (reservoir.random < chance) {
    reservoir = Reservoir(lux / weight, direction, reach, reservoir.total, reservoir.random / chance);
  } else {
    reservoir.random = min((reservoir.random - chance) / (1.0 - chance), 0.9999);
  }
}

Reservoir pick_light(PathScene scene, PathRules rules, vec3 position, vec3 normal, vec3 random) {
  Lights lights = scene.lights;
  Reservoir reservoir = Reservoir(vec3(0.0), normal, 0.0, 0.0, random.z);
  for (uint index = 0u; index < lights.suns.count; ++index) {
    Sun sun = lights.suns.at[index];
    if (!any(equal(rules.skipped, uvec4(sun.slot))))
      offer(reservoir, sun.source.strength * dot(normal, -sun.source.direction), -sun.source.direction,
            sun.source.casts_shadows != 0u ? 1e30 : 0.0);
  }
  uvec3 starts = slab_starts(slabs_at(position), rules.grid_words);
  // The words that have lamps are found first. Else each thread would wait through the lamps of all its neighbours.
  for (uint first = 0u; first < rules.grid_words; first += 32u) {
    uint words = 0u;
    for (uint word = first; word < min(first + 32u, rules.grid_words); word += 4u) {
      uvec4 bits = min(lamps_in_cell(scene.grid, starts, word / 4u), 1u) << word % 32u + uvec4(0u, 1u, 2u, 3u);
      words |= bits.x | bits.y | bits.z | bits.w;
    }
    for (uint word = 0u, bits = 0u; (bits | words) != 0u; bits &= bits - 1u) {
      if (bits == 0u) {
        word = first + uint(findLSB(words));
        words &= words - 1u;
        bits = lamps_in_cell(scene.grid, starts, word / 4u)[word % 4u];
      }
      uint slot = 32u * word + uint(findLSB(bits));
      PlacedLamp placed = lights.placed.at[slot];
      vec3 offset = placed.position - position;
      float window = range_window(dot(offset, offset), placed.inverse_range_squared);
      if (window == 0.0 || any(equal(rules.skipped, uvec4(slot)))) continue;
      if (placed.kind == LIGHT_RECTANGLE) offset += point_on_rectangle(lights.lamps.at[slot].source, random.xy);
      float distance = max(length(offset), 1e-6);
      vec3 direction = offset / distance;
      float radius = lights.lamps.at[slot].source.radius;
      vec3 lux = placed.strength * intensity_share(lights, slot, placed.kind, -direction) *
                 (window * dot(normal, direction) / square(max(distance, radius)));
      offer(reservoir, lux, direction,
            lights.lamps.at[slot].source.casts_shadows != 0u ? 0.999 * distance - radius : 0.0);
    }
  }
  reservoir.lux *= reservoir.total;
  return reservoir;
}

struct PathLight {
  vec3 light;
  vec3 albedo;       // Of the last surface, times that of those before it.
  bool escaped;      // At once. The sky that it then found is not in `light`.
  bool is_finished;  // If not, a ray ran out of steps, and the path counts for nothing.
};

// `mask` says what the first ray meets, and `spread` how fast it widens. `roulette` is uniform from 0 to 1, and the
// lower it is, the longer the path survives.
PathLight trace_path(PathScene scene, PathRules rules, SkyFactors sky, Ray ray, uint mask, float spread, float roulette,
                     uint seed) {
  PathLight path = PathLight(vec3(0.0), vec3(1.0), false, true);
  vec3 normal = vec3(0.0);
  vec3 unshadowed = vec3(0.0);
  // Even steps go on to a surface, and odd ones to its light, so that the tracing is compiled once.
  for (uint turn = 0u; turn < 2u * rules.surfaces; ++turn) {
    bool to_light = turn % 2u == 1u;
    RayHit hit = NO_HIT;
    if (ray.reach > 0.0)
      hit = trace_ray(scene.world, scene.trees, rules.tops, ray, turn == 0u ? mask : RAY_OPAQUE_CASTERS, to_light);
    if (hit.triangle_id == UNFINISHED) return PathLight(vec3(0.0), vec3(0.0), false, false);
    vec3 random = random_triple(seed);
    if (to_light) {
      if (hit.triangle_id == ABSENT) path.light += unshadowed;
      float survival = rules.surfaces == 1u ? 1.0 : min(2.0 * max_component(path.albedo), 1.0);
      if (roulette >= survival) break;
      roulette /= survival;
      path.albedo /= survival;
      ray = ray_to(ray.origin, cosine_direction(normal, random.xy), 1e30);
      continue;
    }
    if (hit.triangle_id == ABSENT) {
      path.escaped = turn == 0u;
      if (turn > 0u) path.light += path.albedo * glossy_sky(sky, ray.direction, SKY_ROUGHNESS);
      break;
    }

    Triangle triangle = find_triangle(scene.world, hit.triangle_id);
    mat3 corners = triangle.instance.linear * read_positions(scene.world, triangle.mesh.positions, triangle.vertices);
    mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
    normal = unit_or(cross(edges[0], edges[1]), -ray.direction) * handedness_of(triangle.instance);
    bool from_behind = dot(normal, ray.direction) > 0.0;
    normal *= from_behind ? -1.0 : 1.0;
    vec2 lengths = vec2(length(edges[0]), length(edges[1]));
    vec2 footprint = min(hit.t * (turn == 0u ? spread : 0.1) / lengths, 1.0);
    MaterialSample sampled = sample_maps(
        scene.world, triangle,
        mat3(vec3(1.0 - hit.uv.x - hit.uv.y, hit.uv), vec3(0.0, footprint.x, 0.0), vec3(0.0, 0.0, footprint.y)),
        1u << MAP_BASE_COLOR | 1u << MAP_EMISSION | 1u << MAP_METALLIC_ROUGHNESS);
    if (is_unlit(sampled)) {
      // It shows in a mirror, and lights nothing.
      if (turn == 0u && mask != RAY_OPAQUE_CASTERS) path.light = sampled.factors.base_color.rgb;
      path.albedo = vec3(0.0);
      break;
    }
    if (!from_behind || (triangle.instance.flags & DOUBLE_SIDED) != 0u)
      path.light += path.albedo * sampled.factors.emission * rules.emission_scale;
    Reflectance base = reflectance_of(sampled.factors);
    vec3 albedo = approximate_albedo(base);

    // From the triangle's own corners, the point is on its plane however long the ray was.
    vec3 position = relative_to(triangle.instance.position, rules.tops.origin) + corners[0] + edges * hit.uv;
    position = clear_of_surface(position - ray.direction * (1e-4 * hit.t), normal,
                                0.05 * (length(corners[0]) + lengths.x + lengths.y));
    Reservoir picked = pick_light(scene, rules, position, normal, random);
    base.roughness = max(base.roughness, MIN_BOUNCE_ROUGHNESS);
    base.transmission = 0.0;
    Bsdf bsdf = make_bsdf(base, no_extra_layers(), normal, -ray.direction);
    unshadowed =
        path.albedo * picked.lux * evaluate_bsdf(bsdf, picked.direction) / max(dot(normal, picked.direction), 1e-6);
    path.albedo *= albedo;
    // The last surface stands for the bounces that the path leaves out.
    if (turn + 2u == 2u * rules.surfaces) unshadowed /= 1.0 - rules.tail * albedo;
    ray = ray_to(position, picked.direction, picked.reach);
  }
  path.light = finite_light(path.light);
  return path;
}

#endif
