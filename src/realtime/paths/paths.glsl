// The light that comes along a ray: a short path that treats what it meets as rough, with one shadow ray at each turn.
#ifndef RUSHLIGHT_REALTIME_PATHS_PATHS_GLSL
#define RUSHLIGHT_REALTIME_PATHS_PATHS_GLSL

#include "gpu_scene/rays/trace.glsl"
#include "realtime/environment/sky.glsl"
#include "realtime/noise.glsl"
#include "realtime/paths/pick_light.glsl"
#include "realtime/paths/ray_surface.glsl"

struct PathScene {
  World world;
  Trees trees;
  Lights lights;
  LightTree tree;
};

// The sky is read this blurred, which keeps a sun in its map from making sparks.
const float SKY_ROUGHNESS = 0.7;
// Slanting light on stone bounces mostly by its sheen. Anything sharper than this would be noise.
const float MIN_BOUNCE_ROUGHNESS = 0.55;

vec3 cosine_direction(vec3 normal, vec2 random) {
  return basis_around(normal) * sample_cosine(random);
}

struct PathLight {
  vec3 light;
  vec3 albedo;              // Of the last surface, times that of those before it.
  vec3 glow;                // What the first surface emits, if it is in the light tree. It is not in `light`.
  float inverse_luminance;  // Of that, as in EmitterNode.
  bool escaped;             // At once. The sky that it then found is not in `light`.
  bool is_finished;         // If not, a ray ran out of steps, and the path counts for nothing.
};

// `mask` says what the first ray meets, and `spread` how fast it widens. `roulette` is uniform from 0 to 1, and the
// lower it is, the longer the path survives.
PathLight trace_path(PathScene scene, PathRules rules, SkyFactors sky, Ray ray, uint mask, float spread, float roulette,
                     uint seed) {
  PathLight path = PathLight(vec3(0.0), vec3(1.0), vec3(0.0), 0.0, false, true);
  vec3 normal = vec3(0.0);
  vec3 unshadowed = vec3(0.0);
  // Even steps go on to a surface, and odd ones to its light, so that the tracing is compiled once.
  for (uint turn = 0u; turn < 2u * rules.surfaces; ++turn) {
    bool to_light = turn % 2u == 1u;
    RayHit hit = NO_HIT;
    if (ray.reach > 0.0)
      hit = trace_ray(scene.world, scene.trees, rules.tops, ray, turn == 0u ? mask : RAY_OPAQUE_CASTERS, to_light);
    if (hit.triangle_id == UNFINISHED) return PathLight(vec3(0.0), vec3(0.0), vec3(0.0), 0.0, false, false);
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

    RaySurface met = surface_of_hit(scene.world, rules.tops.origin, ray, hit, turn == 0u ? spread : 0.1,
                                    1u << MAP_BASE_COLOR | 1u << MAP_EMISSION | 1u << MAP_METALLIC_ROUGHNESS);
    normal = met.normal;
    if (is_unlit(met.sampled)) {
      // It shows in a mirror, and lights nothing.
      if (turn == 0u && mask != RAY_OPAQUE_CASTERS) path.light = met.sampled.factors.base_color.rgb;
      path.albedo = vec3(0.0);
      break;
    }
    // The surface that the ray left has sampled what is in the tree.
    if (met.emission != vec3(0.0) && !is_in_light_tree(scene.tree, met.triangle.instance_slot)) {
      path.light += path.albedo * met.emission * rules.emission_scale;
    } else if (met.emission != vec3(0.0) && turn == 0u) {
      path.glow = met.emission * rules.emission_scale;
      path.inverse_luminance = inverse_luminance_of(
          scene.world.materials.at[met.triangle.instance.material].factors.emission * rules.emission_scale);
    }
    Reflectance base = reflectance_of(met.sampled.factors);
    vec3 albedo = approximate_albedo(base);
    Reservoir picked = pick_light(scene.world, scene.lights, scene.tree, rules, met.position, normal,
                                  vec4(random, random_triple(seed).x));
    base.roughness = max(base.roughness, MIN_BOUNCE_ROUGHNESS);
    base.transmission = 0.0;
    Bsdf bsdf = make_bsdf(base, no_extra_layers(), normal, -ray.direction);
    unshadowed =
        path.albedo * picked.lux * evaluate_bsdf(bsdf, picked.direction) / max(dot(normal, picked.direction), 1e-6);
    path.albedo *= albedo;
    // The last surface stands for the bounces that the path leaves out.
    if (turn + 2u == 2u * rules.surfaces) unshadowed /= 1.0 - rules.tail * albedo;
    ray = ray_to(met.position, picked.direction, picked.reach);
  }
  path.light = finite_light(path.light);
  return path;
}

#endif
