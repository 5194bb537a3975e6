#include "view/batch.hpp"

#include <cstring>

#include "core/error.hpp"
#include "optics/exposure.h"

namespace rushlight {

std::size_t Stack::bytes_of_view() const {
  return std::size_t{type == PixelType::uint8 ? 1u : 4u} * channels * size.width * size.height;
}

BatchResult::BatchResult(const Batch& batch) : exposures(batch.members.size()) {
  has_one_size = std::ranges::all_of(batch.members, [&](const Batch::Member& member) {
    return member.job.shot.size == batch.members.front().job.shot.size;
  });
}

BatchResult::Place BatchResult::place_of(const std::string& buffer, std::size_t view, Size size, int channels,
                                         PixelType type) {
  std::vector<Stack>& all = stacks[buffer];
  all.resize(has_one_size ? 1 : exposures.size());
  Stack& stack = all[has_one_size ? 0 : view];
  if (stack.views == 0) stack = {size, channels, type, has_one_size ? exposures.size() : 1};
  if (stack.size != size || stack.channels != channels || stack.type != type)
    fail(ErrorCode::invalid_argument, "views[{}]: its settings give \"{}\" another shape than the first's", view, buffer);
  return {stack, has_one_size ? view * stack.bytes_of_view() : 0};
}

std::byte* BatchResult::on_host(const std::string& buffer, std::size_t view, Size size, int channels, PixelType type) {
  const auto [stack, offset] = place_of(buffer, view, size, channels, type);
  // DLPack's readers may take it without a copy only at this alignment.
  constexpr std::align_val_t alignment{256};
  if (!stack.memory) {
    stack.memory.reset(::operator new(stack.views * stack.bytes_of_view(), alignment),
                       [](void* memory) { ::operator delete(memory, alignment); });
  }
  return static_cast<std::byte*>(stack.memory.get()) + offset;
}

std::shared_ptr<BatchResult> Backend::render_batch(const Batch& batch) {
  if (batch.on_gpu) fail(ErrorCode::invalid_argument, "on_gpu: only the real-time renderer leaves its buffers there");
  auto result = std::make_shared<BatchResult>(batch);
  for (std::size_t view = 0; view < batch.members.size(); ++view) {
    Job job = batch.members[view].job;
    if (const std::size_t from = batch.members[view].exposure_from; from != view)
      job.exposure = optics::exposure_from_ev100(static_cast<float>(result->exposures[from]));
    const std::shared_ptr<FrameResult> frame = render(job);
    frame->wait();
    for (const auto& [name, image] : frame->images) {
      std::memcpy(result->on_host(name, view, image.size(), image.channels(), image.type()), image.bytes().data(),
                  image.bytes().size());
    }
    result->exposures[view] = frame->stats.exposure;
    FrameStats& stats = result->stats;
    if (view == 0) {
      stats = frame->stats;
      continue;
    }
    stats.cpu_ms += frame->stats.cpu_ms;
    stats.gpu_ms += frame->stats.gpu_ms;
    stats.samples = std::min(stats.samples, frame->stats.samples);
    stats.noise = std::max(stats.noise, frame->stats.noise);
  }
  return result;
}

}  // namespace rushlight
