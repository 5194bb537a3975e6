#pragma once

#include "gpu_trace/film/device_film.hpp"
#include "trace/film/denoise.hpp"
#include "view/develop.hpp"
#include "view/spare_images.hpp"

// What is traced besides the light, and the way of a frame's images back to the CPU.
namespace rushlight::gpu_trace {

/// Downloads that become images once their submission is done.
class Downloads {
 public:
  Downloads(Work& work, SpareImages& spares) : work_(work), spares_(spares) {}

  /// `image` must last until run().
  void add(Image& image, gpu::BufferId pixels, int channels, PixelType type = PixelType::float32);
  /// Submits, waits and fills the images.
  std::shared_ptr<gpu::Ticket> run();

 private:
  Work& work_;
  SpareImages& spares_;
  std::vector<std::pair<Image*, int>> waiting_;
};

/// Those of `depth`, `normal`, `albedo` and `id` that the job wants.
void add_labels(Work& work, Downloads& downloads, FrameResult& result);

void add_guides(Work& work, int light_samples, Downloads& downloads, trace::Guides& guides);

/// What tells the samples of a film: Whitted's points, or those of paths from `film_start` on.
struct SampleSet {
  std::uint32_t film_start;
  std::uint32_t is_whitted;
};

/// The histogram of trace::meter_subject().
gpu::BufferId add_meter(Work& work, const ResolvedFilm& film, SampleSet samples);

/// The part of the light that comes straight from unlit surfaces, in four floats a pixel. It submits its own passes.
std::shared_ptr<gpu::Buffer> trace_unlit(Work& work, DeviceFilm& film, SampleSet samples);

/// As trace::draw_mattes(). It submits its own passes.
Mattes trace_mattes(Work& work);

}  // namespace rushlight::gpu_trace
