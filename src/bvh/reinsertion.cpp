#include <algorithm>
#include <numeric>

#include <tbb/parallel_for.h>

#include "bvh/binary_tree.hpp"

namespace rushlight::bvh {
namespace {

constexpr int reinsertion_rounds = 4;
/// The share of the nodes that each round tries to move: the largest, which rays meet the most.
constexpr float share_reinserted = 0.02f;
constexpr std::size_t fewest_reinserted = 64;
/// Bounds a search where boxes overlap so much that nothing is ruled out.
constexpr int most_places_tried = 1024;

Box3 union_of(Box3 one, const Box3& other) {
  one.grow(other);
  return one;
}

/// Takes `node` out with its parent, and makes it the sibling of `target`.
struct Move {
  std::uint32_t node, target = no_index;
  float gain = 0;  ///< In area.
};

class Reinserter {
 public:
  explicit Reinserter(BinaryTree& tree) : tree_(tree), parents_(tree.size(), no_index) {
    for (std::uint32_t index = 0; index < tree.size(); ++index) adopt(index);
  }

  void run_round() {
    std::vector<std::pair<float, std::uint32_t>> largest;
    for (std::uint32_t node = 1; node < tree_.size(); ++node) largest.emplace_back(-tree_[node].box.half_area(), node);
    const auto share = static_cast<std::size_t>(share_reinserted * static_cast<float>(largest.size()));
    std::vector<Move> moves(std::min(std::max(share, fewest_reinserted), largest.size()));
    std::ranges::nth_element(largest, largest.begin() + std::ssize(moves));
    tbb::parallel_for(std::size_t{0}, moves.size(),
                      [&](std::size_t index) { moves[index] = best_move(largest[index].second); });
    std::erase_if(moves, [](const Move& move) { return move.target == no_index; });
    std::ranges::sort(moves, {}, [](const Move& move) { return std::pair(-move.gain, move.node); });

    // Earlier moves outdate later ones, so each is sought again.
    for (const Move& found : moves) {
      if (const Move move = best_move(found.node); move.target != no_index) apply(move);
    }
  }

 private:
  std::uint32_t sibling_of(std::uint32_t node) const {
    const auto [first, second] = tree_[parents_[node]].children;
    return first == node ? second : first;
  }

  /// Climbs from the node, and searches the other side of each ancestor by branch and bound.
  Move best_move(std::uint32_t node) const {
    Move best{node};
    int tries = most_places_tried;
    std::uint32_t pivot = parents_[node];
    float freed = tree_[pivot].box.half_area();
    Box3 rest = tree_[sibling_of(node)].box;  // Of the pivot, without the node.
    search(sibling_of(node), freed, best, tries);
    for (; pivot != 0; pivot = parents_[pivot]) {
      search(sibling_of(pivot), freed, best, tries);
      rest.grow(tree_[sibling_of(pivot)].box);
      freed += tree_[parents_[pivot]].box.half_area() - rest.half_area();
    }
    return best;
  }

  void search(std::uint32_t target, float freed, Move& best, int& tries) const {
    const Box3& moved = tree_[best.node].box;
    if (!(freed - moved.half_area() > best.gain) || --tries < 0) return;
    const float gain = freed - union_of(tree_[target].box, moved).half_area();
    if (gain > best.gain) best = {best.node, target, gain};
    if (tree_[target].is_leaf()) return;
    for (const std::uint32_t child : tree_[target].children)
      search(child, gain + tree_[target].box.half_area(), best, tries);
  }

  /// The sibling takes the parent's place, which frees its own for the target.
  void apply(const Move& move) {
    const std::uint32_t parent = parents_[move.node], spare = sibling_of(move.node);
    if (move.target == spare) return;
    tree_[parent] = tree_[spare];
    adopt(parent);
    tree_[spare] = tree_[move.target];
    adopt(spare);
    tree_[move.target].children = {spare, move.node};
    adopt(move.target);
    refit_from(parents_[parent]);
    refit_from(move.target);
  }

  void adopt(std::uint32_t node) {
    if (tree_[node].is_leaf()) return;
    for (const std::uint32_t child : tree_[node].children) parents_[child] = node;
  }

  void refit_from(std::uint32_t node) {
    for (; node != no_index; node = parents_[node])
      tree_[node].box = union_of(tree_[tree_[node].children[0]].box, tree_[tree_[node].children[1]].box);
  }

  BinaryTree& tree_;
  std::vector<std::uint32_t> parents_;
};

}  // namespace

void reinsert_subtrees(BinaryTree& tree) {
  Reinserter reinserter(tree);
  for (int round = 0; round < reinsertion_rounds; ++round) reinserter.run_round();
}

}  // namespace rushlight::bvh
