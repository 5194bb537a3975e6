#pragma once

#include "rushlight/image.hpp"

namespace rushlight::trace {

/// Throws Error if this build has no denoiser.
void require_denoiser();

/// Filters four channels of light, guided by three each of albedo and normal that were sampled as the light was.
/// `exposure` is what makes the light fit for display.
void denoise(Image& light, const Image& albedo, const Image& normal, float exposure, int threads);

}  // namespace rushlight::trace
