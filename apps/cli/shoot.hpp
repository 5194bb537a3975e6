#pragma once

#include "render_options.hpp"

namespace rushlight::cli {

/// A 3D scene, its camera and its renderer, set up as the options say and posed for their first frame.
class Shoot {
 public:
  explicit Shoot(const RenderOptions& options);
  Shoot(const Shoot&) = delete;

  const Scene& scene() const { return demo_.scene; }
  /// Whether each frame builds on those before it.
  bool has_history() const { return options_.renderer == RendererKind::realtime; }

  /// Moves the scene and the camera to a frame's time.
  void pose(int frame);
  /// Unless it `follows_on` from the last frame that was drawn, it is a still.
  Frame draw(bool follows_on);
  void write(const Frame& frame, const std::filesystem::path& path) const;

  Shot shot;

 private:
  const RenderOptions& options_;
  Demo demo_;
  Renderer renderer_;
  std::function<Camera(double)> camera_at_;
};

}  // namespace rushlight::cli
