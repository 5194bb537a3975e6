// Minimax fits of the sRGB curve, with short chains of steps. There and back, they are within a third of a level in
// 255, so art under a light of 1 is unchanged. Make these before a loop.

class SrgbDecoder {
 public:
  HWY_INLINE SrgbDecoder() {}  // A defaulted one might be compiled for no SIMD target.

  /// From 0 to 255.
  HWY_INLINE Colors bytes_of(Words packed) const { return {byte<0>(packed), byte<1>(packed), byte<2>(packed)}; }
  HWY_INLINE Floats alpha_of(Words packed) const { return byte<3>(packed); }

  /// From between 0 and 255 to linear light.
  HWY_INLINE Colors operator()(const Colors& color) const {
    return {decode(color.r), decode(color.g), decode(color.b)};
  }
  HWY_INLINE Colors operator()(Words packed) const { return (*this)(bytes_of(packed)); }

 private:
  /// The shift is signed: for a value that is known to have no sign, WebAssembly gets a conversion of eight steps.
  template <int Index>
  HWY_INLINE Floats byte(Words packed) const {
    return ConvertTo(floats, And(hn::ShiftRight<8 * Index>(BitCast(ints, packed)), byte_));
  }

  HWY_INLINE Floats decode(Floats x) const {
    const Floats past_toe = at_least(x - toe_, Zero(floats));
    return MulAdd(past_toe * past_toe, MulAdd(MulAdd(past_toe, bend_2_, bend_1_), past_toe, bend_0_), x * slope_);
  }

  static constexpr float unit = 1.0f / 255, area = unit * unit;
  Ints byte_ = constant(ints, 255);
  Floats toe_ = constant(10.5f), slope_ = constant(unit / 12.92f);
  Floats bend_0_ = constant(0.62558552f * area), bend_1_ = constant(0.49930803f * area * unit);
  Floats bend_2_ = constant(-0.1091928f * area * area);
};

class SrgbEncoder {
 public:
  HWY_INLINE SrgbEncoder() {}

  /// From linear light, clipped at 1, to between 0 and 255.
  HWY_INLINE Colors operator()(const Colors& color) const {
    return {encode(color.r), encode(color.g), encode(color.b)};
  }

  HWY_INLINE Words pack_opaque(const Colors& color) const {
    return Or(Or(rounded(color.r), hn::ShiftLeft<8>(rounded(color.g))),
              Or(hn::ShiftLeft<16>(rounded(color.b)), opaque_));
  }
  HWY_INLINE Words pack(const Colors& color, Floats alpha) const {
    return Or(AndNot(opaque_, pack_opaque(color)), hn::ShiftLeft<24>(rounded(alpha)));
  }

 private:
  HWY_INLINE Floats encode(Floats linear) const {
    const Floats x = at_most(at_least(linear, toe_), one_);
    const Floats odd = MulAdd(MulAdd(x, odd_2_, odd_1_), x, odd_0_);
    return at_most(linear * slope_, over_sqrt_plus(odd, x, MulAdd(x, even_1_, even_0_)));
  }

  /// Adding 2^23 leaves the nearest whole number in the low byte, and more only in the high one.
  HWY_INLINE Words rounded(Floats value) const { return BitCast(words, value + rounder_); }

  Words opaque_ = constant(words, 0xff000000u);
  Floats toe_ = constant(0.0031308f), slope_ = constant(12.92f * 255), one_ = constant(1), rounder_ = constant(0x1p23f);
  Floats odd_0_ = constant(-0.24692567f), odd_1_ = constant(319.14224f), odd_2_ = constant(30.422935f);
  Floats even_0_ = constant(-2.9851271f), even_1_ = constant(-91.197175f);
};
