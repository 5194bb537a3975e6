// A path on its way, and the steps that every kind takes.
#ifndef RUSHLIGHT_REALTIME_PATHS_PATH_GLSL
#define RUSHLIGHT_REALTIME_PATHS_PATH_GLSL

#include "gpu_scene/lights/light_tree_walk.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/paths/path_surface.glsl"

struct Path {
  Ray ray;
  vec3 throughput;
  float spread;
  float width;
  uint flags;
  uint volume;
  uint turns;
  uint seed;
};

Path path_from(PathStart start) {
  return Path(ray_to(start.origin, start.direction, 1e30), vec3(1.0), start.spread, 0.0, start.flags, start.volume, 0u,
              start.seed);
}

// As find_first_hits.comp left it.
RayHit read_first_hit(QuadsIn hits, uint index) {
  uvec4 words = hits.at[index];
  RayHit hit = NO_HIT;
  hit.triangle_id = words.x;
  hit.t = uintBitsToFloat(words.y);
  hit.uv = uintBitsToFloat(words.zw);
  return hit;
}

RaySurface arrive(inout Path path, World world, PathRules rules, RayHit hit) {
  // Textures are read no more blurred than this, or an atlas would bleed.
  const float widest_spread = 0.1;
  const uint maps = 1u << MAP_BASE_COLOR | 1u << MAP_EMISSION | 1u << MAP_METALLIC_ROUGHNESS | 1u << MAP_TRANSMISSION |
                    (ALL_MAPS & ~((1u << MAP_SHEEN_COLOR) - 1u));
  path.width += path.spread * hit.t;
  RaySurface met =
      surface_of_hit(world, rules.tops.origin, path.ray, hit, min(path.width / max(hit.t, 1e-20), widest_spread), maps);
  // Paths find no tangents.
  if (WITH_RARE_LAYERS)
    met.sampled.factors.roughness = mean_roughness(met.sampled.factors.roughness, met.sampled.factors.anisotropy);
  met.sampled.factors.anisotropy = 0.0;
  return met;
}

// Cells hold the light of one side. So a surface that transmits diffusely is, by chance, either plain or seen from
// behind in its other colour.
void choose_side(inout Path path, inout RaySurface met, inout RayHit hit) {
  MaterialFactors factors = met.sampled.factors;
  met.sampled.factors.diffuse_transmission = 0.0;
  if (!WITH_RARE_LAYERS || factors.diffuse_transmission == 0.0) return;
  if (met.is_back && is_diffusing_volume(factors) && path.volume == ABSENT)
    path.throughput *= exp(-factors.absorption * hit.t);
  if (random_triple(path.seed).x >= factors.diffuse_transmission * (1.0 - factors.metallic)) return;
  met.sampled.factors.base_color.rgb = factors.diffuse_transmission_color;
  met.position = met.behind;
  met.normal = -met.normal;
  path.ray.direction = reflect(path.ray.direction, met.normal);
  hit.t *= 0.01;  // No ray has shown how much room there is on that side.
}

// Beer's law. A path that leaves a volume that it never entered started inside it.
void absorb(inout Path path, World world, RaySurface met, float metres) {
  uint volume =
      met.bounds_volume && met.is_back && path.volume == ABSENT ? met.triangle.instance.material : path.volume;
  if (volume != ABSENT) path.throughput *= exp(-world.materials.at[volume].factors.absorption * metres);
}

void leave_surface(inout Path path, RaySurface met, vec3 direction) {
  path.ray = ray_to(dot(direction, met.normal) < 0.0 ? met.behind : met.position, direction, 1e30);
}

void cross_into(inout Path path, RaySurface met) {
  if (met.bounds_volume) path.volume = met.is_back ? ABSENT : met.triangle.instance.material;
}

void scatter(inout Path path, RaySurface met, Bsdf bsdf, uint lobe, LobeSample onward) {
  ++path.turns;
  path.throughput *= onward.weight;
  path.spread =
      min(path.spread + (lobe == LOBE_DIFFUSE ? 1.0 : 2.0 * square(lobe_roughness(bsdf, lobe))), DIFFUSE_SPREAD);
  path.flags &= GENERATION_BITS | 3u * PATH_CHANNEL | (lobe == LOBE_TRANSMISSION ? PATH_SEES_BACKDROP : 0u);
  if (lobe == LOBE_TRANSMISSION || is_smooth(bsdf, lobe)) path.flags |= PATH_COUNTS_GLOW;
  if (lobe == LOBE_TRANSMISSION) cross_into(path, met);
  leave_surface(path, met, onward.direction);
}

void add_emission(inout PathEnd end, Path path, World world, LightTree tree, PathRules rules, RaySurface met) {
  if (met.emission == vec3(0.0)) return;
  vec3 glow = path.throughput * met.emission * rules.emission_scale;
  if ((path.flags & PATH_COUNTS_GLOW) != 0u || !is_in_light_tree(tree, met.triangle.instance_slot)) {
    end.light += glow;
  } else if (path.turns == 0u) {
    end.glow = glow;
    end.inverse_luminance = inverse_luminance_of(world.materials.at[met.triangle.instance.material].factors.emission *
                                                 rules.emission_scale);
  }
}

#endif
