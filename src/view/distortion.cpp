#include "view/distortion.hpp"

#include <algorithm>
#include <array>

namespace rushlight {
namespace {

/// How far out the picture keeps growing with the angle. Calibration says nothing of what the polynomials do past that.
float find_fold(const optics::Distortion& distortion) {
  const bool is_fisheye = distortion.kind == optics::DISTORTION_FISHEYE;
  // Steps of nearly equal angles. The last of a rational lens is at 89 degrees.
  const auto radius_at = [&](float share) { return is_fisheye ? share * optics::PI : share / (1.0175f - share); };
  const auto grows_at = [&](float share) {
    const float squared = optics::square(radius_at(share));
    const vec2 factor = optics::radial_factor(distortion, squared);
    return factor.x > 0 && factor.x + 2 * squared * factor.y > 0;
  };
  constexpr int steps = 256, bisections = 16;
  int step = 1;
  while (step <= steps && grows_at(static_cast<float>(step) / steps)) ++step;
  float low = static_cast<float>(step - 1) / steps, high = std::min(static_cast<float>(step) / steps, 1.0f);
  for (int count = 0; count < bisections; ++count) {
    const float middle = (low + high) / 2;
    (grows_at(middle) ? low : high) = middle;
  }
  return radius_at(low);
}

}  // namespace

optics::Distortion distortion_of(const Calibrated& lens) {
  if (!lens.fisheye && std::ranges::all_of(lens.distortion, [](double value) { return value == 0; })) return {};
  std::array<double, Calibrated::most_coefficients> given{};
  std::ranges::copy(lens.distortion, given.begin());
  const auto [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tau_x, tau_y] = given;
  optics::Distortion distortion{
      .kind = optics::DISTORTION_FISHEYE, .numerator = {given[0], given[1], given[2], given[3]}, .tilt = {1, 0, 1}};
  if (!lens.fisheye) {
    distortion = {.kind = optics::DISTORTION_RATIONAL,
                  .numerator = {k1, k2, k3, 0},
                  .denominator = {k4, k5, k6},
                  .tangential = {p1, p2},
                  .prism = {s1, s2, s3, s4},
                  .tilt = {1 / std::cos(tau_y), -std::tan(tau_x) * std::tan(tau_y), 1 / std::cos(tau_x)},
                  .keystone = {std::tan(tau_y) / std::cos(tau_x), -std::tan(tau_x)}};
  }
  distortion.fold = find_fold(distortion);
  return distortion;
}

}  // namespace rushlight
