#include "view/batch.hpp"

#include "core/error.hpp"

namespace rushlight {

std::size_t Stack::bytes_of_view() const {
  return std::size_t{type == PixelType::uint8 ? 1u : 4u} * channels * size.width * size.height;
}

BatchResult::Place BatchResult::place_of(const std::string& buffer, std::size_t view, Size size, int channels,
                                         PixelType type) {
  std::vector<Stack>& all = stacks[buffer];
  all.resize(has_one_size ? 1 : exposures.size());
  Stack& stack = all[has_one_size ? 0 : view];
  if (stack.views == 0) stack = {size, channels, type, has_one_size ? exposures.size() : 1};
  if (stack.size != size || stack.channels != channels || stack.type != type)
    fail(ErrorCode::invalid_argument, "views[{}]: its settings give \"{}\" another shape than the first's", view,
         buffer);
  return {stack, has_one_size ? view * stack.bytes_of_view() : 0};
}

std::byte* BatchResult::on_host(const std::string& buffer, std::size_t view, Size size, int channels, PixelType type) {
  const auto [stack, offset] = place_of(buffer, view, size, channels, type);
  // DLPack's readers may take it without a copy only at this alignment.
  constexpr std::align_val_t alignment{256};
  if (!stack.memory) {
    stack.memory.reset(::operator new(stack.views* stack.bytes_of_view(), alignment),
                       [](void* memory) { ::operator delete(memory, alignment); });
  }
  return static_cast<std::byte*>(stack.memory.get()) + offset;
}

void BatchResult::add(std::size_t view, FrameResult& frame) {
  frame.wait();
  for (const auto& [name, image] : frame.images)
    std::ranges::copy(image.bytes(), on_host(name, view, image.size(), image.channels(), image.type()));
  exposures[view] = frame.stats.exposure;
  if (view == 0) {
    stats = frame.stats;
    return;
  }
  stats.cpu_ms += frame.stats.cpu_ms;
  stats.gpu_ms += frame.stats.gpu_ms;
  stats.samples = std::min(stats.samples, frame.stats.samples);
  stats.noise = std::max(stats.noise, frame.stats.noise);
}

std::shared_ptr<FrameResult> BatchResult::frame_of(std::size_t view) {
  wait();
  auto frame = std::make_shared<FrameResult>();
  frame->stats = stats;
  frame->stats.exposure = exposures[view];
  frame->inputs = inputs;
  for (const auto& [name, all] : stacks) {
    const Stack& stack = all[has_one_size ? 0 : view];
    if (stack.cuda_device) fail(ErrorCode::invalid_argument, "the buffers were left on the GPU; read them by DLPack");
    Image& image = frame->images[name] = Image(stack.size, stack.channels, stack.type);
    const std::size_t bytes = stack.bytes_of_view();
    std::copy_n(static_cast<const std::byte*>(stack.memory.get()) + (has_one_size ? view * bytes : 0), bytes,
                image.bytes().begin());
  }
  return frame;
}

}  // namespace rushlight
