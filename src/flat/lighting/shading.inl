// What one lamp gives the pixels that see it.

HWY_INLINE Floats inverse_sqrt(Floats value) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  return ApproximateReciprocalSqrt(value);  // Good to 1 part in 2,700 here, but to only 1 in 256 elsewhere.
#else
  return all(1) / Sqrt(value);
#endif
}

/// `x` and `y` lead from the pixels to the lamp.
HWY_INLINE Floats cone_term(const Lamp& lamp, Floats x, Floats y, Floats distance_squared) {
  const Floats along = NegMulSub(x, all(lamp.axis.x), y * all(lamp.axis.y));
  const Floats across = Abs(MulSub(x, all(lamp.axis.y), y * all(lamp.axis.x)));
  // Of the angle inwards from the cone's edge, times the distance.
  const Floats sine = MulSub(along, all(lamp.half_spread.y), across * all(lamp.half_spread.x));
  if (lamp.edge_sharpness == 0) return IfThenElseZero(Ge(sine, Zero(floats)), all(1));
  const Floats cosine = MulAdd(along, all(lamp.half_spread.x), across * all(lamp.half_spread.y));
  const Floats half_tangent = (sine + all(1e-12f)) / Max(Sqrt(distance_squared) + cosine, all(1e-20f));
  const Floats ramp = saturate(half_tangent * all(lamp.edge_sharpness));
  return ramp * ramp * NegMulAdd(ramp, all(2), all(3));
}

/// A column of a block, one vector wide.
struct Strip {
  const BlockSurface& surface;
  BlockLight& light;
  ivec2 corner;  ///< Of the block.
  int column;
};

/// Adds a lamp's light to the `lit` pixels on some rows of a strip. `tint(row)` is its colour as that row sees it.
/// With `Simple`, the lamp is known to be a point light with the plain falloff and no glow.
template <bool Simple, class Tint>
HWY_INLINE void shade(const Lamp& lamp, const Strip& strip, const BlockMask& lit, std::uint32_t rows, Tint&& tint) {
  // A directional lamp moves along with the pixel, and does not fall off.
  const float fixed = !Simple && lamp.type == LightType::directional ? 0 : 1;
  const Floats x = NegMulAdd(centres_from(strip.corner.x + strip.column), all(fixed), all(lamp.position.x));
  const Floats top_y = all(lamp.position.y - (static_cast<float>(strip.corner.y) + 0.5f) * fixed);
  const Floats x_squared = x * x, inverse_radius_squared = all(lamp.inverse_radius_squared);
  const Floats height = all(lamp.height), height_squared = all(lamp.height * lamp.height + 1e-12f);
  const Floats strength = all(lamp.normal_strength), zero = Zero(floats), one = all(1);
  const Words bits = strip_bits(strip.column);
  const bool cone = !Simple && lamp.type == LightType::cone, radial = !Simple && lamp.radial_falloff > 0;
  const bool glows = !Simple && lamp.glow > 0;
  const bool bumpy = !strip.surface.flat && lamp.normal_strength > 0;
  const BlockSurface& surface = strip.surface;
  BlockLight& light = strip.light;

  for (; rows != 0; rows &= rows - 1) {
    const int row = std::countr_zero(rows), at = row * block_side + strip.column;
    const Floats y = NegMulAdd(ConvertTo(floats, Set(ints, row)), all(fixed), top_y);
    const Floats distance_squared = MulAdd(y, y, x_squared);
    const Floats window = Max(NegMulAdd(distance_squared, inverse_radius_squared, one), zero);
    Floats amount = IfThenElseZero(pixels_of(lit, row, bits), window * window);
    if (radial)
      amount = amount / MulAdd(Sqrt(distance_squared * inverse_radius_squared), all(lamp.radial_falloff), one);
    if (cone) amount = amount * cone_term(lamp, x, y, distance_squared);
    const Colors color = tint(row);
    if (glows) store(add_scaled(load(light.glow, at), color, amount * all(lamp.glow)), light.glow, at);
    if (bumpy) {
      const Floats facing =
          MulAdd(Load(floats, &surface.normal_x[at]), x,
                 MulAdd(Load(floats, &surface.normal_y[at]), y, Load(floats, &surface.normal_z_less_one[at]) * height));
      amount = amount * Max(MulAdd(facing * strength, inverse_sqrt(distance_squared + height_squared), one), zero);
    }
    store(add_scaled(load(light.direct, at), color, amount), light.direct, at);
  }
}
