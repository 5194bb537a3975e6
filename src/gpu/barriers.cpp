// The Recorder's barriers, between the steps of a frame.
#include <algorithm>

#include "gpu/recorder.hpp"

namespace rushlight::gpu {
namespace {

constexpr VkPipelineStageFlags2 all_stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
constexpr VkAccessFlags2 all_writes = VK_ACCESS_2_MEMORY_WRITE_BIT;
constexpr VkAccessFlags2 all_access = VK_ACCESS_2_MEMORY_READ_BIT | all_writes;

}  // namespace

void Recorder::place_barrier(const Step& next) {
  VkMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                           .srcStageMask = all_stages,
                           .srcAccessMask = all_writes,
                           .dstStageMask = all_stages | (next.empty() ? VK_PIPELINE_STAGE_2_HOST_BIT : 0),
                           .dstAccessMask = all_access};
  // Between dispatches a narrower one will do, at half the cost. The next full one covers all that came before it.
  const bool computes =
      !next.empty() && std::ranges::all_of(next, [](const Pass* pass) { return pass->kind_ == Pass::Kind::compute; });
  if (std::exchange(last_step_computed_, computes) && computes) {
    barrier.srcStageMask = barrier.dstStageMask = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    barrier.srcAccessMask = VK_ACCESS_2_SHADER_WRITE_BIT;
    barrier.dstAccessMask = VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT;
    if (std::ranges::any_of(next, [](const Pass* pass) { return static_cast<bool>(pass->indirect_); })) {
      barrier.dstStageMask |= VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT;
      barrier.dstAccessMask |= VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT;
    }
  }

  std::vector<VkImageMemoryBarrier2> transitions;
  const auto change_layout = [&](Image& image, VkImageLayout layout) {
    if (image.layout == layout) return;
    transitions.push_back({VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2, nullptr, barrier.srcStageMask,
                           barrier.srcAccessMask, barrier.dstStageMask, barrier.dstAccessMask,
                           std::exchange(image.layout, layout), layout, VK_QUEUE_FAMILY_IGNORED,
                           VK_QUEUE_FAMILY_IGNORED, image.handle, image.range()});
  };
  const auto need = [&](ImageId id, VkImageLayout layout) {
    if (!id) return;
    auto& [spec, image, is_overwritten] = resources_->images[id.index];
    if (std::exchange(is_overwritten, false)) image->layout = VK_IMAGE_LAYOUT_UNDEFINED;
    change_layout(*image, layout);
  };
  for (const Pass* pass : next) {
    for (const auto& use : pass->images_) need(use.id, VK_IMAGE_LAYOUT_GENERAL);
    need(pass->target_.color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    need(pass->target_.depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
  }
  if (next.empty()) {
    for (const auto& entry : resources_->images) {
      if (entry.resource && entry.resource->final_layout) change_layout(*entry.resource, *entry.resource->final_layout);
    }
  }
  const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                              .memoryBarrierCount = 1,
                              .pMemoryBarriers = &barrier,
                              .imageMemoryBarrierCount = static_cast<std::uint32_t>(transitions.size()),
                              .pImageMemoryBarriers = transitions.data()};
  vkCmdPipelineBarrier2(commands_, &info);
}

}  // namespace rushlight::gpu
