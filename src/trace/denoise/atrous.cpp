// Dammertz et al. 2010, "Edge-Avoiding À-Trous Wavelet Transform for fast Global Illumination Filtering", with weights
// that follow the variance from level to level, as in Schied et al. 2017, "Spatiotemporal Variance-Guided Filtering".
//
// The numbers were fitted to crops of four interiors and to demo:glass, at 8 to 384 samples, by FLIP, RMSE and speckle.
#include "trace/denoise/atrous.hpp"

namespace rushlight::trace {
namespace {

/// The weight of a tap beside the middle one. Its square is that of a corner. More would leave a weave.
constexpr float side_weight = 0.5f;

// How far apart two surfaces are, for each unit of the light's signal-to-noise ratio: the noisier the light, the
// more it is worth borrowing from a surface that is only alike.
constexpr float normal_stop = 0.44f, albedo_stop = 0.17f, depth_stop = 0.13f;
/// Depths may be off one plane by this share of themselves, and of what their slope gives over the distance.
constexpr float depth_tolerance = 0.027f, slope_tolerance = 0.5f;
/// A larger step in depth says no more of the light.
constexpr float largest_depth_term = 4;

/// How a squared difference of light, over its variance, stops the filter.
struct LightStop {
  float free;    ///< So much is put down to noise.
  float weight;  ///< Of the rest, at the first level.
  float growth;  ///< From level to level.
};
/// A lone bright sample differs from its neighbours by just its own variance, so it passes freely.
constexpr LightStop noisy_stop{3, 0.033f, 1.13f};
constexpr LightStop pilot_stop{0, 0.7f, 1.33f};

/// Detail is kept past this many times the energy that noise gives it. That is less at each level, where the taps'
/// noise is more alike.
constexpr float detail_threshold = 3, detail_threshold_decay = 0.71f;
/// Of one pixel's detail over its noise, so that it cannot speak for all round it.
constexpr float most_detail_energy = 30;

/// Nearly exp(-x), and 0 from 8 on.
float falloff(float x) {
  float power = x < 8 ? 1 - x / 8 : 0;
  power *= power;
  power *= power;
  return power * power;
}

float squared(float x) {
  return x * x;
}

/// One level, from `light` to `next`.
class AtrousLevel {
 public:
  const NoisyLight& light;
  const SurfacePlanes& surfaces;
  const AtrousOptions& options;
  const Plane& tested_variance;  ///< What differences are held against.
  int step;
  LightStop stop;
  NoisyLight& next;
  Plane& detail_variance;  ///< Of what the level takes away.

  void filter_row(int y) const {
    const Size size = light.variance.size();
    const int width = size.width, row = y * width;
    std::vector<float> scratch(std::size_t{6} * width);
    const auto part = [&](int index) { return &scratch[static_cast<std::size_t>(index) * width]; };
    const Sums sums{part(0), part(1), part(2), part(3), part(4), part(5)};
    for (Plane& channel : next.channels) std::fill_n(&channel[row], width, 0.0f);

    for (const ivec2 way : {ivec2(-1, -1), {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}) {
      const ivec2 tap = way * step;
      const int first = std::max(0, -tap.x), end = std::min(width, width - tap.x), offset = tap.y * width + tap.x;
      if (y + tap.y < 0 || y + tap.y >= size.height || first >= end) continue;
      // The pixels that have the opposite tap too.
      const bool has_opposites = options.pilot && y - tap.y >= 0 && y - tap.y < size.height;
      const int first_pair = has_opposites ? std::clamp(std::abs(tap.x), first, end) : end;
      const int end_pair = std::clamp(width - std::abs(tap.x), first_pair, end);
      weigh(row, first, first_pair, tap, offset, sums);
      weigh(row, first_pair, end_pair, tap, -offset, sums);
      weigh(row, end_pair, end, tap, offset, sums);
      for (std::size_t channel = 0; channel < light.channels.size(); ++channel) {
        const float *in = light.channels[channel].data() + row, *weights = sums.tap_weight;
        float* out = &next.channels[channel][row];
#pragma omp simd
        for (int x = first; x < end; ++x) out[x] += weights[x] * (in[x + offset] - in[x]);
      }
    }
    finish_row(row, width, sums);
  }

 private:
  /// For each pixel of a row, over its taps but the middle one.
  struct Sums {
    float* tap_weight;  ///< Of the latest tap alone.
    float *surface_weight, *weight, *weight_squared, *variance, *squared_variance;
  };

  /// A gradient that goes on evenly to the `opposite` tap is no edge: the two taps' errors cancel.
  [[gnu::flatten]] void weigh(int row, int first, int end, ivec2 tap, int opposite, const Sums sums) const {
    const int offset = tap.y * light.variance.size().width + tap.x;
    const vec2 distance(tap);
    const float kernel = tap.x != 0 && tap.y != 0 ? squared(side_weight) : side_weight;
    const float slope_scale = glm::length(distance) * slope_tolerance, surface_stop = options.surface_stop;
    const LightStop limit = stop;
    const PlaneVectors normal(surfaces.normal.data()), own(light.channels.data());
    const PlaneVectors tested(options.pilot ? options.pilot->data() : light.channels.data());
    const float *albedo = surfaces.log_albedo.data(), *depth = surfaces.inverse_depth.data();
    const float *slope_x = surfaces.slope_x.data(), *slope_y = surfaces.slope_y.data();
    const float *variance = light.variance.data(), *spread = tested_variance.data();
#pragma omp simd
    for (int x = first; x < end; ++x) {
      const int here = row + x, there = here + offset;
      const float rise = (slope_x[here] + slope_x[there]) * distance.x + (slope_y[here] + slope_y[there]) * distance.y;
      const float slope = min_of(std::abs(slope_x[here]) + std::abs(slope_y[here]),
                                 std::abs(slope_x[there]) + std::abs(slope_y[there]));
      const float nearest = max_of(depth[here], depth[there]);
      const float off_plane =
          (depth[there] - depth[here] - rise / 2) / (slope * slope_scale + nearest * depth_tolerance + 1e-30f);
      const float apart = normal_stop * distance_squared(normal, here, there) +
                          albedo_stop * squared(albedo[here] - albedo[there]) +
                          depth_stop * min_of(squared(off_plane), largest_depth_term);
      const float precision = 1 / (spread[here] + spread[there] + least_variance);
      const float signal_to_noise = std::sqrt(sum_squared(own, here, there) * precision);
      const float same_side = (depth[here] > 0) == (depth[there] > 0) ? kernel : 0;
      const float by_surface = same_side * falloff(surface_stop * apart * signal_to_noise);

      const float difference =
          min_of(distance_squared(tested, here, there), bend_squared(tested, here, there, here + opposite));
      const float weight = by_surface * falloff(limit.weight * max_of(difference * precision - limit.free, 0));
      sums.tap_weight[x] = weight;
      sums.surface_weight[x] += by_surface;
      sums.weight[x] += weight;
      sums.weight_squared[x] += weight * weight;
      sums.variance[x] += weight * variance[there];
      sums.squared_variance[x] += weight * weight * variance[there];
    }
  }

  /// What a difference in light holds back stays with the pixel. Sharing it among the other taps would let each pixel
  /// keep to those that are like it, which loses the light of the rare bright ones.
  void finish_row(int row, int width, const Sums sums) const {
    float* scale = sums.tap_weight;
    const float* variance = light.variance.data() + row;
    float *next_variance = &next.variance[row], *of_detail = &detail_variance[row];
    // After the first level, taps share their noise, and the variance falls by about the root of what it would.
    const bool independent = step == 1;
#pragma omp simd
    for (int x = 0; x < width; ++x) {
      scale[x] = 1 / (1 + sums.surface_weight[x]);
      const float given = sums.weight[x] * scale[x], kept = 1 - given;
      const float fall = squared(kept) + sums.weight_squared[x] * squared(scale[x]), root = std::sqrt(fall);
      next_variance[x] = (kept * variance[x] + sums.variance[x] * scale[x]) * (independent ? fall : root);
      of_detail[x] = squared(given) * variance[x] + sums.squared_variance[x] * squared(scale[x]);
    }
    for (std::size_t channel = 0; channel < light.channels.size(); ++channel) {
      const float* in = light.channels[channel].data() + row;
      float* out = &next.channels[channel][row];
#pragma omp simd
      for (int x = 0; x < width; ++x) out[x] = in[x] + out[x] * scale[x];
    }
  }

  // By value and by component, since a loop with references or vectors in it is not vectorised.
  static float min_of(float a, float b) {
    return a < b ? a : b;
  }
  static float max_of(float a, float b) {
    return a > b ? a : b;
  }
  static float distance_squared(const PlaneVectors& v, int a, int b) {
    return squared(v.x[a] - v.x[b]) + squared(v.y[a] - v.y[b]) + squared(v.z[a] - v.z[b]);
  }
  static float sum_squared(const PlaneVectors& v, int a, int b) {
    return squared(v.x[a] + v.x[b]) + squared(v.y[a] + v.y[b]) + squared(v.z[a] + v.z[b]);
  }
  static float bend_squared(const PlaneVectors& v, int middle, int a, int b) {
    return squared(2 * v.x[middle] - v.x[a] - v.x[b]) + squared(2 * v.y[middle] - v.y[a] - v.y[b]) +
           squared(2 * v.z[middle] - v.z[a] - v.z[b]);
  }
};

/// Wiener's share of what a level took away, from that detail's energy round each pixel, is added to `restored`.
void restore_detail(const NoisyLight& before, const NoisyLight& after, const Plane& variance, int step, float threshold,
                    ColorPlanes& restored) {
  const Size size = variance.size();
  const PlaneVectors fine(before.channels.data()), coarse(after.channels.data());
  Plane noise = variance.copy();
  noise.blur(step, step);
  Plane energy(size, [&](int place) {
    return std::min(length_squared(fine[place] - coarse[place]) / (noise[place] + least_variance), most_detail_energy);
  });
  for_each_place(size, [&](int place) { noise[place] = variance[place] / (noise[place] + least_variance); });
  energy.blur(std::max(step / 2, 1), 2 * step);
  noise.blur(std::max(step / 2, 1), 2 * step);
  for_each_place(size, [&](int place) {
    const float share = energy[place] > threshold * noise[place] ? 1 - threshold * noise[place] / energy[place] : 0;
    const vec3 detail = share * (fine[place] - coarse[place]);
    for (int channel = 0; channel < 3; ++channel) restored[channel][place] += detail[channel];
  });
}

/// A pixel whose few samples all missed the light claims no variance, so it takes its neighbours'.
Plane with_neighbours(const Plane& variance) {
  constexpr float neighbours_share = 1.2f;
  Plane wider = variance.copy();
  wider.blur(1, 1);
  for_each_place(variance.size(),
                 [&](int place) { wider[place] = std::max(variance[place], neighbours_share * wider[place]); });
  return wider;
}

}  // namespace

void atrous_filter(NoisyLight& light, const SurfacePlanes& surfaces, const AtrousOptions& options) {
  const Size size = light.variance.size();
  NoisyLight next{.variance = Plane(size)};
  while (next.channels.size() < light.channels.size()) next.channels.emplace_back(size);
  Plane detail_variance(size);
  ColorPlanes restored;
  if (options.restores_detail) std::ranges::generate(restored, [&] { return Plane(size, [](int) { return 0.0f; }); });

  LightStop stop = options.pilot ? pilot_stop : noisy_stop;
  float threshold = detail_threshold;
  for (int level = 0; level < options.levels; ++level) {
    const int step = 1 << level;
    const Plane widened = level == 0 ? with_neighbours(light.variance) : Plane();
    const AtrousLevel pass{light, surfaces, options, level == 0 ? widened : light.variance,
                           step,  stop,     next,    detail_variance};
    tbb::parallel_for(0, size.height, [&](int y) { pass.filter_row(y); });
    if (options.restores_detail) restore_detail(light, next, detail_variance, step, threshold, restored);
    std::swap(light, next);
    stop.weight *= stop.growth;
    threshold *= detail_threshold_decay;
  }
  for (int channel = 0; channel < 3 && options.restores_detail; ++channel)
    for_each_place(size, [&](int place) { light.channels[channel][place] += restored[channel][place]; });
}

}  // namespace rushlight::trace
