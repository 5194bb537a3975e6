// What one lamp gives the pixels that see it.

/// A block's art as the lamps read it.
struct BlockSurface {
  BlockValues normal_x, normal_y, normal_z_less_one;
  bool flat;
};

/// `x` and `y` lead from the pixels to the lamp.
HWY_INLINE Floats cone_term(const Lamp& lamp, Floats x, Floats y, Floats distance_squared) {
  const Floats along = NegMulSub(x, all(lamp.axis.x), y * all(lamp.axis.y));
  const Floats across = Abs(MulSub(x, all(lamp.axis.y), y * all(lamp.axis.x)));
  // Of the angle inwards from the cone's edge, times the distance.
  const Floats sine = MulSub(along, all(lamp.half_spread.y), across * all(lamp.half_spread.x));
  if (lamp.edge_sharpness == 0) return IfThenElseZero(Ge(sine, Zero(floats)), all(1));
  const Floats cosine = MulAdd(along, all(lamp.half_spread.x), across * all(lamp.half_spread.y));
  const Floats half_tangent = (sine + all(1e-14f)) / Max(Sqrt(distance_squared) + cosine, all(1e-20f));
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

/// The way from the pixels of a strip to a lamp, in its radii.
class WayToLamp {
 public:
  /// A directional lamp moves along with the pixel.
  HWY_INLINE WayToLamp(const BandLamp& entry, const Strip& strip, bool directional)
      : entry_(entry), surface_(strip.surface) {
    const Lamp& lamp = *entry.lamp;
    const Floats pixels = directional ? Zero(floats) : centres_from(strip.corner.x + strip.column);
    const float height = lamp.height * lamp.inverse_radius;
    x_ = (all(lamp.position.x) - pixels) * all(lamp.inverse_radius);
    x_and_height_squared_ = MulAdd(x_, x_, all(height * height + 1e-20f));
    bump_x_ = x_ * all(bump_scale(lamp));
    bump_height_ = all(height * bump_scale(lamp));
  }

  HWY_INLINE Floats x() const { return x_; }
  /// `at` is the strip's place in the block, on that row.
  HWY_INLINE Floats normal_term(std::size_t row, std::size_t at) const {
    const Floats facing = MulAdd(Load(floats, &surface_.normal_y[at]), all(entry_.bump_rise[row]),
                                 MulAdd(Load(floats, &surface_.normal_x[at]), bump_x_,
                                        Load(floats, &surface_.normal_z_less_one[at]) * bump_height_));
    return at_least(over_sqrt_plus(facing, x_and_height_squared_ + all(entry_.rise_squared[row]), one_), Zero(floats));
  }

 private:
  Floats x_, x_and_height_squared_, bump_x_, bump_height_, one_ = constant(1);
  const BandLamp& entry_;
  const BlockSurface& surface_;
};

/// Adds a lamp's light to the `lit` pixels on some rows of a strip. `tint(row)` is its colour as that row sees it.
template <class Tint>
HWY_INLINE void shade(const BandLamp& entry, const Strip& strip, const BlockMask& lit, std::uint32_t rows,
                      Tint&& tint) {
  const Lamp& lamp = *entry.lamp;
  const bool directional = lamp.type == LightType::directional, cone = lamp.type == LightType::cone;
  const bool radial = lamp.radial_falloff > 0 && !directional, glows = lamp.glow > 0;
  const bool bumpy = !strip.surface.flat && lamp.normal_strength > 0;
  const WayToLamp way(entry, strip, directional);
  const Floats one = constant(1), x_squared = way.x() * way.x();
  const Words bits = strip_bits(strip.column);
  BlockLight& light = strip.light;

  for (; rows != 0; rows &= rows - 1) {
    const std::size_t row = hwy::Num0BitsBelowLS1Bit_Nonzero32(rows), at = row * block_side + strip.column;
    const Floats distance_squared = x_squared + all(entry.rise_squared[row]);
    const Floats window = directional ? one : at_least(one - distance_squared, Zero(floats));
    Floats amount = IfThenElseZero(pixels_of(lit, row, bits), window * window);
    if (radial) amount = amount / MulAdd(Sqrt(distance_squared), all(lamp.radial_falloff), one);
    if (cone) amount = amount * cone_term(lamp, way.x(), all(entry.rise[row]), distance_squared);
    const Colors& color = tint(static_cast<int>(row));
    if (glows) store(add_scaled(load(light.glow, at), color, amount * all(lamp.glow)), light.glow, at);
    if (bumpy) amount = amount * way.normal_term(row, at);
    store(add_scaled(load(light.direct, at), color, amount), light.direct, at);
  }
}

/// The same for a point lamp with the plain falloff and no glow, and pixels within its radius that see all of it.
template <bool Bumpy>
HWY_INLINE void shade_simply(const BandLamp& entry, const Strip& strip, const BlockMask& lit, std::uint32_t rows) {
  const WayToLamp way(entry, strip, false);
  const Floats widest_window = NegMulAdd(way.x(), way.x(), all(1));
  const Floats red = all(entry.lamp->color.r), green = all(entry.lamp->color.g), blue = all(entry.lamp->color.b);
  const Words bits = strip_bits(strip.column);
  BlockColors& direct = strip.light.direct;
  for (; rows != 0; rows &= rows - 1) {
    const std::size_t row = hwy::Num0BitsBelowLS1Bit_Nonzero32(rows), at = row * block_side + strip.column;
    const Floats window = IfThenElseZero(pixels_of(lit, row, bits), widest_window - all(entry.rise_squared[row]));
    const Floats amount = Bumpy ? window * window * way.normal_term(row, at) : window * window;
    store(add_scaled(load(direct, at), {red, green, blue}, amount), direct, at);
  }
}
