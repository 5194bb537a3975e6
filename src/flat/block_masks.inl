// Regions as bits. The lanes of a vector here are the rows of a band, so one operation fills many rows of a block.

/// Runs `combine(at)` for each vector of rows, and keeps what it returns.
template <class Combine>
HWY_INLINE BlockMask make_mask(Combine&& combine) {
  BlockMask mask;
  for (int at = 0; at < block_side; at += lanes) Store(combine(at), words, &mask.rows[at]);
  return mask;
}

HWY_INLINE Words rows_of(const BlockMask& mask, int at) {
  return Load(words, &mask.rows[at]);
}

HWY_INLINE BlockMask both(const BlockMask& a, const BlockMask& b) {
  return make_mask([&](int at) HWY_ATTR { return And(rows_of(a, at), rows_of(b, at)); });
}

HWY_INLINE BlockMask either(const BlockMask& a, const BlockMask& b) {
  return make_mask([&](int at) HWY_ATTR { return Or(rows_of(a, at), rows_of(b, at)); });
}

HWY_INLINE BlockMask without(const BlockMask& a, const BlockMask& b) {
  return make_mask([&](int at) HWY_ATTR { return AndNot(rows_of(b, at), rows_of(a, at)); });
}

/// One bit for each row that has a pixel in the strip, one vector wide, that starts at `column`.
HWY_INLINE std::uint32_t rows_in_strip(const BlockMask& mask, int column) {
  const Words strip = Set(words, ((1u << lanes) - 1) << column);
  std::uint32_t rows = 0;
  for (int at = 0; at < block_side; at += lanes) {
    std::uint8_t bytes[8] = {};
    StoreMaskBits(words, Ne(And(rows_of(mask, at), strip), Zero(words)), bytes);
    rows |= static_cast<std::uint32_t>(bytes[0] | bytes[1] << 8) << at;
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
HWY_INLINE BlockMask mask_of(const RowSpans& spans, int left) {
  return make_mask([&](int at) HWY_ATTR {
    const auto bits_before = [&](const std::int32_t* x) HWY_ATTR {
      const Ints count = Min(Max(Load(ints, x) - Set(ints, left), Zero(ints)), Set(ints, block_side));
      return (Set(words, 1) << BitCast(words, count)) - Set(words, 1);
    };
    return AndNot(bits_before(&spans.first[at]), bits_before(&spans.end[at]));
  });
}
