// KHR_materials_dispersion: an index of refraction for each wavelength, and the wavelengths that stand for each
// channel.
#ifndef RUSHLIGHT_OPTICS_DISPERSION_H
#define RUSHLIGHT_OPTICS_DISPERSION_H

#include "optics/material.h"
#include "optics/sampler.h"

SHARED_BEGIN

// In nanometres. A material's `ior` is at Fraunhofer's d line.
SHARED_CONSTANT float D_LINE = 587.6f;
// Each channel's sensitivity is taken for a triangle: its peak, and half of its base.
SHARED_CONSTANT float RED_WAVELENGTH = 610.0f, GREEN_WAVELENGTH = 545.0f, BLUE_WAVELENGTH = 465.0f,
                      CHANNEL_WIDTH = 70.0f;

SHARED bool is_dispersive(SHARED_IN(MaterialFactors) factors) {
  return WITH_RARE_LAYERS && factors.dispersion > 0.0f;
}

// Cauchy's equation, for an Abbe number of 20 / dispersion.
SHARED float ior_at(SHARED_IN(MaterialFactors) factors, float wavelength) {
  if (!is_dispersive(factors)) return factors.ior;
  float spread = (factors.ior - 1.0f) * factors.dispersion / 20.0f;
  return max(factors.ior + spread * (523655.0f / square(wavelength) - 1.5168f), 1.0f);
}

SHARED float channel_wavelength(uint channel) {
  return channel == 0u ? RED_WAVELENGTH : channel == 1u ? GREEN_WAVELENGTH : BLUE_WAVELENGTH;
}

// In proportion to the sum of the channels' sensitivities.
SHARED float sample_wavelength(float u) {
  uint channel = min(uint(3.0f * u), 2u);
  float side = 2.0f * (3.0f * u - float(channel)) - 1.0f;
  return channel_wavelength(channel) - CHANNEL_WIDTH * sign(side) * (1.0f - sqrt(saturate(1.0f - abs(side))));
}

// A path has one wavelength, which its sampler gives at any vertex.
SHARED float path_wavelength(Sampler numbers) {
  numbers.draw = 1u << 15u;
  return sample_wavelength(draw_line(numbers));
}

// The colour of such a sample, over its pdf. Its mean is white.
SHARED vec3 wavelength_weight(float wavelength) {
  vec3 gaps = abs(vec3(RED_WAVELENGTH, GREEN_WAVELENGTH, BLUE_WAVELENGTH) - wavelength);
  vec3 sensitivities = max(1.0f - gaps / CHANNEL_WIDTH, 0.0f);
  return sensitivities * (3.0f / max(sum_of(sensitivities), 1e-20f));
}

SHARED_END
#endif
