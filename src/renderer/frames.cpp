#include <dlpack/dlpack.h>

#include <array>

#include "core/error.hpp"
#include "renderer/backends.hpp"
#include "rushlight/views.hpp"
#include "view/batch.hpp"

namespace rushlight {
namespace {

const Stack& whole_stack(RendererKind kind, BatchResult& result, std::string_view buffer) {
  result.wait();
  const auto found = result.stacks.find(buffer);
  if (found == result.stacks.end()) {
    fail(ErrorCode::invalid_argument, "the frames did not keep \"{}\"; name it in Shot::buffers",
         find_buffer(kind, buffer).name);
  }
  if (!result.has_one_size) fail(ErrorCode::invalid_argument, "the views differ in size; read each one's own frame");
  return found->second.front();
}

/// A tensor, with all that it points to.
struct Exported {
  DLManagedTensor tensor{};
  std::array<std::int64_t, 4> shape{};
  std::shared_ptr<void> memory;
};

}  // namespace

void destroy_tensor(DLManagedTensor* tensor) {
  tensor->deleter(tensor);
}

Frames::Frames(RendererKind kind, std::shared_ptr<BatchResult> result) : kind_(kind), result_(std::move(result)) {}

std::size_t Frames::size() const {
  return result_->exposures.size();
}

Frame Frames::operator[](std::size_t view) const {
  if (view >= size()) fail(ErrorCode::invalid_argument, "view: must be below {}, got {}", size(), view);
  return {kind_, result_->frame_of(view)};
}

ImageStack Frames::stack(std::string_view buffer) const {
  const Stack& stack = whole_stack(kind_, *result_, buffer);
  return {stack.memory.get(), stack.views, stack.size, stack.channels, stack.type, stack.cuda_device};
}

DLManagedTensor* Frames::dlpack(std::string_view buffer) const {
  const Stack& stack = whole_stack(kind_, *result_, buffer);
  auto* const exported = new Exported{
      .shape = {static_cast<std::int64_t>(stack.views), stack.size.height, stack.size.width, stack.channels},
      .memory = stack.memory};
  const DLDataType type = stack.type == PixelType::uint8    ? DLDataType{kDLUInt, 8, 1}
                          : stack.type == PixelType::uint32 ? DLDataType{kDLUInt, 32, 1}
                                                            : DLDataType{kDLFloat, 32, 1};
  exported->tensor = {.dl_tensor = {.data = stack.memory.get(),
                                    .device = {stack.cuda_device ? kDLCUDA : kDLCPU, stack.cuda_device.value_or(0)},
                                    .ndim = stack.channels == 1 ? 3 : 4,
                                    .dtype = type,
                                    .shape = exported->shape.data()},
                      .manager_ctx = exported,
                      .deleter = [](DLManagedTensor* tensor) { delete static_cast<Exported*>(tensor->manager_ctx); }};
  return &exported->tensor;
}

const std::vector<double>& Frames::exposures() const {
  result_->wait();
  return result_->exposures;
}

const FrameStats& Frames::stats() const {
  result_->wait();
  result_->stats.exposure = result_->exposures.front();
  return result_->stats;
}

}  // namespace rushlight
