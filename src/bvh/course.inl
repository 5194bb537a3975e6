// One ray against eight boxes or triangles at a time. traverse.cpp includes this once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace rushlight::bvh::HWY_NAMESPACE {

/// What the box and triangle tests need of a ray's signs and of its longest axis, as offsets in bytes.
struct Heading {
  alignas(16) std::int32_t axes[4];  ///< The two across it, and the one along it.
  std::uint8_t near_planes[3], far_planes[3];
  std::uint8_t corners[3];
  std::uint8_t order_shift;
};

/// By longest axis, then octant.
constexpr auto headings = [] {
  std::array<Heading, std::size_t{3} * 8> table{};
  for (int index = 0; index < 3 * 8; ++index) {
    Heading& heading = table[index];
    heading.order_shift = 3 * (index % 8);
    for (int axis = 0; axis < 3; ++axis) {
      heading.axes[axis] = (index / 8 + 1 + axis) % 3;
      heading.near_planes[axis] = (2 * axis + (index >> axis & 1)) * sizeof(Node::planes[0][0]);
      heading.far_planes[axis] = heading.near_planes[axis] ^ sizeof(Node::planes[0][0]);
      heading.corners[axis] = heading.axes[axis] * sizeof(TriangleBlock::corners[0]);
    }
  }
  return table;
}();

/// Where a ray crosses the triangles of a leaf.
struct Crossings {
  alignas(32) float t[leaf_width], second[leaf_width], third[leaf_width];
  unsigned clockwise;  ///< A bit for each lane.
};

/// What a walk has still to enter, the nearest last.
struct Waiting {
  std::uint32_t children[stack_size];
  float entries[stack_size];
};

/// A ray in a tree's space.
struct Course {
  static constexpr hn::FixedTag<float, 4> four{};
  using Four = hn::Vec<decltype(four)>;

  HWY_INLINE void aim(vec3 origin, vec3 direction) {
    const Four from = gather(origin), way = gather(direction), size = hn::Abs(way);
    const Four inverses = hn::Set(four, 1) / hn::CopySignToAbs(hn::Max(size, hn::Set(four, least_direction)), way);
    const Four slack =
        hn::CopySignToAbs(hn::MulAdd(hn::Abs(from), hn::Set(four, box_slack), hn::Set(four, least_slack)), way);
    hn::Store(inverses, four, inverse);
    hn::Store((from + slack) * inverses, four, near_offset);
    hn::Store((from - slack) * inverses, four, far_offset);

    const Four longest = hn::Max(hn::Max(hn::Broadcast<0>(size), hn::Broadcast<1>(size)), hn::Broadcast<2>(size));
    const int along = std::countr_zero(bits_of(four, size == longest) | 4);
    heading = &headings[8 * along + (bits_of(four, hn::CopySignToAbs(hn::Set(four, 1), way) < hn::Zero(four)) & 7)];
    const auto axes = hn::SetTableIndices(four, heading->axes);
    const Four inverse_along = hn::Broadcast<2>(hn::TableLookupLanes(inverses, axes));
    hn::Store(hn::TableLookupLanes(from, axes), four, turned_origin);
    hn::Store(hn::ConcatLowerLower(four, inverse_along, hn::TableLookupLanes(way, axes) * inverse_along), four, shear);
  }

  /// Adds the children that it enters between `start` and `end` to the `count` that wait. Returns how many wait then.
  template <bool keeps_entries>
  HWY_INLINE std::size_t open(const Node& node, float start, float end, Waiting& waiting, std::size_t count) const {
#if HWY_MAX_BYTES >= 32
    const auto [entry, exit] = through(node, 0, start, end);
    const auto slots =
        hn::BitCast(ints, hn::ShiftRightSame(hn::Load(words, node.order), heading->order_shift) & hn::Set(words, 7));
    const Ints missed = hn::TableLookupLanes(hn::VecFromMask(ints, entry > exit), hn::IndicesFromVec(ints, slots));
    const unsigned kept = bits_of(ints, hn::MaskFromVec(missed)) ^ 0xff;
    const auto picks = hn::IndicesFromVec(ints, compress(slots, kept));
    const Ints children = hn::TableLookupLanes(hn::BitCast(ints, hn::Load(words, node.children)), picks);
    hn::StoreU(hn::BitCast(words, children), words, waiting.children + count);
    if constexpr (keeps_entries)
      hn::StoreU(hn::BitCast(floats, hn::TableLookupLanes(entry, picks)), floats, waiting.entries + count);
    return count + std::popcount(kept);
#else
    alignas(32) float distances[node_width];
    unsigned missed = 0;
    for (int slot = 0; slot < node_width; slot += lanes) {
      const auto [entry, exit] = through(node, slot, start, end);
      hn::Store(hn::BitCast(floats, entry), floats, distances + slot);
      missed |= bits_of(ints, entry > exit) << slot;
    }
    for (const std::uint32_t order : node.order) {
      const unsigned slot = order >> heading->order_shift & 7;
      waiting.children[count] = node.children[slot];
      waiting.entries[count] = distances[slot];
      count += ~missed >> slot & 1;
    }
    return count;
#endif
  }

  /// Returns a bit for each triangle that it crosses after `start` and up to `end`.
  HWY_INLINE unsigned cross(const TriangleBlock& block, float start, float end, Crossings& crossings) const {
    unsigned found = 0, clockwise = 0;
    for (int first = 0; first < leaf_width; first += lanes) {
      Floats corners[3][3];
      HWY_UNROLL(3)
      for (int axis = 0; axis < 3; ++axis) {
        const float* values = at_offset(block, heading->corners[axis]) + first;
        HWY_UNROLL(3)
        for (int corner = 0; corner < 3; ++corner)
          corners[axis][corner] = load(values + corner * leaf_width) - splat(turned_origin[axis]);
      }
      const ShearedTriangles triangles(corners[0], corners[1], corners[2], splat(shear[0]), splat(shear[1]));
      const ShearedTriangles::Crossing crossing = triangles.crossing(corners[2], splat(shear[2]));
      hn::Store(crossing.t, floats, crossings.t + first);
      hn::Store(crossing.second, floats, crossings.second + first);
      hn::Store(crossing.third, floats, crossings.third + first);
      clockwise |= bits_of(floats, crossing.clockwise) << first;
      found |=
          bits_of(floats, hn::And(triangles.inside(), hn::And(crossing.t > splat(start), crossing.t <= splat(end))))
          << first;
    }
    crossings.clockwise = clockwise;
    return found;
  }

  struct Span {
    Ints entry, exit;
  };

  HWY_INLINE Span through(const Node& node, int first_slot, float start, float end) const {
    Ints entry[3], exit[3];
    HWY_UNROLL(3)
    for (int axis = 0; axis < 3; ++axis) {
      const Floats first = load(at_offset(node, heading->near_planes[axis]) + first_slot);
      const Floats last = load(at_offset(node, heading->far_planes[axis]) + first_slot);
      entry[axis] = as_ints(hn::MulSub(first, splat(inverse[axis]), splat(near_offset[axis])));
      exit[axis] = as_ints(hn::MulSub(last, splat(inverse[axis]), splat(far_offset[axis])));
    }
    return {hn::Max(hn::Max(entry[0], entry[1]), hn::Max(entry[2], as_ints(splat(start)))),
            hn::Min(hn::Min(exit[0], exit[1]), hn::Min(exit[2], as_ints(splat(end))))};
  }

  static HWY_INLINE Four gather(vec3 v) {
    return hn::ConcatLowerLower(four, hn::Set(four, v.z),
                                hn::InterleaveLower(four, hn::Set(four, v.x), hn::Set(four, v.y)));
  }

  template <class Record>
  static HWY_INLINE const float* at_offset(const Record& record, std::size_t bytes) {
    return reinterpret_cast<const float*>(reinterpret_cast<const char*>(&record) + bytes);
  }

  alignas(16) float inverse[4], near_offset[4], far_offset[4];
  alignas(16) float turned_origin[4];  ///< In the order of Heading::axes.
  alignas(16) float shear[4];          ///< Two slopes, and the inverse of the direction along the longest axis.
  const Heading* heading;
};

}  // namespace rushlight::bvh::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
