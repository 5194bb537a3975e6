#pragma once

#include "rushlight/renderer.hpp"

namespace rushlight::bench {

/// The most that the two seeds of a reference should differ by, in mean FLIP.
inline constexpr double reference_noise_limit = 0.02;

/// The ground truth of a frame: the mean of two denoised path-traced pictures with different seeds.
struct Reference {
  Image light;
  float exposure = 1;  ///< The path tracer's own, before compensation.
  double noise = 1;    ///< The mean FLIP between the two, developed.
  int samples = 0;     ///< Of each.
};

/// Of the scene as it stands, with the shot's size, camera and bounces. Without Shot::samples, it takes more until its
/// noise is within the limit. `cache` is a folder, or empty: a reference there is used if it has the samples or is
/// within the limit, and a new one is put there.
Reference find_reference(const Scene& scene, const Shot& shot, const std::filesystem::path& cache);

}  // namespace rushlight::bench
