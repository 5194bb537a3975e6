// One ray's search through both levels. traverse.cpp includes this once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace rushlight::bvh::HWY_NAMESPACE {

enum class Goal { nearest, any };

HWY_INLINE void aim_into(const Instance& instance, const Ray& ray, Course& course) {
  if (instance.object == no_index) return course.aim(ray.origin - instance.origin, ray.direction);
  course.aim(instance.to_local * (ray.origin - instance.origin), instance.to_local * dvec3(ray.direction));
}

/// Each function returns whether the search is over.
template <Goal goal>
struct Search {
  const SceneTree& scene;
  const Ray& ray;
  HitFilter& filter;
  Hit& hit;
  std::uint32_t steps = 0;

  /// Takes a hit that is in range, unless the ray passes it.
  HWY_INLINE bool offer(float t, Primitive primitive, vec2 barycentrics, bool clockwise) {
    if (scene.is_overlooked(primitive.object, ray.unseen_layers)) return false;
    float order = t;
    if constexpr (goal == Goal::nearest) {
      if (ray.heeds & faces_clockwise) order *= order_factor(scene.traits[primitive.object], clockwise);
      if (HWY_UNLIKELY(order >= hit.order) && (order > hit.order || hit.primitive < primitive)) return false;
    }
    if (const unsigned traits = scene.traits[primitive.object] & ray.heeds; HWY_UNLIKELY(traits != 0)) {
      if (traits & (clockwise ? hides_clockwise : hides_anticlockwise)) return false;
      if (traits & (has_holes | passes_light) && !filter.stops(ray, {t, primitive, barycentrics, order})) return false;
    }
    if constexpr (goal == Goal::nearest) hit = {t, primitive, barycentrics, order};
    return goal == Goal::any;
  }

  /// `object` is that of every triangle, or `no_index` where the block names its own.
  HWY_INLINE bool offer_crossings(const TriangleBlock& block, const Crossings& crossings, unsigned found,
                                  std::uint32_t object) {
    for (; found != 0; found &= found - 1) {
      const int lane = std::countr_zero(found);
      const Primitive primitive{object == no_index ? block.objects[lane] : object, block.triangles[lane]};
      if (HWY_UNLIKELY(((primitive.object ^ ray.leaving.object) | (primitive.triangle ^ ray.leaving.triangle)) == 0))
        continue;
      if (offer(crossings.t[lane], primitive, {crossings.second[lane], crossings.third[lane]},
                crossings.clockwise >> lane & 1))
        return true;
    }
    return false;
  }

  /// Calls `visit(leaf)` for the leaves that the ray enters before `hit`, near ones first.
  template <class Visit>
  HWY_INLINE bool walk(const Node* nodes, const Course& course, const Visit& visit) {
    Waiting waiting;
    std::size_t count = 0;
    std::uint32_t current = 0;
    while (true) {
      ++steps;
      if (!(current & leaf_bit)) {
        count = course.open<goal == Goal::nearest>(nodes[current], ray.t_min, hit.order, waiting, count);
      } else if (visit(current & ~leaf_bit)) {
        return true;
      }
      do {
        if (count == 0) return false;
        current = waiting.children[--count];
      } while (goal == Goal::nearest && waiting.entries[count] > hit.order);
    }
  }

  HWY_INLINE bool search_sphere(const Instance& sphere) {
    const std::optional<dvec2> crossings =
        cross_unit_sphere(sphere.localize(ray.origin - sphere.origin), sphere.localize(ray.direction));
    for (int side = 0; side < 2 && crossings; ++side) {
      const auto t = static_cast<float>((*crossings)[side]);
      if (t > ray.t_min && t <= hit.order && offer(t, {sphere.object, 0}, vec2(0), side == 1)) return true;
    }
    return false;
  }

  HWY_NOINLINE bool search_instance(const Instance& instance) {
    if (instance.tree == no_index) return search_sphere(instance);
    const TriangleTree& tree = scene.trees[instance.tree];
    Course course;
    aim_into(instance, ray, course);
    return walk(tree.nodes.data(), course, [&](std::uint32_t leaf) HWY_ATTR {
      Crossings crossings;
      const unsigned found = course.cross(tree.blocks[leaf], ray.t_min, hit.order, crossings);
      return offer_crossings(tree.blocks[leaf], crossings, found, instance.object);
    });
  }

  HWY_INLINE bool search_scene() {
    if (scene.instances.size() <= 1) return !scene.instances.empty() && search_instance(scene.instances[0]);
    Course course;
    course.aim(ray.origin - scene.origin, ray.direction);
    return walk(scene.nodes.data(), course,
                [&](std::uint32_t leaf) HWY_ATTR { return search_instance(scene.instances[leaf]); });
  }
};

std::uint32_t find_nearest(const SceneTree& scene, const Ray& ray, HitFilter& filter, Hit& hit) {
  hit = {ray.t_max};
  Search<Goal::nearest> search{scene, ray, filter, hit};
  search.search_scene();
  return search.steps;
}

bool find_any(const SceneTree& scene, const Ray& ray, HitFilter& filter) {
  Hit hit{ray.t_max};
  return Search<Goal::any>{scene, ray, filter, hit}.search_scene();
}

}  // namespace rushlight::bvh::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
