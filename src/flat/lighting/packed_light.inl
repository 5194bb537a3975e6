// A word holds a value from each half of a block: 16 bits of each, from just below its sign.

HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {

void pack_colors(const BlockColors& colors, PackedLight::Block& packed) {
  constexpr int half = block_pixels / 2;
  const Words rounder = constant(words, 0x8000), kept = constant(words, 0xffff0000);
  for (int c = 0; c < 3; ++c) {
    const auto rounded = [&](int at) HWY_ATTR {
      return hn::ShiftLeft<1>(BitCast(words, Load(floats, &colors[c][at]))) + rounder;
    };
    HWY_UNROLL(4)
    for (int at = 0; at < half; at += lanes) {
      hwy::Prefetch(&(&packed)[1][c][at]);
      Store(Or(And(rounded(at), kept), hn::ShiftRight<16>(rounded(half + at))), words, &packed[c][at]);
    }
  }
}

void unpack_colors(const PackedLight::Block& packed, BlockColors& colors) {
  constexpr int half = block_pixels / 2;
  const Words kept = constant(words, 0x7fff8000);
  for (int c = 0; c < 3; ++c) {
    HWY_UNROLL(4)
    for (int at = 0; at < half; at += lanes) {
      hwy::Prefetch(&(&packed)[1][c][at]);
      const Words pair = Load(words, &packed[c][at]);
      Store(BitCast(floats, And(hn::ShiftRight<1>(pair), kept)), floats, &colors[c][at]);
      Store(BitCast(floats, And(hn::ShiftLeft<15>(pair), kept)), floats, &colors[c][half + at]);
    }
  }
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(pack_colors);
HWY_EXPORT(unpack_colors);

void PackedLight::put(std::size_t index, const BlockLight& light) {
  present_[index] = {light.has_direct, light.has_glow};
  if (light.has_direct) HWY_DYNAMIC_DISPATCH(pack_colors)(light.direct, direct_[index]);
  if (light.has_glow) HWY_DYNAMIC_DISPATCH(pack_colors)(light.glow, glow_[index]);
}

void PackedLight::get(std::size_t index, BlockLight& light) const {
  light.has_direct = present_[index].direct;
  light.has_glow = present_[index].glow;
  if (light.has_direct) HWY_DYNAMIC_DISPATCH(unpack_colors)(direct_[index], light.direct);
  if (light.has_glow) HWY_DYNAMIC_DISPATCH(unpack_colors)(glow_[index], light.glow);
}

}  // namespace rushlight::flat
#endif
