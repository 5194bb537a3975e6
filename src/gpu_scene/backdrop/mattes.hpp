#pragma once

#include <functional>

#include "gpu_scene/rays/ray_service.hpp"
#include "view/backdrop.hpp"

namespace rushlight::gpu_scene {

/// A buffer of each pixel's Matte (optics/backdrop.h).
struct DeviceMattes {
  gpu::BufferId pixels;
  Backdrop backdrop;
};

/// What a renderer lends to add_mattes().
struct MatteTracer {
  const World& world;
  dvec3 origin;  ///< That its rays count from.
  std::function<Trees()> trees;
  /// Starts a pass that adds a range of samples to the mattes. Its last arguments are to be `GroundDarkness`,
  /// `MattesOut`, and after its own constants `GroundView`, `uint first` and `uint end`.
  std::function<gpu::Pass&(const Trees&)> start_pass;
  int light_samples = 0;  ///< In each pixel, if it is a ray tracer.
};

/// Traces the ground's shadow, and how much of the backdrop shows in each pixel. None if the job has neither.
std::optional<DeviceMattes> add_mattes(gpu::FrameGraph& graph, const Job& job, const MatteTracer& tracer);

}  // namespace rushlight::gpu_scene
