// The scene's local fogs, and their form in world space.
#include "scene/fogs.hpp"

#include <algorithm>

#include "core/checks.hpp"
#include "scene/hierarchy.hpp"
#include "scene/volumes.hpp"

namespace rushlight {
namespace {

/// A thinner edge than this would be lost in the rounding of floats.
constexpr float least_softness = 1e-5f;

void soften(WorldFog& fog, const Solid& solid, float softness) {
  dvec3 center(0, solid.kind == Solid::Kind::cone ? -0.5 : 0, 0);
  for (const dvec3 point : solid.points) center += point / static_cast<double>(solid.points.size());
  for (const auto& [normal, offset] : fog.faces)
    fog.soft_faces.emplace_back(glm::dvec4(normal, offset) / (offset - glm::dot(normal, center)));
  fog.softness = softness;
}

WorldFog to_world(const SceneData& scene, const Fog& fog) {
  check_between("density", fog.density, 0, 1e3);
  check_color("albedo", fog.albedo, 1);
  check_between("anisotropy", fog.anisotropy, -0.99f, 0.99f);
  check_between("softness", fog.softness, 0, 1);
  const PlacedVolume placed(scene, fog.volume);
  const Solid& solid = placed.solid();
  WorldFog world{.bounds = solid.bounds(), .albedo = to_glm(fog.albedo), .anisotropy = fog.anisotropy};
  if (solid.kind == Solid::Kind::sector) {
    world.round = WorldFog::Round::ball;
  } else if (solid.kind == Solid::Kind::cone) {
    world.round = WorldFog::Round::cone;
    world.faces = {{{0, 1, 0}, 1}, {{0, -1, 0}, 1}};
  } else if (solid.kind == Solid::Kind::cube) {
    world.faces = {{{1, 0, 0}, 1}, {{-1, 0, 0}, 1}, {{0, 1, 0}, 1}, {{0, -1, 0}, 1}, {{0, 0, 1}, 1}, {{0, 0, -1}, 1}};
  } else {
    world.faces = hull_faces(solid.points);
  }
  const bool flat = !std::isnormal(glm::determinant(solid.placement.linear)) ||
                    (solid.kind == Solid::Kind::hull && world.faces.empty());
  if (flat || (fog.volume.parent && !scene.objects[fog.volume.parent].shown)) return world;
  world.to_own_space = inverse(solid.placement);
  world.density = fog.density;
  if (fog.softness >= least_softness) soften(world, solid, fog.softness);
  return world;
}

/// Narrows `span` to where a t² + 2 b t + c <= 0, given that this is one interval within it.
std::optional<dvec2> within_quadric(double a, double b, double c, dvec2 span) {
  const double discriminant = b * b - a * c;
  const double q = -(b + std::copysign(std::sqrt(std::max(discriminant, 0.0)), b));
  std::array cuts{span.x, span.y, span.y, span.y};
  if (discriminant > 0) cuts[1] = std::clamp(c / q, span.x, span.y);
  if (discriminant > 0 && a != 0) cuts[2] = std::clamp(q / a, span.x, span.y);
  std::ranges::sort(cuts);
  for (std::size_t piece = 0; piece < 3; ++piece) {
    const double t = (cuts[piece] + cuts[piece + 1]) / 2;
    if (cuts[piece] < cuts[piece + 1] && (a * t + 2 * b) * t + c <= 0) return dvec2(cuts[piece], cuts[piece + 1]);
  }
  return std::nullopt;
}

}  // namespace

std::optional<dvec2> WorldFog::span(dvec3 origin, dvec3 direction, dvec2 limits) const {
  origin = to_own_space * origin;
  direction = to_own_space.linear * direction;
  for (const auto& [normal, offset] : faces) {
    const double room = offset - glm::dot(normal, origin);
    const double speed = glm::dot(normal, direction);
    if (speed > 0) limits.y = std::min(limits.y, room / speed);
    if (speed < 0) limits.x = std::max(limits.x, room / speed);
    if (speed == 0 && room < 0) return std::nullopt;
  }
  if (!(limits.x < limits.y)) return std::nullopt;
  if (round == Round::none) return limits;
  const bool cone = round == Round::cone;
  const dvec3 weights(1, cone ? -0.25 : 1, 1);
  if (cone) origin.y -= 1;
  return within_quadric(glm::dot(weights * direction, direction), glm::dot(weights * direction, origin),
                        glm::dot(weights * origin, origin) - (cone ? 0 : 1), limits);
}

void refresh_fog(const SceneData& scene, FogRecord& record) {
  record.world = to_world(scene, record.fog);
}

FogId Scene::add(const Fog& fog) {
  const FogId id = data_->fogs.add({fog, to_world(*data_, fog)});
  attach(*data_, data_->fogs, &ObjectRecord::fogs, get(id).volume.parent, id);
  return id;
}

const Fog& Scene::get(FogId id) const {
  return data_->fogs[id].fog;
}

void Scene::set(FogId id, const Fog& fog) {
  WorldFog world = to_world(*data_, fog);
  FogRecord& record = data_->fogs.edit(id);
  detach(*data_, data_->fogs, &ObjectRecord::fogs, record.fog.volume.parent, id);
  attach(*data_, data_->fogs, &ObjectRecord::fogs, fog.volume.parent, id);
  record.fog = fog;
  record.world = std::move(world);
}

void Scene::remove(FogId id) {
  detach(*data_, data_->fogs, &ObjectRecord::fogs, get(id).volume.parent, id);
  data_->fogs.remove(id);
}

std::vector<FogId> Scene::fogs() const {
  return data_->fogs.ids();
}

}  // namespace rushlight
