#pragma once

#include "scene/scene_data.hpp"
#include "view/projection.hpp"

namespace rushlight {

/// A light in world space, even if it is on the camera.
inline WorldLight placed_for(const Projection& camera, WorldLight light) {
  if (!light.on_camera) return light;
  const Affine body = camera.body();
  const dmat3 axes(body.linear[0], -body.linear[1], -body.linear[2]);
  light.position = body.translation + axes * light.position;
  light.direction = axes * dvec3(light.direction);
  light.up = axes * dvec3(light.up);
  return light;
}

/// Follows a scene's lights as a ChangeCursor does, and also those that move with the camera.
class LightCursor {
 public:
  /// Calls `visit(slot, const WorldLight* or null)` for each light that changed, or moved with the camera.
  template <class Visit>
  void for_each_change(const SceneData& scene, const Projection& camera, Visit&& visit) {
    for_each_change(scene, camera, visit,
                    [&](std::uint32_t slot, const dvec3&) { visit(slot, &scene.lights.at(slot)->world); });
  }

  /// The same, but if only a light's position in the world has changed, it calls `visit_moved(slot, position)`.
  template <class Visit, class VisitMoved>
  void for_each_change(const SceneData& scene, const Projection& camera, Visit&& visit, VisitMoved&& visit_moved) {
    const Affine pose = camera.body();
    const bool moved = pose != pose_;
    pose_ = pose;
    const auto report = [&](std::uint32_t slot, const LightRecord* record) {
      if (!record || !record->world.on_camera) return void(visit(slot, record ? &record->world : nullptr));
      const WorldLight placed = placed_for(camera, record->world);
      visit(slot, &placed);
    };
    scene.lights.for_each_change(
        cursor_,
        [&](std::uint32_t slot, const LightRecord* record) {
          if (!(moved && record && record->world.on_camera)) report(slot, record);
        },
        [&](std::uint32_t slot, const LightRecord& record) { visit_moved(slot, record.world.position); });
    if (!moved) return;
    for (const std::uint32_t slot : scene.camera_lights) report(slot, scene.lights.at(slot));
  }

 private:
  ChangeCursor cursor_;
  Affine pose_;
};

}  // namespace rushlight
