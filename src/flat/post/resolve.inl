HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats brightest(const Colors& color) {
  return Max(Max(color.r, color.g), color.b);
}

/// Runs `work(at, x, y)` for each vector of a block. Each step has a loop of its own: in one long loop, the processor
/// would wait on every square root.
template <class Work>
HWY_INLINE void for_each_vector(ivec2 corner, Work&& work) {
  for (int row = 0; row < block_side; ++row) {
    HWY_UNROLL(2)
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
  prefetch_block(first + block_side, stride);
  Words common = Set(words, ~0u);
  for_each_vector(ivec2(0),
                  [&](int, int x, int y) HWY_ATTR { common = And(common, LoadU(words, first + y * stride + x)); });
  const bool opaque = AllTrue(words, Eq(hn::ShiftRight<24>(common), Set(words, 255)));
  const Colors more = all(ambient);
  const SrgbDecoder decode;
  const auto multiply = [&](auto&& straight) HWY_ATTR {
    for_each_vector(ivec2(0), [&](int at, int x, int y) HWY_ATTR {
      const auto lit = [](Floats albedo, Floats light, Floats fill) HWY_ATTR { return albedo * (light + fill); };
      store(each_channel(lit, decode(straight(LoadU(words, first + y * stride + x))), load(direct, at), more), result,
            at);
    });
  };
  if (opaque) {
    multiply([&](Words packed) HWY_ATTR { return decode.bytes_of(packed); });
  } else {
    multiply([&](Words packed)
                 HWY_ATTR { return scaled(decode.bytes_of(packed), all(255) / Max(decode.alpha_of(packed), all(1))); });
  }
  return opaque;
}

void add_emission(const ArtPlanes& art, ivec2 corner, float scale, BlockColors& result) {
  const SrgbDecoder decode;
  for_each_vector(corner, [&](int at, int x, int y) HWY_ATTR {
    const Words emitted = LoadU(words, art.emission.row(y) + x);
    if (AllTrue(words, Eq(emitted, Zero(words)))) return;
    const Floats gain = all(255) / Max(decode.alpha_of(LoadU(words, art.color.row(y) + x)), all(1));
    const auto straight = [&](Floats byte) HWY_ATTR { return Min(byte * gain, all(255)); };
    store(add_scaled(load(result, at), decode(each_channel(straight, decode.bytes_of(emitted))), all(scale)), result,
          at);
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

/// Lays lit art, in straight linear light, over what takes no light: unlit art and the background, under the glow.
void composite_over_unlit(const ArtPlanes& art, ivec2 corner, const BlockColors& lit, const BlockColors* glow,
                          Rgba background, const BlockOutput& output) {
  const SrgbDecoder decode;
  const SrgbEncoder encode;
  const Floats full = constant(255), to_unit = constant(1.0f / 255);
  const Words backdrop = Set(words, premultiplied(background));
  for_each_vector(corner, [&](int at, int x, int y) HWY_ATTR {
    const Words unlit = art.unlit.empty() ? Zero(words) : LoadU(words, art.unlit.row(y) + x);
    const Floats lit_alpha = decode.alpha_of(LoadU(words, art.color.row(y) + x)), rest_alpha = full - lit_alpha;
    const Floats uncovered = Max(rest_alpha - decode.alpha_of(unlit), Zero(floats)) * to_unit;
    Colors rest = add_scaled(decode.bytes_of(unlit), decode.bytes_of(backdrop), uncovered);
    if (glow) {
      const Colors linear = decode(scaled(rest, full / Max(rest_alpha, all(1))));
      rest = scaled(encode(add_scaled(linear, load(*glow, at), all(1))), rest_alpha * to_unit);
    }
    const Colors sum = add_scaled(rest, encode(load(lit, at)), lit_alpha * to_unit);
    // Glow over nothing is as opaque as it is bright, so that over black it looks as it should.
    const Floats alpha =
        Max(MulAdd(decode.alpha_of(backdrop), uncovered, lit_alpha + decode.alpha_of(unlit)), brightest(sum));
    const Floats to_straight = IfThenElseZero(Gt(alpha, all(0.5f)), full / Max(alpha, all(0.5f)));
    const Colors straight =
        scaled(output.bgra ? Colors{sum.b, sum.g, sum.r} : Colors{sum.r, sum.g, sum.b}, to_straight);
    StoreU(encode.pack(straight, Min(alpha, full)), words,
           output.first + (y - corner.y) * output.stride + (x - corner.x));
  });
}

}  // namespace

void resolve(const ArtPlanes& art, const BlockLight& light, const Look& look, ivec2 corner, ivec2 origin,
             const BlockOutput& output) {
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
  if (!opaque)
    return composite_over_unlit(art, corner, color, light.has_glow ? &glow : nullptr, look.background, output);
  const SrgbEncoder encode;
  const auto [first, stride, bgra] = output;
  const BlockValues &low = color[bgra ? 2 : 0], &high = color[bgra ? 0 : 2];
  for (int y = 0; y < block_side; ++y) {
    hwy::Prefetch(first + y * stride + 2 * block_side - 1);
    HWY_UNROLL(2)
    for (int x = 0; x < block_side; x += lanes) {
      const int at = y * block_side + x;
      const Colors linear{Load(floats, &low[at]), Load(floats, &color[1][at]), Load(floats, &high[at])};
      StoreU(encode.pack_opaque(encode(linear)), words, first + y * stride + x);
    }
  }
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
  const ivec2 first = glm::max(-corner, 0),
              end = glm::min(ivec2(target.size.width, target.size.height) - corner, block_side);
  for (int y = first.y; y < end.y && first.x < end.x; ++y) {
    float row[4 * block_side];
    for (int x = 0; x < block_side; x += lanes) {
      const Colors color = scaled(load(sum, y * block_side + x), exposure);
      StoreInterleaved4(color.r, color.g, color.b, all(1), floats, &row[std::ptrdiff_t{4} * x]);
    }
    std::byte* const output = reinterpret_cast<std::byte*>(target.data) + target.stride * (corner.y + y);
    std::memcpy(output + 4 * sizeof(float) * (corner.x + first.x), &row[std::ptrdiff_t{4} * first.x],
                4 * sizeof(float) * (end.x - first.x));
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
                   const BlockOutput& output) {
  HWY_DYNAMIC_DISPATCH(resolve)(art, light, look, corner, origin, output);
}

}  // namespace rushlight::flat
#endif
