#include "gpu/acceleration.hpp"

#include "gpu/transient_pool.hpp"

namespace rushlight::gpu {
namespace {

constexpr std::size_t scratch_alignment = 256;  // The most that Vulkan lets a device ask for.
// Builds in one pass run side by side, each with scratch memory of its own. These many items fill a GPU.
constexpr std::size_t items_per_pass = 1 << 20;
// For Pass::cost(). Vendors quote 100 million triangles a second, or more.
constexpr double nanoseconds_per_item = 10;

std::size_t scratch_aligned(std::size_t bytes) {
  return (bytes + scratch_alignment - 1) / scratch_alignment * scratch_alignment;
}

VkAccelerationStructureGeometryKHR geometry_info(const Geometry& geometry, VkDeviceAddress items = 0,
                                                 VkDeviceAddress vertices = 0) {
  constexpr std::size_t vertex_bytes = 3 * sizeof(float);
  VkAccelerationStructureGeometryKHR info{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                                          .flags = geometry.opaque ? VkFlags{VK_GEOMETRY_OPAQUE_BIT_KHR} : 0};
  switch (geometry.kind) {
    case Geometry::Kind::triangles:
      info.geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR;
      info.geometry.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                 .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                 .vertexData = {vertices},
                                 .vertexStride = vertex_bytes,
                                 .maxVertex = static_cast<std::uint32_t>(geometry.vertices.bytes / vertex_bytes - 1),
                                 .indexType = VK_INDEX_TYPE_UINT32,
                                 .indexData = {items}};
      break;
    case Geometry::Kind::boxes:
      info.geometryType = VK_GEOMETRY_TYPE_AABBS_KHR;
      info.geometry.aabbs = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                             .data = {items},
                             .stride = sizeof(VkAabbPositionsKHR)};
      break;
    case Geometry::Kind::instances:
      info.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
      info.geometry.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                                 .data = {items}};
      break;
  }
  return info;
}

VkAccelerationStructureBuildGeometryInfoKHR build_info(const VkAccelerationStructureGeometryKHR& geometry,
                                                       Upkeep upkeep) {
  VkFlags flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR;
  if (upkeep == Upkeep::refitted) flags |= VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR;
  if (upkeep == Upkeep::compacted) flags |= VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR;
  return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
          .type = geometry.geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR
                      ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                      : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
          .flags = flags,
          .geometryCount = 1,
          .pGeometries = &geometry};
}

VkAccelerationStructureBuildSizesInfoKHR build_sizes(const Device& device, const Geometry& geometry, Upkeep upkeep) {
  const VkAccelerationStructureGeometryKHR shape = geometry_info(geometry);
  const VkAccelerationStructureBuildGeometryInfoKHR info = build_info(shape, upkeep);
  VkAccelerationStructureBuildSizesInfoKHR sizes{.sType =
                                                     VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  const std::uint32_t most = std::max(geometry.count, geometry.room);
  vkGetAccelerationStructureBuildSizesKHR(device.handle, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &most,
                                          &sizes);
  return sizes;
}

}  // namespace

AccelerationStructure::AccelerationStructure(std::shared_ptr<Device> device, VkAccelerationStructureTypeKHR type,
                                             std::size_t bytes)
    : device_(std::move(device)),
      storage_(device_, bytes, Residence::device, VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR) {
  const VkAccelerationStructureCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                  .buffer = storage_.handle,
                                                  .size = bytes,
                                                  .type = type};
  check(vkCreateAccelerationStructureKHR(device_->handle, &info, nullptr, &handle), "create an acceleration structure");
  const VkAccelerationStructureDeviceAddressInfoKHR query{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, .accelerationStructure = handle};
  address = vkGetAccelerationStructureDeviceAddressKHR(device_->handle, &query);
}

AccelerationStructure::~AccelerationStructure() {
  vkDestroyAccelerationStructureKHR(device_->handle, handle, nullptr);
}

std::shared_ptr<AccelerationStructure> StructureBuilder::build(const Geometry& geometry, Upkeep upkeep) {
  const VkAccelerationStructureBuildSizesInfoKHR sizes = build_sizes(*graph_.device(), geometry, upkeep);
  auto structure = std::make_shared<AccelerationStructure>(
      graph_.device(), build_info(geometry_info(geometry), upkeep).type, sizes.accelerationStructureSize);
  graph_.hold(structure);
  add({geometry, upkeep, false, structure->handle}, sizes.buildScratchSize);
  return structure;
}

void StructureBuilder::update(const std::shared_ptr<AccelerationStructure>& structure, const Geometry& geometry,
                              Update how) {
  const VkAccelerationStructureBuildSizesInfoKHR sizes = build_sizes(*graph_.device(), geometry, Upkeep::refitted);
  const bool is_refit = how == Update::refit;
  graph_.hold(structure);
  add({geometry, Upkeep::refitted, is_refit, structure->handle},
      is_refit ? sizes.updateScratchSize : sizes.buildScratchSize);
}

void StructureBuilder::add(Build build, std::size_t scratch_bytes) {
  if (items_ + build.geometry.count > items_per_pass) flush();
  build.scratch_offset = scratch_bytes_;
  scratch_bytes_ += scratch_aligned(scratch_bytes);
  items_ += build.geometry.count;
  builds_.push_back(build);
}

void StructureBuilder::flush() {
  if (builds_.empty()) return;
  const BufferId scratch = graph_.buffer(std::exchange(scratch_bytes_, 0) + scratch_alignment);
  Pass& pass = graph_.commands([builds = builds_, scratch](VkCommandBuffer commands, const FrameResources& resources) {
    record(commands, resources, builds, scratch);
  });
  pass.write(scratch, order_).cost(nanoseconds_per_item * static_cast<double>(std::exchange(items_, 0)));
  for (const Build& build : std::exchange(builds_, {})) {
    pass.read(build.geometry.items);
    if (build.geometry.vertices) pass.read(build.geometry.vertices);
  }
}

void StructureBuilder::record(VkCommandBuffer commands, const FrameResources& resources, std::span<const Build> builds,
                              BufferId scratch) {
  const auto address_of = [&](BufferId id) { return id ? resources[id].address + id.offset : 0; };
  std::vector<VkAccelerationStructureGeometryKHR> geometries(builds.size());
  std::vector<VkAccelerationStructureBuildGeometryInfoKHR> infos(builds.size());
  std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges(builds.size());
  std::vector<const VkAccelerationStructureBuildRangeInfoKHR*> range_lists(builds.size());
  for (std::size_t i = 0; i < builds.size(); ++i) {
    const auto& [geometry, upkeep, is_refit, target, scratch_offset] = builds[i];
    geometries[i] = geometry_info(geometry, address_of(geometry.items), address_of(geometry.vertices));
    infos[i] = build_info(geometries[i], upkeep);
    infos[i].mode =
        is_refit ? VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR : VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR;
    infos[i].srcAccelerationStructure = is_refit ? target : nullptr;
    infos[i].dstAccelerationStructure = target;
    infos[i].scratchData.deviceAddress = scratch_aligned(address_of(scratch)) + scratch_offset;
    ranges[i].primitiveCount = geometry.count;
    range_lists[i] = &ranges[i];
  }
  vkCmdBuildAccelerationStructuresKHR(commands, infos.size(), infos.data(), range_lists.data());
}

}  // namespace rushlight::gpu
