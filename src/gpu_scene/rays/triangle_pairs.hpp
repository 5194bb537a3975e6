#pragma once

#include <span>
#include <vector>

#include "bvh/layout.hpp"
#include "gpu_scene/rays/records.h"

namespace rushlight::gpu_scene {

/// The leaves of a mesh: its triangles, joined to a neighbour where the two fill a box well. Each triangle is three
/// vertices and its number. Two that are joined share vertices, so they stay together in any pose.
std::vector<TreeLeaf> pair_triangles(std::span<const uvec4> triangles, std::span<const Vec3> positions);

inline bvh::Box3 box_round(const TreeLeaf& leaf) {
  bvh::Box3 box;
  for (const vec3 corner : leaf.corners) box.grow({corner, corner});
  return box;
}

}  // namespace rushlight::gpu_scene
