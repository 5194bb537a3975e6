// The build with spatial splits and reinsertion.
#include "bvh/binary_tree.hpp"

#include <algorithm>
#include <set>

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include "core/random.hpp"

namespace rushlight::bvh {
namespace {

vec3 point_within(Random& random, float reach) {
  return {random.between(-reach, reach), random.between(-reach, reach), random.between(-reach, reach)};
}

/// Small folded quads, with long ones across them.
std::vector<TrianglePair> sticks_and_chips(Random& random) {
  std::vector<TrianglePair> items(3000);
  for (std::size_t index = 0; index < items.size(); ++index) {
    const vec3 one = point_within(random, 5), other = index % 30 == 0 ? point_within(random, 5) : one;
    for (int corner = 0; corner < 4; ++corner)
      items[index][corner] = (corner < 2 ? one : other) + point_within(random, 0.1f);
  }
  return items;
}

bool box_holds(const Box3& box, vec3 point) {
  return glm::clamp(point, box.min, box.max) == point;
}

/// Whether a walk down the boxes round a point finds the item.
bool leads_to(const BinaryTree& tree, std::uint32_t index, vec3 point, std::uint32_t item) {
  const BinaryNode& node = tree[index];
  if (!box_holds(node.box, point)) return false;
  if (node.is_leaf()) return node.children[1] == item;
  return leads_to(tree, node.children[0], point, item) || leads_to(tree, node.children[1], point, item);
}

double area_of_boxes(const BinaryTree& tree) {
  double area = 0;
  for (const BinaryNode& node : tree) area += node.box.half_area();
  return area;
}

TEST(BinaryTree, EveryPointOfEveryItemCanBeReached) {
  Random random(1);
  const std::vector<TrianglePair> items = sticks_and_chips(random);
  BinaryTree tree = build_with_spatial_splits(items);
  EXPECT_GT(tree.size(), 2 * items.size() + 100);
  EXPECT_LT(tree.size(), 4 * items.size());
  reinsert_subtrees(tree);
  for (std::uint32_t item = 0; item < items.size(); ++item) {
    for (int trial = 0; trial < (item % 30 == 0 ? 200 : 4); ++trial) {
      const TrianglePair& corners = items[item];
      const vec3 on_edge = glm::mix(corners[1], corners[2], std::clamp(random.between(-0.5f, 1.5f), 0.0f, 1.0f));
      ASSERT_TRUE(leads_to(tree, 0, glm::mix(corners[trial % 2 * 3], on_edge, random.between(0, 1)), item)) << item;
    }
  }
}

TEST(BinaryTree, ReinsertionBringsNeighboursTogether) {
  const auto from = [](float start, float end) { return Box3{{start, 0, 0}, {end, 1, 0}}; };
  // Unit squares at 0, 1, 10 and 11, each paired with a far one.
  BinaryTree tree{{from(0, 12), {1, 2}}, {from(0, 11), {3, 5}}, {from(1, 12), {4, 6}}};
  for (const float start : {0.0f, 1.0f, 10.0f, 11.0f})
    tree.push_back({from(start, start + 1), {no_index, static_cast<std::uint32_t>(start)}});
  reinsert_subtrees(tree);
  EXPECT_EQ(area_of_boxes(tree), 12 + 2 * 2 + 4 * 1);
  for (const std::uint32_t item : {0, 1, 10, 11}) EXPECT_TRUE(leads_to(tree, 0, vec3(item, 0, 0), item));
}

TEST(BinaryTree, IsTheSameAtAnyThreadCount) {
  Random random(2);
  const std::vector<TrianglePair> items = sticks_and_chips(random);
  const auto leaves_with = [&](int threads) {
    return tbb::task_arena(threads).execute([&] {
      BinaryTree tree = build_with_spatial_splits(items);
      reinsert_subtrees(tree);
      return collapse_tree(tree).items;
    });
  };
  EXPECT_EQ(leaves_with(1), leaves_with(tbb::task_arena::automatic));
}

TEST(BinaryTree, KeepsItemsThatNothingParts) {
  for (const float size : {0.0f, 1.0f, 1e30f}) {
    for (const std::size_t count : {1, 2, 1000}) {
      const TrianglePair item{vec3(0), vec3(size, 0, size), vec3(0, size, 0), vec3(size)};
      BinaryTree tree = build_with_spatial_splits(std::vector(count, item));
      reinsert_subtrees(tree);
      const std::vector<std::uint32_t> leaves = collapse_tree(tree).items;
      EXPECT_EQ(std::set(leaves.begin(), leaves.end()).size(), count) << size;
    }
  }
}

}  // namespace
}  // namespace rushlight::bvh
