#include "screen.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "gpu/adapters.hpp"
#include "imgui_renderer.hpp"

namespace rushlight::viewer {
namespace {

using gpu::check;

constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

VkInstance create_instance() {
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  info.ppEnabledExtensionNames = glfwGetRequiredInstanceExtensions(&info.enabledExtensionCount);
  if (!info.ppEnabledExtensionNames || volkInitialize() != VK_SUCCESS) {
    fail(ErrorCode::no_device,
         "the viewer needs a Vulkan driver: your GPU's, or mesa-vulkan-drivers for a software one. "
         "`rushlight render --renderer path` needs none");
  }
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  info.pApplicationInfo = &application;
  VkInstance instance = nullptr;
  check(vkCreateInstance(&info, nullptr, &instance), "start Vulkan");
  // With the functions for windows, which no other instance has. No tracer's thread has started yet.
  volkLoadInstance(instance);
  return instance;
}

VkSemaphore create_semaphore(VkDevice device) {
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
  VkSemaphore semaphore = nullptr;
  check(vkCreateSemaphore(device, &info, nullptr, &semaphore), "create a semaphore");
  return semaphore;
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
  constexpr VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  constexpr VkAccessFlags access = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     nullptr,
                                     access,
                                     access,
                                     from,
                                     to,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     image,
                                     whole_image};
  vkCmdPipelineBarrier(commands, stage, stage, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace

// It delegates, so that the destructor runs if it throws half way.
Screen::Screen(const Window& window, std::string_view choice) : Screen() {
  window_ = &window;
  device_.instance = create_instance();
  check(glfwCreateWindowSurface(device_.instance, window.handle, nullptr, &surface_), "draw in the window");
  create_device(choice);

  // Pictures and the interface are in sRGB already.
  const auto formats =
      gpu::enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, device_.physical_device, surface_);
  const auto plain = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& offer) {
    return offer.format == VK_FORMAT_B8G8R8A8_UNORM || offer.format == VK_FORMAT_R8G8B8A8_UNORM;
  });
  if (plain == formats.end()) fail(ErrorCode::no_device, "the display offers no format of 8 bits a channel");
  format_ = *plain;

  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = device_.queue_family};
  check(vkCreateCommandPool(device_.device, &pool, nullptr, &pool_), "create a command pool");
  const VkCommandBufferAllocateInfo commands{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device_.device, &commands, &commands_), "create a command buffer");
  const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT};
  check(vkCreateFence(device_.device, &fence, nullptr, &done_), "create a fence");
  acquired_ = create_semaphore(device_.device);
  imgui_ = std::make_unique<ImGuiRenderer>(device_, format_.format);
}

Screen::~Screen() {
  if (device_.device) {
    destroy_swapchain_images();
    imgui_.reset();
    vkDestroySwapchainKHR(device_.device, swapchain_, nullptr);
    vkDestroySemaphore(device_.device, acquired_, nullptr);
    vkDestroyFence(device_.device, done_, nullptr);
    vkDestroyCommandPool(device_.device, pool_, nullptr);
    vkDestroyDevice(device_.device, nullptr);
  }
  if (!device_.instance) return;
  vkDestroySurfaceKHR(device_.instance, surface_, nullptr);
  vkDestroyInstance(device_.instance, nullptr);
}

void Screen::create_device(std::string_view choice) {
  device_ = vulkan::choose_device(device_.instance, choice);
  const gpu::Capabilities chosen = gpu::describe(device_.physical_device).capabilities;
  software_ = chosen.software;
  VkBool32 presents = VK_FALSE;
  vkGetPhysicalDeviceSurfaceSupportKHR(device_.physical_device, device_.queue_family, surface_, &presents);
  if (!presents)
    fail(ErrorCode::no_device, "{} cannot draw on this display; choose another with --set device=", chosen.name);

  gpu::Features features;
  vulkan::enable_features(device_, features.head.features, features.v12, features.v13);
  const float priority = 1;
  device_.ray_queries = chosen.ray_queries;
  std::vector<const char*> extensions = features.enable_rays(chosen.ray_queries, false);
  extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = device_.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features.head,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  check(vkCreateDevice(device_.physical_device, &info, nullptr, &device_.device), "open the Vulkan device");
  vkGetDeviceQueue(device_.device, device_.queue_family, 0, &device_.queue);
}

void Screen::destroy_swapchain_images() {
  vkDeviceWaitIdle(device_.device);
  for (const SwapchainImage& target : swapchain_images_) {
    vkDestroyImageView(device_.device, target.view, nullptr);
    vkDestroySemaphore(device_.device, target.rendered, nullptr);
  }
  swapchain_images_.clear();
}

void Screen::create_swapchain(Size size) {
  destroy_swapchain_images();
  VkSurfaceCapabilitiesKHR allowed;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical_device, surface_, &allowed), "measure the window");
  extent_ = {std::clamp<std::uint32_t>(size.width, allowed.minImageExtent.width, allowed.maxImageExtent.width),
             std::clamp<std::uint32_t>(size.height, allowed.minImageExtent.height, allowed.maxImageExtent.height)};
  if (extent_.width == 0 || extent_.height == 0) return;
  const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                      .surface = surface_,
                                      .minImageCount = allowed.minImageCount,
                                      .imageFormat = format_.format,
                                      .imageColorSpace = format_.colorSpace,
                                      .imageExtent = extent_,
                                      .imageArrayLayers = 1,
                                      .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                      .preTransform = allowed.currentTransform,
                                      .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                      .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                      .clipped = VK_TRUE,
                                      .oldSwapchain = swapchain_};
  VkSwapchainKHR created = nullptr;
  check(vkCreateSwapchainKHR(device_.device, &info, nullptr, &created), "create the swap chain");
  vkDestroySwapchainKHR(device_.device, std::exchange(swapchain_, created), nullptr);
  for (VkImage image : gpu::enumerate<VkImage>(vkGetSwapchainImagesKHR, device_.device, swapchain_)) {
    SwapchainImage& target =
        swapchain_images_.emplace_back(SwapchainImage{image, nullptr, create_semaphore(device_.device)});
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format_.format,
                                     .subresourceRange = whole_image};
    check(vkCreateImageView(device_.device, &view, nullptr, &target.view), "create the swap chain");
  }
  size_ = size;
}

void Screen::wait() const {
  check(vkWaitForFences(device_.device, 1, &done_, VK_TRUE, UINT64_MAX), "finish a frame");
}

void Screen::record(const SwapchainImage& target) {
  check(vkResetCommandPool(device_.device, pool_, 0), "reset commands");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands_, &begin), "record commands");
  change_layout(commands_, target.image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  imgui_->render(commands_, target.view, extent_);
  change_layout(commands_, target.image, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
  check(vkEndCommandBuffer(commands_), "record commands");
}

bool Screen::present(Size size) {
  if (size != size_) create_swapchain(size);
  const auto usable = [&](VkResult result) {
    if (result != VK_SUCCESS) size_ = {};
    if (result != VK_SUBOPTIMAL_KHR && result != VK_ERROR_OUT_OF_DATE_KHR) check(result, "show a frame");
    return result != VK_ERROR_OUT_OF_DATE_KHR;
  };
  std::uint32_t index = 0;
  if (swapchain_images_.empty() ||
      !usable(vkAcquireNextImageKHR(device_.device, swapchain_, UINT64_MAX, acquired_, nullptr, &index)))
    return false;

  record(swapchain_images_[index]);
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  const VkSubmitInfo submit{VK_STRUCTURE_TYPE_SUBMIT_INFO,     nullptr, 1, &acquired_, &stage, 1, &commands_, 1,
                            &swapchain_images_[index].rendered};
  check(vkResetFences(device_.device, 1, &done_), "reset a fence");
  check(vkQueueSubmit(device_.queue, 1, &submit, done_), "submit a frame");
  const VkPresentInfoKHR info{
      VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &swapchain_images_[index].rendered, 1, &swapchain_, &index};
  return usable(vkQueuePresentKHR(device_.queue, &info));
}

}  // namespace rushlight::viewer
