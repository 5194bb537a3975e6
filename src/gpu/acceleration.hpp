#pragma once

#include "gpu/frame_graph.hpp"
#include "gpu/resources.hpp"

// The driver's own trees for rays (VK_KHR_acceleration_structure).
namespace rushlight::gpu {

/// What a structure is built over.
struct Geometry {
  enum class Kind {
    triangles,  ///< Three 32-bit indices each.
    boxes,      ///< VkAabbPositionsKHR.
    instances,  ///< VkAccelerationStructureInstanceKHR.
  };

  Kind kind = Kind::triangles;
  BufferId items;
  std::uint32_t count = 0;
  BufferId vertices;       ///< Of triangles: three floats each.
  bool opaque = false;     ///< Whether a hit stands without a shader's word.
  std::uint32_t room = 0;  ///< If more than `count`: the most items that it may be rebuilt with.
};

/// What a structure will be put to.
enum class Upkeep {
  none,
  refitted,   ///< To its geometry, as that moves.
  compacted,  ///< Into a smaller copy.
};

/// How a structure follows its geometry. A refit is quicker, but no instance may have come or gone.
enum class Update { refit, rebuild };

/// Shaders take it by its address, where the graph does not see it: FrameGraph::hold() keeps it alive for them.
class AccelerationStructure {
 public:
  /// With undefined content.
  AccelerationStructure(std::shared_ptr<Device> device, VkAccelerationStructureTypeKHR type, std::size_t bytes);
  AccelerationStructure(const AccelerationStructure&) = delete;
  ~AccelerationStructure();

  VkAccelerationStructureKHR handle = nullptr;
  VkDeviceAddress address = 0;

 private:
  std::shared_ptr<Device> device_;
  Buffer storage_;
};

/// Gathers builds that do not depend on each other into few passes. All prefer fast tracing to fast building.
class StructureBuilder {
 public:
  /// The passes count as writing `order`, so they follow earlier passes that use it, and later ones wait for them.
  StructureBuilder(FrameGraph& graph, BufferId order) : graph_(graph), order_(order) {}

  std::shared_ptr<AccelerationStructure> build(const Geometry& geometry, Upkeep upkeep = Upkeep::none);
  /// For one that was built as Upkeep::refitted, with the same room and as many vertices.
  void update(const std::shared_ptr<AccelerationStructure>& structure, const Geometry& geometry, Update how);
  /// Adds the last pass. Call it before building anything over these structures.
  void flush();

 private:
  struct Build {
    Geometry geometry;
    Upkeep upkeep;
    bool is_refit;
    VkAccelerationStructureKHR target;
    std::size_t scratch_offset;
  };

  void add(Build build, std::size_t scratch_bytes);
  static void record(VkCommandBuffer commands, const FrameResources& resources, std::span<const Build> builds,
                     BufferId scratch);

  FrameGraph& graph_;
  BufferId order_;
  std::vector<Build> builds_;
  std::size_t scratch_bytes_ = 0;
  std::size_t items_ = 0;
};

}  // namespace rushlight::gpu
