// Andersson et al. 2020, "FLIP: A Difference Evaluator for Alternating Images", and Andersson et al. 2021, "Visualizing
// Errors in Rendered High Dynamic Range Images".
#include "image/flip.hpp"

#include <algorithm>
#include <numeric>

#include <tbb/parallel_for.h>

#include "core/error.hpp"
#include "optics/color.h"

namespace rushlight {
namespace {

/// The papers' observer: 0.7 m from a screen that is 0.7 m and 3840 pixels wide.
constexpr float pixels_per_degree = 3840 * pi / 180;

template <class Value>
struct Plane {
  explicit Plane(Size plane_size) : size(plane_size), values(static_cast<std::size_t>(size.width) * size.height) {}
  Value* row(int y) { return &values[static_cast<std::size_t>(y) * size.width]; }

  Size size;
  std::vector<Value> values;
};

template <class Work>
void for_each_pixel(Size size, const Work& work) {
  tbb::parallel_for(std::size_t{0}, static_cast<std::size_t>(size.width) * size.height, work);
}

/// Four filters side by side, each with an odd number of taps.
using Kernels = std::vector<vec4>;

/// Filters each channel along its rows and then its columns. The edges repeat.
Plane<vec4> convolve(Plane<vec4> plane, const Kernels& across, const Kernels& down) {
  const int width = plane.size.width, height = plane.size.height, radius = static_cast<int>(across.size() / 2);
  Plane<vec4> half(plane.size);
  tbb::parallel_for(0, height, [&](int y) {
    for (int x = 0; x < width; ++x) {
      vec4 sum(0);
      for (int tap = -radius; tap <= radius; ++tap)
        sum += across[tap + radius] * plane.row(y)[std::clamp(x + tap, 0, width - 1)];
      half.row(y)[x] = sum;
    }
  });
  tbb::parallel_for(0, height, [&](int y) {
    std::fill_n(plane.row(y), width, vec4(0));
    for (int tap = -radius; tap <= radius; ++tap) {
      const vec4* source = half.row(std::clamp(y + tap, 0, height - 1));
      for (int x = 0; x < width; ++x) plane.row(y)[x] += down[tap + radius] * source[x];
    }
  });
  return plane;
}

/// From linear sRGB to XYZ, scaled so that white is 1, 1, 1. A colour is multiplied from the left.
const mat3 to_relative_xyz = [] {
  mat3 rows(0.4124564f, 0.3575761f, 0.1804375f, 0.2126729f, 0.7151522f, 0.0721750f, 0.0193339f, 0.1191920f, 0.9503041f);
  for (int row = 0; row < 3; ++row) rows[row] /= rows[row].x + rows[row].y + rows[row].z;
  return rows;
}();

/// L*a*b*, with dark colours made duller, as the Hunt effect has them.
vec3 hunt_lab(vec3 color) {
  const auto curve = [](float t) { return t > 216 / 24389.0f ? std::cbrt(t) : t * (841 / 108.0f) + 4 / 29.0f; };
  const vec3 xyz = color * to_relative_xyz;
  const vec3 curved(curve(xyz.x), curve(xyz.y), curve(xyz.z));
  const float lightness = 116 * curved.y - 16;
  return {lightness, 5 * lightness * (curved.x - curved.y), 2 * lightness * (curved.y - curved.z)};
}

/// HyAB, compressed.
float color_distance(vec3 one, vec3 other) {
  return std::pow(std::abs(one.x - other.x) + glm::length(vec2(one.y - other.y, one.z - other.z)), 0.7f);
}

/// As the eye's contrast sensitivity leaves them, in hunt_lab().
Plane<vec4> seen_colors(const Plane<vec3>& picture) {
  // Lightness, red-green, and the two Gaussians whose sum is blue-yellow.
  const vec4 heights(1, 1, 34.1f, 13.5f), widths(0.0047f, 0.0053f, 0.04f, 0.025f);
  const int radius = static_cast<int>(std::ceil(3 * std::sqrt(widths.z / (2 * pi * pi)) * pixels_per_degree));
  Kernels kernels;
  for (int tap = -radius; tap <= radius; ++tap) {
    kernels.push_back(glm::exp(-optics::square(pi * static_cast<float>(tap) / pixels_per_degree) / widths));
  }
  const vec4 sums = std::accumulate(kernels.begin(), kernels.end(), vec4(0));
  for (vec4& weights : kernels) weights /= sums;
  const vec4 volumes = heights * glm::sqrt(pi / widths) * sums * sums;

  Plane<vec4> opponents(picture.size);
  for_each_pixel(picture.size, [&](std::size_t pixel) {
    const vec3 xyz = picture.values[pixel] * to_relative_xyz;
    opponents.values[pixel] = {xyz.y, xyz.x - xyz.y, xyz.y - xyz.z, xyz.y - xyz.z};
  });
  Plane<vec4> seen = convolve(std::move(opponents), kernels, kernels);
  const mat3 to_rgb = glm::inverse(to_relative_xyz);
  for_each_pixel(picture.size, [&](std::size_t pixel) {
    vec4& value = seen.values[pixel];
    const float blue_yellow = glm::mix(value.z, value.w, volumes.w / (volumes.z + volumes.w));
    value = vec4(hunt_lab(glm::clamp(vec3(value.x + value.y, value.x, value.x - blue_yellow) * to_rgb, 0.0f, 1.0f)), 0);
  });
  return seen;
}

/// The first derivatives of luminance along x and y, which find edges, and the second, which find points.
Plane<vec4> seen_features(const Plane<vec3>& picture) {
  constexpr float deviation = 0.082f * pixels_per_degree / 2;
  const int radius = static_cast<int>(std::ceil(3 * deviation));
  Kernels across;
  vec4 positive(0), negative(0);
  for (int tap = -radius; tap <= radius; ++tap) {
    const float x = static_cast<float>(tap) / deviation;
    across.push_back(vec4(-x, 1, x * x - 1, 1) * std::exp(-x * x / 2));
    positive += glm::max(across.back(), 0.0f);
    negative -= glm::min(across.back(), 0.0f);
  }
  Kernels down;
  for (vec4& weights : across) {
    for (int kind = 0; kind < 4; ++kind) weights[kind] /= weights[kind] < 0 ? negative[kind] : positive[kind];
    down.emplace_back(weights.y, weights.x, weights.w, weights.z);
  }
  Plane<vec4> luminance(picture.size);
  for_each_pixel(picture.size, [&](std::size_t pixel) {
    luminance.values[pixel] = vec4(glm::dot(picture.values[pixel], to_relative_xyz[1]));
  });
  return convolve(std::move(luminance), across, down);
}

/// Raises each of `errors` to the FLIP between two pictures of display light.
void raise_errors(std::span<float> errors, const Plane<vec3>& picture, const Plane<vec3>& reference) {
  const Plane<vec4> colors[] = {seen_colors(picture), seen_colors(reference)};
  const Plane<vec4> features[] = {seen_features(picture), seen_features(reference)};
  const float largest = color_distance(hunt_lab({0, 1, 0}), hunt_lab({0, 0, 1}));
  for_each_pixel(picture.size, [&](std::size_t pixel) {
    // The first two fifths of the distances take nearly all of the scale.
    constexpr float knee = 0.4f, at_knee = 0.95f;
    const float share = color_distance(colors[0].values[pixel], colors[1].values[pixel]) / largest;
    const float color = share < knee ? share * at_knee / knee : at_knee + (share - knee) * (1 - at_knee) / (1 - knee);
    const auto strengths = [&](int which) {
      const vec4 value = features[which].values[pixel];
      return vec2(glm::length(vec2(value.x, value.y)), glm::length(vec2(value.z, value.w)));
    };
    const vec2 change = glm::abs(strengths(0) - strengths(1));
    const float feature = std::sqrt(std::max(change.x, change.y) / std::sqrt(2.0f));
    errors[pixel] = std::max(errors[pixel], std::pow(color, 1 - feature));
  });
}

/// Narkowicz's fit of ACES, which reaches 0.85 at `tone_shoulder`.
Plane<vec3> exposed(Plane<vec3> light, double stops) {
  const double scale = 0.6 * std::exp2(stops);
  for_each_pixel(light.size, [&](std::size_t pixel) {
    const dvec3 x = glm::max(dvec3(light.values[pixel]) * scale, 0.0);
    light.values[pixel] = glm::min(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 1.0);
  });
  return light;
}
constexpr double tone_shoulder = 2.118872;

/// In stops, about one apart: from where the brightest pixel is at the tone curve's shoulder to where the median is.
std::vector<double> exposures_for(const Plane<vec3>& light) {
  std::vector<float> levels;
  for (const vec3 color : light.values) levels.push_back(optics::luminance(color));
  std::ranges::sort(levels);
  if (!(levels.back() > 0)) return {};
  // In a picture that is mostly black, the median of the rest.
  const auto first = levels[levels.size() / 2] > 0 ? levels.begin() : std::ranges::upper_bound(levels, 0.0f);
  const double median = first[(levels.end() - first) / 2];
  const double start = std::log2(tone_shoulder / levels.back()), stop = std::log2(tone_shoulder / median);
  std::vector<double> stops(std::max(2, static_cast<int>(std::ceil(stop - start))));
  for (std::size_t step = 0; step < stops.size(); ++step) {
    stops[step] = std::lerp(start, stop, static_cast<double>(step) / static_cast<double>(stops.size() - 1));
  }
  return stops;
}

Plane<vec3> light_of(const Image& image, std::string_view name) {
  if (image.channels() < 3 || image.type() == PixelType::uint32) {
    fail(ErrorCode::format, "{} has no colours to compare", name);
  }
  Plane<vec3> light(image.size());
  for (std::size_t pixel = 0; pixel < light.values.size(); ++pixel) {
    const std::size_t first = pixel * image.channels();
    vec3& color = light.values[pixel];
    if (image.type() == PixelType::float32) {
      const float* values = &image.values<float>()[first];
      color = {values[0], values[1], values[2]};
    } else {
      const std::uint8_t* bytes = &image.values<std::uint8_t>()[first];
      for (int channel = 0; channel < 3; ++channel) color[channel] = optics::srgb_to_linear(bytes[channel] / 255.0f);
      if (image.channels() == 4) color *= bytes[3] / 255.0f;
    }
    if (glm::any(glm::isnan(color)) || glm::any(glm::isinf(color))) {
      fail(ErrorCode::format, "pixel {},{} of {} is not finite", pixel % image.width(), pixel / image.width(), name);
    }
  }
  return light;
}

}  // namespace

Comparison compare_images(const Image& image, const Image& reference) {
  if (image.size() != reference.size()) {
    fail(ErrorCode::format, "the sizes differ: {}x{} and {}x{}", image.width(), image.height(), reference.width(),
         reference.height());
  }
  if (image.type() != reference.type()) {
    fail(ErrorCode::format, "one holds light and the other a finished picture; compare two of a kind");
  }
  const Plane<vec3> tested = light_of(image, "the image"), wanted = light_of(reference, "the reference");
  Comparison result{Image(image.size(), 1, PixelType::float32)};
  const std::span<float> errors = result.errors.values<float>();
  if (image.type() == PixelType::uint8) {
    raise_errors(errors, tested, wanted);
  } else {
    std::vector<double> exposures = exposures_for(wanted);
    if (exposures.empty()) exposures = exposures_for(tested);
    for (const double stops : exposures) raise_errors(errors, exposed(tested, stops), exposed(wanted, stops));
  }

  const auto count = static_cast<double>(errors.size());
  for (std::size_t pixel = 0; pixel < errors.size(); ++pixel) {
    const dvec3 one = tested.values[pixel], other = wanted.values[pixel];
    result.flip += errors[pixel] / count;
    result.rmse += glm::dot(one - other, one - other) / (3 * count);
    result.mean += (one.r + one.g + one.b) / (3 * count);
    result.reference_mean += (other.r + other.g + other.b) / (3 * count);
  }
  result.rmse = std::sqrt(result.rmse);
  return result;
}

}  // namespace rushlight
