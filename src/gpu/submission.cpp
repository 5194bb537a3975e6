#include "gpu/submission.hpp"

#include <algorithm>
#include <utility>

namespace rushlight::gpu {
namespace {

constexpr std::uint32_t max_sections = 255;
constexpr std::size_t staging_chunk_bytes = 4 << 20;
constexpr std::string_view untimed;

VkResult submit_part(VkQueue queue, VkCommandBuffer part, std::span<const Handover::Semaphore> waits,
                     std::span<const Handover::Semaphore> signals, VkFence fence) {
  std::vector<VkSemaphore> handles;
  std::vector<std::uint64_t> values;
  for (const auto& list : {waits, signals}) {
    for (const auto& [handle, value] : list) {
      handles.push_back(handle);
      values.push_back(value);
    }
  }
  const std::vector<VkPipelineStageFlags> stages(waits.size(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  const auto wait_count = static_cast<std::uint32_t>(waits.size());
  const auto signal_count = static_cast<std::uint32_t>(signals.size());
  const VkTimelineSemaphoreSubmitInfo timelines{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                                .waitSemaphoreValueCount = wait_count,
                                                .pWaitSemaphoreValues = values.data(),
                                                .signalSemaphoreValueCount = signal_count,
                                                .pSignalSemaphoreValues = values.data() + wait_count};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = handles.empty() ? nullptr : &timelines,
                          .waitSemaphoreCount = wait_count,
                          .pWaitSemaphores = handles.data(),
                          .pWaitDstStageMask = stages.data(),
                          .commandBufferCount = 1,
                          .pCommandBuffers = &part,
                          .signalSemaphoreCount = signal_count,
                          .pSignalSemaphores = handles.data() + wait_count};
  return vkQueueSubmit(queue, 1, &info, fence);
}

}  // namespace

Submission::Submission(std::shared_ptr<Device> device) : Submission() {
  device_ = std::move(device);
  descriptors_.emplace(device_);
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = device_->adapter.queue_family};
  check(vkCreateCommandPool(device_->handle, &pool, nullptr, &command_pool_), "create a command pool");
  const VkQueryPoolCreateInfo queries{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                      .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                      .queryCount = max_sections + 1};
  check(vkCreateQueryPool(device_->handle, &queries, nullptr, &timestamps_), "create timestamps");
  const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  check(vkCreateFence(device_->handle, &fence, nullptr, &fence_), "create a fence");
}

Submission::~Submission() {
  try {
    finish();
  } catch (const std::runtime_error&) {
    // The device is lost, and its work with it.
  }
  vkDestroyFence(device_->handle, fence_, nullptr);
  vkDestroyQueryPool(device_->handle, timestamps_, nullptr);
  vkDestroyCommandPool(device_->handle, command_pool_, nullptr);
}

Submission::Staged Submission::stage(std::size_t bytes) {
  bytes = (bytes + 15) / 16 * 16;
  while (staging_chunk_ < staging_.size() && staging_used_ + bytes > staging_[staging_chunk_]->bytes) {
    ++staging_chunk_;
    staging_used_ = 0;
  }
  if (staging_chunk_ == staging_.size()) {
    staging_.push_back(std::make_shared<Buffer>(device_, std::max(bytes, staging_chunk_bytes), Residence::host));
  }
  return {staging_[staging_chunk_], std::exchange(staging_used_, staging_used_ + bytes)};
}

VkCommandBuffer Submission::begin() {
  check(vkResetCommandPool(device_->handle, command_pool_, 0), "reset commands");
  descriptors_->start_frame();
  sections_.clear();
  parts_used_ = 0;
  waiting_part_ = nullptr;
  vkCmdResetQueryPool(begin_part(), timestamps_, 0, max_sections + 1);
  return commands_;
}

VkCommandBuffer Submission::begin_part() {
  if (parts_used_ > 0) check(vkEndCommandBuffer(commands_), "record commands");
  if (parts_used_ == parts_.size()) {
    const VkCommandBufferAllocateInfo one{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = command_pool_, .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(device_->handle, &one, &commands_), "create a command buffer");
    parts_.push_back(commands_);
  }
  commands_ = parts_[parts_used_++];
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands_, &info), "record commands");
  return commands_;
}

VkCommandBuffer Submission::begin_waiting_part() {
  const std::string_view section = sections_.back();
  start_section(untimed);
  waiting_part_ = begin_part();
  start_section(section);
  return commands_;
}

void Submission::start_section(std::string_view name) {
  if (sections_.size() == max_sections || (!sections_.empty() && sections_.back() == name)) return;
  vkCmdWriteTimestamp2(commands_, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, timestamps_, sections_.size());
  sections_.push_back(name);
}

void Submission::submit(FrameResources resources, std::shared_ptr<Ticket> ticket) {
  vkCmdWriteTimestamp2(commands_, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, timestamps_, sections_.size());
  check(vkEndCommandBuffer(commands_), "record commands");
  check(vkResetFences(device_->handle, 1, &fence_), "reset a fence");
  // A call for each, since drivers join the batches of one call.
  for (VkCommandBuffer part : std::span(parts_).first(parts_used_)) {
    const auto& [waits, signals] = resources.handover;
    const bool is_last = part == commands_;
    const std::scoped_lock lock(device_->logical->queue_mutex);
    const VkResult result =
        submit_part(device_->queue, part, std::span(waits).first(part == waiting_part_ ? waits.size() : 0),
                    std::span(signals).first(is_last ? signals.size() : 0), is_last ? fence_ : nullptr);
    // The earlier parts still use the resources.
    if (result != VK_SUCCESS && part != parts_.front()) vkQueueWaitIdle(device_->queue);
    check(result, "submit a frame");
  }
  ticket->submissions_ = static_cast<int>(parts_used_);
  resources_ = std::move(resources);
  ticket_ = std::move(ticket);
  ticket_->running_ = this;
}

bool Submission::is_done() const {
  return !ticket_ || vkGetFenceStatus(device_->handle, fence_) != VK_NOT_READY;
}

void Submission::finish() {
  if (!ticket_) return;
  ticket_->running_ = nullptr;
  check(vkWaitForFences(device_->handle, 1, &fence_, VK_TRUE, UINT64_MAX), "finish a frame");
  read_timestamps();
  ticket_->copy_small_downloads();
  ticket_->join_large_downloads();
  ticket_.reset();
  resources_ = {};

  // Keep the staging memory of an ordinary frame, and give back that of a frame which loaded a scene.
  constexpr std::size_t kept_chunks = 4;
  std::erase_if(staging_, [](const auto& chunk) { return chunk->bytes > kept_chunks * staging_chunk_bytes; });
  staging_.resize(std::min(staging_.size(), kept_chunks));
  staging_chunk_ = staging_used_ = 0;
}

void Submission::read_timestamps() {
  std::vector<std::uint64_t> ticks(sections_.size() + 1);
  check(vkGetQueryPoolResults(device_->handle, timestamps_, 0, ticks.size(), ticks.size() * sizeof ticks[0],
                              ticks.data(), sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read timestamps");
  std::vector<Ticket::Section>& timings = ticket_->timings_;
  for (std::size_t index = 0; index < sections_.size(); ++index) {
    if (sections_[index] == untimed) continue;
    auto timing = std::ranges::find(timings, sections_[index], &Ticket::Section::name);
    if (timing == timings.end()) timing = timings.insert(timing, {sections_[index], 0});
    const std::uint64_t elapsed = ticks[index + 1] - std::min(ticks[index], ticks[index + 1]);  // The clock may wrap.
    timing->ms += static_cast<double>(elapsed) * device_->adapter.nanoseconds_per_tick * 1e-6;
  }
}

bool Ticket::is_done() const {
  return !running_ || running_->is_done();
}

const std::vector<Ticket::Section>& Ticket::timings() {
  if (running_) running_->finish();
  if (timings_.empty()) check(VK_ERROR_DEVICE_LOST, "finish a frame");
  return timings_;
}

std::span<const std::byte> Ticket::bytes(int download) {
  timings();
  const auto& [buffer, bytes, copy, parts] = downloads_[download];
  return {buffer ? buffer->mapped : copy.data(), bytes};
}

void Ticket::copy_small_downloads() {
  constexpr std::size_t small = 256;
  for (auto& [buffer, bytes, copy, parts] : downloads_) {
    if (bytes > small) continue;
    copy.assign(buffer->mapped, buffer->mapped + bytes);
    buffer.reset();
  }
}

void Ticket::join_large_downloads() {
  for (auto& [buffer, bytes, copy, parts] : downloads_) {
    if (!parts.empty()) copy.reserve(bytes);
    for (const auto& part : std::exchange(parts, {})) copy.insert(copy.end(), part->mapped, part->mapped + part->bytes);
  }
}

}  // namespace rushlight::gpu
