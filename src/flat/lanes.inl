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
  return Set(floats, value);
}

HWY_INLINE Floats saturate(Floats value) {
  return Min(Max(value, Zero(floats)), all(1));
}

/// Applies `map` to each channel of some colours.
template <class Map, class... More>
HWY_INLINE Colors each_channel(Map&& map, const More&... colors) {
  return {map(colors.r...), map(colors.g...), map(colors.b...)};
}

HWY_INLINE Colors all(vec3 color) {
  return {all(color.r), all(color.g), all(color.b)};
}

HWY_INLINE Colors load(const BlockColors& colors, int at) {
  return {Load(floats, &colors[0][at]), Load(floats, &colors[1][at]), Load(floats, &colors[2][at])};
}

HWY_INLINE void store(const Colors& color, BlockColors& colors, int at) {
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

/// The centres of the pixels from `first` on.
HWY_INLINE Floats centres_from(int first) {
  return Iota(floats, 0) + all(static_cast<float>(first) + 0.5f);
}

/// One of the four bytes of each word, from 0 to 255.
template <int Index>
HWY_INLINE Floats unsigned_byte(Words packed) {
  return ConvertTo(floats, BitCast(ints, And(hn::ShiftRight<8 * Index>(packed), Set(words, 255))));
}

/// One of the four bytes of each word, from -128 to 127.
template <int Index>
HWY_INLINE Floats signed_byte(Words packed) {
  return ConvertTo(floats, hn::ShiftRight<24>(BitCast(ints, hn::ShiftLeft<24 - 8 * Index>(packed))));
}
