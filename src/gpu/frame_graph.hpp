#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include "gpu/capabilities.hpp"
#include "gpu/history.hpp"
#include "gpu/pass.hpp"

namespace rushlight::gpu {

class Buffer;
class Image;
class Submission;

/// The GPU's side of one submitted frame.
class Ticket {
 public:
  struct Section {
    std::string_view name;
    double ms;
  };

  /// Without waiting.
  bool is_done() const;
  /// Waits for the frame. With Timing::whole there is one section.
  const std::vector<Section>& timings();
  /// Waits for the frame. `download` is what FrameGraph::download() returned.
  std::span<const std::byte> bytes(int download);
  /// How many parts the frame was cut into, to keep each short.
  int submissions() const { return submissions_; }

 private:
  friend class FrameGraph;
  friend class Submission;

  struct Download {
    std::shared_ptr<Buffer> buffer;  ///< Null once `copy` has the bytes.
    std::size_t bytes;
    std::vector<std::byte> copy;
    std::vector<std::shared_ptr<Buffer>> parts;  ///< In place of `buffer`, for more than a block.
  };

  /// Frees their buffers for later frames, which would otherwise each allocate one while this ticket is kept.
  void copy_small_downloads();
  void join_large_downloads();

  Submission* running_ = nullptr;
  int submissions_ = 0;
  std::vector<Section> timings_;
  std::vector<Download> downloads_;
};

/// Collects a frame's passes, then gives their resources memory, orders them, places barriers, times and submits them.
/// Ids last until submit(). After an Error, drop the graph and all that was made with it.
class FrameGraph {
 public:
  /// On a GPU 30 times slower than the one that Pass::cost() speaks of, this is under half of a watchdog's 2 seconds.
  static constexpr double safe_submission_ms = 30;

  explicit FrameGraph(std::shared_ptr<Device> device);
  FrameGraph(const FrameGraph&) = delete;
  ~FrameGraph();

  const std::shared_ptr<Device>& device() const;
  const Capabilities& capabilities() const;
  std::uint64_t resident_bytes() const;
  /// If not, running out of the device's own memory is an Error.
  void allow_system_memory(bool allowed);
  /// Whether memory counts for more than time. Few passes then run ahead of their turn, and large ones work in bands.
  void save_memory(bool saves);
  bool saves_memory() const;
  /// What this frame's images and buffers would take so far, were none to share memory.
  std::size_t transient_bytes() const;
  /// How long submit() has stood waiting for earlier frames, in all.
  double waited_ms() const;
  /// How long it has spent on compiling shaders, in all.
  double compiling_seconds() const;

  // For this frame only, with undefined content. Those that are not in use at the same time share memory.
  ImageId image(const ImageSpec& spec);
  ImageId image(Format format, Size size) { return image({format, size}); }
  BufferId buffer(std::size_t bytes);
  /// An empty list with room for `capacity` entries (work_list.glsl).
  BufferId work_list(std::size_t capacity, std::size_t entry_bytes = 8);

  // For as long as the pointer is held, with undefined content at first.
  std::shared_ptr<Image> lasting_image(const ImageSpec& spec);
  std::shared_ptr<Buffer> lasting_buffer(std::size_t bytes);
  ImageId import(const std::shared_ptr<Image>& image);
  BufferId import(const std::shared_ptr<Buffer>& buffer);
  /// One black texel a layer, for a binding that this variant of a shader does not read.
  ImageId placeholder(Format format, bool cube = false);
  Format format_of(ImageId image) const;

  /// Starts a frame of the view whose history this is. It must outlive the calls of previous() for that frame.
  /// `is_rescaled` says that it shows what the last one did, at another resolution.
  void start_view(History& history, bool is_rescaled = false);
  /// Keeps a transient resource, as it is at the end of this frame, for the view's next one. Returns what the view's
  /// last frame kept under that name, or none if it kept nothing of this size. `name` must outlive the history.
  /// In a rescaled frame, one of another size is stretched to this: each texel is the nearest that it had.
  ImageId previous(std::string_view name, ImageId now);
  /// It can be stretched if it is the rows of a `grid` of records that lies over the picture.
  BufferId previous(std::string_view name, BufferId now, Size grid = {});

  /// A copy in host memory, for the GPU to read once.
  BufferId stage(std::span<const std::byte> bytes);
  /// The same, but another thread writes the bytes while the frame is put together. `write` must own what it reads.
  using Writer = std::function<void(std::span<std::byte>)>;
  BufferId stage(std::size_t bytes, Writer write);
  /// A copy in device memory, for the GPU to read often.
  BufferId upload(std::span<const std::byte> bytes);

  /// The passes from here on are timed under this name, which must outlive the frame.
  void section(const char* name);
  /// The passes from here on can run beside those before, whatever memory that takes.
  void start_strand();
  /// The passes from here on run after all others, and after the semaphores to wait for. The frame's end signals.
  void hand_over(Handover handover);
  Pass& compute(const Shader& shader);
  Pass& raster(const Shader& vertex, const Shader& fragment, const Target& target);
  /// For work that is no shader or copy. Declare the buffers that it reads and writes.
  Pass& commands(Commands record);
  void fill(BufferId buffer, std::uint32_t value = 0);
  /// For a few bytes.
  void update(BufferId buffer, std::span<const std::byte> bytes);
  void copy(BufferId from, BufferId to);
  void copy(BufferId from, ImageId to, int layer = 0);
  /// To a part of its first level.
  void copy(BufferId from, ImageId to, int x, int y, Size size);
  /// All of its layers, one after another.
  void copy(ImageId from, BufferId to);
  /// The first `layers` layers, at every level.
  void copy(ImageId from, ImageId to, int layers);
  /// Stretches it, and converts its format.
  void blit(ImageId from, ImageId to);
  /// The same with no filter.
  void blit_nearest(ImageId from, ImageId to);
  void clear(ImageId image);
  /// Fills the smaller levels of some layers from their first.
  void make_mipmaps(ImageId image, int first_layer, int layers);

  // For images that shaders read through the ImageTable, where the graph does not see them.
  /// Keeps it alive until this frame is done.
  void hold(std::shared_ptr<const void> owner);
  /// The passes that use `buffer` from here on wait for all that has been written to `images`.
  void order(std::span<const ImageId> images, BufferId buffer);

  /// Returns the number to give to Ticket::bytes().
  int download(ImageId image);
  int download(BufferId buffer);
  /// What the next submit() will return. Ask nothing of it until then.
  std::shared_ptr<Ticket> next_ticket() const;
  /// Returns at once, unless the GPU is several frames behind.
  std::shared_ptr<Ticket> submit(Timing timing = Timing::sections);

 private:
  Pass& add_pass(Pass::Kind kind);
  Pass& add_first_pass(Pass::Kind kind);
  BufferId stage_in_block(std::span<const std::byte> bytes);
  BufferId add_download(std::size_t bytes);
  void settle_outputs_on_demand();

  struct State;
  std::unique_ptr<State> state_;
};

template <class Item>
std::span<const std::byte> bytes_of(const std::vector<Item>& items) {
  return std::as_bytes(std::span(items));
}

/// For what a FrameGraph::Writer is given.
template <class Item>
std::span<Item> items_in(std::span<std::byte> bytes) {
  return {reinterpret_cast<Item*>(bytes.data()), bytes.size() / sizeof(Item)};
}

template <class Header, class Item>
std::vector<std::byte> with_header(const Header& header, const std::vector<Item>& items) {
  std::vector<std::byte> bytes(sizeof header + items.size() * sizeof(Item));
  std::memcpy(bytes.data(), &header, sizeof header);
  if (!items.empty()) std::memcpy(&bytes[sizeof header], items.data(), items.size() * sizeof(Item));
  return bytes;
}

}  // namespace rushlight::gpu
