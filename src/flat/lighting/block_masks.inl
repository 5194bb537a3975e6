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

HWY_INLINE Bits to_high_half(const Bits& bits) {
  return make_bits([&](int at) HWY_ATTR { return hn::ShiftLeft<block_side>(bits.rows[at]); });
}

HWY_INLINE bool any(const Bits& bits) {
  Words sum = bits.rows[0];
  HWY_UNROLL(16)
  for (int at = 1; at < row_vectors; ++at) sum = Or(sum, bits.rows[at]);
  return !AllTrue(words, Eq(sum, Zero(words)));
}

/// Every bit of the rows from `first` up to `end`.
HWY_INLINE Bits rows_between(int first, int end) {
  return make_bits([&](int at) HWY_ATTR {
    const Ints row = lane_indices() + Set(ints, at * lanes);
    return BitCast(words, VecFromMask(ints, AndNot(Lt(row, Set(ints, first)), Lt(row, Set(ints, end)))));
  });
}

/// One bit for each row that has a pixel in the strip, one vector wide, that starts at `column`.
HWY_INLINE std::uint32_t rows_in_strip(const Bits& bits, int column) {
  const Words strip = Set(words, ((1u << lanes) - 1) << column);
#if HWY_TARGET == HWY_WASM
  // Highway 1.0 would take each mask apart lane by lane.
  const auto empty = [&](int at) { return Eq(And(bits.rows[at], strip), Zero(words)).raw; };
  const auto eight_rows = [&](int at) { return wasm_i16x8_narrow_i32x4(empty(at), empty(at + 1)); };
  return wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(eight_rows(0), eight_rows(2))) ^ 0xffff;
#else
  std::uint32_t rows = 0;
  HWY_UNROLL(16)
  for (int at = 0; at < row_vectors; ++at) {
    std::uint8_t bytes[8] = {};
    StoreMaskBits(words, Ne(And(bits.rows[at], strip), Zero(words)), bytes);
    rows |= static_cast<std::uint32_t>(bytes[0] | (lanes > 8 ? bytes[1] << 8 : 0)) << (at * lanes);
  }
  return rows;
#endif
}

/// The bit of each lane's pixel, in the strip that starts at `column`.
HWY_INLINE Words strip_bits(int column) {
  return counted<std::uint32_t>([](int x) { return 1u << x; }, column);
}

HWY_INLINE FloatMask pixels_of(const BlockMask& mask, std::size_t row, Words bits) {
  return RebindMask(floats, TestBit(Set(words, mask.rows[row]), bits));
}

/// For each row of a band, the x from `low` to `high`.
struct RowRanges {
  Floats low[row_vectors], high[row_vectors];
};

HWY_INLINE RowRanges clipped(const RowRanges& ranges, const Region& region, int top) {
  static constexpr float ignored[3] = {-1e30f, 0, 1e30f};
  RowRanges result = ranges;
  for (const HalfPlane& plane : region.planes()) {
    HWY_UNROLL(16)
    for (int at = 0; at < row_vectors; ++at) {
      const Floats x =
          MulAdd(centres_from(top + at * lanes) - all(plane.point.y), all(plane.slope), all(plane.point.x));
      result.low[at] = Max(result.low[at], x + all(ignored[plane.rightward]));
      result.high[at] = Min(result.high[at], x + all(ignored[1 + plane.rightward]));
    }
  }
  return result;
}

/// Where spans lie, from `left` up to `right`.
struct Extent {
  int left, right;

  bool empty() const { return left >= right; }
  int first_block() const { return static_cast<int>(static_cast<unsigned>(left) / block_side); }
  int last_block() const { return static_cast<int>(static_cast<unsigned>(right - 1) / block_side); }
};

/// Finds the pixels whose centres lie in ranges that were clipped to the frame. A centre on the line between two
/// regions is in both.
HWY_INLINE Extent to_spans(const RowRanges& ranges, RowSpans& spans) {
  const Floats slack = all(1.0f / 2048), magic = all(0x1.8p23f);
  const auto rounded = [&](Floats x) HWY_ATTR { return BitCast(ints, x + magic) - BitCast(ints, magic); };
  const Ints none = Set(ints, std::numeric_limits<int>::max());
  Ints left = none, right = Zero(ints);
  HWY_UNROLL(16)
  for (int at = 0; at < row_vectors; ++at) {
    const Ints first = rounded(Min(ranges.low[at], all(0x1p20f)) - slack);
    const Ints end = Max(rounded(Max(ranges.high[at], Zero(floats)) + slack), first);
    Store(first, ints, &spans.first[at * lanes]);
    Store(end, ints, &spans.end[at * lanes]);
    const auto empty = Eq(first, end);
    left = Min(left, Or(first, And(VecFromMask(ints, empty), none)));
    right = Max(right, IfThenZeroElse(empty, end));
  }
  return {GetLane(MinOfLanes(ints, left)), GetLane(MaxOfLanes(ints, right))};
}

/// Up to 2^22, plus a constant that a difference of two leaves out.
HWY_INLINE Words power_of_two(Ints exponent) {
#if HWY_ARCH_WASM || HWY_TARGET == HWY_SSE4
  // They cannot shift each lane by its own amount.
  return BitCast(words, BitCast(floats, hn::ShiftLeft<23>(exponent + Set(ints, 127))) + all(0x1p23f));
#else
  return Set(words, 1) << BitCast(words, exponent);
#endif
}

/// The part of some spans that lies in the block whose first pixel is at `left`.
HWY_INLINE Bits bits_of(const RowSpans& spans, int left) {
  return make_bits([&](int at) HWY_ATTR {
    const auto bit_of = [&](const std::int32_t* x) HWY_ATTR {
      return power_of_two(Min(Max(Load(ints, x) - Set(ints, left), Zero(ints)), Set(ints, block_side)));
    };
    return bit_of(&spans.end[at * lanes]) - bit_of(&spans.first[at * lanes]);
  });
}
