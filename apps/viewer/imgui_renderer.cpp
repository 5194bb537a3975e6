#include "imgui_renderer.hpp"

#include <algorithm>

#include "gpu/frame_graph.hpp"
#include "gpu/resources.hpp"
#include "shaders/viewer.hpp"

namespace rushlight::viewer {
namespace {

using gpu::check;

constexpr VkDescriptorType sampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;

VkPipelineShaderStageCreateInfo create_stage(VkDevice device, VkShaderStageFlagBits kind, const gpu::Shader& shader) {
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = shader.word_count * sizeof(unsigned),
                                      .pCode = shader.words};
  VkPipelineShaderStageCreateInfo stage{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .pName = "main"};
  check(vkCreateShaderModule(device, &info, nullptr, &stage.module), "load a shader");
  return stage;
}

}  // namespace

Picture::~Picture() {
  vkDeviceWaitIdle(imgui_.device_->handle);
  vkFreeDescriptorSets(imgui_.device_->handle, imgui_.pool_, 1, &set_);
}

void Picture::resize(Size size) {
  if (size == size_) return;
  const gpu::Device& device = *imgui_.device_;
  const VkDescriptorSetAllocateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, imgui_.pool_, 1,
                                        &imgui_.set_layout_};
  if (!set_) check(vkAllocateDescriptorSets(device.handle, &set, &set_), "allocate descriptors");
  vkDeviceWaitIdle(device.handle);
  gpu::FrameGraph& graph = *imgui_.uploads_;
  image_ = graph.lasting_image({gpu::Format::rgba8, size});
  size_ = size;
  graph.clear(graph.import(image_));
  graph.submit();
  const VkDescriptorImageInfo image{device.logical->samplers[0], image_->view(VK_IMAGE_VIEW_TYPE_2D, 0, false),
                                    VK_IMAGE_LAYOUT_GENERAL};
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, 0, 0, 1, sampled, &image};
  vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
}

void Picture::set(const Image& image) {
  resize(image.size());
  gpu::FrameGraph& graph = *imgui_.uploads_;
  graph.copy(graph.stage(image.bytes()), graph.import(image_));
  graph.submit();
}

vulkan::Target Picture::target(Size size) {
  resize(size);
  return {image_->handle, VK_FORMAT_R8G8B8A8_UNORM, size};
}

ImGuiRenderer::ImGuiRenderer(const vulkan::Device& device, VkFormat format) : ImGuiRenderer() {
  gpu::Adapter adapter = gpu::describe(device.physical_device);
  adapter.capabilities.ray_queries = device.ray_queries;
  device_ = std::make_shared<gpu::Device>(std::move(adapter), device.device, device.queue);
  uploads_ = std::make_unique<gpu::FrameGraph>(device_);
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;

  constexpr VkDescriptorPoolSize pictures{sampled, 32};
  const VkDescriptorPoolCreateInfo pool{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        nullptr,
                                        VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                        pictures.descriptorCount,
                                        1,
                                        &pictures};
  check(vkCreateDescriptorPool(device.device, &pool, nullptr, &pool_), "create a descriptor pool");
  const VkDescriptorSetLayoutBinding binding{0, sampled, 1, VK_SHADER_STAGE_FRAGMENT_BIT};
  const VkDescriptorSetLayoutCreateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1,
                                            &binding};
  check(vkCreateDescriptorSetLayout(device.device, &set, nullptr, &set_layout_), "create a pipeline");
  const VkPushConstantRange constants{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(ImVec2)};
  const VkPipelineLayoutCreateInfo layout{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_, 1, &constants};
  check(vkCreatePipelineLayout(device.device, &layout, nullptr, &layout_), "create a pipeline");
  create_pipeline(format);
}

ImGuiRenderer::~ImGuiRenderer() {
  if (!device_) return;
  vkDestroyPipeline(device_->handle, pipeline_, nullptr);
  vkDestroyPipelineLayout(device_->handle, layout_, nullptr);
  vkDestroyDescriptorSetLayout(device_->handle, set_layout_, nullptr);
  vkDestroyDescriptorPool(device_->handle, pool_, nullptr);
}

void ImGuiRenderer::create_pipeline(VkFormat format) {
  const std::array stages{create_stage(device_->handle, VK_SHADER_STAGE_VERTEX_BIT, shaders::interface_vert),
                          create_stage(device_->handle, VK_SHADER_STAGE_FRAGMENT_BIT, shaders::interface_frag)};
  const VkVertexInputBindingDescription vertices{0, sizeof(ImDrawVert)};
  const VkVertexInputAttributeDescription fields[] = {{0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
                                                      {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
                                                      {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)}};
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &vertices, 3, fields};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState over{.blendEnable = VK_TRUE,
                                                 .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
                                                 .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                 .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                 .colorWriteMask = 0xf};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &over};
  const VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 2,
                                                 changing};
  const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1,
                                                &format};
  const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          &rendering,
                                          0,
                                          2,
                                          stages.data(),
                                          &input,
                                          &assembly,
                                          nullptr,
                                          &viewport,
                                          &raster,
                                          &samples,
                                          nullptr,
                                          &blend,
                                          &dynamic,
                                          layout_};
  const VkResult result = vkCreateGraphicsPipelines(device_->handle, nullptr, 1, &info, nullptr, &pipeline_);
  for (const VkPipelineShaderStageCreateInfo& stage : stages)
    vkDestroyShaderModule(device_->handle, stage.module, nullptr);
  check(result, "create a pipeline");
}

VkDeviceSize ImGuiRenderer::copy_geometry(const ImDrawData& data) {
  const std::size_t vertex_bytes = data.TotalVtxCount * sizeof(ImDrawVert);
  const std::size_t bytes = vertex_bytes + data.TotalIdxCount * sizeof(ImDrawIdx) + 4;
  if (!geometry_ || geometry_->bytes < bytes)
    geometry_ = std::make_unique<gpu::Buffer>(device_, 2 * bytes, gpu::Residence::host);
  std::byte *vertices = geometry_->mapped, *indices = vertices + vertex_bytes;
  for (const ImDrawList* list : std::span(data.CmdLists, data.CmdListsCount)) {
    vertices = std::ranges::copy(std::as_bytes(std::span(list->VtxBuffer.Data, list->VtxBuffer.Size)), vertices).out;
    indices = std::ranges::copy(std::as_bytes(std::span(list->IdxBuffer.Data, list->IdxBuffer.Size)), indices).out;
  }
  return vertex_bytes;
}

void ImGuiRenderer::render(VkCommandBuffer commands, VkImageView target, VkExtent2D extent) {
  const ImDrawData& data = *ImGui::GetDrawData();
  const VkDeviceSize vertex_start = 0, index_start = copy_geometry(data);
  const VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = target,
                                        .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        .clearValue = {.color = {{0.04f, 0.04f, 0.05f, 1}}}};
  const VkRenderingInfo info{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, {{}, extent}, 1, 0, 1, &color};
  const ImVec2 size(static_cast<float>(extent.width), static_cast<float>(extent.height));
  const VkViewport viewport{0, 0, size.x, size.y, 0, 1};
  vkCmdBeginRendering(commands, &info);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof size, &size);
  vkCmdBindVertexBuffers(commands, 0, 1, &geometry_->handle, &vertex_start);
  vkCmdBindIndexBuffer(commands, geometry_->handle, index_start, VK_INDEX_TYPE_UINT16);
  int first_vertex = 0, first_index = 0;
  for (const ImDrawList* list : std::span(data.CmdLists, data.CmdListsCount)) {
    for (const ImDrawCmd& draw : list->CmdBuffer) {
      const ImVec4 clip = draw.ClipRect;
      const VkOffset2D corner{static_cast<int>(std::max(clip.x, 0.0f)), static_cast<int>(std::max(clip.y, 0.0f))};
      const int width = static_cast<int>(std::min(clip.z, size.x)) - corner.x;
      const int height = static_cast<int>(std::min(clip.w, size.y)) - corner.y;
      if (width <= 0 || height <= 0) continue;
      const VkRect2D scissor{corner, {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)}};
      const auto set = static_cast<VkDescriptorSet>(draw.TextureId);
      vkCmdSetScissor(commands, 0, 1, &scissor);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set, 0, nullptr);
      vkCmdDrawIndexed(commands, draw.ElemCount, 1, first_index + draw.IdxOffset,
                       first_vertex + static_cast<int>(draw.VtxOffset), 0);
    }
    first_vertex += list->VtxBuffer.Size;
    first_index += list->IdxBuffer.Size;
  }
  vkCmdEndRendering(commands);
}

}  // namespace rushlight::viewer
