#pragma once

#include "window.hpp"
// Vulkan's own header must not come before volk's.
#include "rushlight/vulkan.hpp"

namespace rushlight::viewer {

class ImGuiRenderer;

/// The viewer as a Vulkan host: its device, and the window's swap chain. One frame is in flight at a time.
class Screen {
 public:
  /// `choice` is a value of the `device` setting.
  Screen(const Window& window, std::string_view choice);
  Screen(const Screen&) = delete;
  ~Screen();

  const Window& window() const { return *window_; }
  const vulkan::Device& device() const { return device_; }
  bool is_software() const { return software_; }
  ImGuiRenderer& imgui() { return *imgui_; }

  /// Waits until the last frame is on its way, after which its pictures may change.
  void wait() const;
  /// Shows what ImGui has drawn. Returns false if the window changed meanwhile, and needs another frame.
  bool present(Size size);

 private:
  struct SwapchainImage {
    VkImage image = nullptr;
    VkImageView view = nullptr;
    VkSemaphore rendered = nullptr;
  };

  Screen() = default;
  void create_device(std::string_view choice);
  void create_swapchain(Size size);
  void destroy_swapchain_images();
  void record(const SwapchainImage& target);

  const Window* window_ = nullptr;
  vulkan::Device device_;
  bool software_ = false;
  VkSurfaceKHR surface_ = nullptr;
  VkSurfaceFormatKHR format_{};
  VkSwapchainKHR swapchain_ = nullptr;
  Size size_;  ///< The window's when the swap chain was made; 0x0 once that is out of date.
  VkExtent2D extent_{};
  std::vector<SwapchainImage> swapchain_images_;
  VkCommandPool pool_ = nullptr;
  VkCommandBuffer commands_ = nullptr;
  VkSemaphore acquired_ = nullptr;
  VkFence done_ = nullptr;
  std::unique_ptr<ImGuiRenderer> imgui_;
};

}  // namespace rushlight::viewer
