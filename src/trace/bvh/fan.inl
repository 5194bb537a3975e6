// A fan of shadow rays against the top level. The box round their directions culls eight children at a time, and what
// is left meets a vector of rays at a time. traverse.cpp includes this once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace rushlight::trace::HWY_NAMESPACE {

struct FanScreen {
  HWY_INLINE FanScreen(const SceneTree& tree, const Fan& rays)
      : scene(tree), fan(rays), origin(fan.origin - scene.origin) {
    slack = glm::abs(origin) * box_slack + least_slack;
    HWY_UNROLL(3)
    for (int axis = 0; axis < 3; ++axis) {
      const vec2 range = range_of(fan.directions[axis]);
      inverse_ranges[axis] = 1.0f / vec2(std::abs(range.x) < least_direction ? -least_direction : range.x,
                                         std::abs(range.y) < least_direction ? least_direction : range.y);
    }
    reach = range_of(fan.t_max).y;
  }

  /// The slots whose boxes may hold a point of some ray.
  HWY_INLINE unsigned cull(const Node& node) const {
    unsigned entered = 0;
    for (int slot = 0; slot < node_width; slot += lanes) {
      Floats entry = splat(0), exit = splat(reach);
      HWY_UNROLL(3)
      for (int axis = 0; axis < 3; ++axis) {
        // When the fastest ray gets to the low side, and when the slowest gets to the high side.
        const vec2 inverse = inverse_ranges[axis];
        const Floats low = (load(node.planes[axis][0] + slot) - splat(origin[axis] + slack[axis])) * splat(inverse.y);
        const Floats high = (load(node.planes[axis][1] + slot) - splat(origin[axis] - slack[axis])) * splat(inverse.x);
        if (inverse.y > 0) entry = hn::Max(entry, low);
        if (inverse.y < 0) exit = hn::Min(exit, low);
        if (inverse.x > 0) exit = hn::Min(exit, high);
        if (inverse.x < 0) entry = hn::Max(entry, high);
      }
      entered |= bits_of(floats, entry <= exit) << slot;
    }
    return entered;
  }

  HWY_INLINE Fan::Rays entering(const Node& node, int slot) const {
    Fan::Rays rays = 0;
    for (int first = 0; first < fan.count; first += lanes) {
      Floats entry = splat(0), exit = load(fan.t_max + first);
      HWY_UNROLL(3)
      for (int axis = 0; axis < 3; ++axis) {
        const Floats way = load(fan.directions[axis] + first);
        const Floats inverse = splat(1) / hn::CopySignToAbs(hn::Max(hn::Abs(way), splat(least_direction)), way);
        const Floats low = splat(node.planes[axis][0][slot] - (origin[axis] + slack[axis])) * inverse;
        const Floats high = splat(node.planes[axis][1][slot] - (origin[axis] - slack[axis])) * inverse;
        entry = hn::Max(entry, hn::Min(low, high));
        exit = hn::Min(exit, hn::Max(low, high));
      }
      rays |= bits_of(floats, entry <= exit) << first;
    }
    return rays;
  }

  /// As cross_unit_sphere(). Which side of the sphere the origin is on is settled in doubles.
  HWY_INLINE Fan::Rays crossing(const Instance& sphere) const {
    const dvec3 exact = sphere.to_local * (fan.origin - sphere.origin);
    const bool outside = glm::dot(exact, exact) > 1;
    const vec3 from = exact;
    const mat3 to_local(sphere.to_local);
    Fan::Rays rays = 0;
    for (int first = 0; first < fan.count; first += lanes) {
      Floats way[3];
      HWY_UNROLL(3)
      for (int axis = 0; axis < 3; ++axis) {
        way[axis] = hn::MulAdd(load(fan.directions[2] + first), splat(to_local[2][axis]),
                               hn::MulAdd(load(fan.directions[1] + first), splat(to_local[1][axis]),
                                          load(fan.directions[0] + first) * splat(to_local[0][axis])));
      }
      const Floats length_squared = hn::MulAdd(way[0], way[0], hn::MulAdd(way[1], way[1], way[2] * way[2]));
      Floats approach = splat(0), inside = length_squared;
      HWY_UNROLL(3)
      for (int axis = 0; axis < 3; ++axis) {
        const int next = (axis + 1) % 3;
        const Floats aside = hn::MulSub(way[axis], splat(from[next]), way[next] * splat(from[axis]));
        inside = hn::NegMulAdd(aside, aside, inside);
        approach = hn::NegMulAdd(way[axis], splat(from[axis]), approach);
      }
      const Floats half_chord = hn::Sqrt(hn::Max(inside, splat(0)));
      const Floats end = load(fan.t_max + first) * length_squared;
      const Mask met = outside ? hn::And(hn::Min(inside, approach) > splat(0), approach - half_chord <= end)
                               : approach + half_chord <= end;
      rays |= bits_of(floats, met) << first;
    }
    return rays;
  }

  const SceneTree& scene;
  const Fan& fan;
  vec3 origin, slack;
  vec2 inverse_ranges[3];
  float reach;
};

FanVerdict screen(const SceneTree& scene, const Fan& fan) {
  // Among many instances a wide fan culls little, and single rays are quicker.
  constexpr int most_nodes = 8;
  if (scene.nodes.empty()) return {};
  const Fan::Rays all = (Fan::Rays{1} << fan.count) - 1;
  const FanScreen rays(scene, fan);
  FanVerdict verdict;
  std::uint32_t waiting[most_nodes * node_width];
  waiting[0] = 0;
  for (int count = 1, opened = 0; count > 0 && (verdict.blocked & all) != all; ++opened) {
    if (opened == most_nodes) return {verdict.blocked & all, ~verdict.blocked & all};
    const Node& node = scene.nodes[waiting[--count]];
    for (unsigned entered = rays.cull(node); entered != 0; entered &= entered - 1) {
      const int slot = std::countr_zero(entered);
      const std::uint32_t child = node.children[slot];
      if (child == no_index) break;
      if (!(child & leaf_bit)) {
        if (rays.entering(node, slot) & all) waiting[count++] = child;
      } else if (const Instance& instance = scene.instances[child & ~leaf_bit]; instance.tree != no_index) {
        verdict.unsure |= rays.entering(node, slot);
      } else {
        (scene.traits[instance.object] & (has_holes | passes_light) ? verdict.unsure : verdict.blocked) |=
            rays.crossing(instance);
      }
    }
  }
  return {verdict.blocked & all, verdict.unsure & ~verdict.blocked & all};
}

}  // namespace rushlight::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
