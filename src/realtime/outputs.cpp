#include "realtime/outputs.hpp"

#include <algorithm>

#include "optics/exposure.h"

namespace rushlight::realtime {
namespace {

Image to_image(const Outputs::Kept& kept, std::span<const std::byte> texels, SpareImages& spares) {
  Image image = spares.take(kept.image.size, kept.channels, pixel_type_of(kept.format));
  const std::span<std::byte> pixels = image.bytes();
  if (pixels.size() == texels.size()) {
    std::memcpy(pixels.data(), texels.data(), texels.size());
    return image;
  }
  const std::size_t stride = gpu::bytes_per_texel(kept.format);
  const std::size_t width = kept.channels * sizeof(float);
  for (std::size_t pixel = 0; pixel * width < pixels.size(); ++pixel) {
    std::memcpy(&pixels[pixel * width], &texels[pixel * stride], width);
  }
  return image;
}

class PendingResult : public FrameResult {
 public:
  PendingResult(std::vector<std::shared_ptr<gpu::Ticket>> tickets, std::vector<Outputs::Kept> kept,
                std::shared_ptr<SpareImages> spares, bool times_passes, int exposure_download)
      : tickets_(std::move(tickets)),
        kept_(std::move(kept)),
        spares_(std::move(spares)),
        times_passes_(times_passes),
        exposure_download_(exposure_download) {}
  ~PendingResult() override { spares_->keep(std::move(images)); }

  void wait() override {
    if (tickets_.empty()) return;
    for (const Outputs::Kept& kept : kept_)
      images[kept.name] = to_image(kept, tickets_.back()->bytes(kept.download), *spares_);
    float exposure = 0;
    std::memcpy(&exposure, tickets_.back()->bytes(exposure_download_).data(), sizeof exposure);
    stats.exposure = optics::ev100_from_exposure(exposure);
    for (const std::shared_ptr<gpu::Ticket>& ticket : tickets_) {
      for (const auto& [name, ms] : ticket->timings()) add_gpu_time(stats, name, ms, times_passes_);
    }
    tickets_.clear();
  }

 private:
  std::vector<std::shared_ptr<gpu::Ticket>> tickets_;
  std::vector<Outputs::Kept> kept_;
  std::shared_ptr<SpareImages> spares_;
  bool times_passes_;
  int exposure_download_;
};

}  // namespace

PixelType pixel_type_of(gpu::Format format) {
  return format == gpu::Format::rgba8  ? PixelType::uint8
         : format == gpu::Format::r32u ? PixelType::uint32
                                       : PixelType::float32;
}

bool Outputs::has(std::string_view name) const {
  return std::ranges::count(kept_, name, &Kept::name) > 0;
}

void Outputs::offer(std::string_view name, gpu::ImageId image, int channels) {
  if (wants(name)) kept_.push_back({std::string(name), image, channels});
}

std::shared_ptr<FrameResult> Outputs::submit(gpu::FrameGraph& graph, const vulkan::Host* host,
                                             std::shared_ptr<SpareImages> spares) {
  graph.section("read back");
  if (host) graph.hand_over(host->handover);
  std::erase_if(
      kept_, [&](const Kept& kept) { return host && !host->deliver(graph, job_.projection, kept.name, kept.image); });
  for (Kept& kept : kept_) {
    kept.format = graph.format_of(kept.image);
    kept.download = graph.download(kept.image);
  }
  const int exposure = graph.download(exposure_.part(0, sizeof(float)));
  submit_rounds(graph);
  auto result = std::make_shared<PendingResult>(std::move(tickets_), std::move(kept_), std::move(spares),
                                                job_.shot.time_passes, exposure);
  result->stats = stats;
  result->stats.device = graph.capabilities().name;
  result->stats.gpu_bytes = graph.resident_bytes();
  return result;
}

}  // namespace rushlight::realtime
