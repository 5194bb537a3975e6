#include "trace/world/visibility.hpp"

#include <algorithm>
#include <utility>

#include "core/per_thread.hpp"
#include "optics/absorption.h"

namespace rushlight::trace {
namespace {

/// Hits closer together than this share of their distance are at one place.
constexpr float same_place = 16 * rounding;

/// A ray through an edge meets both triangles.
bool is_repeat(const Hit& hit, const Hit& earlier) {
  return hit.primitive.object == earlier.primitive.object && hit.t <= earlier.t * (1 + same_place);
}

/// Of two blended faces that lie back to back, only the one that looks at the ray counts.
bool is_back_of(const Hit& hit, const Hit& earlier) {
  return hit.order > hit.t && earlier.order == earlier.t && hit.t <= earlier.t * (1 + optics::COPLANAR_SHARE);
}

bool comes_before(const Hit& one, const Hit& other) {
  return one.order < other.order || (one.order == other.order && one.primitive < other.primitive);
}

/// Stops a ray at what is opaque, and lists what else it crosses.
class CrossingList final : public HitFilter {
 public:
  explicit CrossingList(const World& world) : world_(world) {}

  bool stops(const Ray& ray, const Hit& hit) override {
    const bool passes = world_.tree().traits[hit.primitive.object] & passes_light;
    if (!passes) return coverage_at(world_, ray, hit) > 0;
    // One list for each thread, so that no ray allocates.
    thread_local auto& hits = new_for_thread<std::vector<Hit>>();
    if (!crossings) hits.clear();
    crossings = &hits;
    hits.push_back(hit);
    return false;
  }

  std::vector<Hit>* crossings = nullptr;

 private:
  const World& world_;
};

Transmittance transmittance_through(const World& world, const Ray& ray, std::span<Hit> crossings) {
  std::ranges::sort(crossings, comes_before);
  Transmittance transmittance = optics::even_transmittance(1);
  const float metres = glm::length(ray.direction);
  optics::Absorption absorption = optics::no_absorption();
  Hit last{.t = 0};
  for (const Hit& hit : crossings) {
    if (is_repeat(hit, std::exchange(last, hit))) continue;
    const float coverage = coverage_at(world, ray, hit);
    transmittance.open *= 1 - coverage;
    const Appearance& appearance = world.appearance(hit.primitive.object);
    if (coverage == 0 || !appearance.casts_shadows) continue;
    const PreparedMaterial& prepared = *appearance.material;
    if (prepared.factors.transmission == 0) {
      transmittance.light *= 1 - coverage;
      continue;
    }
    const Surface surface = surface_at(world, ray, hit);
    transmittance.light *= 1 - coverage + coverage * optics::shadow_transmittance(surface.bsdf.base);
    transmittance.through_glass = true;
    if (prepared.bounds_volume) cross_boundary(absorption, hit.t * metres, prepared.factors.absorption, surface.front);
  }
  if (absorption.volumes > 0 && ray.t_max < infinity) absorb_up_to(absorption, ray.t_max * metres);
  if (absorption.optical_depth != vec3(0)) transmittance.light *= glm::exp(-absorption.optical_depth);
  return transmittance;
}

}  // namespace

bool HoleFilter::stops(const Ray& ray, const Hit& hit) {
  const bool blended = world_.appearance(hit.primitive.object).material->source->alpha_mode == AlphaMode::blend;
  if (blended && (!comes_before(passed_, hit) || is_repeat(hit, passed_) || is_back_of(hit, passed_))) return false;
  return coverage_at(world_, ray, hit) > 0;
}

Hit first_surface(const World& world, const Ray& ray) {
  HoleFilter filter(world);
  return nearest_hit(world.tree(), ray, filter);
}

Hit surface_behind(const World& world, Ray ray, const Hit& passed) {
  HoleFilter filter(world, passed);
  ray.t_min = passed.t * (1 - optics::LAST_COPLANAR_RANK * optics::COPLANAR_SHARE);
  return nearest_hit(world.tree(), ray, filter);
}

Transmittance transmittance_along(const World& world, Ray ray) {
  CrossingList filter(world);
  ray.heeds = shadow_traits;
  if (is_blocked(world.tree(), ray, filter)) return optics::even_transmittance(0);
  return filter.crossings ? transmittance_through(world, ray, *filter.crossings) : optics::even_transmittance(1);
}

std::optional<Ray> shadow_ray(const World& world, const Surface& surface, vec3 direction) {
  const float sine = glm::dot(direction, surface.geometric_normal);
  if (glm::dot(direction, surface.bsdf.normal) < 0) {
    return sine < 0 ? std::optional(surface.ray_towards(direction)) : std::nullopt;
  }
  Ray ray = surface.ray_towards(surface.geometric_normal);
  ray.direction = direction;
  if (sine >= optics::GRAZING_SINE) return ray;
  const vec3 bulge = surface.curved ? terminator_offset(world, surface) : vec3(0);
  if (sine <= 0 && bulge == vec3(0)) return std::nullopt;
  ray.origin += bulge * std::min(1 - sine / optics::GRAZING_SINE, 1.0f);
  if (sine <= 0) ray.leaving = {};
  return ray;
}

}  // namespace rushlight::trace
