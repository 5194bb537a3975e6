// Regions as bits. The lanes of a vector here are the rows of a band, so one operation fills many rows of a block.

constexpr int row_vectors = block_side / lanes;

/// A BlockMask in registers.
struct Bits {
  Words rows[row_vectors];
};

template <class Make>
HWY_INLINE Bits make_bits(Make&& make) {
  Bits bits;
  HWY_UNROLL(16)
  for (int at = 0; at < row_vectors; ++at) bits.rows[at] = make(at);
  return bits;
}

HWY_INLINE Bits every_row(std::uint32_t row) {
  return make_bits([&](int) HWY_ATTR { return Set(words, row); });
}

HWY_INLINE Bits load(const BlockMask& mask) {
  return make_bits([&](int at) HWY_ATTR { return Load(words, &mask.rows[at * lanes]); });
}

HWY_INLINE void store(const Bits& bits, BlockMask& mask) {
  HWY_UNROLL(16)
  for (int at = 0; at < row_vectors; ++at) Store(bits.rows[at], words, &mask.rows[at * lanes]);
}

HWY_INLINE Bits both(const Bits& a, const Bits& b) {
  return make_bits([&](int at) HWY_ATTR { return And(a.rows[at], b.rows[at]); });
}

HWY_INLINE Bits either(const Bits& a, const Bits& b) {
  return make_bits([&](int at) HWY_ATTR { return Or(a.rows[at], b.rows[at]); });
}

HWY_INLINE Bits without(const Bits& a, const Bits& b) {
  return make_bits([&](int at) HWY_ATTR { return AndNot(b.rows[at], a.rows[at]); });
}

/// One bit for each row that has a pixel in the strip, one vector wide, that starts at `column`.
HWY_INLINE std::uint32_t rows_in_strip(const Bits& bits, int column) {
  const Words strip = Set(words, ((1u << lanes) - 1) << column);
  std::uint32_t rows = 0;
  HWY_UNROLL(16)
  for (int at = 0; at < row_vectors; ++at) {
    std::uint8_t bytes[8] = {};
    StoreMaskBits(words, Ne(And(bits.rows[at], strip), Zero(words)), bytes);
    rows |= static_cast<std::uint32_t>(bytes[0] | (lanes > 8 ? bytes[1] << 8 : 0)) << (at * lanes);
  }
  return rows;
}

/// The bit of each lane's pixel, in the strip that starts at `column`.
HWY_INLINE Words strip_bits(int column) {
  return Set(words, 1u << column) << Iota(words, 0);
}

HWY_INLINE FloatMask pixels_of(const BlockMask& mask, int row, Words bits) {
  return RebindMask(floats, TestBit(Set(words, mask.rows[row]), bits));
}

/// Narrows the x from `low` to `high`, on the rows at `y`, to a region.
HWY_INLINE void clip_rows(const Region& region, Floats y, Floats& low, Floats& high) {
  constexpr float ignored[2] = {-1e30f, 0};
  for (const HalfPlane& plane : region.planes()) {
    const Floats x = MulAdd(y - all(plane.point.y), all(plane.slope), all(plane.point.x));
    low = Max(low, x + all(ignored[plane.rightward]));
    high = Min(high, x - all(ignored[!plane.rightward]));
  }
}

/// Where spans lie, from `left` up to `right`.
struct Extent {
  int left, right;
  bool empty() const { return left >= right; }
};

/// Finds the pixels of a band that lie in both a box and a region, and within the x that `narrow` leaves each row.
template <class Narrow>
HWY_INLINE Extent find_spans(const Region& region, const Box& box, int top, RowSpans& spans, Narrow&& narrow) {
  const Ints none = Set(ints, std::numeric_limits<int>::max());
  Ints left = none, right = Zero(ints);
  for (int at = 0; at < block_side; at += lanes) {
    const Floats y = centres_from(top + at);
    Floats low = all(box.min.x), high = all(box.max.x);
    narrow(y, low, high);
    clip_rows(region, y, low, high);
    const Ints first = ConvertTo(ints, Ceil(Min(low, all(box.max.x)) - all(0.5f)));
    const Ints end = ConvertTo(ints, Floor(Max(high, all(box.min.x)) + all(0.5f)));
    Store(first, ints, &spans.first[at]);
    Store(end, ints, &spans.end[at]);
    left = Min(left, IfThenElse(Lt(first, end), first, none));
    right = Max(right, IfThenElseZero(Lt(first, end), end));
  }
  return {GetLane(MinOfLanes(ints, left)), GetLane(MaxOfLanes(ints, right))};
}

HWY_INLINE Extent find_spans(const Region& region, const Box& box, int top, RowSpans& spans) {
  return find_spans(region, box, top, spans, [](Floats, Floats&, Floats&) HWY_ATTR {});
}

/// The part of some spans that lies in the block whose first pixel is at `left`.
HWY_INLINE Bits bits_of(const RowSpans& spans, int left) {
  return make_bits([&](int at) HWY_ATTR {
    const auto bits_before = [&](const std::int32_t* x) HWY_ATTR {
      const Ints count = Min(Max(Load(ints, x) - Set(ints, left), Zero(ints)), Set(ints, block_side));
      return (Set(words, 1) << BitCast(words, count)) - Set(words, 1);
    };
    return AndNot(bits_before(&spans.first[at * lanes]), bits_before(&spans.end[at * lanes]));
  });
}
