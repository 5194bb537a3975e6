#pragma once

#include <span>

#include "bvh/layout.hpp"

namespace rushlight::bvh {

/// The triangles of one object, and how they lie in a tree.
struct TreePart {
  std::uint32_t object;
  std::span<const Vec3> positions;
  std::span<const std::uint32_t> indices;
  Affine to_tree;
};

/// `parts` are in the order of their objects.
TriangleTree build_tree(std::span<const TreePart> parts);

/// For the parts that it was built from, with other positions or places. It builds anew if refits have worn it out.
void refit_tree(TriangleTree& tree, std::span<const TreePart> parts);

/// Takes out the triangles of each object whose flag is set. The boxes stay as they are.
void erase_objects(TriangleTree& tree, const std::vector<bool>& erased);

Box3 bounds_of(std::span<const Node> nodes);

}  // namespace rushlight::bvh
