#include "gpu_scene/rays/assemblies.hpp"

#include <algorithm>

#include "gpu_scene/rays/records.h"

namespace rushlight::gpu_scene {
namespace {

/// The parts' boxes must hold this many times the volume of the whole. Chunks that lie side by side gain nothing.
constexpr double least_overlap = 1.5;
/// Parts that have left stay in the tree, and rays pass them. It is given up once they outweigh the rest by this much.
constexpr std::size_t most_waste = 3;

double volume_of(const Aabb& box) {
  return box.half_size().x * box.half_size().y * box.half_size().z;
}

/// None if it cannot be a part.
std::optional<Assembly::Placement> placement_of(const Assemblies::Sources& sources, std::uint32_t slot) {
  if (!stops_rays(sources.world, slot) || sources.scene.objects.at(slot)->pose) return std::nullopt;
  const std::uint32_t flags = sources.world.instances.flags_of(slot);
  if (sources.for_tracers && flags & SPHERE) return std::nullopt;
  return {{sources.scene.objects.at(slot)->world, (flags & (RAY_OPAQUE | RAY_TRANSLUCENT | RAY_TRANSLUCENT_CASTERS)) |
                                                      (flags & RAY_OPAQUE_CASTERS ? RAY_OPAQUE_CASTERS : 0)}};
}

using PlacementKey = std::array<double, 13>;

PlacementKey key_of(const Assembly::Placement& placement) {
  PlacementKey key{static_cast<double>(placement.mask)};
  for (int index = 0; index < 12; ++index)
    key[1 + index] = (index < 3 ? placement.world.translation : placement.world.linear[index / 3 - 1])[index % 3];
  return key;
}

}  // namespace

Assemblies::Changes Assemblies::update(const Sources& sources, std::span<const std::uint32_t> slots) {
  numbers_.resize(sources.scene.objects.capacity(), ABSENT);
  assembled_meshes_.resize(sources.scene.meshes.capacity());
  std::map<std::uint32_t, std::vector<std::uint32_t>> touched;
  for (const std::uint32_t slot : slots) {
    if (numbers_[slot] != ABSENT) touched[numbers_[slot]].push_back(slot);
  }
  Changes changes{{slots.begin(), slots.end()}};
  for (auto& [number, changed] : touched) {
    std::ranges::sort(changed);
    revise(sources, number, changed, changes);
  }
  assemble(sources, changes);
  return changes;
}

void Assemblies::revise(const Sources& sources, std::uint32_t number, std::span<const std::uint32_t> changed,
                        Changes& changes) {
  Assembly& assembly = all_.at(number);
  const std::uint32_t leader = assembly.leader();
  if (changed.size() == assembly.parts.size())
    assembly.placement = placement_of(sources, leader).value_or(assembly.placement);
  for (const std::uint32_t slot : changed) {
    const MeshId mesh = assembly.parts.at(slot).mesh;
    const bool stays = placement_of(sources, slot) == assembly.placement &&
                       sources.scene.objects.at(slot)->object.mesh == mesh &&
                       !std::ranges::binary_search(sources.changed_meshes, mesh.index);
    if (!stays) drop_part(assembly, slot);
  }

  const auto report = [&](std::uint32_t slot) {
    if (!std::ranges::binary_search(changed, slot)) changes.slots.push_back(slot);
  };
  if ((1 + most_waste) * assembly.triangles_left > assembly.triangles_made) {
    if (assembly.leader() != leader) report(assembly.leader());
    return;
  }
  while (!assembly.parts.empty()) {
    report(assembly.leader());
    drop_part(assembly, assembly.leader());
  }
  all_.erase(number);
  changes.ended.push_back(number);
}

void Assemblies::drop_part(Assembly& assembly, std::uint32_t slot) {
  const Assembly::Part part = assembly.parts.extract(slot).mapped();
  assembly.triangles_left -= part.triangles;
  assembled_meshes_[part.mesh.index] = false;
  numbers_[slot] = ABSENT;
}

void Assemblies::assemble(const Sources& sources, Changes& changes) {
  std::map<std::uint32_t, std::uint32_t> sole_users;  // By mesh. ABSENT if there are several.
  for (const std::uint32_t slot : changes.slots) {
    if (!placement_of(sources, slot)) continue;
    const MeshId mesh = sources.scene.objects.at(slot)->object.mesh;
    if (assembled_meshes_[mesh.index] || sources.has_tree(mesh)) continue;
    if (const auto [user, is_first] = sole_users.emplace(mesh.index, slot); !is_first) user->second = ABSENT;
  }
  std::map<PlacementKey, std::vector<std::uint32_t>> alike;
  for (const auto& [mesh, slot] : sole_users) {
    if (slot != ABSENT) alike[key_of(*placement_of(sources, slot))].push_back(slot);
  }

  for (const auto& [key, slots] : alike) {
    Assembly assembly{*placement_of(sources, slots[0])};
    double volumes = 0;
    for (const std::uint32_t slot : slots) {
      const ObjectRecord& object = *sources.scene.objects.at(slot);
      const std::size_t triangles = sources.world.assets.meshes[object.object.mesh.index].triangles.size();
      assembly.parts[slot] = {object.object.mesh, triangles};
      assembly.triangles_left = assembly.triangles_made += triangles;
      assembly.bounds.grow(sources.scene.local_bounds(object));
      volumes += volume_of(sources.scene.local_bounds(object));
    }
    if (!sources.for_tracers && !(volumes > least_overlap * volume_of(assembly.bounds))) continue;
    for (const auto& [slot, part] : assembly.parts) {
      numbers_[slot] = next_number_;
      assembled_meshes_[part.mesh.index] = true;
    }
    changes.made.push_back(next_number_);
    all_[next_number_++] = std::move(assembly);
  }
}

}  // namespace rushlight::gpu_scene
