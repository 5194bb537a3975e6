// The vector types of the kernels. Like every .inl file here, it is compiled once for each SIMD target.

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, max_lanes> floats;
constexpr hn::Rebind<std::int32_t, decltype(floats)> ints;
constexpr hn::Rebind<std::uint32_t, decltype(floats)> words;
constexpr int lanes = static_cast<int>(hn::MaxLanes(floats));

using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Words = hn::Vec<decltype(words)>;
using FloatMask = hn::Mask<decltype(floats)>;

struct Colors {
  Floats r, g, b;
};

HWY_INLINE Floats all(float value) {
  Floats vector = Set(floats, value);
#if HWY_TARGET == HWY_WASM
  // Clang would repeat a constant that it can see inside each loop, where a browser builds it anew every time.
  if (__builtin_constant_p(value)) asm("" : "+r"(vector.raw));
#endif
  return vector;
}

HWY_INLINE Floats saturate(Floats value) {
  return Min(Max(value, Zero(floats)), all(1));
}

/// A constant that is made before a loop, and stays made. A browser would build one that it knew at every use.
template <class Tag>
HWY_INLINE hn::Vec<Tag> constant(Tag tag, hn::TFromD<Tag> value) {
  const std::conditional_t<HWY_ARCH_WASM, volatile hn::TFromD<Tag>, hn::TFromD<Tag>> hidden = value;
  return Set(tag, hidden);
}

HWY_INLINE Floats constant(float value) {
  return constant(floats, value);
}

/// `value / sqrt(square) + more`.
HWY_INLINE Floats over_sqrt_plus(Floats value, Floats square, Floats more) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  // Good to 1 part in 2,700 here, but to only 1 in 256 elsewhere.
  return MulAdd(value, ApproximateReciprocalSqrt(square), more);
#else
  return value / Sqrt(square) + more;
#endif
}

// Floats compare as their bits do, unless both are negative. More of a processor's units can compare integers.

HWY_INLINE Floats at_least(Floats value, Floats not_negative) {
  return BitCast(floats, Max(BitCast(ints, value), BitCast(ints, not_negative)));
}

HWY_INLINE Floats at_most(Floats value, Floats not_negative) {
  return BitCast(floats, Min(BitCast(ints, value), BitCast(ints, not_negative)));
}

/// Starts to bring a block of a plane into the cache. Its rows lie too far apart for the processor to foresee.
HWY_INLINE void prefetch_block(const std::uint32_t* first, std::size_t stride) {
  HWY_UNROLL(16)
  for (int row = 0; row < block_side; ++row) hwy::Prefetch(first + row * stride);
}

/// Applies `map` to each channel of some colours.
template <class Map, class... More>
HWY_INLINE Colors each_channel(Map&& map, const More&... colors) {
  return {map(colors.r...), map(colors.g...), map(colors.b...)};
}

HWY_INLINE Colors all(vec3 color) {
  return {all(color.r), all(color.g), all(color.b)};
}

HWY_INLINE Colors load(const BlockColors& colors, std::size_t at) {
  return {Load(floats, &colors[0][at]), Load(floats, &colors[1][at]), Load(floats, &colors[2][at])};
}

HWY_INLINE void store(const Colors& color, BlockColors& colors, std::size_t at) {
  Store(color.r, floats, &colors[0][at]);
  Store(color.g, floats, &colors[1][at]);
  Store(color.b, floats, &colors[2][at]);
}

HWY_INLINE Colors scaled(const Colors& color, Floats factor) {
  return {color.r * factor, color.g * factor, color.b * factor};
}

/// `sum + color * factor`.
HWY_INLINE Colors add_scaled(const Colors& sum, const Colors& color, Floats factor) {
  return {MulAdd(color.r, factor, sum.r), MulAdd(color.g, factor, sum.g), MulAdd(color.b, factor, sum.b)};
}

/// `value(index)` in each lane, from `first` on. Highway's Iota() is a loop through memory on some compilers.
template <class T, class Value>
HWY_INLINE auto counted(Value, int first = 0) {
  alignas(64) static constexpr auto values = [] {
    std::array<T, max_lanes> all_values{};
    for (int index = 0; index < max_lanes; ++index) all_values[index] = static_cast<T>(Value()(index));
    return all_values;
  }();
  return Load(hn::Rebind<T, decltype(floats)>(), &values[first]);
}

HWY_INLINE Ints lane_indices() {
  return counted<std::int32_t>(std::identity());
}

/// The centres of the pixels from `first` on.
HWY_INLINE Floats centres_from(int first) {
  return counted<float>(std::identity()) + all(static_cast<float>(first) + 0.5f);
}

/// One of the four bytes of each word, from -128 to 127.
template <int Index>
HWY_INLINE Floats signed_byte(Words packed) {
  return ConvertTo(floats, hn::ShiftRight<24>(BitCast(ints, hn::ShiftLeft<24 - 8 * Index>(packed))));
}
