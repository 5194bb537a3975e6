#include "realtime/scene_changes.hpp"

#include <algorithm>

namespace rushlight::realtime {

void SceneChanges::update(const World& world, const Job& job) {
  bool is_relit = settings_ != job.settings;
  if (is_relit) settings_ = job.settings;
  is_relit |= job.scene.lights.catch_up(lights_);
  is_relit |= job.scene.textures.catch_up(textures_);
  is_relit |= job.scene.materials.catch_up(materials_);
  const bool has_ticked = std::exchange(time_, job.scene.time) != job.scene.time;
  const auto flickers = [](const BoundCode& bound) { return bound.code->reads_time && bound.code->sets_emission; };
  is_relit |= has_ticked && find_shader_in_use(job.scene, flickers) != nullptr;
  const bool is_repainted = has_ticked && has_code_that_reads_time(job.scene);
  const Affine pose = job.projection.body();
  is_relit |= std::exchange(camera_, pose) != pose && !job.scene.camera_lights.empty();

  const auto count = [&](int& frames, bool has_changed) {
    frames = !job.elapsed_seconds ? frames_to_settle : has_changed ? 0 : std::min(frames + 1, frames_to_settle);
  };
  count(frames_since_calm_, !follow_any_edit());
  count(frames_since_steady_light_, !follow_a_relighting());
  count(frames_since_relighting_, is_relit);
  const bool has_new_decals = job.scene.decals.catch_up(decals_);
  count(frames_since_any_edit_, is_relit || is_repainted || has_new_decals || world.has_changed_instances);
}

}  // namespace rushlight::realtime
