// A fan of shadow rays against the top level. The box round their directions culls eight children at a time, and what
// is left meets a vector of rays at a time. traverse.cpp includes this once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace rushlight::bvh::HWY_NAMESPACE {

constexpr hn::CappedTag<float, Fan::size> spokes;
constexpr int spoke_lanes = hn::MaxLanes(spokes);
using Spokes = hn::Vec<decltype(spokes)>;

HWY_INLINE Spokes spread(float value) {
  return hn::Set(spokes, value);
}

HWY_INLINE Fan::Rays rays_of(hn::Mask<decltype(spokes)> mask) {
  std::uint8_t bits[8] = {};
  hn::StoreMaskBits(spokes, mask, bits);
  return bits[0] | bits[1] << 8;
}

HWY_INLINE float sum_of(Spokes values) {
  return hn::GetLane(hn::SumOfLanes(spokes, values));
}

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
    for (int first = 0; first < Fan::size; first += spoke_lanes) {
      for (auto& channel : light) hn::Store(hn::Load(spokes, fan.weights + first), spokes, channel + first);
    }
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
  HWY_INLINE void cross(const Instance& sphere) {
    const dvec3 exact = sphere.localize(fan.origin - sphere.origin);
    const bool outside = glm::dot(exact, exact) > 1;
    const vec3 from = exact;
    const unsigned traits = scene.traits[sphere.object];
    for (int first = 0; first < fan.count; first += spoke_lanes) {
      const Spokes x = hn::Load(spokes, fan.directions[0] + first), y = hn::Load(spokes, fan.directions[1] + first),
                   z = hn::Load(spokes, fan.directions[2] + first);
      Spokes way[3] = {x, y, z};
      if (sphere.shrink > 0) {
        HWY_UNROLL(3)
        for (Spokes& part : way) part *= spread(static_cast<float>(sphere.shrink));
      } else {
        const mat3 to_local(sphere.to_local);
        HWY_UNROLL(3)
        for (int axis = 0; axis < 3; ++axis) {
          way[axis] = hn::MulAdd(z, spread(to_local[2][axis]),
                                 hn::MulAdd(y, spread(to_local[1][axis]), x * spread(to_local[0][axis])));
        }
      }
      const Spokes length_squared = hn::MulAdd(way[0], way[0], hn::MulAdd(way[1], way[1], way[2] * way[2]));
      Spokes approach = spread(0), inside = length_squared;
      HWY_UNROLL(3)
      for (int axis = 0; axis < 3; ++axis) {
        const int next = (axis + 1) % 3;
        const Spokes aside = hn::MulSub(way[axis], spread(from[next]), way[next] * spread(from[axis]));
        inside = hn::NegMulAdd(aside, aside, inside);
        approach = hn::NegMulAdd(way[axis], spread(from[axis]), approach);
      }
      const auto ahead = hn::Min(inside, approach) > spread(0);
      if (outside && hn::AllFalse(spokes, ahead)) continue;

      // Each is a t times `length_squared`.
      const Spokes half_chord = hn::Sqrt(hn::Max(inside, spread(0))),
                   end = hn::Load(spokes, fan.t_max + first) * length_squared;
      const Spokes entry = outside ? approach - half_chord : spread(0), exit = approach + half_chord;
      const auto met = outside ? hn::And(ahead, entry <= end) : exit <= end;
      if (traits & has_tint) {
        const Spokes metres =
            (hn::Min(exit, end) - entry) * hn::Sqrt(hn::MulAdd(x, x, hn::MulAdd(y, y, z * z))) / length_squared;
        dim(scene.tints[sphere.object], first, met, outside ? exit <= end : hn::FirstN(spokes, 0), metres);
      } else if (traits & (has_holes | passes_light)) {
        unsure |= rays_of(met) << first;
      } else {
        blocked |= rays_of(met) << first;
      }
    }
  }

  template <class Met>
  HWY_INLINE void dim(const Tint& tint, int first, Met met, Met twice, Spokes metres) {
    constexpr float darkest_depth = 80;
    HWY_UNROLL(3)
    for (int channel = 0; channel < 3; ++channel) {
      const Spokes once = spread(tint.surface[channel]), before = hn::Load(spokes, light[channel] + first);
      const Spokes depth =
          hn::Min(hn::IfThenElseZero(met, metres) * spread(tint.absorption[channel]), spread(darkest_depth));
      const Spokes left = hn::IfThenElse(twice, once * once, once) * hn::Exp(spokes, hn::Neg(depth));
      hn::Store(hn::IfThenElse(met, before * left, before), spokes, light[channel] + first);
    }
    tinted = true;
  }

  HWY_INLINE FanVerdict verdict() const {
    const Fan::Rays settled = ~(blocked | unsure);
    Spokes weight = spread(0), seen[3] = {weight, weight, weight};
    for (int first = 0; first < Fan::size; first += spoke_lanes) {
      const std::uint8_t bits[8] = {static_cast<std::uint8_t>(settled >> first),
                                    static_cast<std::uint8_t>(settled >> first >> 8)};
      weight += hn::Load(spokes, fan.weights + first);
      HWY_UNROLL(3)
      for (int channel = 0; channel < 3; ++channel) {
        seen[channel] += hn::IfThenElseZero(hn::LoadMaskBits(spokes, bits), hn::Load(spokes, light[channel] + first));
      }
    }
    const float red = sum_of(seen[0]);
    return {tinted ? vec3(red, sum_of(seen[1]), sum_of(seen[2])) : vec3(red), sum_of(weight),
            unsure & ~blocked & ((Fan::Rays{1} << fan.count) - 1)};
  }

  const SceneTree& scene;
  const Fan& fan;
  vec3 origin, slack;
  vec2 inverse_ranges[3];
  float reach;
  Fan::Rays blocked = 0, unsure = 0;
  bool tinted = false;
  alignas(64) float light[3][Fan::size];  ///< The weights, as tints have left them.
};

FanVerdict screen(const SceneTree& scene, const Fan& fan) {
  // Among many instances a wide fan culls little, and single rays are quicker.
  constexpr int most_nodes = 8;
  const Fan::Rays all = (Fan::Rays{1} << fan.count) - 1;
  FanScreen rays(scene, fan);
  std::uint32_t waiting[most_nodes * node_width];
  waiting[0] = 0;
  int count = scene.nodes.empty() ? 0 : 1;
  for (int opened = 0; count > 0 && opened < most_nodes && (rays.blocked & all) != all; ++opened) {
    const Node& node = scene.nodes[waiting[--count]];
    for (unsigned entered = rays.cull(node); entered != 0; entered &= entered - 1) {
      const int slot = std::countr_zero(entered);
      const std::uint32_t child = node.children[slot];
      if (child == no_index) break;
      if (!(child & leaf_bit)) {
        if (rays.entering(node, slot) & all) waiting[count++] = child;
      } else if (const Instance& instance = scene.instances[child & ~leaf_bit]; instance.tree != no_index) {
        rays.unsure |= rays.entering(node, slot);
      } else {
        rays.cross(instance);
      }
    }
  }
  if (count > 0) rays.unsure = all;
  if ((rays.blocked | rays.unsure) == 0 && !rays.tinted) return {vec3(1), 1};
  return rays.verdict();
}

}  // namespace rushlight::bvh::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
