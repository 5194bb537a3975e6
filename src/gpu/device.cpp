#include "gpu/device.hpp"

#include <map>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/writing.hpp"
#include "gpu/pipeline.hpp"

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

/// On the logical device that is open on this adapter, unless that may have been lost.
std::shared_ptr<Device> share_device(Adapter adapter) {
  struct Open {
    std::mutex mutex;
    std::map<VkPhysicalDevice, std::weak_ptr<LogicalDevice>> devices;
  };
  static Open& open = *new Open;  // Never destroyed, as a static's destructor may still render.
  const std::scoped_lock lock(open.mutex);
  std::weak_ptr<LogicalDevice>& known = open.devices[adapter.handle];
  std::shared_ptr<LogicalDevice> logical = known.lock();
  if (!logical || logical->losses_before != device_losses())
    known = logical = std::make_shared<LogicalDevice>(std::move(adapter));
  return std::make_shared<Device>(std::move(logical));
}

}  // namespace

std::shared_ptr<Device> open_device(std::string_view choice) {
  return share_device(choose_adapter(choice));
}

std::shared_ptr<Device> open_real_gpu(std::string_view choice) {
  if (choice == "cpu") return nullptr;
  try {
    Adapter adapter = choose_adapter(choice == "auto" ? "gpu" : choice);
    if (!adapter.capabilities.software) return share_device(std::move(adapter));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::no_device || choice != "auto") warn("going on without a GPU: {}", error.what());
  }
  return nullptr;
}

Device::Device(std::shared_ptr<LogicalDevice> on) : logical(std::move(on)) {
  if (logical->image_table_layout) image_table.emplace(handle, logical->image_table_layout, adapter.capabilities);
}

struct LogicalDevice::Pipelines {
  struct Entry {
    std::mutex compiling;
    std::optional<Pipeline> pipeline;
  };
  std::map<PipelineKey, Entry> entries;
};

LogicalDevice::LogicalDevice(Adapter chosen) : adapter(std::move(chosen)), handle(create_device(adapter)) {
  vkGetDeviceQueue(handle, adapter.queue_family, 0, &queue);
  prepare();
}

LogicalDevice::LogicalDevice(Adapter chosen, VkDevice borrowed, VkQueue its_queue)
    : adapter(std::move(chosen)), handle(borrowed), queue(its_queue), borrowed_(true) {
  prepare();
}

void LogicalDevice::prepare() {
  const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, adapter.handle);
  queue_binds_sparse = adapter.capabilities.sparse_binding && adapter.queue_family < families.size() &&
                       (families[adapter.queue_family].queueFlags & VK_QUEUE_SPARSE_BINDING_BIT);
  try {
    pipelines_ = std::make_unique<Pipelines>();
    create_samplers();
    if (const std::uint32_t size = adapter.capabilities.image_table_size)
      image_table_layout = ImageTable::create_layout(handle, size);
    load_pipeline_cache();
  } catch (...) {
    destroy();
    throw;
  }
}

LogicalDevice::~LogicalDevice() {
  destroy();
}

void LogicalDevice::destroy() {
  pipelines_.reset();
  vkDestroyDescriptorSetLayout(handle, image_table_layout, nullptr);
  vkDestroyPipelineCache(handle, pipeline_cache, nullptr);
  for (VkSampler sampler : samplers) vkDestroySampler(handle, sampler, nullptr);
  if (!borrowed_) vkDestroyDevice(handle, nullptr);
}

VkShaderModule LogicalDevice::load_shader(std::span<const unsigned> words) const {
  const VkShaderModuleCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = words.size_bytes(), .pCode = words.data()};
  VkShaderModule module = nullptr;
  check(vkCreateShaderModule(handle, &info, nullptr, &module), "load a shader");
  return module;
}

const Pipeline& LogicalDevice::pipeline(const PipelineKey& key) {
  std::unique_lock lock(mutex_);
  Pipelines::Entry& entry = pipelines_->entries[key];
  lock.unlock();
  const std::scoped_lock compiling(entry.compiling);
  if (!entry.pipeline) entry.pipeline.emplace(*this, key);
  return *entry.pipeline;
}

void LogicalDevice::create_samplers() {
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
void LogicalDevice::load_pipeline_cache() {
  constexpr std::size_t max_bytes = 64 << 20;  // It gathers old versions of shaders; past this it starts afresh.
  std::vector<std::byte> content;
  if (const auto folder = cache_folder()) cache_file_ = *folder / ("pipelines-" + adapter.capabilities.uuid);
  try {
    if (cache_file_) content = read_file(*cache_file_);
  } catch (const Error&) {
    content.clear();
  }
  stored_cache_bytes_ = content.size() < max_bytes ? content.size() : 0;
  VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                 .initialDataSize = stored_cache_bytes_,
                                 .pInitialData = content.data()};
  if (vkCreatePipelineCache(handle, &info, nullptr, &pipeline_cache) == VK_SUCCESS) return;
  info.initialDataSize = stored_cache_bytes_ = 0;
  check(vkCreatePipelineCache(handle, &info, nullptr, &pipeline_cache), "create a pipeline cache");
}

void LogicalDevice::save_pipeline_cache() {
  const std::scoped_lock lock(mutex_);
  std::size_t bytes = 0;
  vkGetPipelineCacheData(handle, pipeline_cache, &bytes, nullptr);
  if (!cache_file_ || bytes == stored_cache_bytes_) return;
  std::vector<std::byte> content(bytes);
  if (vkGetPipelineCacheData(handle, pipeline_cache, &bytes, content.data()) != VK_SUCCESS) return;
  try {
    std::filesystem::create_directories(cache_file_->parent_path());
    write_file(*cache_file_, std::span(content).first(bytes));
    stored_cache_bytes_ = content.size();
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace rushlight::gpu
