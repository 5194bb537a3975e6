#pragma once

#include "trace/buffers/flow.hpp"
#include "view/shutter.hpp"

// All that a shot needs of moments other than its own: its shutter and its flow.
namespace rushlight {

/// What a renderer keeps for that, for a scene and its snapshots. It holds nothing until a shot needs it.
struct SceneMotion {
  /// From the first snapshot or blurred still on, backends draw this in the scene's place, and so see only one scene.
  std::optional<Puppet> drawn;
  std::unique_ptr<trace::FlowFinder> flow;
};

/// A view's last frame. A ray tracer's sequence that names no next moment is blurred as it has moved since then.
struct LastMoment {
  std::shared_ptr<const Scene> scene;
  Camera camera;
};

bool asks_for_flow(const Shot& shot);

/// Throws Error if what a shot says of the next moment does not suit its scene or its buffers.
void check_next_moment(const Scene& scene, const Shot& shot);

/// The motion of one job. Its arguments must outlive it.
class ShotMotion {
 public:
  /// `camera` is the shot's. If it is one of the scene's own, `camera_id` says which.
  ShotMotion(SceneMotion& kept, LastMoment& last, RendererKind kind, const Scene& scene, const Shot& shot,
             const Camera& camera, CameraId camera_id, std::optional<float> elapsed_seconds);
  ShotMotion(const ShotMotion&) = delete;

  // What the job is made of. The shot also asks for the labels that flow starts from.
  const SceneData& scene() const { return kept_.drawn ? kept_.drawn->data() : now_; }
  const Shot& shot() const { return with_labels_ ? *with_labels_ : shot_; }
  void set_shutter(Job& job);

  /// Adds `flow` and `occlusion`, if the shot wants them. It then waits for the frame.
  void add_flow(const Job& job, FrameResult& result);

 private:
  Projection project(const SceneData& scene, const Camera& camera, const char* place) const;
  /// The shot's own camera, as a state of the scene has it.
  const Camera& camera_in(const SceneData& scene) const;
  void open_shutter(const SceneData* other, const Camera* other_camera, double seconds);

  SceneMotion& kept_;
  RendererKind kind_;
  const SceneData& now_;
  const Shot& shot_;
  const Camera& camera_;
  CameraId camera_id_;
  LastMoment earlier_;
  std::optional<Shot> with_labels_;
  std::optional<Shutter> shutter_;
  float shutter_share_ = 0;
};

}  // namespace rushlight
