#include "gpu/device.hpp"

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/writing.hpp"

namespace rushlight::gpu {
namespace {

VkDevice create_device(const Adapter& adapter) {
  Features features;
  features.enable(adapter.capabilities);
  std::vector<const char*> extensions =
      features.enable_rays(adapter.capabilities.ray_queries, adapter.capabilities.ray_pipelines);
  if (adapter.capabilities.exports_memory) extensions.push_back(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = adapter.queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features.head,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue_info,
                                .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  VkDevice device = nullptr;
  check(vkCreateDevice(adapter.handle, &info, nullptr, &device), "open the Vulkan device");
  return device;
}

}  // namespace

std::shared_ptr<Device> open_device(std::string_view choice) {
  return std::make_shared<Device>(choose_adapter(choice));
}

std::shared_ptr<Device> open_real_gpu(std::string_view choice) {
  if (choice == "cpu") return nullptr;
  try {
    Adapter adapter = choose_adapter(choice == "auto" ? "gpu" : choice);
    if (!adapter.capabilities.software) return std::make_shared<Device>(std::move(adapter));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::no_device || choice != "auto") warn("going on without a GPU: {}", error.what());
  }
  return nullptr;
}

Device::Device(Adapter chosen) : adapter(std::move(chosen)), handle(create_device(adapter)) {
  vkGetDeviceQueue(handle, adapter.queue_family, 0, &queue);
  prepare();
}

Device::Device(Adapter chosen, VkDevice borrowed, VkQueue its_queue)
    : adapter(std::move(chosen)), handle(borrowed), queue(its_queue), borrowed_(true) {
  prepare();
}

void Device::prepare() {
  const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, adapter.handle);
  queue_binds_sparse = adapter.capabilities.sparse_binding && adapter.queue_family < families.size() &&
                       (families[adapter.queue_family].queueFlags & VK_QUEUE_SPARSE_BINDING_BIT);
  try {
    create_samplers();
    if (adapter.capabilities.image_table_size > 0) image_table.emplace(handle, adapter.capabilities);
    load_pipeline_cache();
  } catch (...) {
    destroy();
    throw;
  }
}

Device::~Device() {
  save_pipeline_cache();
  destroy();
}

void Device::destroy() {
  image_table.reset();
  vkDestroyPipelineCache(handle, pipeline_cache, nullptr);
  for (VkSampler sampler : samplers) vkDestroySampler(handle, sampler, nullptr);
  if (!borrowed_) vkDestroyDevice(handle, nullptr);
}

VkShaderModule Device::load_shader(std::span<const unsigned> words) const {
  const VkShaderModuleCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = words.size_bytes(), .pCode = words.data()};
  VkShaderModule module = nullptr;
  check(vkCreateShaderModule(handle, &info, nullptr, &module), "load a shader");
  return module;
}

void Device::create_samplers() {
  for (std::size_t index = 0; index < samplers.size(); ++index) {
    const VkFilter filter = index == 0 ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
    const auto wrap = index < 2 ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE : VK_SAMPLER_ADDRESS_MODE_REPEAT;
    const VkSamplerCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .mipmapMode = index == 0 ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .addressModeU = wrap,
        .addressModeV = wrap,
        .addressModeW = wrap,
        .maxLod = VK_LOD_CLAMP_NONE};
    check(vkCreateSampler(handle, &info, nullptr, &samplers[index]), "create a sampler");
  }
}

// The cache only saves time, so a file that cannot be read or written, or that the driver refuses, is no error.
void Device::load_pipeline_cache() {
  constexpr std::size_t max_bytes = 64 << 20;  // It gathers old versions of shaders; past this it starts afresh.
  std::vector<std::byte> content;
  if (const auto folder = cache_folder()) cache_file_ = *folder / ("pipelines-" + adapter.capabilities.uuid);
  try {
    if (cache_file_) content = read_file(*cache_file_);
  } catch (const Error&) {
    content.clear();
  }
  loaded_cache_bytes_ = content.size() < max_bytes ? content.size() : 0;
  VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                 .initialDataSize = loaded_cache_bytes_,
                                 .pInitialData = content.data()};
  if (vkCreatePipelineCache(handle, &info, nullptr, &pipeline_cache) == VK_SUCCESS) return;
  info.initialDataSize = loaded_cache_bytes_ = 0;
  check(vkCreatePipelineCache(handle, &info, nullptr, &pipeline_cache), "create a pipeline cache");
}

void Device::save_pipeline_cache() const {
  std::size_t bytes = 0;
  vkGetPipelineCacheData(handle, pipeline_cache, &bytes, nullptr);
  if (!cache_file_ || bytes == loaded_cache_bytes_) return;
  std::vector<std::byte> content(bytes);
  if (vkGetPipelineCacheData(handle, pipeline_cache, &bytes, content.data()) != VK_SUCCESS) return;
  try {
    std::filesystem::create_directories(cache_file_->parent_path());
    write_file(*cache_file_, std::span(content).first(bytes));
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace rushlight::gpu
