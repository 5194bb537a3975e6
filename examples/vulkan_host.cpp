// A Vulkan program that owns its instance, device and swapchain, and has frames rendered straight into its images.
// To stay short, it has a window of fixed size.
#include <array>
#include <cmath>
#include <deque>
#include <string>
#include <vector>

#include <SDL_vulkan.h>
#include <rushlight/vulkan.hpp>

#include "window.hpp"

using namespace rushlight;

constexpr Size size{480, 270};
constexpr VkFormat format = VK_FORMAT_B8G8R8A8_UNORM;
constexpr std::uint32_t most_images = 16, frames_in_flight = 2;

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

void play(Window& window, const vulkan::Device& host, VkSwapchainKHR swapchain,
          std::span<const VkSemaphore> semaphores) {
  std::vector<VkImage> images(most_images);
  std::uint32_t count = most_images;
  check(vkGetSwapchainImagesKHR(host.device, swapchain, &count, images.data()));

  Scene scene;
  scene.add(Object{scene.add(Quad{{8, 8}}), {}, {{0, -0.15, 0}}});
  scene.add(Object{scene.add(Torus{}), scene.add(Material{.base_color = {0.9f, 0.4f, 0.1f}})});
  const LightId lamp = scene.add(PointLight{});
  const Shot shot{size, Camera::looking_at({0, 1, 1.5}, {}), /*buffers=*/{}};
  vulkan::Renderer renderer(host);

  std::deque<Frame> in_flight;
  for (int number = 0; window.next_frame(); ++number) {
    // A frame that is done has finished with its semaphore.
    if (in_flight.size() == frames_in_flight) {
      in_flight.front().stats();
      in_flight.pop_front();
    }
    VkSemaphore acquired = semaphores[most_images + number % frames_in_flight];
    std::uint32_t index;
    check(vkAcquireNextImageKHR(host.device, swapchain, UINT64_MAX, acquired, nullptr, &index));
    VkSemaphore drawn = semaphores[index];

    scene.set(lamp, PointLight{.position = {std::cos(0.02 * number), 1, std::sin(0.02 * number)}});
    const vulkan::Target targets[] = {{images[index], format, size, "picture", VK_IMAGE_LAYOUT_PRESENT_SRC_KHR}};
    in_flight.push_back(
        renderer.render_frame(scene, shot, targets, 1.0f / 60, {.wait = {{acquired}}, .signal = {{drawn}}}));

    const VkPresentInfoKHR present{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &drawn, 1, &swapchain, &index};
    check(vkQueuePresentKHR(host.queue, &present));
  }
}

int main(int argc, char** argv) {
  Window window("Vulkan host", size.width, size.height, SDL_WINDOW_VULKAN, argc, argv);
  const vulkan::Device host = open_device(window.handle);
  VkSurfaceKHR surface;
  if (!SDL_Vulkan_CreateSurface(window.handle, host.instance, &surface)) throw std::runtime_error(SDL_GetError());
  VkSwapchainKHR swapchain = make_swapchain(host, surface);

  // One for each image, to say that it is drawn, and one for each frame in flight, to say that its image is free.
  std::array<VkSemaphore, most_images + frames_in_flight> semaphores;
  const VkSemaphoreCreateInfo binary{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
  for (VkSemaphore& semaphore : semaphores) check(vkCreateSemaphore(host.device, &binary, nullptr, &semaphore));

  play(window, host, swapchain, semaphores);

  vkDeviceWaitIdle(host.device);
  for (VkSemaphore semaphore : semaphores) vkDestroySemaphore(host.device, semaphore, nullptr);
  vkDestroySwapchainKHR(host.device, swapchain, nullptr);
  vkDestroyDevice(host.device, nullptr);
  vkDestroySurfaceKHR(host.instance, surface, nullptr);
  vkDestroyInstance(host.instance, nullptr);
}
