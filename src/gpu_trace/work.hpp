#pragma once

#include "gpu_trace/frame_scene.hpp"
#include "trace/guiding/path_guide.hpp"

namespace rushlight::gpu_trace {

/// One job's submissions to the GPU.
class Work {
 public:
  Work(gpu::FrameGraph& its_graph, SceneCopy& scene, const Job& its_job, const trace::TraceOptions& its_options)
      : graph(its_graph), job(its_job), options(its_options), copy_(scene) {}

  /// Takes the scene and the camera of the next submissions to a moment of the job's shutter, if it has one.
  void go_to(double share);
  void go_to_sample(std::int64_t sample);
  /// The job, with the camera of that moment.
  const Job& posed() const { return posed_ ? *posed_ : job; }

  /// For the passes of the next submission.
  const FrameScene& scene();
  /// The word in which those passes report that they could not finish (faults.glsl). Passes that are to run side by
  /// side take different ones.
  gpu::BufferId faults(int which = 0);
  /// Whether the graph holds passes that have not been submitted.
  bool is_recording() const { return scene_.has_value(); }

  struct Submitted {
    std::shared_ptr<gpu::Ticket> ticket;
    std::vector<int> faults;  ///< Downloads.
  };
  Submitted submit();
  /// Waits, and returns the milliseconds that it took the GPU. Throws Error if a pass reported a fault.
  double finish(const Submitted& submitted);
  /// Submits and waits.
  std::shared_ptr<gpu::Ticket> run();

  gpu::FrameGraph& graph;
  const Job& job;
  const trace::TraceOptions options;
  const trace::PathGuide* guide = nullptr;  ///< The path tracer has one.
  FrameStats stats;                         ///< The GPU's times so far.
  double waited_ms = 0;
  double longest_ms = 0;  ///< Of the submissions that have finished since this was cleared.

 private:
  SceneCopy& copy_;
  std::optional<Job> posed_;
  std::optional<FrameScene> scene_;
  std::array<gpu::BufferId, 2> faults_;
};

}  // namespace rushlight::gpu_trace
