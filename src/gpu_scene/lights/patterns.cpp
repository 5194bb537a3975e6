#include "gpu_scene/lights/patterns.hpp"

#include "gpu_scene/shared.h"

namespace rushlight::gpu_scene {

std::uint32_t Patterns::use(gpu::FrameGraph& graph, std::uint32_t slot, const Pattern& pattern) {
  if (const auto old = of_light_.extract(slot)) --resident_[old.mapped()].users;
  if (!pattern) return ABSENT;
  of_light_[slot] = pattern;
  const auto [found, is_new] = resident_.try_emplace(pattern);
  Resident& resident = found->second;
  if (is_new) {
    resident.range = heap_.allocate(pattern->texels.size());
    heap_.write(graph, resident.range, std::as_bytes(std::span(pattern->texels)));
  }
  ++resident.users;
  return resident.range.first;
}

gpu::BufferId Patterns::flush(gpu::FrameGraph& graph) {
  std::erase_if(resident_, [&](const auto& entry) {
    if (entry.second.users == 0) heap_.free(entry.second.range);
    return entry.second.users == 0;
  });
  return heap_.flush(graph);
}

}  // namespace rushlight::gpu_scene
