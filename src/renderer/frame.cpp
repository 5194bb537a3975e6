#include "core/error.hpp"
#include "renderer/backends.hpp"
#include "renderer/visualize.hpp"

namespace rushlight {

Frame::Frame(RendererKind kind, std::shared_ptr<FrameResult> result) : kind_(kind), result_(std::move(result)) {}

const Image& Frame::image(std::string_view buffer) const {
  result_->wait();
  if (const auto found = result_->images.find(buffer); found != result_->images.end()) return found->second;
  fail(ErrorCode::invalid_argument, "the frame did not keep \"{}\"; name it in Shot::buffers",
       find_buffer(kind_, buffer).name);
}

Image Frame::picture(std::string_view buffer) const {
  return visualize(image(buffer), find_buffer(kind_, buffer).look);
}

const FrameStats& Frame::stats() const {
  result_->wait();
  return result_->stats;
}

}  // namespace rushlight
