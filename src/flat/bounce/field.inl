HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {

void transpose_squares(const Field& field, Field& result) {
  constexpr hn::CappedTag<float, 4> four;
  constexpr int side = static_cast<int>(hn::MaxLanes(four));
  const ivec2 size = field.size();
  [[maybe_unused]] const std::ptrdiff_t in = field.stride(), out = result.stride();
  // A cache line of each is used whole before the next.
  for (int top = 0; top < size.y; top += max_lanes) {
    const int bottom = std::min(top + max_lanes, size.y);
    for (int x = 0; x < size.x; x += side) {
      const float* from = field[top] + x;
      float* to = result[x] + top;
      for (int y = top; y < bottom; y += side, from += side * in, to += side) {
#if HWY_TARGET == HWY_SCALAR
        *to = *from;
#else
        const auto a = Load(four, from), b = Load(four, from + in), c = Load(four, from + 2 * in),
                   d = Load(four, from + 3 * in);
        const auto left_ac = InterleaveLower(four, a, c), right_ac = InterleaveUpper(four, a, c);
        const auto left_bd = InterleaveLower(four, b, d), right_bd = InterleaveUpper(four, b, d);
        Store(InterleaveLower(four, left_ac, left_bd), four, to);
        Store(InterleaveUpper(four, left_ac, left_bd), four, to + out);
        Store(InterleaveLower(four, right_ac, right_bd), four, to + 2 * out);
        Store(InterleaveUpper(four, right_ac, right_bd), four, to + 3 * out);
#endif
      }
    }
  }
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(transpose_squares);

void transpose(const Field& field, Field& result) {
  result.resize({field.size().y, field.size().x});
  HWY_DYNAMIC_DISPATCH(transpose_squares)(field, result);
}

}  // namespace rushlight::flat
#endif
