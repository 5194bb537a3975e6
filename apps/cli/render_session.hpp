#pragma once

#include "job_digest.hpp"

namespace rushlight::cli {

/// Loads the scene that the options name, and makes their changes to it.
Demo open_job(const RenderOptions& options);
/// The same, for a job that notes what it reads.
Demo open_job(const RenderOptions& options, JobDigest& job);
/// The files that a job has read, and those that its scene only names.
std::vector<std::filesystem::path> inputs_of(const Scene& scene, const JobDigest& job);

/// A buffer as the output's kind of file holds it.
Image output_image(const Frame& frame, const Output& output);
/// That image as a whole file.
std::vector<std::byte> encode_output(const RenderOptions& options, const Output& output, const Image& image);

/// A 3D scene, its camera and its renderer, set up as the options say and posed for their first frame.
class RenderSession {
 public:
  /// With no renderer, it makes its own.
  RenderSession(const RenderOptions& options, Demo demo, std::shared_ptr<Renderer> renderer = {});
  RenderSession(const RenderSession&) = delete;

  const Scene& scene() const { return demo_.scene; }
  /// Whether each frame builds on those before it.
  bool has_history() const { return options_.renderer == RendererKind::realtime; }

  /// Moves the scene and the camera to a frame's time.
  void pose(int frame);
  /// Unless it has history and `continues` from the last frame that was drawn, it is a still.
  Frame draw(bool continues);
  /// As the output's kind of file.
  std::vector<std::byte> encode(const Frame& frame, const Output& output) const;

  Shot shot;

 private:
  void aim_at_next_frame(double time);
  const RenderOptions& options_;
  Demo demo_;
  std::shared_ptr<Renderer> renderer_;
  std::function<Camera(double)> camera_at_;
  double shutter_ = 0;
  std::shared_ptr<const Scene> next_scene_;
};

}  // namespace rushlight::cli
