#include "flat/finish.hpp"

#include "flat/dither.hpp"
#include "optics/tone.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flat/finish.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {
namespace {

#include "flat/lanes.inl"

// Minimax fits of the sRGB curve. There and back, they are within 0.1 of 255, so art under a light of 1 is unchanged.

/// From 0 to 1 each way.
HWY_INLINE Floats decode(Floats x) {
  Floats curve = MulAdd(x, all(0.11660053f), all(-0.36898065f));
  curve = MulAdd(MulAdd(curve, x, all(0.71039489f)), x, all(0.50754565f));
  curve = MulAdd(MulAdd(curve, x, all(0.033923323f)), x, all(0.00088326774f));
  return IfThenElse(Le(x, all(0.04045f)), x * all(1 / 12.92f), curve);
}

/// From linear light, clipped at 1, to between 0 and 255.
HWY_INLINE Floats encode(Floats linear) {
  const Floats root = Sqrt(Sqrt(Min(linear, all(1))));
  const Floats curve =
      MulAdd(MulAdd(MulAdd(root, all(-34.890712f), all(242.9077f)), root, all(65.22718f)), root, all(-18.298868f));
  return IfThenElse(Le(linear, all(0.0031308f)), linear * all(12.92f * 255), curve);
}

template <class Map>
HWY_INLINE Colors each_channel(Map&& map) {
  return {map(0), map(1), map(2)};
}

HWY_INLINE Colors bytes_of(Words packed) {
  return {unsigned_byte<0>(packed), unsigned_byte<1>(packed), unsigned_byte<2>(packed)};
}

HWY_INLINE Floats brightest(const Colors& color) {
  return Max(Max(color[0], color[1]), color[2]);
}

HWY_INLINE Words pack_bytes(const Colors& color, Floats alpha) {
  const auto byte = [](Floats value) HWY_ATTR { return BitCast(words, NearestInt(value)); };
  return Or(Or(byte(color[0]), hn::ShiftLeft<8>(byte(color[1]))),
            Or(hn::ShiftLeft<16>(byte(color[2])), hn::ShiftLeft<24>(byte(alpha))));
}

/// Steps that are even to the eye, and keep the light's hue.
HWY_INLINE Colors banded(const Colors& light, int bands, Floats threshold) {
  const Floats level = Max(brightest(light), all(1e-20f)), count = all(static_cast<float>(bands));
  const Floats step = Floor(MulAdd(Sqrt(level), count, threshold)) / count;
  const Floats scale = step * step / level;
  return each_channel([&](int c) HWY_ATTR { return light[c] * scale; });
}

HWY_NOINLINE void tone_map_lanes(float (&values)[3][lanes], Tonemap tonemap) {
  for (int lane = 0; lane < lanes; ++lane) {
    const vec3 color(values[0][lane], values[1][lane], values[2][lane]);
    const vec3 mapped = optics::tone_map(color, static_cast<unsigned>(tonemap));
    for (int c = 0; c < 3; ++c) values[c][lane] = mapped[c];
  }
}

HWY_INLINE Colors tone_mapped(const Colors& linear, Tonemap tonemap) {
  if (tonemap == Tonemap::none) return linear;
  HWY_ALIGN float values[3][lanes];
  for (int c = 0; c < 3; ++c) Store(linear[c], floats, values[c]);
  tone_map_lanes(values, tonemap);
  return each_channel([&](int c) HWY_ATTR { return Load(floats, values[c]); });
}

/// Lays lit art, in straight sRGB, over what takes no light: unlit art and the background, under the glow.
HWY_INLINE Words over_the_rest(const Colors& lit, Floats lit_alpha, Words unlit, const Colors* glow, Rgba background) {
  const Floats full = all(255), unlit_alpha = unsigned_byte<3>(unlit);
  const Floats uncovered = Max(full - lit_alpha - unlit_alpha, Zero(floats)) * all(1.0f / 255);
  const Words backdrop = Set(words, premultiplied(background));
  const Colors unlit_bytes = bytes_of(unlit), backdrop_bytes = bytes_of(backdrop);
  const Floats rest_alpha = full - lit_alpha;
  const Colors sum = each_channel([&](int c) HWY_ATTR {
    Floats rest = MulAdd(backdrop_bytes[c], uncovered, unlit_bytes[c]);
    if (glow) rest = encode(decode(rest / Max(rest_alpha, all(1))) + (*glow)[c]) * rest_alpha * all(1.0f / 255);
    return Min(MulAdd(lit[c], lit_alpha * all(1.0f / 255), rest), full);
  });
  // Glow over nothing is as opaque as it is bright, so that over black it looks as it should.
  const Floats cover = MulAdd(unsigned_byte<3>(backdrop), uncovered, lit_alpha + unlit_alpha);
  const Floats alpha = Min(Max(cover, brightest(sum)), full);
  const Floats to_straight = IfThenElseZero(Gt(alpha, all(0.5f)), full / Max(alpha, all(0.5f)));
  return pack_bytes(each_channel([&](int c) HWY_ATTR { return sum[c] * to_straight; }), alpha);
}

}  // namespace

void finish(const ArtPlanes& art, const BlockLight& light, const Look& look, ivec2 corner, ivec2 origin, Plane& band) {
  const Thresholds* thresholds = look.bands > 0 ? &Thresholds::of(look.dither) : nullptr;
  const vec3 ambient = to_glm(look.ambient);
  const float exposure = look.exposure == 0 ? 1 : std::exp2(look.exposure), emission_scale = look.emission_scale;
  const bool has_direct = light.has_direct, has_glow = light.has_glow, has_emission = !art.emission.empty();
  const Tonemap tonemap = look.tonemap;
  const Colors dark{Zero(floats), Zero(floats), Zero(floats)};

  for (int row = 0; row < block_side; ++row) {
    const int y = corner.y + row;
    const std::uint32_t* const colors = art.color.row(y);
    std::uint32_t* const output = band.row(row);
    for (int column = 0; column < block_side; column += lanes) {
      const int x = corner.x + column, at = row * block_side + column;
      const auto load = [&](const BlockColors& values) HWY_ATTR {
        const Colors loaded = each_channel([&](int c) HWY_ATTR { return Load(floats, &values[c][at]); });
        if (!thresholds) return loaded;
        return banded(loaded, look.bands, LoadU(floats, thresholds->from(origin.x + x, origin.y + y)));
      };
      const Words packed = LoadU(words, colors + x);
      const Floats alpha = unsigned_byte<3>(packed);
      const bool opaque = AllTrue(floats, Eq(alpha, all(255)));
      const Floats to_unit = opaque ? all(1.0f / 255) : all(1) / Max(alpha, all(1));
      const Colors albedo = bytes_of(packed), direct = has_direct ? load(light.direct) : dark;
      Colors glow = has_glow ? load(light.glow) : dark;
      Colors color = each_channel(
          [&](int c) HWY_ATTR { return MulAdd(decode(albedo[c] * to_unit), direct[c] + all(ambient[c]), glow[c]); });
      if (const Words emitted = has_emission ? LoadU(words, art.emission.row(y) + x) : Zero(words);
          !AllTrue(words, Eq(emitted, Zero(words)))) {
        const Colors bytes = bytes_of(emitted);
        color = each_channel([&](int c) HWY_ATTR {
          return MulAdd(decode(Min(bytes[c] * to_unit, all(1))), all(emission_scale), color[c]);
        });
      }
      const auto expose = [&](const Colors& linear) HWY_ATTR {
        return tone_mapped(each_channel([&](int c) HWY_ATTR { return linear[c] * all(exposure); }), tonemap);
      };
      color = expose(color);
      color = each_channel([&](int c) HWY_ATTR { return encode(color[c]); });
      if (opaque) {
        StoreU(pack_bytes(color, alpha), words, output + x);
        continue;
      }
      if (has_glow) glow = expose(glow);
      const Words unlit = art.unlit.empty() ? Zero(words) : LoadU(words, art.unlit.row(y) + x);
      StoreU(over_the_rest(color, alpha, unlit, has_glow ? &glow : nullptr, look.background), words, output + x);
    }
  }
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(finish);

void finish_block(const ArtPlanes& art, const BlockLight& light, const Look& look, ivec2 corner, ivec2 origin,
                  Plane& band) {
  HWY_DYNAMIC_DISPATCH(finish)(art, light, look, corner, origin, band);
}

}  // namespace rushlight::flat
#endif
