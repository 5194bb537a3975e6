#include "gpu/vulkan.hpp"

#include <atomic>
#include <mutex>

#include "core/error.hpp"
#include "gpu/validation.hpp"

namespace rushlight::gpu {
namespace {

std::function<void(std::string_view)> validation_report;
std::atomic<std::uint64_t> losses;

// volk has one table of functions for the process, and other threads may be calling through it. So it is filled once,
// from the first instance. Its entries are the loader's, which serve every instance and device.
std::mutex table_mutex;

VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                                          const VkDebugUtilsMessengerCallbackDataEXT* data, void*) {
  validation_report(data->pMessage);
  return VK_FALSE;
}

VkInstance create_instance() {
  const std::scoped_lock lock(table_mutex);
  const bool is_first = !volkGetLoadedInstance();
  if (is_first && volkInitialize() != VK_SUCCESS) return nullptr;
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Rushlight", .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};

  const char* layer = "VK_LAYER_KHRONOS_validation";
  const char* extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &synchronisation};
  if (validation_report) {
    info.pNext = &features;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &layer;
    info.enabledExtensionCount = 2;
    info.ppEnabledExtensionNames = extensions;
  }

  VkInstance created = nullptr;
  if (vkCreateInstance(&info, nullptr, &created) != VK_SUCCESS) return nullptr;
  if (is_first) volkLoadInstance(created);
  if (validation_report) {
    const VkDebugUtilsMessengerCreateInfoEXT listener{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message};
    VkDebugUtilsMessengerEXT messenger = nullptr;
    const auto listen = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(created, "vkCreateDebugUtilsMessengerEXT"));
    check(listen(created, &listener, nullptr, &messenger), "listen to validation");
  }
  return created;
}

}  // namespace

void check(VkResult result, const char* action) {
  switch (result) {
    case VK_SUCCESS: return;
    case VK_ERROR_OUT_OF_HOST_MEMORY: fail(ErrorCode::out_of_memory, "could not {}: out of memory", action);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      fail(ErrorCode::out_of_memory, "could not {}: out of GPU memory; try a smaller picture or scene", action);
    case VK_ERROR_DEVICE_LOST: ++losses; fail(ErrorCode::device, "could not {}: the Vulkan device was lost", action);
    default: fail(ErrorCode::device, "could not {}: Vulkan error {}", action, static_cast<int>(result));
  }
}

std::uint64_t device_losses() {
  return losses;
}

void enable_validation(std::function<void(std::string_view)> report) {
  validation_report = std::move(report);
}

void load_functions(VkInstance host) {
  const std::scoped_lock lock(table_mutex);
  if (volkGetLoadedInstance()) return;
  check(volkInitialize(), "open the Vulkan loader");
  volkLoadInstance(host);
}

VkInstance instance() {
  // It lives as long as the process: a renderer that is itself a static may be destroyed after anything of ours.
  static const VkInstance shared = create_instance();
  return shared;
}

}  // namespace rushlight::gpu
