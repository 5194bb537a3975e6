#include "gpu/image_table.hpp"

#include <algorithm>
#include <span>

#include <spirv_cross/spirv.h>

namespace rushlight::gpu {
namespace {

using Instruction = std::span<const unsigned>;

unsigned opcode_of(Instruction instruction) {
  return instruction[0] & SpvOpCodeMask;
}

/// The table's variable, and the values that lead from it to a read.
std::set<unsigned> find_table_ids(std::span<const Instruction> instructions) {
  std::set<unsigned> ids;
  for (const Instruction at : instructions) {
    const unsigned op = opcode_of(at);
    if (op == SpvOpDecorate && at[2] == SpvDecorationDescriptorSet && at[3] == ImageTable::set_number)
      ids.insert(at[1]);
    if ((op == SpvOpAccessChain || op == SpvOpLoad) && ids.contains(at[3])) ids.insert(at[2]);
  }
  return ids;
}

/// What takes the instruction's place: nothing, another, or itself. Its length is still to be set.
std::vector<unsigned> without_table(Instruction at, const std::set<unsigned>& ids) {
  std::vector<unsigned> kept(at.begin(), at.end());
  bool goes = false;
  switch (opcode_of(at)) {
    case SpvOpCapability:
      goes = at[1] == SpvCapabilityShaderNonUniform || at[1] == SpvCapabilityRuntimeDescriptorArray ||
             at[1] == SpvCapabilitySampledImageArrayNonUniformIndexing;
      break;
    case SpvOpName: goes = ids.contains(at[1]); break;
    case SpvOpDecorate: goes = ids.contains(at[1]) || at[2] == SpvDecorationNonUniform; break;
    case SpvOpVariable:
    case SpvOpAccessChain:
    case SpvOpLoad: goes = ids.contains(at[2]); break;
    case SpvOpEntryPoint:
      kept.erase(std::remove_if(kept.begin() + 3, kept.end(), [&](unsigned id) { return ids.contains(id); }),
                 kept.end());
      break;
    case SpvOpImageSampleExplicitLod:
      if (ids.contains(at[3])) kept = {SpvOpUndef, at[1], at[2]};
      break;
    default: break;
  }
  return goes ? std::vector<unsigned>{} : kept;
}

}  // namespace

// It delegates, so that the destructor runs if it throws half way.
ImageTable::ImageTable(VkDevice device, VkDescriptorSetLayout layout, const Capabilities& capabilities)
    : ImageTable(device, capabilities.image_table_size) {
  create_set(layout);
  for (int u = 0; u < wrap_modes; ++u) {
    for (int v = 0; v < wrap_modes; ++v) {
      const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                     .magFilter = VK_FILTER_LINEAR,
                                     .minFilter = VK_FILTER_LINEAR,
                                     .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                     .addressModeU = static_cast<VkSamplerAddressMode>(u),
                                     .addressModeV = static_cast<VkSamplerAddressMode>(v),
                                     .anisotropyEnable = capabilities.anisotropic_filtering,
                                     .maxAnisotropy = 16,
                                     .maxLod = VK_LOD_CLAMP_NONE};
      check(vkCreateSampler(device_, &info, nullptr, &samplers_[u][v]), "create a sampler");
    }
  }
}

ImageTable::~ImageTable() {
  for (const auto& row : samplers_) {
    for (VkSampler sampler : row) vkDestroySampler(device_, sampler, nullptr);
  }
  vkDestroyDescriptorPool(device_, pool_, nullptr);
}

VkDescriptorSetLayout ImageTable::create_layout(VkDevice device, std::uint32_t size) {
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, size, VK_SHADER_STAGE_ALL};
  const VkDescriptorBindingFlags flags = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                         VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT |
                                         VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
  const VkDescriptorSetLayoutBindingFlagsCreateInfo changing{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      .bindingCount = 1,
      .pBindingFlags = &flags};
  const VkDescriptorSetLayoutCreateInfo layout_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                    .pNext = &changing,
                                                    .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
                                                    .bindingCount = 1,
                                                    .pBindings = &binding};
  VkDescriptorSetLayout layout = nullptr;
  check(vkCreateDescriptorSetLayout(device, &layout_info, nullptr, &layout), "create the image table's layout");
  return layout;
}

void ImageTable::create_set(VkDescriptorSetLayout layout) {
  const VkDescriptorPoolSize room{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, size_};
  const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &room};
  check(vkCreateDescriptorPool(device_, &pool_info, nullptr, &pool_), "create the image table's pool");
  const VkDescriptorSetAllocateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = pool_,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &layout};
  check(vkAllocateDescriptorSets(device_, &set_info, &set), "allocate the image table");
}

std::optional<std::uint32_t> ImageTable::add(VkImageView view, VkSamplerAddressMode wrap_u,
                                             VkSamplerAddressMode wrap_v) {
  const std::optional<Range> number = numbers_.allocate_below(size_, 1);
  if (!number) return std::nullopt;
  const VkDescriptorImageInfo image{samplers_.at(wrap_u).at(wrap_v), view, VK_IMAGE_LAYOUT_GENERAL};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .dstArrayElement = number->first,
                                   .descriptorCount = 1,
                                   .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                   .pImageInfo = &image};
  vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  return number->first;
}

void remove_image_table(std::vector<unsigned>& words) {
  constexpr std::size_t header_words = 5;
  std::vector<Instruction> instructions;
  for (std::size_t at = header_words; at < words.size(); at += instructions.back().size())
    instructions.emplace_back(&words[at], words[at] >> SpvWordCountShift);
  const std::set<unsigned> ids = find_table_ids(instructions);
  std::vector<unsigned> rewritten(words.begin(), words.begin() + header_words);
  for (const Instruction instruction : instructions) {
    std::vector<unsigned> kept = without_table(instruction, ids);
    if (!kept.empty()) kept[0] = opcode_of(kept) | static_cast<unsigned>(kept.size()) << SpvWordCountShift;
    rewritten.insert(rewritten.end(), kept.begin(), kept.end());
  }
  words = std::move(rewritten);
}

}  // namespace rushlight::gpu
