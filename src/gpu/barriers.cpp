// The Recorder's barriers. Each pass waits for what it depends on, in one global memory barrier.
#include "gpu/recorder.hpp"

namespace rushlight::gpu {

void Recorder::wait_for(Resource& resource, VkPipelineStageFlags2 stages, VkAccessFlags2 access, bool written) {
  Hazards& hazards = resource.hazards;
  const bool must_wait = written ? (hazards.write_stages | hazards.read_stages) != 0
                                 : hazards.write_stages != 0 && (stages & ~hazards.read_stages) != 0;
  if (must_wait) {
    barrier_.srcStageMask |= hazards.write_stages | (written ? hazards.read_stages : 0);
    barrier_.srcAccessMask |= hazards.write_access;
    barrier_.dstStageMask |= stages;
    barrier_.dstAccessMask |= access;
  }
  if (written) {
    hazards = {stages, access, 0, hazards.layout};
  } else {
    hazards.read_stages |= stages;
  }
}

void Recorder::wait_for(Image& image, VkImageLayout layout, VkPipelineStageFlags2 stages, VkAccessFlags2 access,
                        bool written) {
  Hazards& hazards = image.hazards;
  if (hazards.layout == layout) {
    wait_for(image, stages, access, written);
    return;
  }
  transitions_.push_back({.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                          .srcStageMask = hazards.write_stages | hazards.read_stages,
                          .srcAccessMask = hazards.write_access,
                          .dstStageMask = stages,
                          .dstAccessMask = access,
                          .oldLayout = hazards.layout,
                          .newLayout = layout,
                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                          .image = image.handle,
                          .subresourceRange = image.range()});
  // A change of layout is a write, which other stages must still wait for.
  hazards = {stages, written ? access : 0, written ? 0 : stages, layout};
}

void Recorder::place_barriers(const Pass& pass) {
  const bool shaded = pass.shader_ != nullptr;
  const VkPipelineStageFlags2 stages =
      pass.fragment_ ? VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT
      : shaded       ? VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT
                     : VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT;
  const VkAccessFlags2 read = shaded ? VK_ACCESS_2_SHADER_READ_BIT : VK_ACCESS_2_TRANSFER_READ_BIT;
  const VkAccessFlags2 write = read | (shaded ? VK_ACCESS_2_SHADER_WRITE_BIT : VK_ACCESS_2_TRANSFER_WRITE_BIT);
  const FrameResources& resources = *resources_;

  if (pass.indirect_) {
    wait_for(resources[pass.indirect_], VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT,
             false);
  }
  if (shaded) wait_for(*arguments_, stages, VK_ACCESS_2_UNIFORM_READ_BIT, false);
  // Reads go first: a pass may read one part of a resource and write another, and later passes wait for the write.
  for (const bool writes : {false, true}) {
    for (const auto& [id, written] : pass.buffers_) {
      if (written == writes) wait_for(resources[id], stages, written ? write : read, written);
    }
    for (const auto& [id, written] : pass.images_) {
      if (written == writes) wait_for(resources[id], VK_IMAGE_LAYOUT_GENERAL, stages, written ? write : read, written);
    }
  }
  if (pass.target_.color) {
    wait_for(resources[pass.target_.color], VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
             VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
             VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT, true);
  }
  if (pass.target_.depth) {
    wait_for(resources[pass.target_.depth], VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
             VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
             VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT, true);
  }
  flush_barriers();
}

void Recorder::flush_barriers() {
  barrier_.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2;
  const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                              .memoryBarrierCount = barrier_.srcStageMask != 0,
                              .pMemoryBarriers = &barrier_,
                              .imageMemoryBarrierCount = static_cast<std::uint32_t>(transitions_.size()),
                              .pImageMemoryBarriers = transitions_.data()};
  if (info.memoryBarrierCount + info.imageMemoryBarrierCount > 0) vkCmdPipelineBarrier2(commands_, &info);
  barrier_ = {};
  transitions_.clear();
}

}  // namespace rushlight::gpu
