// The vector tests that single rays and packets share. traverse.cpp includes this once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace rushlight::bvh::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, node_width> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr hn::RebindToUnsigned<decltype(floats)> words;
constexpr int lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Mask = hn::Mask<decltype(floats)>;

/// Enough for a walk through both levels.
constexpr int stack_size = 2 * ((node_width - 1) * max_depth + node_width);

/// Stands in for a direction's zero, with its sign, so that no box test multiplies zero by infinity.
constexpr float least_direction = 1e-22f;
/// Lets a ray run along the face of a box even where both are at zero, and a share of them is nothing.
constexpr float least_slack = 1e-12f;

HWY_INLINE Floats splat(float value) {
  return hn::Set(floats, value);
}

HWY_INLINE Floats load(const float* values) {
  return hn::Load(floats, values);
}

template <class Tag, class AnyMask>
HWY_INLINE unsigned bits_of(Tag tag, AnyMask mask) {
  std::uint8_t bits[8];
  hn::StoreMaskBits(tag, mask, bits);
  return bits[0];
}

/// Moves the lanes whose bits are set to the front. Highway 1.0's Compress() copies its table at each call under GCC.
template <class Vector>
HWY_INLINE Vector compress(Vector values, unsigned bits) {
  alignas(64) static constexpr auto table = [] {
    std::array<std::array<std::uint8_t, 8>, 256> picks{};
    for (unsigned set = 0; set < picks.size(); ++set) {
      for (unsigned left = set, lane = 0; left != 0; left &= left - 1) picks[set][lane++] = std::countr_zero(left);
    }
    return picks;
  }();
  const Ints picks = hn::PromoteTo(ints, hn::LoadU(hn::Rebind<std::uint8_t, decltype(ints)>(), table[bits].data()));
  return hn::TableLookupLanes(values, hn::IndicesFromVec(hn::DFromV<Vector>(), picks));
}

/// Distances that are not negative order as their bits do, and integers compare sooner.
HWY_INLINE Ints as_ints(Floats values) {
  return hn::BitCast(ints, values);
}

/// The least and the greatest.
template <int count>
HWY_INLINE vec2 range_of(const float (&values)[count]) {
  Floats low = load(values), high = low;
  for (int first = lanes; first < count; first += lanes) {
    low = hn::Min(low, load(values + first));
    high = hn::Max(high, load(values + first));
  }
  return {hn::GetLane(hn::MinOfLanes(floats, low)), hn::GetLane(hn::MaxOfLanes(floats, high))};
}

HWY_INLINE int longest_axis(vec3 direction) {
  const vec3 size = glm::abs(direction);
  const int of_two = size.y > size.x;
  return size.z > std::max(size.x, size.y) ? 2 : of_two;
}

/// Woop, Benthin and Wald 2013, "Watertight Ray/Triangle Intersection". The corners are sheared so that the ray runs
/// along z through the origin. Two triangles compute their shared edge from the same products, so they agree on its
/// side; that needs the products rounded, not fused.
struct ShearedTriangles {
  /// The corners are relative to the ray's origin.
  HWY_INLINE ShearedTriangles(const Floats (&x)[3], const Floats (&y)[3], const Floats (&z)[3], Floats shear_x,
                              Floats shear_y) {
    const Floats ax = hn::NegMulAdd(shear_x, z[0], x[0]), ay = hn::NegMulAdd(shear_y, z[0], y[0]);
    const Floats bx = hn::NegMulAdd(shear_x, z[1], x[1]), by = hn::NegMulAdd(shear_y, z[1], y[1]);
    const Floats cx = hn::NegMulAdd(shear_x, z[2], x[2]), cy = hn::NegMulAdd(shear_y, z[2], y[2]);
    u = cx * by - cy * bx;
    v = ax * cy - ay * cx;
    w = bx * ay - by * ax;
  }

  HWY_INLINE Mask inside() const {
    return hn::Or(hn::Min(hn::Min(u, v), w) >= hn::Zero(floats), hn::Max(hn::Max(u, v), w) <= hn::Zero(floats));
  }

  struct Crossing {
    Floats t, second, third;
    Mask clockwise;
  };

  HWY_INLINE Crossing crossing(const Floats (&z)[3], Floats inverse_direction_z) const {
    const Floats area = u + v + w;
    const Floats scale = splat(1) / area;
    const Floats second = v * scale, third = w * scale;
    const Floats depth = hn::MulAdd(u * scale, z[0], hn::MulAdd(second, z[1], third * z[2]));
    return {depth * inverse_direction_z, second, third, area * inverse_direction_z < hn::Zero(floats)};
  }

  Floats u, v, w;
};

}  // namespace rushlight::bvh::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
