// The real-time renderer on a host's device.
#include "gpu/resources.hpp"
// Vulkan's own header must not come before volk's.
#include "core/checks.hpp"
#include "core/error.hpp"
#include "realtime/host/host.hpp"
#include "realtime/realtime.hpp"
#include "rushlight/vulkan.hpp"

namespace rushlight::vulkan {
namespace {

void require(const char* field, bool given) {
  if (!given) fail(ErrorCode::invalid_argument, "{}: must be given", field);
}

void use_instance(VkInstance instance) {
  require("instance", instance);
  gpu::load_functions(instance);
}

gpu::Adapter adapter_of(const Device& device) {
  use_instance(device.instance);
  require("physical_device", device.physical_device);
  gpu::Adapter adapter = gpu::describe(device.physical_device);
  const gpu::Capabilities& found = adapter.capabilities;
  if (!found.missing.empty()) fail(ErrorCode::no_device, "{} lacks {}", found.name, found.missing);
  adapter.queue_family = device.queue_family;
  if (device.ray_queries && !found.ray_queries) fail(ErrorCode::no_device, "ray_queries: {} has none", found.name);
  adapter.capabilities.ray_queries = device.ray_queries;
  adapter.capabilities.exports_memory = false;
  return adapter;
}

std::shared_ptr<Host> make_host(const Device& device) {
  require("device", device.device);
  require("queue", device.queue);
  return std::make_shared<Host>(Host{std::make_shared<gpu::Device>(adapter_of(device), device.device, device.queue)});
}

bool is_srgb(VkFormat format) {
  return format == VK_FORMAT_R8G8B8A8_SRGB || format == VK_FORMAT_B8G8R8A8_SRGB ||
         format == VK_FORMAT_A8B8G8R8_SRGB_PACK32;
}

Host::Delivery delivery_to(const std::shared_ptr<gpu::Device>& device, const Target& target) {
  const auto& [image, format, size, buffer, final_layout] = target;
  require("a target's image", image);
  require("a target's format", format != VK_FORMAT_UNDEFINED);
  require("a target's final_layout",
          final_layout != VK_IMAGE_LAYOUT_UNDEFINED && final_layout != VK_IMAGE_LAYOUT_PREINITIALIZED);
  check_between("a target's width", size.width, 1, Image::max_side);
  check_between("a target's height", size.height, 1, Image::max_side);
  VkFormatProperties support;
  vkGetPhysicalDeviceFormatProperties(device->adapter.handle, format, &support);
  const VkFlags features = support.optimalTilingFeatures, aspects = gpu::aspects_of(format);
  auto borrowed = std::make_shared<gpu::Image>(device, image, format, size, final_layout);
  using enum Host::Delivery::Kind;
  if (buffer == "depth" && (aspects & VK_IMAGE_ASPECT_DEPTH_BIT)) {
    if (!(features & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT))
      fail(ErrorCode::invalid_argument, "the target for \"depth\" has a format that the device cannot draw into");
    return {"depth.opaque", std::move(borrowed), depth};
  }
  if (!(features & VK_FORMAT_FEATURE_BLIT_DST_BIT) || aspects != VK_IMAGE_ASPECT_COLOR_BIT)
    fail(ErrorCode::invalid_argument, "the target for \"{}\" must have a colour format that takes blits", buffer);
  return {buffer, std::move(borrowed), is_srgb(format) ? srgb : format == VK_FORMAT_R32_UINT ? numbers : linear};
}

std::vector<gpu::Handover::Semaphore> listed(std::span<const Semaphore> semaphores) {
  std::vector<gpu::Handover::Semaphore> list;
  for (const auto& [handle, value] : semaphores) {
    require("a semaphore's handle", handle);
    list.push_back({handle, value});
  }
  return list;
}

}  // namespace

Device choose_device(VkInstance instance, std::string_view choice) {
  use_instance(instance);
  const gpu::Adapter adapter = gpu::choose_adapter(choice, instance);
  return {instance, adapter.handle, adapter.queue_family};
}

void enable_features(const Device& device, VkPhysicalDeviceFeatures& v10, VkPhysicalDeviceVulkan12Features& v12,
                     VkPhysicalDeviceVulkan13Features& v13) {
  gpu::Features features;
  features.head.features = v10;
  features.v12 = v12;
  features.v13 = v13;
  features.enable(adapter_of(device).capabilities);
  v10 = features.head.features;
  v12 = features.v12;
  v13 = features.v13;
}

Renderer::Renderer(const Device& device) : host_(make_host(device)), renderer_(realtime::make_backend(host_)) {}

Shot Renderer::aim(Shot shot, std::span<const Target> targets) {
  host_->read_back = shot.buffers;
  host_->deliveries.clear();
  for (const Target& target : targets) {
    if (std::ranges::count(targets, target.image, &Target::image) > 1)
      fail(ErrorCode::invalid_argument, "two targets have the same image");
    shot.buffers.push_back(host_->deliveries.emplace_back(delivery_to(host_->device, target)).buffer);
  }
  return shot;
}

Frame Renderer::render_still(const Scene& scene, const Shot& shot, std::span<const Target> targets) {
  return render_still(scene, shot, targets, {});
}

Frame Renderer::render_still(const Scene& scene, const Shot& shot, std::span<const Target> targets,
                             const Semaphores& semaphores) {
  host_->handover = {listed(semaphores.wait), listed(semaphores.signal)};
  return renderer_.render_still(scene, aim(shot, targets));
}

Frame Renderer::render_frame(const Scene& scene, const Shot& shot, std::span<const Target> targets,
                             float elapsed_seconds) {
  return render_frame(scene, shot, targets, elapsed_seconds, {});
}

Frame Renderer::render_frame(const Scene& scene, const Shot& shot, std::span<const Target> targets,
                             float elapsed_seconds, const Semaphores& semaphores) {
  host_->handover = {listed(semaphores.wait), listed(semaphores.signal)};
  return renderer_.render_frame(scene, aim(shot, targets), elapsed_seconds);
}

}  // namespace rushlight::vulkan
