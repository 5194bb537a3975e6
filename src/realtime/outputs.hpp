#pragma once

#include "realtime/host/host.hpp"
#include "view/spare_images.hpp"

namespace rushlight::realtime {

PixelType pixel_type_of(gpu::Format format);

/// The buffers of a frame that the user asked for, and their way back to the CPU.
class Outputs {
 public:
  explicit Outputs(const Job& job) : job_(job) {}

  /// Nothing is wanted of a still until its last round.
  bool wants(std::string_view name) const { return is_last_round && job_.wants(name); }
  bool has(std::string_view name) const;
  /// Keeps the first `channels` of an image, as it is at the end of the frame, if the shot wants it.
  void offer(std::string_view name, gpu::ImageId image, int channels);
  /// Takes the view's own exposure, and returns the one to show it with.
  gpu::BufferId settle_exposure(gpu::BufferId own) { return exposure_ = borrow_exposure ? borrow_exposure() : own; }

  /// Submits rounds that are not the last.
  void submit_rounds(gpu::FrameGraph& graph) {
    tickets_.push_back(graph.submit(job_.shot.time_passes ? gpu::Timing::sections : gpu::Timing::whole));
  }
  /// Submits the frame. `stats` has what the CPU knows.
  std::shared_ptr<FrameResult> submit(gpu::FrameGraph& graph, const vulkan::Host* host,
                                      std::shared_ptr<SpareImages> spares);

  FrameStats stats;
  bool is_last_round = true;
  /// For a view that takes another's exposure.
  std::function<gpu::BufferId()> borrow_exposure;

  struct Kept {
    std::string name;
    gpu::ImageId image;
    int channels;
    gpu::Format format{};
    int download = 0;
  };

  // For a batch, which submits them itself.
  const std::vector<Kept>& kept() const { return kept_; }
  gpu::BufferId exposure() const { return exposure_; }

 private:
  const Job& job_;
  std::vector<Kept> kept_;
  gpu::BufferId exposure_;
  std::vector<std::shared_ptr<gpu::Ticket>> tickets_;
};

}  // namespace rushlight::realtime
