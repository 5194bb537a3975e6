// Finding the physical devices, and choosing one.
#include "gpu/adapters.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "core/error.hpp"

namespace rushlight::gpu {
namespace {

constexpr const char* driver_advice =
    "Install your GPU's Vulkan driver, or mesa-vulkan-drivers for a software one. In a container, pass the GPU in "
    "and set NVIDIA_DRIVER_CAPABILITIES=all (or graphics,compute,utility). MoltenVK is not supported. The whitted and "
    "path renderers need no driver";

// Vulkan promises no larger allocation, and AMD's Windows driver gives 2 GiB.
constexpr std::uint64_t portable_allocation_bytes = 1 << 30;

// Vulkan does not tell how much graphics hardware a device has, so these go by name.
bool has_weak_rasterizer(std::string_view name) {
  constexpr std::string_view models[] = {"A100", "A800", "A30", "H100", "H200", "H800", "H20", "B100", "B200", "B300"};
  return std::ranges::any_of(models, [&](std::string_view model) {
    const std::size_t at = name.find(model);
    const std::size_t end = at + model.size();
    return at != std::string_view::npos && (end == name.size() || name[end] < '0' || name[end] > '9');
  });
}

std::uint32_t image_table_size(VkPhysicalDevice handle, const VkPhysicalDeviceVulkan12Properties& limits) {
  // The table's descriptors take about a MiB. A pass's own count against the same limits.
  constexpr std::uint32_t wanted = 16384, for_passes = 64;
  Features features;
  vkGetPhysicalDeviceFeatures2(handle, &features.head);
  if (std::ranges::any_of(features.for_image_table(), [](const VkBool32* flag) { return !*flag; })) return 0;
  const std::uint32_t allowed = std::min(
      {limits.maxPerStageDescriptorUpdateAfterBindSampledImages, limits.maxPerStageDescriptorUpdateAfterBindSamplers,
       limits.maxDescriptorSetUpdateAfterBindSampledImages, limits.maxDescriptorSetUpdateAfterBindSamplers,
       limits.maxPerStageUpdateAfterBindResources});
  return std::clamp(allowed, for_passes, wanted + for_passes) - for_passes;
}

void find_extensions(Adapter& adapter) {
  const auto offered = enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, adapter.handle, nullptr);
  const auto is_offered = [&](std::string_view name) {
    return std::ranges::any_of(offered, [&](const VkExtensionProperties& one) { return one.extensionName == name; });
  };
  const auto supports = [&](bool queries) {
    Features features;
    if (!std::ranges::all_of(features.enable_rays(queries, !queries), is_offered)) return false;
    vkGetPhysicalDeviceFeatures2(adapter.handle, &features.head);
    return features.structures.accelerationStructure &&
           (queries ? features.queries.rayQuery : features.pipelines.rayTracingPipeline);
  };
  adapter.capabilities.ray_queries = supports(true);
  adapter.offers_ray_pipelines = supports(false);
  adapter.capabilities.exports_memory = is_offered(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
}

std::string find_missing(Adapter& adapter, const VkPhysicalDeviceLimits& limits,
                         const VkPhysicalDeviceVulkan11Properties& properties) {
  std::string missing;
  const auto need = [&](bool present, const char* name) {
    if (!present) missing.append(missing.empty() ? "" : ", ").append(name);
  };
  Features features;
  vkGetPhysicalDeviceFeatures2(adapter.handle, &features.head);
  for (const auto& [name, flag] : features.required()) need(*flag, name);
  adapter.capabilities.atomics_64 = features.head.features.shaderInt64 && features.v12.shaderBufferInt64Atomics;
  adapter.capabilities.sparse_binding = features.head.features.sparseBinding;

  constexpr VkFlags subgroup = VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT;
  need((properties.subgroupSupportedOperations & subgroup) == subgroup, "subgroup arithmetic and ballots");
  need(limits.maxComputeWorkGroupInvocations >= 512 && limits.maxComputeWorkGroupSize[0] >= 512, "workgroups of 512");
  need(limits.maxPerStageDescriptorSampledImages >= 32 && limits.maxPerStageDescriptorStorageImages >= 8,
       "32 sampled and 8 storage images in a shader");
  const auto can = [&](VkFormatFeatureFlags feature, VkFormat format) {
    VkFormatProperties support;
    vkGetPhysicalDeviceFormatProperties(adapter.handle, format, &support);
    return (support.optimalTilingFeatures & feature) != 0;
  };
  need(std::ranges::all_of(std::array{VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT},
                           std::bind_front(can, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT)),
       "filtered float images");
  need(can(VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_FORMAT_D32_SFLOAT), "32-bit float depth");

  const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, adapter.handle);
  const auto family = std::ranges::find_if(families, [](const VkQueueFamilyProperties& candidate) {
    constexpr VkFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    return (candidate.queueFlags & wanted) == wanted && candidate.timestampValidBits > 0;
  });
  need(family != families.end(), "a graphics and compute queue with timestamps");
  adapter.queue_family = static_cast<std::uint32_t>(family - families.begin());
  return missing;
}

}  // namespace

Adapter describe(VkPhysicalDevice handle) {
  VkPhysicalDeviceVulkan13Properties v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
                                         .pNext = &v13};
  VkPhysicalDeviceVulkan11Properties v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                         .pNext = &v12};
  VkPhysicalDeviceProperties2 head{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &v11};
  const VkPhysicalDeviceProperties& properties = head.properties;
  vkGetPhysicalDeviceProperties(handle, &head.properties);
  Adapter adapter{.handle = handle,
                  .capabilities{.name = properties.deviceName,
                                .missing = "Vulkan 1.3",
                                .software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                                .discrete = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                                .weak_rasterizer = has_weak_rasterizer(properties.deviceName),
                                .anisotropic_filtering = properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU,
                                .max_image_side = static_cast<int>(properties.limits.maxImageDimension2D),
                                .max_image_layers = static_cast<int>(properties.limits.maxImageArrayLayers)},
                  .nanoseconds_per_tick = properties.limits.timestampPeriod};
  if (properties.apiVersion < VK_API_VERSION_1_3) return adapter;

  vkGetPhysicalDeviceProperties2(handle, &head);
  vkGetPhysicalDeviceMemoryProperties(handle, &adapter.memory);
  for (const VkMemoryHeap& heap : std::span(adapter.memory.memoryHeaps, adapter.memory.memoryHeapCount)) {
    if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
      adapter.capabilities.memory_bytes = std::max<std::uint64_t>(adapter.capabilities.memory_bytes, heap.size);
  }
  // It reports a driver version of 1.
  adapter.recompiles_for_uniforms =
      v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE && properties.driverVersion < VK_MAKE_API_VERSION(0, 23, 0, 0);
  adapter.max_allocation_bytes = v11.maxMemoryAllocationSize;
  adapter.max_buffer_bytes = v13.maxBufferSize;
  adapter.capabilities.max_block_bytes = portable_allocation_bytes;
  adapter.buffer_image_granularity = properties.limits.bufferImageGranularity;
  adapter.capabilities.image_table_size = image_table_size(handle, v12);
  for (unsigned i = 0; i < VK_UUID_SIZE; ++i) {
    adapter.capabilities.uuid += fmt::format("{}{:02x}", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", v11.deviceUUID[i]);
  }
  adapter.capabilities.missing = find_missing(adapter, properties.limits, v11);
  find_extensions(adapter);
  return adapter;
}

namespace {

std::vector<Adapter> list_adapters(VkInstance among) {
  std::vector<Adapter> adapters;
  if (!among) return adapters;
  for (VkPhysicalDevice handle : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, among)) {
    adapters.push_back(describe(handle));
  }
  return adapters;
}

// nvidia-smi writes "GPU-" before a UUID; none of those letters is a hexadecimal digit.
std::string hex_digits(std::string_view text) {
  std::string digits;
  for (const unsigned char letter : text) {
    if (std::isxdigit(letter)) digits += static_cast<char>(std::tolower(letter));
  }
  return digits;
}

bool fits(const Capabilities& device, std::size_t index, std::string_view choice) {
  if (choice == "auto") return true;
  if (choice == "gpu" || choice == "cpu") return device.software == (choice == "cpu");
  return choice == std::to_string(index) || hex_digits(choice) == hex_digits(device.uuid);
}

}  // namespace

std::vector<Features::Named> Features::required() {
  return {{"shaderClipDistance", &head.features.shaderClipDistance},
          {"fragmentStoresAndAtomics", &head.features.fragmentStoresAndAtomics},
          {"shaderStorageImageExtendedFormats", &head.features.shaderStorageImageExtendedFormats},
          {"bufferDeviceAddress", &v12.bufferDeviceAddress},
          {"scalarBlockLayout", &v12.scalarBlockLayout},
          {"dynamicRendering", &v13.dynamicRendering},
          {"synchronization2", &v13.synchronization2}};
}

std::vector<VkBool32*> Features::for_image_table() {
  return {&head.features.samplerAnisotropy,
          &head.features.shaderSampledImageArrayDynamicIndexing,
          &v12.shaderSampledImageArrayNonUniformIndexing,
          &v12.runtimeDescriptorArray,
          &v12.descriptorBindingPartiallyBound,
          &v12.descriptorBindingSampledImageUpdateAfterBind,
          &v12.descriptorBindingUpdateUnusedWhilePending};
}

void Features::enable(const Capabilities& device) {
  for (const Named& feature : required()) *feature.flag = VK_TRUE;
  if (device.atomics_64) head.features.shaderInt64 = v12.shaderBufferInt64Atomics = VK_TRUE;
  if (device.sparse_binding) head.features.sparseBinding = VK_TRUE;
  if (device.image_table_size == 0) return;
  for (VkBool32* flag : for_image_table()) *flag = VK_TRUE;
}

std::vector<const char*> Features::enable_rays(bool with_queries, bool with_pipelines) {
  if (!with_queries && !with_pipelines) return {};
  std::vector extensions{VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME};
  const auto add = [&](auto& features, VkBool32& flag, const char* extension) {
    features.pNext = std::exchange(head.pNext, &features);
    flag = VK_TRUE;
    extensions.push_back(extension);
  };
  add(structures, structures.accelerationStructure, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME);
  if (with_queries) add(queries, queries.rayQuery, VK_KHR_RAY_QUERY_EXTENSION_NAME);
  if (with_pipelines) add(pipelines, pipelines.rayTracingPipeline, VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME);
  return extensions;
}

std::vector<Capabilities> list_capabilities() {
  std::vector<Capabilities> list;
  for (const Adapter& adapter : list_adapters(instance())) list.push_back(adapter.capabilities);
  return list;
}

Adapter choose_adapter(std::string_view choice, VkInstance among) {
  const std::vector<Adapter> adapters = list_adapters(among);
  if (adapters.empty()) fail(ErrorCode::no_device, "no Vulkan device was found. {}.", driver_advice);

  const auto rank = [](const Capabilities& device) { return device.discrete ? 2 : device.software ? 0 : 1; };
  const Adapter* best = nullptr;
  std::string found;
  for (std::size_t index = 0; index < adapters.size(); ++index) {
    const Capabilities& device = adapters[index].capabilities;
    found += fmt::format("{}{}: {}{}{}", index == 0 ? "" : "; ", index, device.name,
                         device.missing.empty() ? "" : ", which lacks ", device.missing);
    if (!device.missing.empty() || !fits(device, index, choice)) continue;
    if (!best || rank(device) > rank(best->capabilities)) best = &adapters[index];
  }
  if (!best)
    fail(ErrorCode::no_device, "device={}: no Vulkan device fits (found {}). {}.", choice, found, driver_advice);
  if (choice == "auto" && best->capabilities.software) {
    warn("no GPU was found, so the software driver {} draws, slowly; device=cpu says that you expect this",
         best->capabilities.name);
  }
  return *best;
}

}  // namespace rushlight::gpu
