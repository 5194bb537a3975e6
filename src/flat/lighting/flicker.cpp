// Octaves of value noise in time. A light's place shifts each, so flames are out of step with no seed to save, and one
// that is carried about never jumps.
#include "flat/lighting/flicker.hpp"

#include <cmath>

namespace rushlight::flat {
namespace {

struct Octave {
  double rate, weight;
  double shift_x, shift_y;  ///< Steps of the noise for each pixel: lights a few tiles apart have little in common.
};

/// A slow swell, the flutter, and a quiver. The rates share no beat, and the weights add up to 1.
constexpr Octave flicker_octaves[] = {{0.37, 0.3, 0.023, -0.011}, {1, 0.45, 0.017, 0.041}, {2.13, 0.25, -0.053, 0.029}};

/// From -1 to 1, by Wellons's lowbias32 hash.
double noise_at_step(std::uint32_t step) {
  step = (step ^ step >> 16) * 0x7feb352d;
  step = (step ^ step >> 15) * 0x846ca68b;
  return (step ^ step >> 16) * 0x1p-31 - 1;
}

}  // namespace

float flicker_at(const Light& light, double seconds) {
  if (light.flicker == 0) return 1;
  const double beats = std::fmod(seconds, 0x1p32) * light.flicker_speed;
  double sum = 0;
  std::uint32_t stream = 0;
  for (const auto& [rate, weight, shift_x, shift_y] : flicker_octaves) {
    const double place = beats * rate + light.position.x * shift_x + light.position.y * shift_y;
    const double whole = std::floor(place), part = place - whole;
    stream += 1u << 30;
    const std::uint32_t step = static_cast<std::uint32_t>(static_cast<std::int64_t>(whole)) + stream;
    sum += weight * std::lerp(noise_at_step(step), noise_at_step(step + 1), part * part * (3 - 2 * part));
  }
  return static_cast<float>(1 + light.flicker * sum);
}

}  // namespace rushlight::flat
