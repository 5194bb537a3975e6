// Minimax fits of the sRGB curve, with short chains of steps. There and back, they are within a third of a level in
// 255, so art under a light of 1 is unchanged.

/// From between 0 and 255 to linear light.
HWY_INLINE Floats decode(Floats x) {
  constexpr float unit = 1.0f / 255, area = unit * unit;
  const Floats past_toe = at_least(x - all(10.5f), Zero(floats));
  const Floats bend = MulAdd(MulAdd(past_toe, all(-0.1091928f * area * area), all(0.49930803f * area * unit)), past_toe,
                             all(0.62558552f * area));
  return MulAdd(past_toe * past_toe, bend, x * all(unit / 12.92f));
}

/// From linear light, clipped at 1, to between 0 and 255.
HWY_INLINE Floats encode(Floats linear) {
  const Floats x = at_most(at_least(linear, all(0.0031308f)), all(1));
  const Floats odd = MulAdd(MulAdd(x, all(30.422935f), all(319.14224f)), x, all(-0.24692567f));
  const Floats even = MulAdd(x, all(-91.197175f), all(-2.9851271f));
  const Floats curve = estimates_roots ? MulAdd(odd, inverse_sqrt(x), even) : odd / Sqrt(x) + even;
  return at_most(linear * all(12.92f * 255), curve);
}

HWY_INLINE Colors decode(const Colors& color) {
  return {decode(color.r), decode(color.g), decode(color.b)};
}

HWY_INLINE Colors encode(const Colors& color) {
  return {encode(color.r), encode(color.g), encode(color.b)};
}

HWY_INLINE Colors bytes_of(Words packed) {
  return {unsigned_byte<0>(packed), unsigned_byte<1>(packed), unsigned_byte<2>(packed)};
}
