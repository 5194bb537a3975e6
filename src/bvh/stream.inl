// Many unrelated rays, walked in turns. One ray's walk is a chain of cache misses and of branches that are coin tosses.
// Here each ray takes one step and joins the queue for its next kind of step, with no branch, so the processor overlaps
// the steps of several rays, and what a ray needs next has arrived by its next turn. traverse.cpp includes this once
// for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace rushlight::bvh::HWY_NAMESPACE {

/// A ray in flight.
struct alignas(64) Walker {
  /// Waits under the children of a tree's root, and comes up when that tree is done.
  static constexpr std::uint32_t end_of_tree = no_index;

  const Node& node() const { return nodes[current]; }
  const TriangleBlock& block() const { return blocks[current & ~leaf_bit]; }

  Course course;
  const Node* nodes;
  const TriangleBlock* blocks;
  std::uint32_t current, count;
  /// Children from this one up are neither nodes nor blocks: at the top level, all leaves.
  std::uint32_t first_other;
  std::uint32_t object;
  float t_min;
  Hit hit;
  const Ray* ray;
  unsigned found;
  Crossings crossings;
  Waiting waiting;
  Course top_course;
};

/// Enough to cover a trip to memory, and few enough to stay in the first-level cache.
constexpr int walker_count = 24;

template <class Record>
HWY_INLINE void prefetch(const Record& record) {
  HWY_UNROLL(6)
  for (std::size_t byte = 0; byte < sizeof record; byte += 64)
    hwy::Prefetch(reinterpret_cast<const char*>(&record) + byte);
}

template <Goal goal, class Result>
class Stream {
 public:
  HWY_INLINE Stream(const SceneTree& scene, std::span<const Ray> rays, HitFilter& filter, Result* results)
      : scene_(scene), rays_(rays), filter_(filter), results_(results), next_(rays.data()) {}

  HWY_INLINE void run() {
    thread_local auto& walkers = new_for_thread<std::array<Walker, walker_count>>();
    // A turn's walkers are taken from the front of a queue while the next turn's are put there, never more of them.
    Walker *at_nodes[walker_count + 1], *at_blocks[walker_count + 1], *at_others[walker_count + 1],
        *with_crossings[walker_count + 1];
    Queues queues{at_nodes, at_blocks, at_others};
    for (int index = 0; index < walker_count && start(walkers[index]); ++index) *queues.nodes++ = &walkers[index];

    while (queues.nodes != at_nodes || queues.blocks != at_blocks || queues.others != at_others) {
      for (Walker* walker : std::span(at_nodes, std::exchange(queues.nodes, at_nodes))) {
        advance(*walker,
                walker->course.open<goal == Goal::nearest>(walker->node(), walker->t_min, walker->hit.order,
                                                           walker->waiting, walker->count),
                queues);
      }

      for (const Walker* walker : std::span(at_blocks, queues.blocks)) prefetch(walker->block());
      for (const Walker* walker : std::span(at_nodes, queues.nodes)) prefetch(walker->node());

      Walker** crossed = with_crossings;
      Walker* without[walker_count + 1];
      Walker** missed = without;
      for (Walker* walker : std::span(at_blocks, std::exchange(queues.blocks, at_blocks))) {
        const unsigned found = walker->found =
            walker->course.cross(walker->block(), walker->t_min, walker->hit.order, walker->crossings);
        *crossed = *missed = walker;
        crossed += found != 0;
        missed += found == 0;
      }
      for (Walker* walker : std::span(without, missed)) advance(*walker, walker->count, queues);
      for (Walker* walker : std::span(with_crossings, crossed)) {
        settle(*walker,
               search_of(*walker).offer_crossings(walker->block(), walker->crossings, walker->found, walker->object),
               queues);
      }

      for (Walker* walker : std::span(at_others, std::exchange(queues.others, at_others)))
        change_level(*walker, queues);
    }
  }

 private:
  /// The ends of the queues.
  struct Queues {
    Walker **nodes, **blocks, **others;
  };

  HWY_INLINE Search<goal> search_of(Walker& walker) const { return {scene_, *walker.ray, filter_, walker.hit}; }

  /// Takes up the next ray, if there is one.
  HWY_INLINE bool start(Walker& walker) {
    if (next_ == rays_.data() + rays_.size()) return false;
    const Ray& ray = *(walker.ray = next_++);
    walker.t_min = ray.t_min;
    walker.hit = {ray.t_max};
    walker.count = 0;
    if (scene_.instances.size() == 1 && scene_.instances[0].tree != no_index) {
      enter(walker, scene_.instances[0]);
    } else {
      walker.course.aim(ray.origin - scene_.origin, ray.direction);
      open_root(walker, scene_.nodes.data(), leaf_bit);
    }
    return true;
  }

  HWY_INLINE void enter(Walker& walker, const Instance& instance) const {
    const TriangleTree& tree = scene_.trees[instance.tree];
    aim_into(instance, *walker.ray, walker.course);
    walker.blocks = tree.blocks.data();
    walker.object = instance.object;
    open_root(walker, tree.nodes.data(), Walker::end_of_tree);
  }

  static HWY_INLINE void open_root(Walker& walker, const Node* nodes, std::uint32_t first_other) {
    walker.nodes = nodes;
    walker.current = 0;
    walker.first_other = first_other;
    walker.waiting.children[walker.count] = Walker::end_of_tree;
    walker.waiting.entries[walker.count++] = 0;
  }

  /// Queues a walker for the last of the `count` children that wait.
  static HWY_INLINE void advance(Walker& walker, std::size_t count, Queues& queues) {
    const std::uint32_t child = walker.current = walker.waiting.children[count - 1];
    walker.count = static_cast<std::uint32_t>(count - 1);
    const std::uintptr_t is_leaf = child >> 31, is_other = child >= walker.first_other;
    *queues.nodes = *queues.blocks = *queues.others = &walker;
    queues.nodes += 1 - is_leaf;
    queues.blocks += is_leaf - is_other;
    queues.others += is_other;
  }

  /// Goes on after hits were offered, without the children that now lie behind the hit.
  HWY_INLINE void settle(Walker& walker, bool over, Queues& queues) {
    if constexpr (goal == Goal::any) {
      if (over) return finish(walker, true, queues);
      advance(walker, walker.count, queues);
    } else {
      Waiting& waiting = walker.waiting;
      std::size_t kept = 0;
      for (std::size_t first = 0; first < walker.count; first += lanes) {
        const Floats entries = hn::LoadU(floats, waiting.entries + first);
        const auto children = hn::LoadU(words, waiting.children + first);
        const unsigned ahead =
            bits_of(floats, hn::And(entries <= splat(walker.hit.order), hn::FirstN(floats, walker.count - first)));
        hn::StoreU(compress(entries, ahead), floats, waiting.entries + kept);
        hn::StoreU(compress(children, ahead), words, waiting.children + kept);
        kept += std::popcount(ahead);
      }
      advance(walker, kept, queues);
    }
  }

  HWY_INLINE void change_level(Walker& walker, Queues& queues) {
    if (walker.count == 0) return finish(walker, false, queues);
    if (walker.current == Walker::end_of_tree) {
      walker.course = walker.top_course;
      walker.nodes = scene_.nodes.data();
      walker.first_other = leaf_bit;
      return advance(walker, walker.count, queues);
    }
    const Instance& instance = scene_.instances[walker.current & ~leaf_bit];
    if (instance.tree == no_index) return settle(walker, search_of(walker).search_sphere(instance), queues);
    walker.top_course = walker.course;
    enter(walker, instance);
    *queues.nodes++ = &walker;
  }

  HWY_INLINE void finish(Walker& walker, [[maybe_unused]] bool blocked, Queues& queues) {
    if constexpr (goal == Goal::any) {
      results_[walker.ray - rays_.data()] = blocked;
    } else {
      results_[walker.ray - rays_.data()] = walker.hit;
    }
    if (start(walker)) *queues.nodes++ = &walker;
  }

  const SceneTree& scene_;
  std::span<const Ray> rays_;
  HitFilter& filter_;
  Result* results_;
  const Ray* next_;
};

void stream_nearest(const SceneTree& scene, std::span<const Ray> rays, HitFilter& filter, Hit* hits) {
  if (!scene.nodes.empty()) return Stream<Goal::nearest, Hit>(scene, rays, filter, hits).run();
  for (const Ray& ray : rays) *hits++ = {ray.t_max};
}

void stream_any(const SceneTree& scene, std::span<const Ray> rays, HitFilter& filter, bool* blocked) {
  if (!scene.nodes.empty()) return Stream<Goal::any, bool>(scene, rays, filter, blocked).run();
  std::fill_n(blocked, rays.size(), false);
}

}  // namespace rushlight::bvh::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
