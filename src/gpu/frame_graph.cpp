#include "gpu/frame_graph.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <utility>

#include "gpu/recorder.hpp"
#include "gpu/staging_writers.hpp"
#include "gpu/transient_pool.hpp"
#include "shaders/gpu.hpp"

namespace rushlight::gpu {
namespace {

// What passes may take by running ahead of their turn.
constexpr std::size_t usual_early_bytes = 512 << 20, early_bytes_when_saving = 8 << 20;

// Sizes that vary a little from frame to frame fall in one class, and so reuse one buffer. It wastes at most a quarter
// of a large buffer, and half of a small one.
std::size_t size_class(std::size_t bytes) {
  const std::size_t whole = std::bit_ceil(std::max<std::size_t>(bytes, 4096));
  const std::size_t step = whole > (4 << 20) ? whole / 8 : whole;
  return std::max<std::size_t>((bytes + step - 1) / step, 1) * step;
}

template <class Entry, class Resource>
int find_or_add(std::vector<Entry>& entries, Entry entry, const Resource& resource) {
  auto found = std::ranges::find(entries, resource, &Entry::resource);
  if (found == entries.end()) found = entries.insert(found, std::move(entry));
  return static_cast<int>(found - entries.begin());
}

}  // namespace

struct FrameGraph::State {
  std::shared_ptr<Device> device;
  TransientPool transients{device};
  Recorder recorder{device};
  std::vector<std::shared_ptr<Image>> placeholders;
  std::vector<std::shared_ptr<Buffer>> download_buffers;
  // One being built, and two in flight. They come last, so that they finish before anything else is destroyed.
  std::array<Submission, 3> submissions{Submission(device), Submission(device), Submission(device)};
  std::size_t frame = 0;
  double waited_ms = 0;

  std::deque<Pass> passes;
  FrameResources resources;
  std::shared_ptr<Ticket> ticket = std::make_shared<Ticket>();
  const char* section = "changes";
  bool is_handing_over = false;
  bool saves_memory = false;
  int strand = 0;
  History* history = nullptr;
  std::weak_ptr<const void> view;
  // Small uploads share one buffer, and one copy.
  std::vector<std::byte> uploads;
  BufferId upload_buffer;
  StagingWriters writers;  // They finish before the submissions' memory is freed.

  Submission& submission() { return submissions[frame % submissions.size()]; }
};

FrameGraph::FrameGraph(std::shared_ptr<Device> device) : state_(new State{std::move(device)}) {}
FrameGraph::~FrameGraph() = default;

const std::shared_ptr<Device>& FrameGraph::device() const {
  return state_->device;
}

const Capabilities& FrameGraph::capabilities() const {
  return state_->device->adapter.capabilities;
}

std::uint64_t FrameGraph::resident_bytes() const {
  return state_->device->resident_bytes;
}

void FrameGraph::allow_system_memory(bool allowed) {
  state_->device->memory.may_spill = allowed;
}

void FrameGraph::save_memory(bool saves) {
  state_->saves_memory = saves;
}

bool FrameGraph::saves_memory() const {
  return state_->saves_memory;
}

std::size_t FrameGraph::transient_bytes() const {
  const FrameResources& all = state_->resources;
  std::size_t bytes = 0;
  for (std::size_t number = 0; number < all.count(); ++number) bytes += all.lasting(number) ? 0 : all.bytes(number);
  return bytes;
}

double FrameGraph::compiling_seconds() const {
  return state_->recorder.compiling_seconds();
}

double FrameGraph::waited_ms() const {
  return state_->waited_ms;
}

ImageId FrameGraph::image(const ImageSpec& spec) {
  state_->resources.images.push_back({spec});
  return {static_cast<int>(state_->resources.images.size() - 1), -1, spec.size, spec.layers};
}

BufferId FrameGraph::buffer(std::size_t bytes) {
  state_->resources.buffers.push_back({size_class(bytes)});
  return {static_cast<int>(state_->resources.buffers.size() - 1), 0, bytes};
}

BufferId FrameGraph::work_list(std::size_t capacity, std::size_t entry_bytes) {
  constexpr std::array<std::uint32_t, 4> empty{0, 1, 1, 0};
  const BufferId list = buffer(sizeof empty + capacity * entry_bytes);
  update(list, std::as_bytes(std::span(empty)));
  return list;
}

std::shared_ptr<Image> FrameGraph::lasting_image(const ImageSpec& spec) {
  return std::make_shared<Image>(state_->device, spec);
}

std::shared_ptr<Buffer> FrameGraph::lasting_buffer(std::size_t bytes) {
  return std::make_shared<Buffer>(state_->device, bytes, Residence::device);
}

ImageId FrameGraph::import(const std::shared_ptr<Image>& image) {
  return {find_or_add(state_->resources.images, {image->spec, image}, image), -1, image->spec.size, image->spec.layers};
}

BufferId FrameGraph::import(const std::shared_ptr<Buffer>& buffer) {
  return {find_or_add(state_->resources.buffers, {buffer->bytes, buffer}, buffer), 0, buffer->bytes};
}

ImageId FrameGraph::placeholder(Format format, bool cube) {
  const ImageSpec spec{.format = format, .size = {1, 1}, .layers = cube ? 6 : 1, .cube = cube};
  for (const std::shared_ptr<Image>& image : state_->placeholders) {
    if (image->spec == spec) return import(image);
  }
  const ImageId image = import(state_->placeholders.emplace_back(lasting_image(spec)));
  // It goes first, because the caller may be half way through declaring the pass that reads it.
  add_first_pass(Pass::Kind::clear_image).use_image(image, true);
  return image;
}

Format FrameGraph::format_of(ImageId image) const {
  return state_->resources.images[image.index].spec.format;
}

void FrameGraph::start_view(History& history, bool is_rescaled) {
  history.advance(is_rescaled);
  state_->history = &history;
  state_->view = history.lifetime_;
}

ImageId FrameGraph::previous(std::string_view name, ImageId now) {
  const ImageSpec spec = state_->resources.images[now.index].spec;
  const auto& kept = state_->history->keep(name, spec, [&] { return lasting_image(spec); });
  state_->resources.images[now.index].resource = kept.now;
  if (!kept.outgrown) return kept.has_before ? import(kept.before) : ImageId{};
  const ImageId stretched = image(spec);
  blit_nearest(import(kept.outgrown), stretched);
  return stretched;
}

BufferId FrameGraph::previous(std::string_view name, BufferId now, Size grid) {
  const auto& kept =
      state_->history->keep(name, History::BufferSpec{now.bytes, grid}, [&] { return lasting_buffer(now.bytes); });
  state_->resources.buffers[now.index] = {now.bytes, kept.now};
  if (!kept.outgrown || grid == Size{}) return kept.has_before ? import(kept.before) : BufferId{};
  const BufferId stretched = buffer(now.bytes);
  const auto words = static_cast<std::uint32_t>(now.bytes / sizeof(std::uint32_t));
  compute(shaders::stretch_records)
      .read(import(kept.outgrown))
      .write(stretched)
      .constants(kept.outgrown_spec.grid, grid, words / (grid.width * grid.height))
      .cover(words);
  return stretched;
}

BufferId FrameGraph::stage(std::span<const std::byte> bytes) {
  const std::size_t block = capabilities().max_block_bytes;
  if (bytes.size() <= block) return stage_in_block(bytes);
  // Only device memory can span blocks. The copies go first, as a placeholder's clearing does.
  const BufferId whole = import(lasting_buffer(bytes.size()));
  for (std::size_t offset = 0; offset < bytes.size(); offset += block) {
    const BufferId part = stage_in_block(bytes.subspan(offset, std::min(block, bytes.size() - offset)));
    add_first_pass(Pass::Kind::copy).read(part).write(whole.part(offset, part.bytes));
  }
  return whole;
}

BufferId FrameGraph::stage(std::size_t bytes, Writer write) {
  constexpr std::size_t bytes_worth_a_task = 4096;
  if (bytes > capabilities().max_block_bytes) {
    std::vector<std::byte> whole(bytes);
    write(whole);
    return stage(whole);
  }
  const auto [buffer, offset] = state_->submission().stage(bytes);
  const std::span room(buffer->mapped + offset, bytes);
  bytes < bytes_worth_a_task ? write(room) : state_->writers.start(std::move(write), room);
  return import(buffer).part(offset, bytes);
}

BufferId FrameGraph::stage_in_block(std::span<const std::byte> bytes) {
  const auto [buffer, offset] = state_->submission().stage(bytes.size());
  // GCC 12's ranges::copy() takes constant bytes one at a time.
  std::copy(bytes.begin(), bytes.end(), buffer->mapped + offset);
  return import(buffer).part(offset, bytes.size());
}

BufferId FrameGraph::upload(std::span<const std::byte> bytes) {
  constexpr std::size_t max_shared_bytes = 64 << 10, alignment = 16;
  if (bytes.size() > max_shared_bytes) {
    const BufferId resident = buffer(bytes.size());
    copy(stage(bytes), resident);
    return resident;
  }
  std::vector<std::byte>& all = state_->uploads;
  if (all.empty()) state_->upload_buffer = buffer(0);
  const std::size_t offset = all.size();
  all.resize(offset + (bytes.size() / alignment + 1) * alignment);
  std::copy(bytes.begin(), bytes.end(), &all[offset]);
  return state_->upload_buffer.part(offset, bytes.size());
}

void FrameGraph::section(const char* name) {
  state_->section = name;
}

void FrameGraph::hand_over(Handover handover) {
  state_->resources.handover = std::move(handover);
  state_->is_handing_over = true;
  // The semaphores count even if no other pass follows.
  add_pass(Pass::Kind::order);
}

void FrameGraph::start_strand() {
  ++state_->strand;
  section("changes");
}

Pass& FrameGraph::add_pass(Pass::Kind kind) {
  Pass& pass = state_->passes.emplace_back();
  pass.kind_ = kind;
  pass.section_ = state_->section;
  pass.is_of_handover_ = state_->is_handing_over;
  pass.strand_ = state_->strand;
  return pass;
}

Pass& FrameGraph::add_first_pass(Pass::Kind kind) {
  Pass& pass = state_->passes.emplace_front();
  pass.kind_ = kind;
  pass.section_ = "changes";
  return pass;
}

Pass& FrameGraph::compute(const Shader& shader) {
  Pass& pass = add_pass(Pass::Kind::compute);
  pass.shader_ = &shader;
  return pass;
}

Pass& FrameGraph::raster(const Shader& vertex, const Shader& fragment, const Target& target) {
  Pass& pass = add_pass(Pass::Kind::raster);
  pass.shader_ = &vertex;
  pass.fragment_ = &fragment;
  pass.target_ = target;
  return pass;
}

Pass& FrameGraph::commands(Commands record) {
  Pass& pass = add_pass(Pass::Kind::commands);
  pass.commands_ = std::move(record);
  return pass;
}

void FrameGraph::fill(BufferId buffer, std::uint32_t value) {
  if (buffer.bytes > 0) add_pass(Pass::Kind::fill).write(buffer).count_[0] = value;
}

void FrameGraph::update(BufferId buffer, std::span<const std::byte> bytes) {
  add_pass(Pass::Kind::update).write(buffer).append(bytes);
}

void FrameGraph::copy(BufferId from, BufferId to) {
  if (from.bytes > 0) add_pass(Pass::Kind::copy).read(from).write(to);
}

void FrameGraph::copy(BufferId from, ImageId to, int layer) {
  add_pass(Pass::Kind::upload_image).read(from).use_image(to, true).groups({layer, 1});
}

void FrameGraph::copy(BufferId from, ImageId to, int x, int y, Size size) {
  to.size = size;
  add_pass(Pass::Kind::upload_image).read(from).use_image(to, true).constants(VkOffset3D{x, y, 0}).groups({0, 1});
}

void FrameGraph::copy(ImageId from, BufferId to) {
  add_pass(Pass::Kind::download_image).use_image(from, false).write(to).groups({0, from.layers});
}

void FrameGraph::copy(ImageId from, ImageId to, int layers) {
  for (int level = 0; level < state_->resources.images[from.index].spec.levels; ++level) {
    add_pass(Pass::Kind::copy_image)
        .use_image(from.at_level(level), false)
        .use_image(to.at_level(level), true)
        .groups({0, layers});
  }
}

void FrameGraph::blit(ImageId from, ImageId to) {
  add_pass(Pass::Kind::blit).use_image(from, false).use_image(to, true).groups({0, 1});
}

void FrameGraph::blit_nearest(ImageId from, ImageId to) {
  add_pass(Pass::Kind::blit_nearest).use_image(from, false).use_image(to, true).groups({0, 1});
}

void FrameGraph::clear(ImageId image) {
  add_pass(Pass::Kind::clear_image).use_image(image, true);
}

void FrameGraph::make_mipmaps(ImageId image, int first_layer, int layers) {
  for (int level = 1; level < state_->resources.images[image.index].spec.levels; ++level) {
    add_pass(Pass::Kind::blit)
        .use_image(image.at_level(level - 1), false)
        .use_image(image.at_level(level), true)
        .groups({first_layer, layers});
  }
}

void FrameGraph::hold(std::shared_ptr<const void> owner) {
  state_->resources.held.push_back(std::move(owner));
}

void FrameGraph::order(std::span<const ImageId> images, BufferId buffer) {
  if (images.empty()) return;
  Pass& pass = add_pass(Pass::Kind::order).write(buffer);
  for (const ImageId image : images) pass.use_image(image, false);
}

BufferId FrameGraph::add_download(std::size_t bytes) {
  constexpr std::size_t max_spare = 32;
  auto& pool = state_->download_buffers;
  const auto is_free = [](const std::shared_ptr<Buffer>& buffer) { return buffer.use_count() == 1; };
  auto found = std::ranges::find_if(pool, [&](const std::shared_ptr<Buffer>& buffer) {
    return is_free(buffer) && buffer->bytes == size_class(bytes);
  });
  if (found == pool.end()) {
    if (pool.size() > max_spare) std::erase_if(pool, is_free);
    found = pool.insert(pool.end(), std::make_shared<Buffer>(state_->device, size_class(bytes), Residence::host));
  }
  state_->ticket->downloads_.push_back({*found, bytes});
  return import(*found).part(0, bytes);
}

int FrameGraph::download(ImageId image) {
  const std::size_t texel = bytes_per_texel(state_->resources.images[image.index].spec.format);
  const std::size_t bytes = texel * image.size.width * image.size.height;
  const bool in_parts = bytes > capabilities().max_block_bytes;
  const BufferId rows = in_parts ? buffer(bytes) : add_download(bytes);
  add_pass(Pass::Kind::download_image).use_image(image, false).write(rows).groups({0, 1});
  return in_parts ? download(rows) : static_cast<int>(state_->ticket->downloads_.size() - 1);
}

int FrameGraph::download(BufferId buffer) {
  const std::size_t block = capabilities().max_block_bytes;
  if (buffer.bytes <= block) {
    copy(buffer, add_download(buffer.bytes));
  } else {
    Ticket::Download& download = state_->ticket->downloads_.emplace_back(Ticket::Download{.bytes = buffer.bytes});
    for (std::size_t offset = 0; offset < buffer.bytes; offset += block) {
      const std::size_t bytes = std::min(block, buffer.bytes - offset);
      download.parts.push_back(std::make_shared<Buffer>(state_->device, bytes, Residence::host));
      copy(buffer.part(offset, bytes), import(download.parts.back()));
    }
  }
  return static_cast<int>(state_->ticket->downloads_.size() - 1);
}

void FrameGraph::settle_outputs_on_demand() {
  std::vector<FrameResources::ImageEntry>& images = state_->resources.images;
  std::vector<int> uses(images.size());
  for (const Pass& pass : state_->passes) {
    for (const Pass::ImageUse& use : pass.images_) ++uses[use.id.index];
  }
  for (Pass& pass : state_->passes) {
    const auto& [variant, outputs] = pass.on_demand_;
    if (outputs.empty()) continue;
    const bool wanted =
        std::ranges::any_of(outputs, [&](ImageId id) { return uses[id.index] > 1 || images[id.index].resource; });
    pass.variant_at(variant, wanted);
    if (wanted) continue;
    for (const ImageId id : outputs) images[id.index].spec.size = {1, 1};
  }
}

std::shared_ptr<Ticket> FrameGraph::next_ticket() const {
  return state_->ticket;
}

std::shared_ptr<Ticket> FrameGraph::submit(Timing timing) {
  State& state = *state_;
  if (!state.uploads.empty()) {
    state.resources.buffers[state.upload_buffer.index].spec = size_class(state.uploads.size());
    add_first_pass(Pass::Kind::copy).read(stage(state.uploads)).write(state.upload_buffer);
    state.uploads.clear();
  }
  settle_outputs_on_demand();
  for (Pass& pass : state.passes) {
    if (!pass.is_transfer()) std::ranges::stable_sort(pass.images_, {}, &Pass::ImageUse::name);
  }
  const std::vector<Step> steps =
      schedule(state.passes, state.resources, timing, state.saves_memory ? early_bytes_when_saving : usual_early_bytes);
  state.transients.assign(steps, state.resources, state.view);
  state.recorder.record(steps, state.resources, state.submission(), timing);
  state.writers.wait();
  state.submission().submit(std::exchange(state.resources, {}), state.ticket);
  state.passes.clear();
  section("changes");
  state.strand = 0;
  state.is_handing_over = false;
  ++state.frame;

  const auto start = std::chrono::steady_clock::now();
  state.submission().finish();
  state.waited_ms += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  return std::exchange(state.ticket, std::make_shared<Ticket>());
}

}  // namespace rushlight::gpu
