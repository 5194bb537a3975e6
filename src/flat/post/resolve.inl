HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {
namespace {

// Minimax fits of the sRGB curve. There and back, they are within 0.1 of 255, so art under a light of 1 is unchanged.

/// From 0 to 1 each way.
HWY_INLINE Floats decode(Floats x) {
  Floats curve = MulAdd(x, all(0.11660053f), all(-0.36898065f));
  curve = MulAdd(MulAdd(curve, x, all(0.71039489f)), x, all(0.50754565f));
  curve = MulAdd(MulAdd(curve, x, all(0.033923323f)), x, all(0.00088326774f));
  return IfThenElse(Le(x, all(0.04045f)), x * all(1 / 12.92f), curve);
}

/// The processor's estimate and a step of Newton's method, which take a fraction of a square root's time.
HWY_INLINE Floats inverse_root(Floats x) {
  const Floats guess = ApproximateReciprocalSqrt(x);
  return guess * NegMulAdd(x * all(0.5f), guess * guess, all(1.5f));
}

/// From linear light, clipped at 1, to between 0 and 255.
HWY_INLINE Floats encode(Floats linear) {
  const Floats root = inverse_root(inverse_root(Min(linear, all(1))));
  const Floats curve =
      MulAdd(MulAdd(MulAdd(root, all(-34.890712f), all(242.9077f)), root, all(65.22718f)), root, all(-18.298868f));
  return IfThenElse(Le(linear, all(0.0031308f)), linear * all(12.92f * 255), curve);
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

HWY_INLINE Floats brightest(const Colors& color) {
  return Max(Max(color.r, color.g), color.b);
}

HWY_INLINE Words pack_bytes(const Colors& color, Floats alpha) {
  // Adding 2^23 leaves the nearest whole number in the low bits.
  const auto rounded = [](Floats value) HWY_ATTR { return BitCast(words, value + all(0x1p23f)); };
  return Or(Or(And(rounded(color.r), Set(words, 255)), hn::ShiftLeft<8>(rounded(color.g))),
            Or(hn::ShiftLeft<16>(rounded(color.b)), hn::ShiftLeft<24>(rounded(alpha))));
}

/// Runs `work(at, x, y)` for each vector of a block. Each step has a loop of its own: in one long loop, the processor
/// would wait on every square root.
template <class Work>
HWY_INLINE void for_each_vector(ivec2 corner, Work&& work) {
  for (int row = 0; row < block_side; ++row) {
    for (int column = 0; column < block_side; column += lanes)
      work(row * block_side + column, corner.x + column, corner.y + row);
  }
}

/// Steps that are even to the eye, and keep the light's hue. `corner` is in the world.
void band_light(const BlockColors& light, const Look& look, ivec2 corner, BlockColors& banded) {
  const DitherMatrix& thresholds = DitherMatrix::of(look.dither);
  const Floats count = all(static_cast<float>(look.bands));
  for_each_vector(corner, [&](int at, int x, int y) HWY_ATTR {
    const Colors color = load(light, at);
    const Floats level = Max(brightest(color), all(1e-20f));
    const Floats step = Floor(MulAdd(Sqrt(level), count, LoadU(floats, thresholds.from(x, y)))) / count;
    store(scaled(color, step * step / level), banded, at);
  });
}

/// Returns whether the whole block is opaque.
bool reflect(const ArtPlanes& art, ivec2 corner, const BlockColors& direct, vec3 ambient, BlockColors& result) {
  const std::uint32_t* const first = art.color.row(corner.y) + corner.x;
  const std::size_t stride = art.color.stride();
  Words common = Set(words, ~0u);
  for_each_vector(ivec2(0),
                  [&](int, int x, int y) HWY_ATTR { common = And(common, LoadU(words, first + y * stride + x)); });
  const bool opaque = AllTrue(words, Eq(hn::ShiftRight<24>(common), Set(words, 255)));
  for_each_vector(ivec2(0), [&](int at, int x, int y) HWY_ATTR {
    const Words packed = LoadU(words, first + y * stride + x);
    const Floats to_unit = opaque ? all(1.0f / 255) : all(1) / Max(unsigned_byte<3>(packed), all(1));
    const auto lit = [](Floats albedo, Floats light, Floats more) HWY_ATTR { return albedo * (light + more); };
    store(each_channel(lit, decode(scaled(bytes_of(packed), to_unit)), load(direct, at), all(ambient)), result, at);
  });
  return opaque;
}

void add_emission(const ArtPlanes& art, ivec2 corner, float scale, BlockColors& result) {
  for_each_vector(corner, [&](int at, int x, int y) HWY_ATTR {
    const Words emitted = LoadU(words, art.emission.row(y) + x);
    if (AllTrue(words, Eq(emitted, Zero(words)))) return;
    const Floats alpha = Max(unsigned_byte<3>(LoadU(words, art.color.row(y) + x)), all(1));
    const auto straight = [&](Floats byte) HWY_ATTR { return Min(byte / alpha, all(1)); };
    store(add_scaled(load(result, at), decode(each_channel(straight, bytes_of(emitted))), all(scale)), result, at);
  });
}

void expose(const Look& look, BlockColors& colors) {
  if (look.exposure != 0) {
    const Floats factor = all(std::exp2(look.exposure));
    for (int at = 0; at < block_pixels; at += lanes) store(scaled(load(colors, at), factor), colors, at);
  }
  for (int at = 0; look.tonemap != Tonemap::none && at < block_pixels; ++at) {
    const vec3 mapped =
        optics::tone_map({colors[0][at], colors[1][at], colors[2][at]}, static_cast<unsigned>(look.tonemap));
    for (int c = 0; c < 3; ++c) colors[c][at] = mapped[c];
  }
}

/// Lays lit art, in straight sRGB, over what takes no light: unlit art and the background, under the glow.
void composite_over_unlit(const ArtPlanes& art, ivec2 corner, const BlockColors& lit, const BlockColors* glow,
                          Rgba background, Plane& band) {
  const Floats full = all(255), to_unit = all(1.0f / 255);
  const Words backdrop = Set(words, premultiplied(background));
  for_each_vector(corner, [&](int at, int x, int y) HWY_ATTR {
    const Words unlit = art.unlit.empty() ? Zero(words) : LoadU(words, art.unlit.row(y) + x);
    const Floats lit_alpha = unsigned_byte<3>(LoadU(words, art.color.row(y) + x)), rest_alpha = full - lit_alpha;
    const Floats uncovered = Max(rest_alpha - unsigned_byte<3>(unlit), Zero(floats)) * to_unit;
    Colors rest = add_scaled(bytes_of(unlit), bytes_of(backdrop), uncovered);
    if (glow) {
      const Colors linear = decode(scaled(rest, all(1) / Max(rest_alpha, all(1))));
      rest = scaled(encode(add_scaled(linear, load(*glow, at), all(1))), rest_alpha * to_unit);
    }
    const Colors sum = add_scaled(rest, load(lit, at), lit_alpha * to_unit);
    // Glow over nothing is as opaque as it is bright, so that over black it looks as it should.
    const Floats alpha =
        Max(MulAdd(unsigned_byte<3>(backdrop), uncovered, lit_alpha + unsigned_byte<3>(unlit)), brightest(sum));
    const Floats to_straight = IfThenElseZero(Gt(alpha, all(0.5f)), full / Max(alpha, all(0.5f)));
    StoreU(pack_bytes(scaled(sum, to_straight), Min(alpha, full)), words, band.row(y - corner.y) + x);
  });
}

}  // namespace

void resolve(const ArtPlanes& art, const BlockLight& light, const Look& look, ivec2 corner, ivec2 origin, Plane& band) {
  static constexpr BlockColors dark{};
  BlockColors color, glow;
  const bool banded = look.bands > 0;
  if (banded && light.has_direct) band_light(light.direct, look, origin + corner, color);
  const bool opaque = reflect(art, corner,
                              !light.has_direct ? dark
                              : banded          ? color
                                                : light.direct,
                              to_glm(look.ambient), color);
  if (!art.emission.empty()) add_emission(art, corner, look.emission_scale, color);
  if (light.has_glow) {
    if (banded) band_light(light.glow, look, origin + corner, glow);
    if (!banded) glow = light.glow;
    for (int at = 0; at < block_pixels; at += lanes)
      store(add_scaled(load(color, at), load(glow, at), all(1)), color, at);
    if (!opaque) expose(look, glow);
  }
  expose(look, color);
  for (BlockValues& values : color) {
    for (int at = 0; at < block_pixels; at += lanes) Store(encode(Load(floats, &values[at])), floats, &values[at]);
  }
  if (!opaque) return composite_over_unlit(art, corner, color, light.has_glow ? &glow : nullptr, look.background, band);
  std::uint32_t* const output = band.row(0) + corner.x;
  const std::size_t stride = band.stride();
  for_each_vector(ivec2(0), [&](int at, int x, int y) HWY_ATTR {
    StoreU(pack_bytes(load(color, at), all(255)), words, output + y * stride + x);
  });
}

void resolve_linear(const BlockLight& light, const Look& look, ivec2 corner, ivec2 origin, const LinearPixels& target) {
  BlockColors sum, banded;
  for (int at = 0; at < block_pixels; at += lanes) store(all(to_glm(look.ambient)), sum, at);
  const auto add = [&](const BlockColors& colors) HWY_ATTR {
    if (look.bands > 0) band_light(colors, look, origin + corner, banded);
    const BlockColors& more = look.bands > 0 ? banded : colors;
    for (int at = 0; at < block_pixels; at += lanes) store(add_scaled(load(sum, at), load(more, at), all(1)), sum, at);
  };
  if (light.has_direct) add(light.direct);
  if (light.has_glow) add(light.glow);
  const Floats exposure = all(std::exp2(look.exposure));
  const ivec2 size = glm::min(ivec2(target.size.width, target.size.height) - corner, block_side);
  for (int y = 0; y < size.y; ++y) {
    float row[4 * block_side];
    for (int x = 0; x < block_side; x += lanes) {
      const Colors color = scaled(load(sum, y * block_side + x), exposure);
      StoreInterleaved4(color.r, color.g, color.b, all(1), floats, &row[std::ptrdiff_t{4} * x]);
    }
    std::byte* const output = reinterpret_cast<std::byte*>(target.data) + target.stride * (corner.y + y);
    std::memcpy(output + 4 * sizeof(float) * corner.x, row, 4 * sizeof(float) * size.x);
  }
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(resolve);
HWY_EXPORT(resolve_linear);

void write_light(const BlockLight& light, const Look& look, ivec2 corner, ivec2 origin, const LinearPixels& target) {
  HWY_DYNAMIC_DISPATCH(resolve_linear)(light, look, corner, origin, target);
}

void resolve_block(const ArtPlanes& art, const BlockLight& light, const Look& look, ivec2 corner, ivec2 origin,
                   Plane& band) {
  HWY_DYNAMIC_DISPATCH(resolve)(art, light, look, corner, origin, band);
}

}  // namespace rushlight::flat
#endif
