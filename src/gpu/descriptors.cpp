#include "gpu/descriptors.hpp"

#include <algorithm>
#include <utility>

namespace rushlight::gpu {
namespace {

constexpr std::uint32_t sets_per_pool = 64;
constexpr std::uint32_t max_images_per_set = 48;

VkImageViewType view_type(Interface::Shape shape) {
  return shape == Interface::Shape::cube    ? VK_IMAGE_VIEW_TYPE_CUBE
         : shape == Interface::Shape::array ? VK_IMAGE_VIEW_TYPE_2D_ARRAY
                                            : VK_IMAGE_VIEW_TYPE_2D;
}

}  // namespace

Descriptors::~Descriptors() {
  for (VkDescriptorPool pool : pools_) vkDestroyDescriptorPool(device_->handle, pool, nullptr);
}

void Descriptors::start_frame() {
  // Sets of images that are gone are never found again, and are dropped once they outnumber the rest.
  if (sets_.size() <= 4 * std::exchange(found_in_frame_, 0) + sets_per_pool) return;
  for (VkDescriptorPool pool : pools_) vkResetDescriptorPool(device_->handle, pool, 0);
  sets_.clear();
}

VkDescriptorSet Descriptors::find(const Pipeline& pipeline, const Buffer& arguments,
                                  std::span<const BoundImage> images) {
  ++found_in_frame_;
  key_ = {pipeline.serial, arguments.serial};
  for (const auto& [image, level] : images) key_.push_back(image->serial * 32 + level + 1);
  if (const auto known = sets_.find(key_); known != sets_.end()) return known->second;

  VkDescriptorSet set = allocate(pipeline.set_layout);
  const VkDescriptorBufferInfo block{arguments.handle, 0, max_argument_bytes};
  std::vector<VkDescriptorImageInfo> views(images.size());
  std::vector<VkWriteDescriptorSet> writes{{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = set,
                                            .descriptorCount = 1,
                                            .descriptorType = pipeline.arguments_type,
                                            .pBufferInfo = &block}};
  for (std::size_t i = 0; i < images.size(); ++i) {
    const Interface::ImageSlot& slot = pipeline.interface.images[i];
    const int level = slot.storage ? std::max(images[i].level, 0) : images[i].level;
    views[i] = {nullptr, images[i].image->view(view_type(slot.shape), level, slot.storage), VK_IMAGE_LAYOUT_GENERAL};
    if (slot.element == 0) {
      writes.push_back(
          {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
           .dstSet = set,
           .dstBinding = slot.binding,
           .descriptorType = slot.storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
           .pImageInfo = &views[i]});
    }
    ++writes.back().descriptorCount;
  }
  vkUpdateDescriptorSets(device_->handle, writes.size(), writes.data(), 0, nullptr);
  return sets_[key_] = set;
}

VkDescriptorSet Descriptors::allocate(VkDescriptorSetLayout layout) {
  const std::size_t pool = sets_.size() / sets_per_pool;
  if (pool == pools_.size()) {
    const std::array<VkDescriptorPoolSize, 5> sizes{{
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, sets_per_pool},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, sets_per_pool},
        {VK_DESCRIPTOR_TYPE_SAMPLER, sets_per_pool * static_cast<std::uint32_t>(device_->logical->samplers.size())},
        {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, sets_per_pool * max_images_per_set},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, sets_per_pool * max_images_per_set},
    }};
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = sets_per_pool,
                                          .poolSizeCount = sizes.size(),
                                          .pPoolSizes = sizes.data()};
    check(vkCreateDescriptorPool(device_->handle, &info, nullptr, &pools_.emplace_back()), "create a descriptor pool");
  }
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pools_[pool],
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  VkDescriptorSet set = nullptr;
  check(vkAllocateDescriptorSets(device_->handle, &info, &set), "allocate descriptors");
  return set;
}

}  // namespace rushlight::gpu
