#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "gpu/image_spec.hpp"
#include "gpu/shader.hpp"

struct VkCommandBuffer_T;
struct VkSemaphore_T;

namespace rushlight::gpu {

struct FrameResources;
class ShaderEditor;

/// Records Vulkan commands, once the frame's resources have their memory.
using Commands = std::function<void(VkCommandBuffer_T*, const FrameResources&)>;

/// A host's semaphores, round the passes that write its images.
struct Handover {
  struct Semaphore {
    VkSemaphore_T* handle;
    std::uint64_t value;  ///< Of a timeline.
  };
  std::vector<Semaphore> waits, signals;
};

/// An image in this frame's graph.
struct ImageId {
  int index = -1;
  int level = -1;  ///< One mip level, or all.
  Size size;
  int layers = 1;

  explicit operator bool() const { return index >= 0; }
  ImageId at_level(int wanted) const { return {index, wanted, level_size(size, wanted), layers}; }
};

/// A buffer, or part of one, in this frame's graph.
struct BufferId {
  int index = -1;
  std::size_t offset = 0;
  std::size_t bytes = 0;

  explicit operator bool() const { return index >= 0; }
  BufferId part(std::size_t from, std::size_t length) const { return {index, offset + from, length}; }
};

/// What of a frame is timed. A timestamp makes the GPU finish all before it, so timed sections cannot overlap.
enum class Timing { whole, sections };

/// A hint for ordering passes.
enum class Pace {
  steady,
  straggles,  ///< A few of its threads go on long after the rest.
  fills_in,   ///< It had best run beside one that straggles.
};

enum class Access { read, write, share };

enum class DepthTest { nearer, always };  // Depth is reversed: nearer is greater.

/// Where the hardware rasteriser draws, and how.
struct Target {
  ImageId color;  ///< Either may be none; with neither, give `size`.
  ImageId depth;
  Size size;
  bool clear = false;  ///< To zeros.
  bool cull_back_faces = false;
  DepthTest depth_test = DepthTest::nearer;
};

/// The values of a shader's VARIANT constants.
using Variant = std::array<std::uint32_t, 11>;

/// One step of the frame, and all that it touches. See pass.glsl for how the declarations reach a shader.
class Pass {
 public:
  Pass() {
    buffers_.reserve(16);
    constants_.reserve(128);
  }

  /// Takes buffers, and any struct of them that has `void declare(Pass&) const`.
  template <class... Resources>
  Pass& read(const Resources&... resources) {
    (use(resources, false), ...);
    return *this;
  }

  /// The pass may read these too.
  template <class... Resources>
  Pass& write(const Resources&... resources) {
    (use(resources, true), ...);
    return *this;
  }

  /// Buffers that it writes only by atomics or in places that it has reserved. Passes that all do so may run at once.
  template <class... Buffers>
  Pass& share(Buffers... buffers) {
    (buffers_.push_back({buffers, true, true}), ...);
    return *this;
  }

  /// `name` is the image's in the shader. An array is given by naming it for each element in turn.
  Pass& read(const char* name, ImageId image) { return use_image(image, false, name); }
  Pass& write(const char* name, ImageId image) { return use_image(image, true, name); }

  /// Values of four-byte parts, packed one after another.
  template <class... Values>
  Pass& constants(const Values&... values) {
    static_assert(((std::is_trivially_copyable_v<Values> && alignof(Values) == 4) && ...));
    (append(std::as_bytes(std::span(&values, 1))), ...);
    return *this;
  }

  /// The values of the shader's first VARIANT constants. Each combination is a pipeline of its own.
  template <class... Values>
  Pass& variant(Values... values) {
    std::ranges::copy(std::array{static_cast<std::uint32_t>(values)...}, variant_.begin());
    return *this;
  }

  Pass& variant_at(int number, std::uint32_t value) {
    variant_.at(number) = value;
    return *this;
  }

  /// Takes the build of the shader that has RAY_QUERIES defined.
  Pass& with_ray_queries() {
    if (shader_->with_ray_queries) shader_ = shader_->with_ray_queries;
    has_ray_queries_ = true;
    return *this;
  }

  /// Takes the compute or fragment shader as the editor changes it, if there is one.
  Pass& edited_by(const std::shared_ptr<const ShaderEditor>& editor) {
    editor_ = editor;
    return *this;
  }

  /// For outputs that the shader writes only if VARIANT(number) is true. The graph makes it so if another pass uses any
  /// of them, or one is kept for the next frame. Otherwise they take no memory.
  Pass& on_demand(int number, std::vector<ImageId> outputs) {
    on_demand_ = {number, std::move(outputs)};
    return *this;
  }

  /// About the most that each thread takes of a whole fast GPU; for a draw, commands or an indirect dispatch, that all
  /// of it does. The graph cuts long work into several submissions by it.
  Pass& cost(double nanoseconds) {
    nanoseconds_ = nanoseconds;
    return *this;
  }

  Pass& pace(Pace pace) {
    pace_ = pace;
    return *this;
  }

  // One of these ends a compute pass.

  /// A thread for each pixel, in each of `layers`.
  void cover(Size size, int layers = 1);
  void cover(ImageId image, int layers = 1) { cover(image.size, layers); }
  /// A thread for each item, numbered by THREAD_INDEX, in each of `layers`.
  void cover(std::size_t items, int layers = 1);
  /// Whole workgroups.
  void groups(Size count, int layers = 1);

  /// The size of a dispatch or a draw is the command at the start of this buffer.
  void indirect(BufferId command) { indirect_ = command; }
  void draw(std::uint32_t vertices, std::uint32_t instances) { count_ = {vertices, instances, 0}; }

  // For the graph.

  const char* section() const { return section_; }
  bool is_of_handover() const { return is_of_handover_; }
  int strand() const { return strand_; }
  Pace pace() const { return pace_; }

  bool is_transfer() const { return !shader_; }
  /// Calls `visit(id, access)` for each image and buffer.
  template <class Visit>
  void for_each_use(Visit&& visit) const {
    for (const ImageUse& use : images_) visit(use.id, use.written ? Access::write : Access::read);
    for (const auto& [id, written, shared] : buffers_)
      visit(id, shared ? Access::share : written ? Access::write : Access::read);
    if (target_.color) visit(target_.color, Access::write);
    if (target_.depth) visit(target_.depth, Access::write);
    if (indirect_) visit(indirect_, Access::read);
  }

 private:
  friend class FrameGraph;
  friend class Recorder;

  enum class Kind {
    compute,
    raster,
    fill,
    update,
    copy,
    upload_image,
    download_image,
    clear_image,
    copy_image,
    blit,
    blit_nearest,
    commands,
    order
  };
  enum class Unit { threads, items, groups };

  struct ImageUse {
    ImageId id;
    bool written;
    std::string_view name;
  };
  struct BufferUse {
    BufferId id;
    bool written;
    bool shared = false;
  };
  struct OnDemand {
    int variant = 0;
    std::vector<ImageId> outputs;
  };

  Pass& use_image(ImageId image, bool written, std::string_view name = {}) {
    images_.push_back({image, written, name});
    return *this;
  }
  void use(ImageId image, bool written) = delete;  // It needs its name.
  void use(BufferId buffer, bool written) { buffers_.push_back({buffer, written}); }
  template <class Group>
  void use(const Group& group, bool) {
    group.declare(*this);
  }
  void append(std::span<const std::byte> bytes) { constants_.insert(constants_.end(), bytes.begin(), bytes.end()); }

  Kind kind_ = Kind::compute;
  const char* section_ = "";
  bool is_of_handover_ = false;
  int strand_ = 0;
  Pace pace_ = Pace::steady;

  const Shader* shader_ = nullptr;
  const Shader* fragment_ = nullptr;
  std::shared_ptr<const ShaderEditor> editor_;
  bool has_ray_queries_ = false;
  Commands commands_;
  Target target_;
  Variant variant_{};
  OnDemand on_demand_;
  std::optional<double> nanoseconds_;
  std::vector<ImageUse> images_;  // By name, once the frame is submitted.
  std::vector<BufferUse> buffers_;
  std::vector<std::byte> constants_;
  std::array<std::uint32_t, 3> count_{};  // For transfers: a fill value, or a first layer and how many.
  Unit unit_ = Unit::groups;
  BufferId indirect_;
};

inline void Pass::groups(Size count, int layers) {
  count_ = {static_cast<std::uint32_t>(count.width), static_cast<std::uint32_t>(count.height),
            static_cast<std::uint32_t>(layers)};
}

inline void Pass::cover(Size size, int layers) {
  groups(size, layers);
  unit_ = Unit::threads;
}

inline void Pass::cover(std::size_t items, int layers) {
  count_ = {static_cast<std::uint32_t>(items), 1, static_cast<std::uint32_t>(layers)};
  unit_ = Unit::items;
}

}  // namespace rushlight::gpu
