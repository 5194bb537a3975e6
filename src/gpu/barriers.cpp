// The Recorder's barriers. They cut the frame into steps: the passes of one step touch nothing that another of them
// writes, and each step waits for all before it. Drivers wait for whole pipelines anyway, so finer ones gain nothing.
#include "gpu/recorder.hpp"

namespace rushlight::gpu {
namespace {

constexpr VkPipelineStageFlags2 all_stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
constexpr VkAccessFlags2 all_writes = VK_ACCESS_2_MEMORY_WRITE_BIT;
constexpr VkAccessFlags2 all_access = VK_ACCESS_2_MEMORY_READ_BIT | all_writes;

}  // namespace

void Recorder::place_barriers(const Pass& pass) {
  const FrameResources& resources = *resources_;
  const auto for_each_use = [&](auto buffer, auto image) {
    if (pass.indirect_) buffer(resources[pass.indirect_], false);
    if (pass.shader_) buffer(*arguments_, false);
    for (const auto& [id, written] : pass.buffers_) buffer(resources[id], written);
    for (const auto& [id, written] : pass.images_) image(resources[id], written, VK_IMAGE_LAYOUT_GENERAL);
    if (pass.target_.color) image(resources[pass.target_.color], true, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    if (pass.target_.depth)
      image(resources[pass.target_.depth], true, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
  };

  bool conflicts = false;
  std::vector<VkImageMemoryBarrier2> transitions;
  const auto look = [&](Resource& resource, bool written) {
    conflicts |= (written ? resource.last_used : resource.last_written) == step_;
  };
  for_each_use(look, [&](Image& image, bool written, VkImageLayout layout) {
    look(image, written);
    if (image.layout == layout) return;
    transitions.push_back({VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2, nullptr, all_stages, all_writes, all_stages,
                           all_access, std::exchange(image.layout, layout), layout, VK_QUEUE_FAMILY_IGNORED,
                           VK_QUEUE_FAMILY_IGNORED, image.handle, image.range()});
  });
  if (conflicts || !transitions.empty()) end_step(transitions);

  const auto mark = [&](Resource& resource, bool written, auto...) {
    resource.last_used = step_;
    if (written) resource.last_written = step_;
  };
  for_each_use(mark, mark);
}

void Recorder::end_step(std::span<const VkImageMemoryBarrier2> transitions, bool ends_frame) {
  const VkMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                 .srcStageMask = all_stages,
                                 .srcAccessMask = all_writes,
                                 .dstStageMask = all_stages | (ends_frame ? VK_PIPELINE_STAGE_2_HOST_BIT : 0),
                                 .dstAccessMask = all_access};
  const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                              .memoryBarrierCount = 1,
                              .pMemoryBarriers = &barrier,
                              .imageMemoryBarrierCount = static_cast<std::uint32_t>(transitions.size()),
                              .pImageMemoryBarriers = transitions.data()};
  vkCmdPipelineBarrier2(commands_, &info);
  ++step_;
}

}  // namespace rushlight::gpu
