#include "trace/lights/lights.hpp"

#include <algorithm>
#include <functional>

#include <tbb/parallel_for.h>

#include "view/light_cursor.hpp"

namespace rushlight::trace {
namespace {

/// A triangle whose map looks dark where it was probed keeps this share of its weight, in case it is not.
constexpr float least_mapped_glow = 0.003f;

float brightness(vec3 color) {
  return optics::sum_of(color) / 3;
}

LightBounds bounds_of(const Emitter& light) {
  LightBounds bounds{.intensity = brightness(light.strength),
                     .axis = light.direction,
                     .range = 1 / std::sqrt(light.inverse_range_squared)};
  dvec3 reach(0);
  if (light.kind == optics::LIGHT_SPHERE) {
    reach = dvec3(light.radius);
    bounds.intensity *= facing_area(light);
  } else if (light.kind == optics::LIGHT_RECTANGLE) {
    reach = glm::abs(half_width_of(light)) + glm::abs(half_height_of(light));
    bounds.intensity *= facing_area(light);
    bounds.cos_spread = 1;
  } else if (light.cos_outer >= 0) {
    bounds.cos_spread = 1;
    bounds.cos_beam = light.cos_outer;
  }
  bounds.box = {light.position - reach, light.position + reach};
  return bounds;
}

LightBounds ellipsoid_bounds(const World& world, std::uint32_t object) {
  const Instance& instance = world.tree().instances[world.geometry().body(object).instance];
  const dmat3 rows = glm::transpose(glm::inverse(instance.to_local));
  const dvec3 reach(glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2]));
  const auto area = static_cast<float>(pi * (reach.x * reach.y + reach.y * reach.z + reach.z * reach.x) / 3);
  return {{instance.origin - reach, instance.origin + reach},
          brightness(world.appearance(object).material->factors.emission) * area};
}

LightBounds triangle_bounds(const World& world, Primitive triangle) {
  const PreparedMaterial& prepared = *world.appearance(triangle.object).material;
  const std::array<dvec3, 3> corners = corners_of(world, triangle);
  const dvec3 across = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  const double twice_area = glm::length(across);
  LightBounds bounds{.cos_spread = prepared.source->double_sided ? -1.0f : 1.0f};
  if (twice_area == 0) return bounds;
  for (const dvec3& corner : corners) bounds.box.grow(corner);
  bounds.axis = across / (world.geometry().body(triangle.object).mirrored ? -twice_area : twice_area);

  float glow = brightness(prepared.factors.emission);
  if (prepared.maps[optics::MAP_EMISSION]) {
    constexpr int probes = 8;
    glow *= least_mapped_glow;
    for (int probe = 0; probe < probes; ++probe) {
      const vec2 weights = optics::sample_triangle(optics::lattice_point(probe, probes, vec2(0.5f)));
      glow += brightness(surface_at(world, {.direction = -bounds.axis}, {0, triangle, weights}).emission) / probes;
    }
  }
  bounds.intensity = glow * static_cast<float>(twice_area / 2);
  return bounds;
}

}  // namespace

Lights::Lights(const SceneData& scene, const Projection& camera, const World& world, float scale, Points points) {
  scene.lights.for_each([&](LightId, const LightRecord& record) {
    const Emitter light = make_emitter(placed_for(camera, record.world), scale);
    if (!(bounds_of(light).intensity > 0)) return;
    const bool listed = light.kind == optics::LIGHT_SUN || (light.is_punctual() && points == Points::listed);
    (listed ? listed_ : sampled_).push_back(light);
  });
  lamp_count_ =
      std::stable_partition(sampled_.begin(), sampled_.end(), std::mem_fn(&Emitter::is_lamp)) - sampled_.begin();

  std::vector<LightBounds> bounds;
  for (const Emitter& light : sampled_) bounds.push_back(bounds_of(light));
  lamp_tree_ = LightTree(std::span(bounds).first(lamp_count_));
  for (const std::uint32_t object : world.glowing()) add_glowing_object(world, object, bounds);
  tree_ = LightTree(bounds);
}

void Lights::add_glowing_object(const World& world, std::uint32_t object, std::vector<LightBounds>& bounds) {
  const auto first = static_cast<std::uint32_t>(sampled_.size());
  first_of_object_[object] = first;
  const ObjectGeometry& body = world.geometry().body(object);
  if (body.tree_kind == TreeKind::sphere) {
    sampled_.push_back(make_emitter(LIGHT_ELLIPSOID, {object, 0}));
    bounds.push_back(ellipsoid_bounds(world, object));
    return;
  }
  const auto count = static_cast<std::uint32_t>(body.mesh->indices.size() / 3);
  sampled_.resize(first + count);
  bounds.resize(first + count);
  tbb::parallel_for(std::uint32_t{0}, count, [&](std::uint32_t triangle) {
    sampled_[first + triangle] = make_emitter(LIGHT_TRIANGLE, {object, triangle});
    bounds[first + triangle] = triangle_bounds(world, {object, triangle});
  });
}

}  // namespace rushlight::trace
