#include "gpu_scene/instances/instances.hpp"

#include <algorithm>

#include <hwy/cache_control.h>

#include "shaders/gpu_scene.hpp"

namespace rushlight::gpu_scene {
namespace {

constexpr std::uint32_t max_ids = ~0u / MESHLET_SIZE;
constexpr std::uint32_t max_meshlets_in_a_mesh = 1 << 20;  // See pack_draw().
constexpr std::uint32_t casters = STATIC_CASTER | DYNAMIC_CASTER | TINT_CASTER;

std::uint32_t caster_flag(CastShadows mode, std::uint32_t material_flags) {
  if (mode == CastShadows::disabled) return 0;
  if (material_flags & TRANSLUCENT) return TINT_CASTER;
  return mode == CastShadows::dynamic_caster ? DYNAMIC_CASTER : STATIC_CASTER;
}

/// Rays enter an instance by the inverse of its transform. So one that flattens its mesh keeps a trace of thickness.
dmat3 invertible(const dmat3& linear, double scale) {
  constexpr double thickness = 1e-6;
  if (!(scale > 0) || std::abs(glm::determinant(linear / scale)) > 1e-20) return linear;
  // The cofactors of a flat transform take the direction that it loses to the normal of its plane.
  const dmat3 turned(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                     glm::cross(linear[0], linear[1]));
  const double size = std::max({glm::length(turned[0]), glm::length(turned[1]), glm::length(turned[2])});
  return size > 0 ? linear + turned * (thickness * scale / size) : linear;
}

/// An instance with its transform, bounds, and the flags that follow from them.
Instance place(const Affine& world, vec4 sphere) {
  // The largest row sum of the Gram matrix bounds its largest eigenvalue, and equals it if nothing is sheared.
  const dmat3 gram = glm::transpose(world.linear) * world.linear;
  const dvec3 sums = glm::abs(gram[0]) + glm::abs(gram[1]) + glm::abs(gram[2]);
  const double most = std::max({sums.x, sums.y, sums.z});
  const bool stretched = std::min({gram[0][0], gram[1][1], gram[2][2]}) < 0.999 * most;
  const double scale = std::sqrt(most);
  const dmat3 linear = invertible(world.linear, scale);
  return {.sphere = {world.linear * dvec3(sphere), sphere.w * scale},
          .position = far_point(world.translation),
          .flags = (glm::determinant(linear) < 0 ? MIRRORED : 0) | (stretched ? STRETCHED : 0),
          .linear = linear,
          .scale = static_cast<float>(scale)};
}

template <class Record>
void prefetch(const Record* record) {
  for (std::size_t byte = 0; byte < sizeof(Record); byte += 64)
    hwy::Prefetch(reinterpret_cast<const char*>(record) + byte);
}

}  // namespace

void Instances::update(const SceneData& scene, Assets& assets, const Assets::Changes& changed_assets) {
  std::erase_if(readers_, [](const auto& reader) { return reader.use_count() == 1; });
  resident_.resize(scene.objects.capacity());
  causes_.resize(resident_.size());
  changed_.clear();
  const auto mark = [&](std::uint32_t slot, Cause cause) {
    if (causes_[slot] == 0) changed_.push_back(slot);
    causes_[slot] |= cause;
  };
  scene.objects.for_each_change(cursor_, [&](std::uint32_t slot, auto) { mark(slot, object_changed); });
  for (const std::uint32_t mesh : changed_assets.meshes.replaced) {
    for (const std::uint32_t slot : by_mesh_.of(mesh)) mark(slot, mesh_changed);
  }
  for (const std::uint32_t mesh : changed_assets.meshes.recut) {
    // A deformed copy has its vertices in the order of the old meshlets.
    for (const std::uint32_t slot : by_mesh_.of(mesh))
      mark(slot, flags_of(slot) & DEFORMED ? mesh_changed : mesh_recut);
  }
  for (const std::uint32_t material : changed_assets.materials) {
    for (const std::uint32_t slot : by_material_.of(material)) mark(slot, material_changed);
  }
  // The few objects that change in a large scene are far apart in memory, and waiting for it would take most of the
  // time.
  constexpr std::size_t lookahead = 6;
  for (std::size_t index = 0; index < changed_.size(); ++index) {
    const std::uint32_t later = changed_[std::min(index + lookahead, changed_.size() - 1)];
    prefetch(&resident_[later]);
    if (const ObjectRecord* object = scene.objects.at(later)) prefetch(object);
    update_instance(scene, assets, changed_[index], std::exchange(causes_[changed_[index]], 0));
  }
}

void Instances::update_instance(const SceneData& scene, Assets& assets, std::uint32_t slot, std::uint8_t causes) {
  const ObjectRecord* object = scene.objects.at(slot);
  const bool drawn = object && object->is_drawn();
  by_mesh_.assign(slot, drawn ? object->object.mesh.index : UserLists::none);
  by_material_.assign(slot, drawn ? Materials::place_of(object->object.material) : UserLists::none);
  const Meshes::Resident* mesh = drawn ? &assets.meshes[object->object.mesh.index] : nullptr;
  const std::uint32_t old_id_count = resident_[slot].ids.count;
  set_id_count(slot, mesh ? mesh->layout.meshlet_count : 0);

  Resident& now = resident_[slot];
  Resident old = std::exchange(now, {.ids = now.ids});
  const bool same_mesh = drawn && !(causes & mesh_changed) && old.mesh == object->object.mesh;
  if (old.pose && !(same_mesh && object->pose)) posed.release(assets.meshes, slot);

  if (now.ids.count > 0) {
    const Aabb& local = scene.local_bounds(*object);
    const Sphere* sphere = scene.exact_sphere(*object);
    now = {.record = place(object->mesh_to_world(), object->pose ? vec4(local.center(), glm::length(local.half_size()))
                                                    : sphere     ? vec4(0, 0, 0, sphere->radius)
                                                                 : mesh->sphere),
           .generation = scene.objects.id_at(slot).generation,
           .label = object->object.id,
           .tint = object->tint,
           .mesh = object->object.mesh,
           .ids = now.ids,
           .position = object->mesh_to_world().translation,
           .bounds = object->mesh_to_world() * local,
           .pose = object->pose,
           .vertices = same_mesh ? std::move(old.vertices) : scene.meshes[object->object.mesh].shared};
    Instance& record = now.record;
    record.material = Materials::place_of(object->object.material);
    const std::uint32_t material_flags = assets.materials.instance_flags(record.material);
    record.flags |= material_flags | caster_flag(shadows_of(scene, *object), material_flags) |
                    (now.pose ? DEFORMED : 0) | (sphere ? SPHERE : 0) | (now.tint != vec3(1) ? TINTED : 0) |
                    object->layers << LAYERS_SHIFT;
    record.first_id = now.ids.first;
    record.mesh = now.pose ? old.record.mesh : mesh->place.first;
    if (now.pose && (now.pose != old.pose || !same_mesh))
      record.mesh = posed.pose(assets.meshes, slot, *mesh, now.pose);
  }

  table.set(slot, now.record);
  if (now.ids.count > 0 && (now.generation != old.generation || now.label != old.label || now.tint != old.tint))
    details.set(slot, {now.label, now.tint});
  if (now.record.flags != old.record.flags || now.ids.count != old_id_count) {
    count_ids(old.record.flags, 0 - old_id_count);
    count_ids(now.record.flags, now.ids.count);
  }
  const bool new_material =
      (causes & material_changed) || now.record.material != old.record.material || now.tint != old.tint;
  const InstanceChange change{.slot = slot,
                              .generation = old.generation,
                              .flags = old.record.flags,
                              .new_mesh = !same_mesh,
                              .new_opacity = new_material && (now.record.flags & (MASKED | TRANSLUCENT)),
                              .is_only_recut = causes == mesh_recut,
                              .linear = old.record.linear,
                              .position = old.position,
                              .bounds = old.bounds,
                              .pose = old.pose,
                              .mesh = same_mesh ? nullptr : old.vertices};
  for (const std::shared_ptr<InstanceChanges>& reader : readers_) reader->add(change);
}

std::shared_ptr<InstanceChanges> Instances::watch() {
  return readers_.emplace_back(std::make_shared<InstanceChanges>());
}

void Instances::record_motion(gpu::FrameGraph& graph, std::span<const InstanceChange> changes, Meshes& meshes,
                              std::uint32_t frame) {
  earlier_positions.clear(meshes);
  for (const InstanceChange& before : changes) {
    const Resident& now = resident_[before.slot];
    if (now.ids.count == 0 || now.generation != before.generation) continue;
    if (!now.has_moved(before) && !before.new_mesh) continue;
    const Meshes::Resident& rest = meshes[now.mesh.index];
    std::uint32_t positions = ABSENT;
    if (!before.new_mesh && now.pose && before.pose) {
      if (now.pose != before.pose) positions = posed.positions_in(before.slot, rest, before.pose);
    } else if (before.new_mesh || now.pose != before.pose) {
      const Mesh& earlier = before.mesh ? *before.mesh : *now.vertices;
      // The CPU cannot tell where code had put them.
      if (have_same_triangles(earlier, *now.vertices) && !(before.pose && before.pose->displacement))
        positions = earlier_positions.send(graph, meshes, rest, earlier, before.pose.get());
    }
    details.set(before.slot, {now.label, now.tint, frame, before.linear, before.position - now.position, positions});
  }
}

void Instances::list_caster_changes(std::span<const InstanceChange> changes, std::vector<CasterChange>& list) const {
  list.clear();
  for (const InstanceChange& before : changes) {
    const Resident& now = resident_[before.slot];
    if (!now.has_moved(before) && now.record.flags == before.flags && !before.new_mesh && !before.new_opacity) continue;
    if (before.flags & casters) list.push_back({before.bounds, before.flags});
    if (now.record.flags & casters) list.push_back({now.bounds, now.record.flags});
  }
}

void Instances::set_id_count(std::uint32_t slot, std::uint32_t count) {
  gpu::Range& ids = resident_[slot].ids;
  if (ids.count == count) return;
  ids_in_order_ = ids_in_order_ && ids.count == 0 && slot >= last_numbered_;
  last_numbered_ = slot;
  ids_.free(ids);
  ids = ids_.allocate(count);
  if (count > max_meshlets_in_a_mesh || ids_.end() > max_ids) {
    fail(ErrorCode::limit, "the scene is past the real-time limits of {} meshlets in a mesh and {} in all instances",
         max_meshlets_in_a_mesh, max_ids);
  }
  if (count > 0) claims_.push_back({ids, slot});
}

void Instances::renumber() {
  if (ids_in_order_) return;
  ids_ = {};
  claims_.clear();
  ids_in_order_ = true;
  last_numbered_ = 0;
  for (std::uint32_t slot = 0; slot < resident_.size(); ++slot) {
    Resident& instance = resident_[slot];
    set_id_count(slot, std::exchange(instance.ids, {}).count);
    if (std::exchange(instance.record.first_id, instance.ids.first) != instance.ids.first)
      table.set(slot, instance.record);
  }
}

gpu::BufferId Instances::flush_owners(gpu::FrameGraph& graph) {
  constexpr std::size_t threads_per_claim = 64;
  const gpu::BufferId owners = owners_.reserve(graph, id_count() * sizeof(std::uint32_t));
  if (claims_.empty()) return owners;
  graph.compute(shaders::claim_ids)
      .read(graph.stage(gpu::bytes_of(claims_)))
      .write(owners)
      .constants(static_cast<std::uint32_t>(claims_.size()))
      .cover(claims_.size() * threads_per_claim);
  claims_.clear();
  return owners;
}

void Instances::count_ids(std::uint32_t flags, std::uint32_t step) {
  for (std::uint32_t bit = 0; bit < INSTANCE_FLAG_COUNT; ++bit) ids_by_flag[bit] += flags >> bit & 1 ? step : 0;
}

}  // namespace rushlight::gpu_scene
