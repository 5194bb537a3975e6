#pragma once

#include "render_options.hpp"

namespace rushlight::cli {

/// The films beside a render's outputs. While one lives for the path tracer, the first Ctrl-C or request to terminate
/// stops the tracer and not the program.
class Checkpoints {
 public:
  explicit Checkpoints(const RenderOptions& options);
  Checkpoints(const Checkpoints&) = delete;
  ~Checkpoints();

  /// Whether --resume can skip a frame of a sequence: its picture is there, and has no checkpoint.
  bool is_finished(int frame) const;
  FilmOptions begin(int frame) const;
  /// Call it once the frame's picture is written. Throws Error if the frame was interrupted.
  void end(int frame, const FrameStats& stats, const Settings& settings) const;

 private:
  std::filesystem::path checkpoint_of(int frame) const;

  const RenderOptions& options_;
};

}  // namespace rushlight::cli
