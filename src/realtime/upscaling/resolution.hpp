#pragma once

#include <deque>

#include "gpu/frame_graph.hpp"
#include "view/backend.hpp"

// How much of a picture is drawn. A scale is a share of its width and of its height.
namespace rushlight::realtime {

/// `resolution.scale`, with `auto` worked out.
double largest_scale(const Job& job);

/// The camera that draws a linear one's picture at a scale.
Projection scaled(const Projection& camera, double scale);

/// Chooses a share of the largest scale by how long frames take. It moves in steps and seldom, since each move
/// reallocates the view's history.
class ResolutionSteps {
 public:
  double share() const;
  /// Takes the time of a frame that was drawn at share(), which may then change.
  void add_time(double ms, double target_ms);

 private:
  int step_ = 0;  ///< Down from the largest.
  std::deque<double> times_;
};

/// A view's scale, as `resolution.target_ms` steers it.
class DynamicResolution {
 public:
  /// For the frame that the graph is collecting. It learns from those that the GPU has finished, and waits for none.
  double next_scale(const gpu::FrameGraph& graph, const Job& job);

 private:
  ResolutionSteps steps_;
  std::deque<std::shared_ptr<gpu::Ticket>> unread_;  ///< Frames at the present step.
};

}  // namespace rushlight::realtime
