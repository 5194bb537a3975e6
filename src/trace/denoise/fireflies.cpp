#include "trace/denoise/fireflies.hpp"

namespace rushlight::trace {
namespace {

/// A pixel keeps this share of the usual error round it,
constexpr float usual_error_share = 0.85f;
/// or this share of its neighbours' second largest, so that a line of them counts as no fireflies.
constexpr float line_error_share = 0.65f;
/// What is taken is a guess, of about this relative variance.
constexpr float guess_variance = 0.03f;

}  // namespace

ColorPlanes take_fireflies(NoisyLight& light) {
  const Size size = light.variance.size();
  const Plane error(size, [&](int place) { return std::sqrt(light.variance[place]); });
  // A mean of roots, which the fireflies themselves hardly raise.
  Plane usual_root(size, [&](int place) { return std::sqrt(error[place]); });
  usual_root.blur(1, 2);
  ColorPlanes fireflies{Plane(size), Plane(size), Plane(size)};
  const PlaneVectors color(light.channels.data());
  for_each_place(size, [&](int place) {
    float largest = 0, second = 0;
    for_each_neighbour(size, place, [&](int other) {
      second = std::max(second, std::min(largest, error[other]));
      largest = std::max(largest, error[other]);
    });
    const float usual = std::max(usual_error_share * usual_root[place] * usual_root[place], line_error_share * second);
    const float kept = std::min(error[place], usual), excess = error[place] - kept;
    const float share = excess > 0 ? std::min(excess / glm::length(color[place]), 1.0f) : 0;
    for (int channel = 0; channel < 3; ++channel) {
      fireflies[channel][place] = share * light.channels[channel][place];
      light.channels[channel][place] -= fireflies[channel][place];
    }
    light.variance[place] = kept * kept + guess_variance * excess * excess;
  });
  return fireflies;
}

void spread_fireflies(ColorPlanes& fireflies, const ColorPlanes& pilot, const SurfacePlanes& surfaces) {
  const Size size = fireflies[0].size();
  // They partly follow the shadows and highlights of the other light, so they are spread relative to its root.
  Plane level(size, [&](int place) { return fireflies[0][place] + fireflies[1][place] + fireflies[2][place]; });
  level.blur(1, 16);
  const PlaneVectors rest(pilot.data());
  constexpr float darkest_level = 1e-6f;
  for_each_place(size,
                 [&](int place) { level[place] = std::sqrt(glm::length(rest[place]) + level[place] + darkest_level); });

  NoisyLight relative;
  for (Plane& channel : fireflies) {
    for_each_place(size, [&](int place) { channel[place] /= level[place]; });
    relative.channels.push_back(std::move(channel));
  }
  // Wide levels copy whatever unevenness the fine ones have left, as a grid. So the fine ones run again.
  for (const int levels : {7, 3}) {
    relative.variance = Plane(
        size, [color = PlaneVectors(relative.channels.data())](int place) { return length_squared(color[place]); });
    // They are so noisy that they would cross most changes of surface otherwise.
    atrous_filter(relative, surfaces, {.levels = levels, .surface_stop = 3});
  }
  std::ranges::move(relative.channels, fireflies.begin());
  for (Plane& channel : fireflies) for_each_place(size, [&](int place) { channel[place] *= level[place]; });
}

}  // namespace rushlight::trace
