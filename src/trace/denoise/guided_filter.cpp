// The light is divided by its albedo, and its fireflies are taken out. A first filter makes a pilot of the rest, and a
// second filters that rest again, stopped by the pilot's edges and not by its own noise. A regression gives back the
// detail that follows the guides.
#include "trace/denoise/guided_filter.hpp"

#include <numeric>

#include "optics/color.h"
#include "trace/denoise/fireflies.hpp"
#include "trace/denoise/regression.hpp"

namespace rushlight::trace {
namespace {

/// Added to the albedo, for the light that even a black surface reflects.
constexpr float least_albedo = 0.025f;
/// For dividing by.
constexpr float least_alpha = 1e-3f;
/// The relative error where none is known. It smooths the steps of Whitted's soft shadows.
constexpr float assumed_error = 0.03f;

const vec4* pixels_of(const Image& light) {
  return reinterpret_cast<const vec4*>(light.values<float>().data());
}

/// A power of two that brings the geometric mean of the lit pixels near 1.
float scale_for(const Image& light) {
  std::vector<dvec2> rows(light.height(), dvec2(0));
  tbb::parallel_for(0, light.height(), [&](int y) {
    for (const vec4& pixel : std::span(pixels_of(light) + static_cast<std::size_t>(y) * light.width(), light.width())) {
      const float level = optics::max_component(vec3(pixel));
      if (std::isnormal(level)) rows[y] += dvec2(std::ilogb(level), 1);
    }
  });
  const dvec2 sums = std::accumulate(rows.begin(), rows.end(), dvec2(0));
  constexpr double most_stops = 100;
  return sums.y > 0 ? std::ldexp(1.0f, -static_cast<int>(std::clamp(sums.x / sums.y, -most_stops, most_stops))) : 1;
}

/// What the light is divided by. It is premultiplied, as the light is.
ColorPlanes albedo_planes(const Image& light, const Guides& guides) {
  ColorPlanes albedo;
  for (int channel = 0; channel < 3; ++channel) {
    albedo[channel] = Plane(
        light.size(), [pixels = pixels_of(light), guide = guides.albedo.values<float>().data(), channel](int place) {
          const float alpha = std::max(pixels[place].a, least_alpha);
          return std::min(guide[std::size_t{3} * place + channel], alpha) + least_albedo * alpha;
        });
  }
  return albedo;
}

/// The smaller of the differences to the two neighbours along an axis, which is not the one across an edge.
Plane slope_of(const Plane& plane, bool along_x) {
  const Size size = plane.size();
  return {size, [&](int place) {
            const int at = along_x ? place % size.width : place / size.width, stride = along_x ? 1 : size.width;
            if (at == 0 || at + 1 == (along_x ? size.width : size.height)) return 0.0f;
            const float before = plane[place] - plane[place - stride], after = plane[place + stride] - plane[place];
            return before * after <= 0 ? 0 : std::abs(before) < std::abs(after) ? before : after;
          }};
}

SurfacePlanes surface_planes(const Image& light, const Guides& guides, const ColorPlanes& albedo) {
  const Size size = light.size();
  const float *normal = guides.normal.values<float>().data(), *depth = guides.depth.values<float>().data();
  // A pixel that a surface only partly covers is still of that surface.
  const auto alpha = [pixels = pixels_of(light)](int place) { return std::max(pixels[place].a, least_alpha); };
  SurfacePlanes surfaces;
  for (int axis = 0; axis < 3; ++axis)
    surfaces.normal[axis] =
        Plane(size, [=](int place) { return normal[std::size_t{3} * place + axis] / alpha(place); });
  surfaces.log_albedo = Plane(size, [&](int place) {
    return std::log((albedo[0][place] + albedo[1][place] + albedo[2][place]) / alpha(place));
  });
  constexpr float least_depth = 1e-12f;
  surfaces.inverse_depth = Plane(size, [=](int place) {
    return depth[place] != 0 ? alpha(place) / std::max(std::abs(depth[place]), least_depth) : 0;
  });
  surfaces.slope_x = slope_of(surfaces.inverse_depth, true);
  surfaces.slope_y = slope_of(surfaces.inverse_depth, false);
  return surfaces;
}

/// Each pixel's standard error over its luminance.
///
/// The samples at the edge of a lamp or a highlight differ as a firefly's do, but they are stratified, and their mean
/// is good. Spreading it would make a halo. Such a pixel is mostly emission, or lies between one that is surely
/// brighter and one that is surely much darker. It takes its darkest neighbour's error.
Plane relative_errors(const Image& light, const Guides& guides, const Image& errors) {
  const Size size = light.size();
  if (errors.channels() == 0) return {size, [](int) { return assumed_error; }};
  const Plane luminance(size,
                        [pixels = pixels_of(light)](int place) { return optics::luminance(vec3(pixels[place])); });
  const float *error = errors.values<float>().data(), *emission = guides.emission.values<float>().data();
  return {size, [&](int place) {
            // In standard errors. A few samples often understate theirs on the bright side.
            constexpr float surely_below = 4, surely_above = 8, edge_contrast = 3;
            float bright = 0, dark = luminance[place] + surely_below * error[place];
            for_each_neighbour(size, place, [&](int other) {
              bright = std::max(bright, luminance[other] - surely_above * error[other]);
              dark = std::min(dark, luminance[other] + surely_below * error[other]);
            });
            const bool is_edge =
                emission[place] > luminance[place] / 2 || (bright > luminance[place] && bright > edge_contrast * dark);
            const float own = is_edge ? std::min(error[place], dark / surely_below) : error[place];
            return luminance[place] > 0 ? std::min(own / luminance[place], 1.0f) : 0;
          }};
}

NoisyLight copy_of(const NoisyLight& light) {
  NoisyLight copy{.variance = light.variance.copy()};
  for (const Plane& channel : light.channels) copy.channels.push_back(channel.copy());
  return copy;
}

/// A first estimate. A lone bright or dark pixel in it would pass for an edge, so each is held to the range of its
/// neighbours, as far as its noise allows.
ColorPlanes make_pilot(const NoisyLight& noisy, const SurfacePlanes& surfaces) {
  NoisyLight light = copy_of(noisy);
  atrous_filter(light, surfaces, {.restores_detail = true});
  const Size size = noisy.variance.size();
  Plane variance = noisy.variance.copy();
  variance.blur(1, 1);
  ColorPlanes pilot;
  for (int channel = 0; channel < 3; ++channel) {
    const Plane& own = light.channels[channel];
    pilot[channel] = Plane(size, [&](int place) {
      float least = std::numeric_limits<float>::max(), most = 0;
      for_each_neighbour(size, place, [&](int other) {
        least = std::min(least, own[other]);
        most = std::max(most, own[other]);
      });
      constexpr float most_errors_moved = 4;
      const float reach = most_errors_moved * std::sqrt(std::max(variance[place], noisy.variance[place]));
      return std::clamp(std::min(std::max(own[place], least), most), own[place] - reach, own[place] + reach);
    });
  }
  return pilot;
}

/// Stopped by the pilot's edges.
NoisyLight filter_again(const NoisyLight& noisy, const ColorPlanes& pilot, const SurfacePlanes& surfaces,
                        const ColorPlanes& albedo) {
  ColorPlanes inverse_albedo;
  std::array<const Plane*, regression_channels> channels{};
  for (int index = 0; index < 3; ++index) {
    inverse_albedo[index] = Plane(noisy.variance.size(), [&](int place) { return 1 / albedo[index][place]; });
    channels[light_channels + index] = &noisy.channels[index];
    channels[normal_channels + index] = &surfaces.normal[index];
    channels[inverse_albedo_channels + index] = &inverse_albedo[index];
  }
  NoisyLight light{.variance = noisy.variance.copy()};
  for (const Plane* channel : channels) light.channels.push_back(channel->copy());
  atrous_filter(light, surfaces, {.pilot = &pilot});
  regress_on_guides(channels, noisy.variance, light.channels);
  return light;
}

}  // namespace

void guided_filter(Image& light, const Guides& guides, const Image& errors) {
  const Size size = light.size();
  auto* pixels = reinterpret_cast<vec4*>(light.values<float>().data());
  const float scale = scale_for(light);
  const ColorPlanes albedo = albedo_planes(light, guides);
  const SurfacePlanes surfaces = surface_planes(light, guides, albedo);
  // Light beyond this is far past white, and is left as it is.
  const auto filtered_part = [&](int place, int channel) {
    return std::min(pixels[place][channel], std::min(brightest_filtered * albedo[channel][place] / scale, 1e38f));
  };

  NoisyLight noisy{.variance = relative_errors(light, guides, errors)};
  for (int channel = 0; channel < 3; ++channel)
    noisy.channels.emplace_back(
        size, [&](int place) { return filtered_part(place, channel) * scale / albedo[channel][place]; });
  // The film knows only the luminance's error. Noise is taken to have the pixel's own colour.
  for_each_place(size, [&, color = PlaneVectors(noisy.channels.data())](int place) {
    noisy.variance[place] = length_squared(color[place] * noisy.variance[place]);
  });

  // An error that is only assumed tells of no fireflies.
  const bool has_fireflies = errors.channels() > 0;
  ColorPlanes fireflies = has_fireflies ? take_fireflies(noisy) : ColorPlanes{};
  const ColorPlanes pilot = make_pilot(noisy, surfaces);
  if (has_fireflies) spread_fireflies(fireflies, pilot, surfaces);
  const NoisyLight clean = filter_again(noisy, pilot, surfaces, albedo);

  for_each_place(size, [&](int place) {
    for (int channel = 0; channel < 3 && pixels[place].a > 0; ++channel) {
      const float sum = clean.channels[channel][place] + (has_fireflies ? fireflies[channel][place] : 0);
      pixels[place][channel] =
          pixels[place][channel] - filtered_part(place, channel) + std::max(sum, 0.0f) * albedo[channel][place] / scale;
    }
  });
}

}  // namespace rushlight::trace
