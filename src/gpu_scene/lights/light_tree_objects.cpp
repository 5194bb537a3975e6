#include "gpu_scene/lights/light_tree_objects.hpp"

#include <algorithm>
#include <bit>

#include "optics/color.h"

namespace rushlight::gpu_scene {
namespace {

// A mesh is cut into about so many patches, but into none that is much smaller than this.
constexpr std::size_t patches_in_a_mesh = 256, triangles_in_a_small_patch = 32;
// How much higher than a balanced one a mesh's tree may be. With the limit on triangles, all then fit the light tree.
constexpr int spare_levels_in_a_mesh = 4;

bool casts_shadows(const WorldCopy& world, std::uint32_t slot) {
  return (world.instances.flags_of(slot) & (STATIC_CASTER | DYNAMIC_CASTER | TINT_CASTER)) != 0;
}

/// Of a part of a mesh, in the world. Its `power` is its area.
EmitterBounds bounds_in_world(const SceneData& scene, const ObjectRecord& object, const EmitterBounds& local,
                              LightTreeShape& shape) {
  Affine world = object.mesh_to_world();
  world.translation -= shape.origin(world.translation);
  const Material& material = scene.material_or_default(object.object.material);
  const dmat3& linear = world.linear;
  const dmat3 turn(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                   glm::cross(linear[0], linear[1]));
  const double stretch = std::max({glm::length(turn[0]), glm::length(turn[1]), glm::length(turn[2]), 1e-100});
  const double leaning = material.double_sided || object.pose ? 0 : glm::determinant(linear) < 0 ? -1 : 1;
  const double glow = luminance(scene.expected_emission(material)) * (material.double_sided ? 0.5 : 0.25);
  return EmitterBounds::of(world * (object.pose ? object.pose->bounds : local.box()),
                           Affine{turn * (leaning / stretch)} * local.box(EmitterBounds::first_lean), 0,
                           glow * stretch * local.power);
}

}  // namespace

/// Its items' ids are the triangles' ids, less the first of an instance.
struct TreeObjects::MeshTree {
  MeshTree(const Mesh& mesh, std::span<const uvec4> triangles) {
    std::vector<EmitterItem> items;
    items.reserve(triangles.size());
    for (const uvec4& triangle : triangles) {
      const auto corner = [&](int index) { return dvec3(to_glm(mesh.positions[triangle[index]])); };
      Aabb box;
      for (const int index : {0, 1, 2}) box.grow(corner(index));
      const dvec3 across = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
      const dvec3 lean = unit_or_zero(across) * (2.0 / 3);
      items.push_back({EmitterBounds::of(box, {lean, lean}, 0, glm::length(across) / 2), triangle.w, 0});
    }
    shape = build_emitter_tree(items, static_cast<int>(std::bit_width(items.size() - 1)) + spare_levels_in_a_mesh);
    whole = measure(shape.root, items, 0, std::max(items.size() / patches_in_a_mesh, triangles_in_a_small_patch));
    if (patches.empty()) patches.push_back(whole);
  }

  /// The subtree over `items`, which start at `first` in the whole list. It lists the patches below it.
  EmitterItem measure(std::uint32_t reference, std::span<const EmitterItem> items, std::size_t first,
                      std::size_t most) {
    if (items.size() == 1) return items[0];
    const std::uint32_t fork = reference & ~EmitterForks::fork_bit;
    const std::size_t below = fork + 1 - first;
    const EmitterItem one = measure(shape.forks[fork][0], items.first(below), first, most);
    const EmitterItem other = measure(shape.forks[fork][1], items.subspan(below), fork + 1, most);
    for (const EmitterItem& child : {one, other}) {
      if (items.size() > most && child.bounds.items <= most) patches.push_back(child);
    }
    EmitterItem both{one.bounds, reference, 1 + std::max(one.height, other.height)};
    both.bounds.grow(other.bounds);
    return both;
  }

  /// Writes what lies below a reference, for an object whose pairs start at `first_pair`.
  LightTreeShape::Item copy(std::uint32_t reference, std::uint32_t slot, std::uint32_t first_pair,
                            LightTreeShape& to) const {
    if (!(reference & EmitterForks::fork_bit)) return {.leaf = {slot, FIRST_TRIANGLE_LEAF + reference}};
    const std::uint32_t fork = reference & ~EmitterForks::fork_bit;
    for (const std::uint32_t side : {0, 1}) {
      const LightTreeShape::Item child = copy(shape.forks[fork][side], slot, first_pair, to);
      const std::uint32_t place = 2 * (first_pair + fork) + side;
      to.leaves.set(place, child.leaf);
      if (child.pair != ABSENT) to.pairs.set(child.pair, {place, 0});
    }
    return {.pair = first_pair + fork};
  }

  EmitterForks shape;
  EmitterItem whole;
  std::vector<EmitterItem> patches;
};

bool TreeObjects::glows(const WorldCopy& world, std::uint32_t slot) const {
  return casts_shadows(world, slot) && glowing_materials_[world.instances.record_of(slot).material];
}

bool TreeObjects::note_changes(const SceneData& scene, WorldCopy& world) {
  world.assets.meshes.for_each_change(mesh_cursor_, [&](std::uint32_t mesh) { trees_.erase(mesh); });
  changed_ = instance_changes_.take(world, scene);

  bool has_new_colours = false;
  glowing_materials_.resize(scene.materials.capacity() + 1);
  const auto look_at_material = [&](std::uint32_t slot, const MaterialRecord* record) {
    const bool is_glowing = record && scene.glows(record->material), was_glowing = glowing_materials_[slot + 1];
    glowing_materials_[slot + 1] = is_glowing;
    has_new_colours = has_new_colours || is_glowing || was_glowing;
    if (!is_glowing || was_glowing) return;
    for (const std::uint32_t user : world.instances.users_of_material(slot + 1)) changed_.push_back(user);
  };
  // A map may have stopped being black.
  if (scene.textures.catch_up(texture_cursor_)) material_cursor_ = {};
  scene.materials.for_each_change(material_cursor_, look_at_material);

  std::erase_if(changed_, [&](std::uint32_t slot) {
    return !glows(world, slot) && !is_member(slot) && !waiting_.contains(slot);
  });
  return has_new_colours || !changed_.empty();
}

void TreeObjects::start_afresh() {
  for (const auto& [slot, member] : members_) {
    changed_.push_back(slot);
    mark_member(slot, false);
  }
  changed_.insert(changed_.end(), waiting_.begin(), waiting_.end());
  members_.clear();
  waiting_.clear();
  triangles_ = 0;
}

void TreeObjects::mark_member(std::uint32_t slot, bool is_member) {
  members.set(1 + slot, is_member);
}

std::shared_ptr<const TreeObjects::MeshTree> TreeObjects::tree_of(const SceneData& scene, const WorldCopy& world,
                                                                  std::uint32_t mesh) {
  std::shared_ptr<const MeshTree>& tree = trees_[mesh];
  if (!tree) tree = std::make_shared<MeshTree>(scene.meshes.at(mesh)->mesh, world.assets.meshes[mesh].triangles);
  return tree;
}

void TreeObjects::admit(const SceneData& scene, const WorldCopy& world, std::uint32_t slot, bool travels,
                        LightTreeShape& shape) {
  const ObjectRecord& object = *scene.objects.at(slot);
  Member& member = members_[slot];
  member.tree = tree_of(scene, world, object.object.mesh.index);
  member.pairs = shape.allocate_pairs(member.tree->shape.forks.size());
  member.generation = scene.objects.id_at(slot).generation;
  const bool is_whole = travels || object.pose || object.object.cast_shadows == CastShadows::dynamic_caster;
  for (const EmitterItem& patch : is_whole ? std::span(&member.tree->whole, 1) : std::span(member.tree->patches)) {
    LightTreeShape::Item item = member.tree->copy(patch.id, slot, member.pairs.first, shape);
    item.bounds = bounds_in_world(scene, object, patch.bounds, shape);
    item.height = patch.height;
    member.items.push_back(shape.add(travels ? LightTreeShape::boundless_travelling : LightTreeShape::boundless, item));
  }
  triangles_ += member.tree->whole.bounds.items;
  mark_member(slot, true);
}

void TreeObjects::expel(std::uint32_t slot, LightTreeShape& shape) {
  const Member member = std::move(members_.extract(slot).mapped());
  for (const std::uint32_t item : member.items) shape.remove(item);
  shape.free_pairs(member.pairs);
  triangles_ -= member.tree->whole.bounds.items;
  mark_member(slot, false);
}

/// A member whose material goes dark stays, so that blinking costs nothing.
void TreeObjects::follow(const SceneData& scene, const WorldCopy& world, std::uint32_t slot, LightTreeShape& shape) {
  Member& member = members_.at(slot);
  if (!casts_shadows(world, slot)) return expel(slot, shape);
  const ObjectRecord& object = *scene.objects.at(slot);
  const auto tree = trees_.find(object.object.mesh.index);
  if (member.generation != scene.objects.id_at(slot).generation || tree == trees_.end() || tree->second != member.tree)
    return expel(slot, shape);

  const bool is_whole = member.items.size() == 1;
  for (std::size_t index = 0; index < member.items.size(); ++index) {
    const EmitterItem& patch = is_whole ? member.tree->whole : member.tree->patches[index];
    const EmitterBounds bounds = bounds_in_world(scene, object, patch.bounds, shape);
    if (!shape.should_move(member.items[index], bounds.box().center())) continue;
    if (is_whole) {
      LightTreeShape::Item item = shape.item(member.items[0]);
      item.bounds = bounds;
      shape.remove(member.items[0]);
      member.items[0] = shape.add(LightTreeShape::boundless_travelling, item);
    } else {
      expel(slot, shape);
      admit(scene, world, slot, true, shape);
    }
    return;
  }
}

void TreeObjects::update(const SceneData& scene, const WorldCopy& world, LightTreeShape& shape) {
  const std::uint32_t triangles_before = triangles_;
  std::vector<std::uint32_t> newcomers;
  for (const std::uint32_t slot : std::exchange(changed_, {})) {
    if (is_member(slot)) follow(scene, world, slot, shape);
    if (!is_member(slot)) newcomers.push_back(slot);
    waiting_.erase(slot);
  }
  if (triangles_ < triangles_before) {
    newcomers.insert(newcomers.end(), waiting_.begin(), waiting_.end());
    waiting_.clear();
  }

  // The smallest first, so that one huge mesh does not keep many lamps out.
  std::erase_if(newcomers, [&](std::uint32_t slot) { return !glows(world, slot); });
  const auto size_of = [&](std::uint32_t slot) {
    return world.assets.meshes[scene.objects.at(slot)->object.mesh.index].triangles.size();
  };
  std::ranges::sort(newcomers, {}, [&](std::uint32_t slot) { return std::pair(size_of(slot), slot); });
  for (const std::uint32_t slot : newcomers) {
    if (is_member(slot)) continue;
    if (triangles_ + size_of(slot) <= most_triangles) {
      admit(scene, world, slot, false, shape);
    } else {
      waiting_.insert(slot);
    }
  }
  if (const std::uint32_t slots = std::max(members.size(), 1u) - 1; std::exchange(marked_slots_, slots) != slots)
    members.set(0, slots);
}

}  // namespace rushlight::gpu_scene
