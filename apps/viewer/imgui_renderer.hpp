#pragma once

#include <imgui.h>

#include "screen.hpp"

namespace rushlight::gpu {
class Buffer;
class Device;
class FrameGraph;
class Image;
}  // namespace rushlight::gpu

namespace rushlight::viewer {

/// An image on the GPU that ImGui can draw. Change it before it is drawn in a frame, not after.
class Picture {
 public:
  explicit Picture(ImGuiRenderer& imgui) : imgui_(imgui) {}
  Picture(const Picture&) = delete;
  ~Picture();

  /// Four uint8 channels.
  void set(const Image& image);
  /// For a renderer to draw into.
  vulkan::Target target(Size size);

  /// 0x0 until it has content.
  Size size() const { return size_; }
  ImTextureID id() const { return set_; }

 private:
  void resize(Size size);

  ImGuiRenderer& imgui_;
  std::shared_ptr<gpu::Image> image_;
  Size size_;
  VkDescriptorSet set_ = nullptr;
};

/// Draws Dear ImGui's triangles. Debian has ImGui's own back ends only among its documentation, which slim systems
/// omit.
class ImGuiRenderer {
 public:
  ImGuiRenderer(const vulkan::Device& device, VkFormat format);
  ImGuiRenderer(const ImGuiRenderer&) = delete;
  ~ImGuiRenderer();

  void render(VkCommandBuffer commands, VkImageView target, VkExtent2D extent);

 private:
  friend class Picture;

  ImGuiRenderer() = default;
  void create_pipeline(VkFormat format);
  /// Returns where the indices start.
  VkDeviceSize copy_geometry(const ImDrawData& data);

  std::shared_ptr<gpu::Device> device_;
  std::unique_ptr<gpu::FrameGraph> uploads_;
  std::unique_ptr<gpu::Buffer> geometry_;
  VkDescriptorPool pool_ = nullptr;
  VkDescriptorSetLayout set_layout_ = nullptr;
  VkPipelineLayout layout_ = nullptr;
  VkPipeline pipeline_ = nullptr;
};

}  // namespace rushlight::viewer
