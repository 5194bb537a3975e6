#pragma once

#include <span>

#include <vulkan/vulkan_core.h>

#include "rushlight/renderer.hpp"

// Real-time rendering inside a host's Vulkan program: on its device and queue, and into its images.
namespace rushlight::vulkan {

/// The host's own. They must outlive the renderer and its frames.
struct Device {
  VkInstance instance = {};  ///< Made for Vulkan 1.3 or later.
  VkPhysicalDevice physical_device = {};
  std::uint32_t queue_family = 0;  ///< One with graphics, compute and timestamps.
  VkDevice device = {};            ///< Made with enable_features().
  VkQueue queue = {};              ///< No other thread may use it during a call to the renderer.
  /// Whether `device` was made with VK_KHR_acceleration_structure and VK_KHR_ray_query, and with their features
  /// `accelerationStructure` and `rayQuery`. If not, rays are traced by compute shaders.
  bool ray_queries = false;
};

/// For a host with no choice of its own: fills in the first three fields, as the `device` setting would.
RUSHLIGHT_API Device choose_device(VkInstance instance, std::string_view choice = "auto");

/// Turns on what the renderer needs, and leaves the rest as it is. It reads the first two fields of `device`.
/// Throws Error if the physical device lacks something.
RUSHLIGHT_API void enable_features(const Device& device, VkPhysicalDeviceFeatures& v10,
                                   VkPhysicalDeviceVulkan12Features& v12, VkPhysicalDeviceVulkan13Features& v13);

/// An image of the host's that a buffer is stretched to fit. It may be in any layout, and loses what it held.
/// One of colour needs VK_IMAGE_USAGE_TRANSFER_DST_BIT. One of depth needs VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
/// takes the buffer `depth`, and gets that of opaque surfaces as the camera's HostMatrices would write it.
struct Target {
  VkImage image = {};
  /// A depth format, or one that can be blitted to: UNORM or SRGB for `picture`, R32_UINT for numbers such as `id`, and
  /// else a float one.
  VkFormat format = VK_FORMAT_UNDEFINED;
  Size size;  ///< For numbers, the shot's.
  std::string buffer = "picture";
  VkImageLayout final_layout = VK_IMAGE_LAYOUT_GENERAL;
};

struct Semaphore {
  VkSemaphore handle = {};
  std::uint64_t value = 0;  ///< For a timeline semaphore.
};

/// A call that throws has neither waited nor signalled, unless the device is lost.
struct Semaphores {
  std::vector<Semaphore> wait;    ///< Before the targets are written. The rest of the frame does not wait.
  std::vector<Semaphore> signal;  ///< Once they are written, and in their final layouts.
};

/// A real-time rushlight::Renderer, for which the `device` setting does nothing.
///
/// Each call submits to the host's queue. Its work waits for all that was submitted before, and all that is submitted
/// later waits for it, so the host needs no barrier. Shot::buffers are still read back: leave that empty for none.
class RUSHLIGHT_API Renderer {
 public:
  explicit Renderer(const Device& device);

  Frame render_still(const Scene& scene, const Shot& shot, std::span<const Target> targets);
  Frame render_still(const Scene& scene, const Shot& shot, std::span<const Target> targets,
                     const Semaphores& semaphores);
  Frame render_frame(const Scene& scene, const Shot& shot, std::span<const Target> targets,
                     float elapsed_seconds = 1.0f / 60);
  Frame render_frame(const Scene& scene, const Shot& shot, std::span<const Target> targets, float elapsed_seconds,
                     const Semaphores& semaphores);

 private:
  /// Returns the shot with the targets' buffers.
  Shot aim(Shot shot, std::span<const Target> targets);

  std::shared_ptr<struct Host> host_;
  rushlight::Renderer renderer_;
};

}  // namespace rushlight::vulkan
