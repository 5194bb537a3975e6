#pragma once

#include <span>

#include "view/backend.hpp"

// Several views of one scene at one moment, between the public Renderer and each kind of renderer.
namespace rushlight {

/// The jobs are all stills or all frames, and want the same buffers.
struct Batch {
  struct Member {
    Job job;
    std::size_t exposure_from;  ///< Its own place, or that of an earlier one which follows no other.
    bool is_in_sequence;        ///< If not, Shot::view means nothing.
  };

  std::vector<Member> members;
  bool has_one_size = true;
  bool on_gpu = false;
};

/// One buffer of some views of one size.
struct Stack {
  std::size_t bytes_of_view() const;

  Size size;
  int channels = 0;
  PixelType type{};
  std::size_t views = 0;
  std::shared_ptr<void> memory;
  std::optional<int> cuda_device;
};

/// What Frames holds. A backend that finishes later overrides wait().
class BatchResult {
 public:
  BatchResult(std::size_t views, bool of_one_size) : has_one_size(of_one_size), exposures(views) {}
  virtual ~BatchResult() = default;
  /// Fills the stacks, `exposures` and `stats`, if that is still to do.
  virtual void wait() {}

  struct Place {
    Stack& stack;
    std::size_t offset;  ///< In bytes.
  };
  /// Where a view's buffer goes. A new stack has no memory yet. Throws Error if the stack has another shape.
  Place place_of(const std::string& buffer, std::size_t view, Size size, int channels, PixelType type);
  /// The same, with memory on the host.
  std::byte* on_host(const std::string& buffer, std::size_t view, Size size, int channels, PixelType type);

  /// Waits for a view that was rendered alone, and copies it.
  void add(std::size_t view, FrameResult& frame);

  /// A copy of one view. Throws Error if it is not on the host.
  std::shared_ptr<FrameResult> frame_of(std::size_t view);

  bool has_one_size;  ///< Then a buffer has one stack of all views, and otherwise one for each.
  std::map<std::string, std::vector<Stack>, std::less<>> stacks;
  std::vector<double> exposures;
  FrameStats stats;
  Inputs inputs;
};

}  // namespace rushlight
