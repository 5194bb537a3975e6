#include "scene/spatial_index.hpp"

#include "core/checks.hpp"
#include "core/convex.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

// Scales that multiply down a hierarchy can overflow. What has no real place is left out.
Aabb if_finite(const Aabb& box) {
  return glm::length(box.min) + glm::length(box.max) < max_magnitude * max_magnitude ? box : Aabb{};
}

}  // namespace

void SpatialIndex::Groups::put(std::uint32_t item, std::optional<std::uint32_t> group) {
  if (item >= places_.size()) places_.resize(std::size_t{item} + 1);
  const Place before = places_[item];
  if (before.group == group) return;
  if (before.group) {
    std::vector<std::uint32_t>& members = members_[*before.group];
    places_[members.back()].position = before.position;
    members[before.position] = members.back();
    members.pop_back();
  }
  places_[item].group = group;
  if (!group) return;
  if (*group >= members_.size()) members_.resize(std::size_t{*group} + 1);
  places_[item].position = static_cast<std::uint32_t>(members_[*group].size());
  members_[*group].push_back(item);
}

std::span<const std::uint32_t> SpatialIndex::Groups::members(std::uint32_t group) const {
  return group < members_.size() ? members_[group] : std::span<const std::uint32_t>();
}

const AabbTree& SpatialIndex::objects(const SceneData& scene) {
  const std::scoped_lock lock(mutex_);
  const auto place = [&](std::uint32_t index, const ObjectRecord& record) {
    objects_.set(index, if_finite(record.mesh_to_world() * scene.local_bounds(record)));
  };
  // Meshes come first, so that the first call, which finds no users yet, places each object once.
  scene.meshes.for_each_change(mesh_cursor_, [&](std::uint32_t mesh, const MeshRecord*) {
    for (const std::uint32_t index : users_of_meshes_.members(mesh)) {
      if (const ObjectRecord* record = scene.objects.at(index); record && record->is_drawn()) place(index, *record);
    }
  });
  scene.objects.for_each_change(object_cursor_, [&](std::uint32_t index, const ObjectRecord* record) {
    const bool drawn = record && record->is_drawn();
    users_of_meshes_.put(index, drawn ? std::optional(record->object.mesh.index) : std::nullopt);
    drawn ? place(index, *record) : objects_.set(index, {});
  });
  return objects_;
}

void SpatialIndex::update_lights(const SceneData& scene) {
  const std::scoped_lock lock(mutex_);
  scene.lights.for_each_change(light_cursor_, [&](std::uint32_t index, const LightRecord* record) {
    if (record && record->world.on_camera) record = nullptr;
    const bool endless = record && record->world.range > max_magnitude;
    endless_lights_.put(index, endless ? std::optional(0u) : std::nullopt);
    if (!record || endless) return lights_.set(index, {});
    const dvec3 reach(record->world.range);
    lights_.set(index, if_finite({record->world.position - reach, record->world.position + reach}));
  });
}

void SpatialIndex::for_each_light(const SceneData& scene, const Aabb& box,
                                  const std::function<void(std::uint32_t)>& visit) {
  if (box.empty()) return;
  update_lights(scene);
  for (const std::uint32_t index : endless_lights_.members(0)) visit(index);
  lights_.for_each([&](const Aabb& node) { return overlap(node, box); },
                   [&](std::uint32_t index) {
                     const WorldLight& light = scene.lights.at(index)->world;
                     if (within_reach(light.position, light.range, box)) visit(index);
                   });
}

}  // namespace rushlight
