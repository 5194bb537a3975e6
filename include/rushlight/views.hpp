#pragma once

#include <map>

#include "rushlight/renderer.hpp"

struct DLManagedTensor;

namespace rushlight {

/// One camera of Renderer::render_views().
struct Viewpoint {
  Camera camera;
  std::optional<Camera> next_camera;  ///< As Shot::next_camera.
  std::optional<Size> size;           ///< By default the shot's.
  /// Over the scene's, as Settings::set() takes them. All views run on one `device`, with one kind of `rays`.
  std::map<std::string, std::string> settings;
  /// The place in the list of an earlier view, whose exposure this one takes.
  std::optional<std::size_t> exposure_from;
  /// The sequence that it belongs to, as Shot::view. By default a frame's is the shot's number plus its place in the
  /// list, and a still belongs to none. A still that has one starts it anew, and takes as long as render_still().
  std::optional<std::uint32_t> view;
};

/// One buffer of all views: their rows follow one another with no padding.
struct ImageStack {
  const void* data = nullptr;  ///< It lasts as long as the frames.
  std::size_t views = 0;
  Size size;
  int channels = 0;
  PixelType type{};
  std::optional<int> cuda_device;  ///< Whose memory `data` is, with ViewsOptions::on_gpu.
};

class BatchResult;

/// Calls the deleter of a tensor from Frames::dlpack(), for a caller that lacks DLPack's header.
RUSHLIGHT_API void destroy_tensor(DLManagedTensor* tensor);

/// The frames of several cameras. The GPU may still be at work on them, as on a Frame.
class RUSHLIGHT_API Frames {
 public:
  std::size_t size() const;
  /// One view's. Its statistics are those of the whole batch, but for the exposure.
  Frame operator[](std::size_t view) const;
  /// Throws Error if the views differ in size.
  ImageStack stack(std::string_view buffer = "picture") const;
  /// The same memory for PyTorch, JAX, CuPy or NumPy, of shape (views, height, width), and then channels if it has more
  /// than one. It lasts until the caller calls the tensor's deleter.
  DLManagedTensor* dlpack(std::string_view buffer = "picture") const;
  /// Each view's, as FrameStats::exposure.
  const std::vector<double>& exposures() const;
  const FrameStats& stats() const;

 private:
  friend class Renderer;
  Frames(RendererKind kind, std::shared_ptr<BatchResult> result);

  RendererKind kind_;
  std::shared_ptr<BatchResult> result_;
};

}  // namespace rushlight
