#include "bvh/binary_tree.hpp"

#include "bvh/collapse.hpp"

namespace rushlight::bvh {
namespace {

Collapse::Subtree join_below(const BinaryTree& tree, std::uint32_t index, Collapse& collapse) {
  const BinaryNode& node = tree[index];
  if (node.is_leaf()) return {leaf_bit | index};
  return collapse.join(join_below(tree, node.children[0], collapse), join_below(tree, node.children[1], collapse),
                       node.box.half_area());
}

}  // namespace

CollapsedTree collapse_tree(const BinaryTree& tree) {
  Collapse collapse(tree.size() / 2 + 1);
  CollapsedTree wide;
  wide.nodes = collapse.wide_nodes(join_below(tree, 0, collapse), [&](std::uint32_t leaf) {
    wide.boxes.push_back(tree[leaf].box);
    wide.items.push_back(tree[leaf].children[1]);
    return static_cast<std::uint32_t>(wide.items.size() - 1);
  });
  return wide;
}

}  // namespace rushlight::bvh
