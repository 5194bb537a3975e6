// A Vulkan program that owns its instance, device and swapchain, and has frames rendered straight into its images.
// To stay short, it has a window of fixed size and one frame in flight.
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <SDL_vulkan.h>
#include <rushlight/vulkan.hpp>

#include "window.hpp"

using namespace rushlight;

constexpr Size size{480, 270};
constexpr VkFormat format = VK_FORMAT_B8G8R8A8_UNORM;

void check(VkResult result) {
  if (result < 0) throw std::runtime_error("Vulkan error " + std::to_string(result));
}

vulkan::Device open_device(SDL_Window* window) {
  std::vector<const char*> extensions(16);
  unsigned count = 16;
  SDL_Vulkan_GetInstanceExtensions(window, &count, extensions.data());
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instance_info{
      VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application, 0, nullptr, count, extensions.data()};
  VkInstance instance;
  check(vkCreateInstance(&instance_info, nullptr, &instance));

  // The renderer adds the features that it needs to the host's own.
  vulkan::Device host = vulkan::choose_device(instance);
  VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &v13};
  VkPhysicalDeviceFeatures v10{};
  vulkan::enable_features(host, v10, v12, v13);

  const float priority = 1;
  const char* swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, host.queue_family, 1, &priority};
  const VkDeviceCreateInfo device_info{
      VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &v12, 0, 1, &queue, 0, nullptr, 1, &swapchain, &v10};
  check(vkCreateDevice(host.physical_device, &device_info, nullptr, &host.device));
  vkGetDeviceQueue(host.device, host.queue_family, 0, &host.queue);
  return host;
}

VkSwapchainKHR make_swapchain(const vulkan::Device& host, VkSurfaceKHR surface) {
  VkSurfaceCapabilitiesKHR allowed;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(host.physical_device, surface, &allowed));
  const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                      .surface = surface,
                                      .minImageCount = allowed.minImageCount,
                                      .imageFormat = format,
                                      .imageExtent = {size.width, size.height},
                                      .imageArrayLayers = 1,
                                      .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                      .preTransform = allowed.currentTransform,
                                      .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                      .presentMode = VK_PRESENT_MODE_FIFO_KHR};
  VkSwapchainKHR swapchain;
  check(vkCreateSwapchainKHR(host.device, &info, nullptr, &swapchain));
  return swapchain;
}

/// The host's own drawing would go here, before the image is handed to the display.
void finish_image(const vulkan::Device& host, VkCommandBuffer commands, VkImage image) {
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .oldLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                     .image = image,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  check(vkBeginCommandBuffer(commands, &begin));
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &barrier);
  check(vkEndCommandBuffer(commands));
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(host.queue, 1, &submit, nullptr));
  check(vkQueueWaitIdle(host.queue));
}

void play(Window& window, const vulkan::Device& host, VkSwapchainKHR swapchain, VkCommandBuffer commands,
          VkFence acquired) {
  std::vector<VkImage> images(16);
  std::uint32_t count = 16;
  check(vkGetSwapchainImagesKHR(host.device, swapchain, &count, images.data()));

  Scene scene;
  scene.add(Object{scene.add(Quad{{8, 8}}), {}, {{0, -0.15, 0}}});
  scene.add(Object{scene.add(Torus{}), scene.add(Material{.base_color = {0.9f, 0.4f, 0.1f}})});
  const LightId lamp = scene.add(PointLight{});
  const Shot shot{size, Camera::looking_at({0, 1, 1.5}, {}), /*buffers=*/{}};
  vulkan::Renderer renderer(host);

  for (double angle = 0; window.next_frame(); angle += 0.02) {
    std::uint32_t index;
    check(vkAcquireNextImageKHR(host.device, swapchain, UINT64_MAX, nullptr, acquired, &index));
    check(vkWaitForFences(host.device, 1, &acquired, VK_TRUE, UINT64_MAX));
    check(vkResetFences(host.device, 1, &acquired));

    scene.set(lamp, PointLight{.position = {std::cos(angle), 1, std::sin(angle)}});
    renderer.render_frame(scene, shot, std::array{vulkan::Target{images[index], format, size}});

    finish_image(host, commands, images[index]);
    const VkPresentInfoKHR present{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 0, nullptr, 1, &swapchain, &index};
    check(vkQueuePresentKHR(host.queue, &present));
  }
}

int main(int argc, char** argv) {
  Window window("Vulkan host", size.width, size.height, SDL_WINDOW_VULKAN, argc, argv);
  const vulkan::Device host = open_device(window.handle);
  VkSurfaceKHR surface;
  if (!SDL_Vulkan_CreateSurface(window.handle, host.instance, &surface)) throw std::runtime_error(SDL_GetError());
  VkSwapchainKHR swapchain = make_swapchain(host, surface);

  VkCommandPool pool;
  VkCommandBuffer commands;
  VkFence acquired;
  const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                          VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, host.queue_family};
  check(vkCreateCommandPool(host.device, &pool_info, nullptr, &pool));
  const VkCommandBufferAllocateInfo commands_info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                                  VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  check(vkAllocateCommandBuffers(host.device, &commands_info, &commands));
  const VkFenceCreateInfo fence_info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  check(vkCreateFence(host.device, &fence_info, nullptr, &acquired));

  play(window, host, swapchain, commands, acquired);

  vkDeviceWaitIdle(host.device);
  vkDestroyFence(host.device, acquired, nullptr);
  vkDestroyCommandPool(host.device, pool, nullptr);
  vkDestroySwapchainKHR(host.device, swapchain, nullptr);
  vkDestroyDevice(host.device, nullptr);
  vkDestroySurfaceKHR(host.instance, surface, nullptr);
  vkDestroyInstance(host.instance, nullptr);
}
