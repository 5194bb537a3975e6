#include "gpu_trace/whitted/occluders.hpp"

#include "optics/absorption.h"
#include "optics/material_sample.h"
#include "scene/material_table.hpp"

namespace rushlight::gpu_trace {
namespace {

/// A box is widened by this share of its size and place, which is far more than floats round them by.
constexpr double box_margin = 1e-4;

/// With rows of zero, every ray is in its cube.
Occluder everything() {
  constexpr float vast = 1e18f;
  return {.sphere = {0, 0, 0, vast},
          .sphere_instance = ABSENT,
          .half_axes = {{vast, 0, 0, 0}, {0, vast, 0, 0}, {0, 0, vast, 0}}};
}

std::optional<Occluder> as_sphere(const SceneData& scene, ObjectId id, const ObjectRecord& record, dvec3 origin) {
  const Sphere* sphere = scene.exact_sphere(record);
  const Material& material = scene.material_or_default(record.object.material);
  MaterialFactors factors = to_factors(material);
  factors.base_color *= vec4(record.tint, 1);
  const bool is_clear = factors.transmission > 0 && !material.unlit;
  if (!sphere || material.alpha_mode != AlphaMode::opaque || (is_clear && (factors.flags & ALL_MAPS) != 0))
    return std::nullopt;
  const Affine& world = record.mesh_to_world();
  const dmat3 gram = glm::transpose(world.linear) * world.linear;
  constexpr double most_stretch = 1e-7;
  for (int axis = 0; axis < 3; ++axis) {
    if (glm::length(gram[axis] / gram[0][0] - dmat3(1)[axis]) > most_stretch) return std::nullopt;
  }
  return Occluder{.sphere = {world.translation - origin, sphere->radius * std::sqrt(gram[0][0])},
                  .tint = is_clear ? shadow_transmittance(reflectance_of(factors)) : vec3(0),
                  .sphere_instance = id.index,
                  .absorption = is_clear && is_volume(factors) ? factors.absorption : vec3(0)};
}

Occluder as_box(const SceneData& scene, const ObjectRecord& record, dvec3 origin) {
  const Aabb& local = scene.local_bounds(record);
  const Affine& world = record.mesh_to_world();
  const dvec3 center = world * local.center() - origin;
  // An exact sphere reaches past its triangles.
  const Sphere* sphere = scene.exact_sphere(record);
  const dvec3 half = sphere ? double{sphere->radius} + glm::abs(local.center()) : local.half_size();
  Occluder box{.sphere_instance = ABSENT};
  double radius = 0;
  for (int axis = 0; axis < 3; ++axis) {
    box.half_axes[axis] = vec4(world.linear[axis] * half[axis], 0);
    radius += glm::length(world.linear[axis]) * half[axis];
  }
  const double margin = box_margin * (radius + glm::length(center));
  box.sphere = {center, radius + margin};
  const dmat3 rows = glm::transpose(glm::inverse(world.linear));
  for (int axis = 0; axis < 3; ++axis) {
    const vec3 row = rows[axis] / (half[axis] + margin * glm::length(rows[axis]));
    if (std::isfinite(sum_of(row))) box.to_cube[axis] = vec4(row, 0);
  }
  return box;
}

}  // namespace

std::vector<Occluder> list_occluders(const SceneData& scene, dvec3 origin) {
  std::vector<Occluder> list;
  for (std::uint32_t slot = 0; slot < scene.objects.capacity(); ++slot) {
    const ObjectRecord* record = scene.objects.at(slot);
    if (!record || !record->is_drawn() || record->object.cast_shadows == CastShadows::disabled ||
        scene.local_bounds(*record).empty())
      continue;
    if (list.size() == MOST_OCCLUDERS) return {everything()};
    const std::optional<Occluder> sphere = as_sphere(scene, scene.objects.id_at(slot), *record, origin);
    list.push_back(sphere ? *sphere : as_box(scene, *record, origin));
  }
  return list;
}

}  // namespace rushlight::gpu_trace
