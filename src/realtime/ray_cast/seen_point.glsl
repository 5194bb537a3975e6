// The surface that a seen ray has hit, and which of its lobes are followed.
#include "optics/absorption.h"
#include "optics/bsdf_sampling.h"
#include "optics/transport.h"
#include "realtime/ray_cast/cast.glsl"
#include "realtime/surfaces/ray_offsets.glsl"

struct SeenPoint {
  Surface surface;
  float alpha;
  bool is_unlit;
  vec3 emitted;
  bool bounds_volume;
  bool is_back;
  uint material;
  float width;  // Of the ray.
  float clearance;
  float bulge;
  // A bit for each lobe. A sharp one sends the ray on, and the rough ones share a path.
  uint sharp_lobes;
  uint rough_lobes;
};

// Its one pixel is the ray's cross-section at the hit.
View view_along(SeenRay ray, float width, FarPoint trees_origin, vec3 down) {
  vec3 right = normalize_or(cross(down, ray.direction), basis_around(ray.direction)[0]);
  return View(mat3(right, cross(ray.direction, right), ray.direction),
              FarPoint(trees_origin.high, trees_origin.low + ray.origin), ivec2(1), vec2(1.0 / max(width, 1e-30)),
              vec2(0.0), 0.0, 0.0, 1u, 0u, 1.0);
}

SeenPoint seen_point(World world, CastRules rules, SeenRay ray, uvec4 found, FarPoint trees_origin, vec3 down,
                     float emission_scale) {
  // Textures are read no more blurred than this, or an atlas would bleed.
  const float widest_spread = 0.1;
  SeenPoint point;
  point.width = ray.width + min(ray.spread, widest_spread) * uintBitsToFloat(found.y);
  View view = view_along(ray, point.width, trees_origin, down);
  Hit hit = find_hit(world, view, found.x, vec2(0.0));
  if (rules.is_jittered != 0u) hit = as_jittered(hit);
  point.is_back = found.w != 0u;
  bool glows = !point.is_back || (hit.triangle.instance.flags & DOUBLE_SIDED) != 0u;
  if (point.is_back) hit.triangle.instance.flags |= DOUBLE_SIDED;
  MaterialSample sampled = material_at(world, hit);
  point.surface = resolve_surface(world, view, hit, sampled);
  point.surface.position += ray.origin;
  point.alpha = (hit.triangle.instance.flags & BLENDED) != 0u ? sampled.factors.base_color.a : 1.0;
  point.is_unlit = is_unlit(sampled);
  point.emitted = glows || point.is_unlit ? emitted_light(sampled, point.surface, emission_scale) : vec3(0.0);
  point.material = hit.triangle.instance.material;
  point.bounds_volume = is_volume(world.materials.at[point.material].factors);
  point.clearance = clearance_of(hit, view) + 1e-6 * dot(abs(ray.origin), abs(hit.face_normal));
  point.bulge = bulge_of(world, hit, point.surface);
  float ior = sampled.factors.ior;
  if (has_translucent && point.bounds_volume)
    set_volume_boundary(point.surface.bsdf, point.is_back ? 1.0 / ior : ior, ior);

  point.sharp_lobes = point.rough_lobes = 0u;
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (point.is_unlit || !has_lobe(point.surface.bsdf, lobe)) continue;
    bool is_mirror = is_glossy_reflection(lobe) && lobe_roughness(point.surface.bsdf, lobe) < ROUGHEST_POLISHED &&
                     rules.has_reflections != 0u && rules.round + 1u < rules.rounds;
    if (lobe == LOBE_TRANSMISSION || is_mirror) {
      point.sharp_lobes |= 1u << lobe;
    } else {
      point.rough_lobes |= 1u << lobe;
    }
  }
  return point;
}

bool is_among(uint lobes, uint lobe) {
  return (lobes >> lobe & 1u) != 0u;
}

// For a ray that leaves it in a direction.
vec3 origin_towards(SeenPoint point, vec3 direction, bool may_cross) {
  float rise = dot(direction, point.surface.face_normal);
  float height =
      may_cross && rise < 0.0 ? -point.clearance : point.clearance + point.bulge * saturate(1.0 - rise / GRAZING_SINE);
  return point.surface.position + point.surface.face_normal * height;
}
