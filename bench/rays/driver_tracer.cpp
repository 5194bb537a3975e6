#include "rays/driver_tracer.hpp"

#include "gpu/transient_pool.hpp"
#include "shaders/bench.hpp"

namespace rushlight::bench {
namespace {

constexpr std::uint32_t stage_count = 3;    // Ray generation, miss and closest hit, each a group of its own.
constexpr std::size_t handle_bytes = 32;    // As Vulkan fixes it.
constexpr std::size_t record_spacing = 64;  // The most alignment that Vulkan lets a device ask of a table.

using RayArguments = std::array<VkDeviceAddress, 3>;  // As driver.rgen has them.

/// Submits the frame, which must have built the structure, and waits for it.
VkDeviceSize compacted_bytes(gpu::FrameGraph& graph, const gpu::AccelerationStructure& structure, gpu::BufferId order) {
  constexpr VkQueryType type = VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR;
  VkDevice device = graph.device()->handle;
  const VkQueryPoolCreateInfo one{
      .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = type, .queryCount = 1};
  VkQueryPool pool = nullptr;
  gpu::check(vkCreateQueryPool(device, &one, nullptr, &pool), "create a query");
  const std::shared_ptr<void> owner(pool, [=](VkQueryPool made) { vkDestroyQueryPool(device, made, nullptr); });
  graph
      .commands([&](VkCommandBuffer commands, const gpu::FrameResources&) {
        vkCmdResetQueryPool(commands, pool, 0, 1);
        vkCmdWriteAccelerationStructuresPropertiesKHR(commands, 1, &structure.handle, type, pool, 0);
      })
      .read(order);
  graph.submit()->timings();
  VkDeviceSize bytes = 0;
  gpu::check(vkGetQueryPoolResults(device, pool, 0, 1, sizeof bytes, &bytes, sizeof bytes,
                                   VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
             "read a structure's size");
  return bytes;
}

std::shared_ptr<gpu::AccelerationStructure> build_compacted(gpu::FrameGraph& graph, const TriangleSoup& soup) {
  const gpu::BufferId order = graph.buffer(sizeof(std::uint32_t));
  gpu::StructureBuilder builder(graph, order);
  const auto loose = builder.build({.items = graph.upload(gpu::bytes_of(soup.triangles)),
                                    .count = static_cast<std::uint32_t>(soup.triangles.size()),
                                    .vertices = graph.upload(gpu::bytes_of(soup.positions)),
                                    .opaque = true},
                                   gpu::Upkeep::compacted);
  builder.flush();
  auto compact = std::make_shared<gpu::AccelerationStructure>(
      graph.device(), VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, compacted_bytes(graph, *loose, order));
  const VkCopyAccelerationStructureInfoKHR copy{.sType = VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR,
                                                .src = loose->handle,
                                                .dst = compact->handle,
                                                .mode = VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR};
  graph.commands([&](VkCommandBuffer commands, const auto&) { vkCmdCopyAccelerationStructureKHR(commands, &copy); });
  graph.submit()->timings();
  return compact;
}

}  // namespace

struct DriverTracer::Pipeline {
  explicit Pipeline(std::shared_ptr<gpu::Device> on)
      : device(std::move(on)),
        table(device, stage_count * record_spacing, gpu::Residence::device,
              VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR) {}
  Pipeline(const Pipeline&) = delete;
  ~Pipeline() {
    vkDestroyPipeline(device->handle, handle, nullptr);
    vkDestroyPipelineLayout(device->handle, layout, nullptr);
    for (VkShaderModule module : modules) vkDestroyShaderModule(device->handle, module, nullptr);
  }

  void compile(VkBool32 any_hit);
  void fill_table(gpu::FrameGraph& graph) const;

  std::shared_ptr<gpu::Device> device;
  gpu::Buffer table;
  std::array<VkShaderModule, stage_count> modules{};
  VkPipelineLayout layout = nullptr;
  VkPipeline handle = nullptr;
};

void DriverTracer::Pipeline::compile(VkBool32 any_hit) {
  const VkPushConstantRange constants{VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0, sizeof(RayArguments)};
  const VkPipelineLayoutCreateInfo layout_info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &constants};
  gpu::check(vkCreatePipelineLayout(device->handle, &layout_info, nullptr, &layout), "create a pipeline layout");

  const std::array sources{&shaders::driver_rgen, &shaders::driver_rmiss, &shaders::driver_rchit};
  constexpr std::array kinds{VK_SHADER_STAGE_RAYGEN_BIT_KHR, VK_SHADER_STAGE_MISS_BIT_KHR,
                             VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR};
  const VkSpecializationMapEntry entry{0, 0, sizeof any_hit};
  const VkSpecializationInfo variant{1, &entry, sizeof any_hit, &any_hit};
  std::array<VkPipelineShaderStageCreateInfo, stage_count> stages{};
  std::array<VkRayTracingShaderGroupCreateInfoKHR, stage_count> groups{};
  for (std::uint32_t i = 0; i < stage_count; ++i) {
    modules[i] = device->logical->load_shader({sources[i]->words, sources[i]->word_count});
    stages[i] = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kinds[i], modules[i], "main", &variant};
    const bool is_hit = kinds[i] == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;
    groups[i] = {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                 .type = is_hit ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                                : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
                 .generalShader = is_hit ? VK_SHADER_UNUSED_KHR : i,
                 .closestHitShader = is_hit ? i : VK_SHADER_UNUSED_KHR,
                 .anyHitShader = VK_SHADER_UNUSED_KHR,
                 .intersectionShader = VK_SHADER_UNUSED_KHR};
  }
  const VkRayTracingPipelineCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                               .stageCount = stage_count,
                                               .pStages = stages.data(),
                                               .groupCount = stage_count,
                                               .pGroups = groups.data(),
                                               .maxPipelineRayRecursionDepth = 1,
                                               .layout = layout};
  gpu::check(vkCreateRayTracingPipelinesKHR(device->handle, nullptr, nullptr, 1, &info, nullptr, &handle),
             "compile a ray-tracing pipeline");
}

void DriverTracer::Pipeline::fill_table(gpu::FrameGraph& graph) const {
  std::array<std::byte, stage_count * record_spacing> records{};
  for (std::uint32_t i = 0; i < stage_count; ++i) {
    gpu::check(
        vkGetRayTracingShaderGroupHandlesKHR(device->handle, handle, i, 1, handle_bytes, &records[i * record_spacing]),
        "read a shader group");
  }
  graph.commands([this, records](VkCommandBuffer commands, const auto&) {
    vkCmdUpdateBuffer(commands, table.handle, 0, records.size(), records.data());
  });
}

DriverTracer::DriverTracer(gpu::FrameGraph& graph, const TriangleSoup& soup) : bottom_(build_compacted(graph, soup)) {
  const std::vector<VkAccelerationStructureInstanceKHR> whole{
      {.transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
       .mask = 0xff,
       .flags = VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR,
       .accelerationStructureReference = bottom_->address}};
  gpu::StructureBuilder builder(graph, graph.buffer(sizeof(std::uint32_t)));
  top_ = builder.build({gpu::Geometry::Kind::instances, graph.upload(gpu::bytes_of(whole)), 1});
  builder.flush();
  for (const bool any_hit : {false, true}) {
    const auto pipeline = std::make_shared<Pipeline>(graph.device());
    pipeline->compile(any_hit);
    pipeline->fill_table(graph);
    pipelines_[any_hit] = pipeline;
  }
  graph.submit()->timings();
}

void DriverTracer::trace(gpu::FrameGraph& graph, gpu::BufferId rays, gpu::BufferId hits, bool any_hit) const {
  graph.hold(std::make_shared<DriverTracer>(*this));
  const auto record = [rays, hits, &pipeline = *pipelines_[any_hit], top = top_->address](
                          VkCommandBuffer commands, const gpu::FrameResources& resources) {
    const RayArguments arguments{top, resources[rays].address + rays.offset, resources[hits].address + hits.offset};
    std::array<VkStridedDeviceAddressRegionKHR, stage_count + 1> tables{};  // The last is of callable shaders.
    for (std::uint32_t i = 0; i < stage_count; ++i)
      tables[i] = {pipeline.table.address + i * record_spacing, handle_bytes, handle_bytes};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline.handle);
    vkCmdPushConstants(commands, pipeline.layout, VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0, sizeof arguments, &arguments);
    vkCmdTraceRaysKHR(commands, tables.data(), &tables[1], &tables[2], &tables[3], rays.bytes / sizeof(ListedRay), 1,
                      1);
  };
  graph.commands(record).read(rays).write(hits);
}

}  // namespace rushlight::bench
