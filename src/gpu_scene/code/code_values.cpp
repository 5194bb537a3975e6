#include "gpu_scene/code/code_values.hpp"

#include <algorithm>

#include "gpu_scene/code/records.h"

namespace rushlight::gpu_scene {
namespace {

std::vector<float> floats_of(const BoundCode& bound, double time) {
  const bool shapes_glow = bound.code->sets_emission || bound.code->sets_alpha;
  std::vector<float> floats(CODE_PARAMETERS);
  floats[CODE_NUMBER] = static_cast<float>(bound.number);
  floats[CODE_TRAITS] =
      static_cast<float>((bound.cuts_holes ? CODE_CUTS_HOLES : 0) | (shapes_glow ? CODE_SHAPES_GLOW : 0));
  floats[CODE_TIME] = static_cast<float>(time);
  floats[CODE_GIVEN] = static_cast<float>(bound.given);
  for (const vec4 value : bound.values) floats.insert(floats.end(), {value.x, value.y, value.z, value.w});
  return floats;
}

}  // namespace

void append_displacement(const Displacement& displacement, std::vector<float>& floats) {
  const auto append = [&](vec3 value) { floats.insert(floats.end(), {value.x, value.y, value.z}); };
  append(displacement.to_world.translation);
  for (const dmat3& matrix : {displacement.to_world.linear, displacement.offset_to_mesh()}) {
    for (int column = 0; column < 3; ++column) append(matrix[column]);
  }
  floats.push_back(displacement.bound->max_displacement);
  std::ranges::copy(floats_of(*displacement.bound, displacement.time), std::back_inserter(floats));
}

void CodeValues::set(gpu::FrameGraph& graph, gpu::DeviceHeap& words, std::uint32_t place,
                     std::shared_ptr<const BoundCode> bound, double time) {
  if (const auto old = resident_.extract(place)) words.free(old.mapped().words);
  if (!bound || !bound->code->has_surface) return;
  const std::vector<float> floats = floats_of(*bound, time);
  const gpu::Range range = words.allocate(floats.size());
  words.write(graph, range, gpu::bytes_of(floats));
  resident_[place] = {std::move(bound), range, time};
}

void CodeValues::follow_clock(gpu::FrameGraph& graph, gpu::DeviceHeap& words, double time,
                              std::vector<std::uint32_t>& changed) {
  for (auto& [place, resident] : resident_) {
    if (!resident.bound->code->reads_time || std::exchange(resident.time, time) == time) continue;
    words.write(graph, resident.words, gpu::bytes_of(floats_of(*resident.bound, time)));
    if (resident.bound->changes_shadows) changed.push_back(place);
  }
}

std::uint32_t CodeValues::code_of(std::uint32_t place) const {
  const auto found = resident_.find(place);
  return found == resident_.end() ? 0 : found->second.words.first + 1;
}

bool CodeValues::any_cuts_holes() const {
  return std::ranges::any_of(resident_, [](const auto& entry) { return entry.second.bound->cuts_holes; });
}

}  // namespace rushlight::gpu_scene
