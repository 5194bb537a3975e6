#include "realtime/batch/batch_outputs.hpp"

#include <deque>

#include "core/error.hpp"
#include "gpu/cuda.hpp"
#include "optics/exposure.h"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {

class BatchOutputs::Pending : public BatchResult {
 public:
  using BatchResult::BatchResult;

  struct Download {
    int number;
    std::byte* place;
  };
  struct Part {
    std::shared_ptr<gpu::Ticket> ticket;
    std::vector<Download> downloads;
  };

  /// Waits for the oldest part, and frees the memory that it was downloaded to.
  void take_part() {
    const auto& [ticket, downloads] = parts.front();
    for (const auto& [number, place] : downloads) {
      const std::span<const std::byte> bytes = ticket->bytes(number);
      std::memcpy(place, bytes.data(), bytes.size());
    }
    for (const auto& [name, ms] : ticket->timings()) add_gpu_time(stats, name, ms, times_passes);
    parts.pop_front();
  }

  void wait() override {
    if (parts.empty()) return;
    while (!parts.empty()) take_part();
    std::ranges::transform(scales, exposures.begin(), optics::ev100_from_exposure);
  }

  std::deque<Part> parts;
  std::vector<Download> unsubmitted;
  std::vector<float> scales;  ///< The exposures as the GPU has them.
  bool times_passes = false;
};

BatchOutputs::BatchOutputs(gpu::FrameGraph& graph, const Batch& batch, CudaBuffers& pool)
    : graph_(graph),
      batch_(batch),
      pool_(pool),
      exposures_(graph.lasting_buffer(sizeof(float) * batch.members.size())),
      result_(std::make_shared<Pending>(batch.members.size(), batch.has_one_size)) {
  result_->times_passes = batch.members.front().job.shot.time_passes;
  if (batch.on_gpu && !result_->has_one_size) fail(ErrorCode::invalid_argument, "on_gpu: the views must have one size");
}

gpu::BufferId BatchOutputs::on_gpu(Stack& stack) {
  if (!stack.memory) {
    const std::size_t bytes = stack.views * stack.bytes_of_view();
    // One that an earlier frame is still writing is as good, since the queue keeps their order.
    auto found = std::ranges::find_if(
        pool_, [&](const auto& shared) { return shared.use_count() == 1 && shared->buffer->bytes == bytes; });
    if (found == pool_.end()) {
      found = pool_.insert(found, std::make_shared<gpu::CudaBuffer>(graph_.device(), bytes));
    } else {
      (*found)->wait_for_cuda();
    }
    stack.memory = {*found, (*found)->pointer};
    stack.cuda_device = (*found)->cuda_device;
    taken_[stack.memory.get()] = *found;
  }
  return graph_.import(taken_[stack.memory.get()]->buffer);
}

void BatchOutputs::keep(std::size_t first, const std::string& name, gpu::ImageId image, int channels) {
  graph_.section("read back");
  const PixelType type = pixel_type_of(graph_.format_of(image));
  const auto [stack, offset] = result_->place_of(name, first, image.size, channels, type);
  const std::size_t each = stack.bytes_of_view(), bytes = each * image.layers;
  const gpu::BufferId rows = batch_.on_gpu ? on_gpu(stack).part(offset, bytes) : graph_.buffer(bytes);
  const bool has_words = type == PixelType::uint32;
  graph_.compute(shaders::pack_rows)
      .read("floats", has_words ? graph_.placeholder(gpu::Format::r32f) : image)
      .read("words", has_words ? image : graph_.placeholder(gpu::Format::r32u))
      .share(rows)
      .constants(ivec2(image.size.width, image.size.height), static_cast<std::uint32_t>(type), channels)
      .cover(image.size, image.layers);
  if (batch_.on_gpu) return;
  const std::size_t at_once = result_->has_one_size ? image.layers : 1;
  for (std::size_t layer = 0; layer * each < bytes; layer += at_once) {
    result_->unsubmitted.push_back({graph_.download(rows.part(layer * each, at_once * each)),
                                    result_->on_host(name, first + layer, image.size, channels, type)});
  }
}

void BatchOutputs::keep_exposures(std::size_t first, gpu::BufferId exposures) {
  graph_.copy(exposures, graph_.import(exposures_).part(first * sizeof(float), exposures.bytes));
}

gpu::BufferId BatchOutputs::shared_exposures(std::size_t first, std::size_t count) {
  std::vector<std::uint32_t> sources;
  for (const Batch::Member& member : std::span(batch_.members).subspan(first, count))
    sources.push_back(static_cast<std::uint32_t>(member.exposure_from));
  const gpu::BufferId shared = graph_.buffer(count * sizeof(float));
  graph_.compute(shaders::share_exposures)
      .read(graph_.import(exposures_), graph_.upload(gpu::bytes_of(sources)))
      .write(shared)
      .constants(static_cast<std::uint32_t>(count))
      .cover(count);
  return shared;
}

void BatchOutputs::submit() {
  const gpu::Timing timing = result_->times_passes ? gpu::Timing::sections : gpu::Timing::whole;
  result_->parts.push_back({graph_.submit(timing), std::exchange(result_->unsubmitted, {})});
  while (result_->parts.size() > 1 && result_->parts.front().ticket->is_done()) result_->take_part();
}

std::shared_ptr<BatchResult> BatchOutputs::finish() {
  graph_.section("read back");
  const std::size_t count = batch_.members.size();
  result_->scales.resize(count);
  result_->unsubmitted.push_back(
      {graph_.download(shared_exposures(0, count)), std::as_writable_bytes(std::span(result_->scales)).data()});
  for (const auto& [pointer, shared] : taken_) gpu::add_release(graph_, *shared);
  submit();

  // A loop that holds one batch while it asks for the next keeps two sets, and may drop both before it goes on.
  std::size_t spare = 0;
  std::erase_if(pool_, [&](const auto& shared) { return shared.use_count() == 1 && ++spare > taken_.size(); });

  stats.gpu_ms = result_->stats.gpu_ms;
  stats.passes = std::move(result_->stats.passes);
  stats.device = graph_.capabilities().name;
  stats.gpu_bytes = graph_.resident_bytes();
  for (const auto& shared : pool_) stats.gpu_bytes += shared->buffer->bytes;
  result_->stats = stats;
  return result_;
}

}  // namespace rushlight::realtime
