#include "gpu/pipeline.hpp"

#include <atomic>

#include <spirv_cross/spirv.h>

namespace rushlight::gpu {
namespace {

/// Moves the arguments, which are a shader's only uniform block, to a storage buffer.
void read_arguments_from_storage(std::span<unsigned> words) {
  constexpr std::size_t header_words = 5;
  for (std::size_t at = header_words; at < words.size(); at += words[at] >> SpvWordCountShift) {
    const unsigned op = words[at] & SpvOpCodeMask;
    if (op != SpvOpTypePointer && op != SpvOpVariable) continue;
    unsigned& storage_class = words[at + (op == SpvOpVariable ? 3 : 2)];
    if (storage_class == SpvStorageClassUniform) storage_class = SpvStorageClassStorageBuffer;
  }
}

}  // namespace

std::uint64_t Pipeline::next_serial() {
  static std::atomic<std::uint64_t> made = 0;
  return ++made;
}

Pipeline::Pipeline(const LogicalDevice& device, const PipelineKey& key) : Pipeline(device) {
  interface = reflect(key.fragment ? *key.fragment : *key.shader);
  if (device_->adapter.recompiles_for_uniforms && !key.fragment)
    arguments_type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  create_layout(key.fragment ? VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_COMPUTE_BIT);

  std::array<VkSpecializationMapEntry, std::tuple_size_v<decltype(key.variant)>> entries{};
  for (std::uint32_t id = 0; id < entries.size(); ++id) entries[id] = {id, id * 4, 4};
  const VkSpecializationInfo variant{entries.size(), entries.data(), sizeof key.variant, key.variant.data()};
  if (key.fragment) {
    create_graphics(key, variant);
    return;
  }
  // Any of them may be dispatched in bands. On NVIDIA's driver, a pipeline that was made with this flag after its twin
  // without it ignored the base.
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
                                         .stage = load(*key.shader, VK_SHADER_STAGE_COMPUTE_BIT, variant),
                                         .layout = layout};
  check(vkCreateComputePipelines(device_->handle, device_->pipeline_cache, 1, &info, nullptr, &handle),
        "compile a compute shader");
}

Pipeline::~Pipeline() {
  vkDestroyPipeline(device_->handle, handle, nullptr);
  for (VkShaderModule module : modules_) vkDestroyShaderModule(device_->handle, module, nullptr);
  vkDestroyPipelineLayout(device_->handle, layout, nullptr);
  vkDestroyDescriptorSetLayout(device_->handle, set_layout, nullptr);
}

void Pipeline::create_layout(VkShaderStageFlags stages) {
  std::vector<VkDescriptorSetLayoutBinding> bindings{{0, arguments_type, 1, stages}};
  for (const VkSampler& sampler : device_->samplers) {
    bindings.push_back({static_cast<std::uint32_t>(bindings.size()), VK_DESCRIPTOR_TYPE_SAMPLER, 1, stages, &sampler});
  }
  for (const Interface::ImageSlot& image : interface.images) {
    const auto type = image.storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    if (image.element == 0) bindings.push_back({image.binding, type, 0, stages});
    ++bindings.back().descriptorCount;
  }
  const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                            .pBindings = bindings.data()};
  check(vkCreateDescriptorSetLayout(device_->handle, &set, nullptr, &set_layout), "create a descriptor layout");
  binds_image_table = interface.reads_image_table && device_->image_table_layout;
  const std::array sets{set_layout, device_->image_table_layout};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = binds_image_table ? 2u : 1u,
                                        .pSetLayouts = sets.data()};
  check(vkCreatePipelineLayout(device_->handle, &info, nullptr, &layout), "create a pipeline layout");
}

VkPipelineShaderStageCreateInfo Pipeline::load(const Shader& shader, VkShaderStageFlagBits stage,
                                               const VkSpecializationInfo& variant) {
  std::vector<unsigned> words = with_bindings(shader, interface);
  if (arguments_type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC) read_arguments_from_storage(words);
  if (interface.reads_image_table && !binds_image_table) remove_image_table(words);
  modules_.push_back(device_->load_shader(words));
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = modules_.back(),
          .pName = "main",
          .pSpecializationInfo = &variant};
}

void Pipeline::create_graphics(const PipelineKey& key, const VkSpecializationInfo& variant) {
  const std::array stages{load(*key.shader, VK_SHADER_STAGE_VERTEX_BIT, variant),
                          load(*key.fragment, VK_SHADER_STAGE_FRAGMENT_BIT, variant)};
  const std::uint32_t colors = key.color != VK_FORMAT_UNDEFINED;
  const bool has_depth = key.depth != VK_FORMAT_UNDEFINED;
  const VkPipelineRenderingCreateInfo formats{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                              .colorAttachmentCount = colors,
                                              .pColorAttachmentFormats = &key.color,
                                              .depthAttachmentFormat = key.depth};
  const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .cullMode = key.cull_back_faces ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
      .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  // Of two fragments at one depth the later wins, as the higher id does in the compute rasteriser.
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = has_depth,
      .depthWriteEnable = has_depth,
      .depthCompareOp = key.depth_test == DepthTest::nearer ? VK_COMPARE_OP_GREATER_OR_EQUAL : VK_COMPARE_OP_ALWAYS};
  const VkPipelineColorBlendAttachmentState overwrite{.colorWriteMask = 0xf};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = colors,
                                                  .pAttachments = &overwrite};
  const std::array late{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = late.size(),
                                                 .pDynamicStates = late.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &formats,
                                          .stageCount = stages.size(),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout};
  check(vkCreateGraphicsPipelines(device_->handle, device_->pipeline_cache, 1, &info, nullptr, &handle),
        "compile a graphics pipeline");
}

}  // namespace rushlight::gpu
