#include "view/develop.hpp"

#include <tbb/combinable.h>
#include <tbb/parallel_for.h>

#include "optics/exposure.h"
#include "optics/tone.h"

namespace rushlight {
namespace {

const vec4* row_of(const Image& light, int y) {
  return reinterpret_cast<const vec4*>(light.values<float>().data()) + static_cast<std::size_t>(y) * light.width();
}

}  // namespace

float meter(const Image& light) {
  using Histogram = std::array<std::uint32_t, optics::HISTOGRAM_BINS>;
  tbb::combinable<Histogram> parts([] { return Histogram{}; });
  tbb::parallel_for(0, light.height(), [&](int y) {
    Histogram& part = parts.local();
    for (const vec4& pixel : std::span(row_of(light, y), light.width())) ++part[optics::histogram_bin(pixel)];
  });
  Histogram counts{};
  parts.combine_each([&](const Histogram& part) {
    for (std::size_t bin = 0; bin < part.size(); ++bin) counts[bin] += part[bin];
  });

  const auto lit = static_cast<float>(static_cast<std::size_t>(light.width()) * light.height() - counts[0]);
  std::uint32_t darker = 0;
  vec2 sums(0);
  for (std::uint32_t bin = 1; bin < counts.size(); darker += counts[bin++]) {
    sums += optics::meter_bin(bin, static_cast<float>(counts[bin]), static_cast<float>(darker), lit);
  }
  return optics::exposure_from_meter(sums);
}

Image develop(const Image& light, std::optional<float> exposure, const SettingValues& settings) {
  const float scale = (exposure ? *exposure : meter(light)) * std::exp2(settings.exposure_compensation);
  const auto curve = static_cast<std::uint32_t>(settings.tonemap);
  Image picture(light.size(), 4, PixelType::uint8);
  tbb::parallel_for(0, light.height(), [&](int y) {
    const vec4* row = row_of(light, y);
    std::uint8_t* out = &picture.values<std::uint8_t>()[static_cast<std::size_t>(y) * light.width() * 4];
    for (int x = 0; x < light.width(); ++x) {
      const vec4 pixel = optics::develop_pixel(row[x], scale, curve, uvec2(x, y));
      for (int channel = 0; channel < 4; ++channel) *out++ = static_cast<std::uint8_t>(pixel[channel]);
    }
  });
  return picture;
}

}  // namespace rushlight
