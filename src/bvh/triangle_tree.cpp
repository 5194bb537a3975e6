#include "bvh/triangle_tree.hpp"

#include <algorithm>
#include <array>

#include <tbb/parallel_for.h>

#include "bvh/build.hpp"

namespace rushlight::bvh {
namespace {

template <class Work>
void for_each_index(std::size_t count, std::size_t grain, const Work& work) {
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain), [&](const tbb::blocked_range<std::size_t>& some) {
    for (std::size_t index = some.begin(); index < some.end(); ++index) work(index);
  });
}

using Corners = std::array<vec3, 3>;

Box3 box_round(const Corners& corners) {
  return {glm::min(glm::min(corners[0], corners[1]), corners[2]),
          glm::max(glm::max(corners[0], corners[1]), corners[2])};
}

/// The parts' vertices in the tree's space. Each is rounded once, so triangles that share it stay joined.
class PlacedParts {
 public:
  explicit PlacedParts(std::span<const TreePart> parts) : parts_(parts) {
    for (const TreePart& part : parts) {
      first_vertices_.push_back(first_vertices_.back() + part.positions.size());
      first_triangles_.push_back(first_triangles_.back() + part.indices.size() / 3);
    }
    vertices_.resize(first_vertices_.back());
    for_each_index(parts.size(), 1, [&](std::size_t part) {
      for_each_index(parts[part].positions.size(), 4096, [&](std::size_t vertex) {
        vertices_[first_vertices_[part] + vertex] = parts[part].to_tree * dvec3(to_glm(parts[part].positions[vertex]));
      });
    });
  }

  Corners corners(std::size_t part, std::size_t triangle) const {
    const std::uint32_t* indices = &parts_[part].indices[3 * triangle];
    const vec3* vertices = &vertices_[first_vertices_[part]];
    return {vertices[indices[0]], vertices[indices[1]], vertices[indices[2]]};
  }

  /// Triangles are numbered through all the parts.
  std::vector<BuildBox> numbered_boxes() const {
    std::vector<BuildBox> boxes(first_triangles_.back());
    for_each_index(parts_.size(), 1, [&](std::size_t part) {
      for_each_index(parts_[part].indices.size() / 3, 4096, [&](std::size_t triangle) {
        const std::size_t number = first_triangles_[part] + triangle;
        boxes[number] = BuildBox(box_round(corners(part, triangle)), static_cast<std::uint32_t>(number));
      });
    });
    return boxes;
  }

  void name_triangles(TriangleBlock& block, std::span<const BuildBox> boxes) const {
    std::ranges::fill(block.objects, no_index);
    std::ranges::fill(block.triangles, no_index);
    std::size_t part = 0;
    for (std::size_t lane = 0; lane < boxes.size(); ++lane) {
      const std::size_t number = boxes[lane].number();
      if (number < first_triangles_[part] || number >= first_triangles_[part + 1]) {
        part = std::ranges::upper_bound(first_triangles_, number) - first_triangles_.begin() - 1;
      }
      block.objects[lane] = parts_[part].object;
      block.triangles[lane] = static_cast<std::uint32_t>(number - first_triangles_[part]);
    }
  }

  /// Gives a block the corners of the triangles that it names, and returns their box.
  Box3 fill_corners(TriangleBlock& block) const {
    Box3 box;
    std::size_t part = 0;
    for (int lane = 0; lane < leaf_width; ++lane) {
      Corners triangle;
      triangle.fill(vec3(std::numeric_limits<float>::quiet_NaN()));
      if (block.triangles[lane] != no_index) {
        if (parts_[part].object != block.objects[lane]) {
          part = std::ranges::lower_bound(parts_, block.objects[lane], {}, &TreePart::object) - parts_.begin();
        }
        triangle = corners(part, block.triangles[lane]);
        box.grow(box_round(triangle));
      }
      for (int corner = 0; corner < 3; ++corner) {
        block.corners[0][corner][lane] = triangle[corner].x;
        block.corners[1][corner][lane] = triangle[corner].y;
        block.corners[2][corner][lane] = triangle[corner].z;
      }
    }
    return box;
  }

 private:
  std::span<const TreePart> parts_;
  std::vector<std::size_t> first_vertices_{0};
  std::vector<std::size_t> first_triangles_{0};
  std::vector<vec3> vertices_;
};

}  // namespace

TriangleTree build_tree(std::span<const TreePart> parts) {
  const PlacedParts placed(parts);
  Topology topology = build_topology(placed.numbered_boxes(), leaf_width);
  TriangleTree tree{std::move(topology.nodes), std::vector<TriangleBlock>(topology.leaf_count())};
  std::vector<Box3> leaves(tree.blocks.size());
  for_each_index(leaves.size(), 256, [&](std::size_t leaf) {
    const BuildBox* boxes = topology.boxes.data();
    placed.name_triangles(tree.blocks[leaf],
                          {boxes + topology.leaf_starts[leaf], boxes + topology.leaf_starts[leaf + 1]});
    leaves[leaf] = placed.fill_corners(tree.blocks[leaf]);
  });
  tree.cost_when_built = fit_boxes(tree.nodes, leaves);
  return tree;
}

void refit_tree(TriangleTree& tree, std::span<const TreePart> parts) {
  const PlacedParts placed(parts);
  std::vector<Box3> leaves(tree.blocks.size());
  for_each_index(leaves.size(), 256, [&](std::size_t leaf) { leaves[leaf] = placed.fill_corners(tree.blocks[leaf]); });
  if (is_worn_out(fit_boxes(tree.nodes, leaves), tree.cost_when_built)) tree = build_tree(parts);
}

void erase_objects(TriangleTree& tree, const std::vector<bool>& erased) {
  for_each_index(tree.blocks.size(), 1024, [&](std::size_t leaf) {
    TriangleBlock& block = tree.blocks[leaf];
    for (int lane = 0; lane < leaf_width; ++lane) {
      if (block.triangles[lane] == no_index || !erased[block.objects[lane]]) continue;
      block.triangles[lane] = no_index;
      for (int value = 0; value < 9; ++value) {
        block.corners[value / 3][value % 3][lane] = std::numeric_limits<float>::quiet_NaN();
      }
    }
  });
}

Box3 bounds_of(std::span<const Node> nodes) {
  Box3 box;
  for (int slot = 0; slot < node_width && !nodes.empty(); ++slot) box.grow(nodes[0].box(slot));
  return box;
}

}  // namespace rushlight::bvh
