#include "gpu_scene/rays/hardware/hardware_trees.hpp"

#include "shaders/gpu_scene.hpp"

namespace rushlight::gpu_scene {
namespace {

// The top structure counts from the point of this grid that is nearest the camera, so its floats are good to half a
// micrometre there. It does not depend on where the camera has been, and most frames do not move it.
constexpr double origin_grid_metres = 8;
// It is refitted until its instances have changed this often, on average. Then building it costs four for each change.
constexpr double changes_between_builds = 0.25;
constexpr std::uint32_t most_top_instances = (1 << 24) - 1;  // All that Vulkan promises.

}  // namespace

bool takes_ray_queries(const gpu::Capabilities& device, const Settings& settings) {
  const std::string& choice = settings.get("rays");
  if (choice == "hardware" && !device.ray_queries) {
    fail(ErrorCode::no_device,
         "rays=hardware needs VK_KHR_ray_query, which {} lacks or was opened without; use rays=compute", device.name);
  }
  return choice == "hardware" || (choice == "auto" && device.ray_queries && !device.software);
}

Structures HardwareTrees::update(gpu::FrameGraph& graph, WorldCopy& world, const SceneData& scene, dvec3 origin) {
  if (scene.objects.capacity() > most_top_instances)
    fail(ErrorCode::limit, "ray queries take up to {} objects; use rays=compute", most_top_instances);
  places_.resize(scene.objects.capacity(), ABSENT);
  const gpu::BufferId header = header_.reserve(graph, sizeof(TopStructure));
  const std::vector<std::uint32_t> slots = changes_.take(world, scene);
  const bool has_other_members = set_bottoms(slots, bottoms_.update({graph, world, scene, header}, slots));
  const auto [indices, numbers] = bottoms_.lists(graph);
  const Structures structures{header, table_.flush(graph), indices, numbers};

  const dvec3 nearest = glm::round(origin / origin_grid_metres) * origin_grid_metres;
  if (std::exchange(origin_, nearest) == nearest && top_ && slots.empty()) return structures;
  changes_since_build_ += slots.size();
  const bool rebuilds = has_other_members || static_cast<double>(changes_since_build_) >
                                                 changes_between_builds * static_cast<double>(members_.size());
  if (rebuilds) changes_since_build_ = 0;
  update_top(graph, world.instances.table.flush(graph), structures,
             rebuilds ? gpu::Update::rebuild : gpu::Update::refit);
  return structures;
}

bool HardwareTrees::set_bottoms(std::span<const std::uint32_t> slots, std::span<const BottomStructure> bottoms) {
  bool has_other_members = false;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const std::uint32_t slot = slots[i], place = places_[slot];
    table_.set(slot, bottoms[i]);
    if ((bottoms[i].address != uvec2(0)) == (place != ABSENT)) continue;
    has_other_members = true;
    if (place == ABSENT) {
      members_.push_back(slot);
      set_member(static_cast<std::uint32_t>(members_.size() - 1), slot);
    } else {
      set_member(place, members_.back());
      members_.pop_back();
      places_[slot] = ABSENT;
    }
  }
  return has_other_members;
}

void HardwareTrees::set_member(std::uint32_t place, std::uint32_t slot) {
  members_[place] = slot;
  member_table_.set(place, slot);
  places_[slot] = place;
}

void HardwareTrees::update_top(gpu::FrameGraph& graph, gpu::BufferId instances, const Structures& structures,
                               gpu::Update update) {
  const auto count = static_cast<std::uint32_t>(members_.size());
  if (!top_ || count > room_) {
    graph.hold(std::move(top_));
    // With room to spare, so that adding an object seldom takes a new structure.
    room_ = std::min(count + count / 8 + 1, most_top_instances);
  }
  const gpu::BufferId members = member_table_.flush(graph);
  const gpu::BufferId placed = graph.buffer(count * sizeof(VkAccelerationStructureInstanceKHR));
  graph.compute(shaders::place_instances)
      .read(instances, structures.bottoms, members)
      .write(placed)
      .constants(far_point(origin_), count)
      .cover(count);
  const gpu::Geometry geometry{.kind = gpu::Geometry::Kind::instances, .items = placed, .count = count, .room = room_};
  gpu::StructureBuilder builder(graph, structures.top);
  if (top_) {
    builder.update(top_, geometry, update);
  } else {
    top_ = builder.build(geometry, gpu::Upkeep::refitted);
  }
  builder.flush();
  const TopStructure header{std::bit_cast<uvec2>(top_->address), far_point(origin_)};
  graph.update(structures.top, std::as_bytes(std::span(&header, 1)));
}

}  // namespace rushlight::gpu_scene
