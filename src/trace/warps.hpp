#pragma once

#include "optics/brdf.h"

// From the unit square to other shapes. Directions are unit, about +Z.
namespace rushlight::trace {

/// One of `count` points that cover the unit square evenly, on the golden-ratio lattice. `shift` is from 0 to 1.
inline vec2 lattice_point(int index, int count, vec2 shift) {
  const float turns = static_cast<float>(index) * 0.618034f + shift.y;
  return {(static_cast<float>(index) + shift.x) / static_cast<float>(count),
          turns - static_cast<float>(static_cast<int>(turns))};
}

/// (cos, sin) of a share of a turn from 0 to 1, to a few parts in ten million, with no branch.
inline vec2 on_circle(float turns) {
  // Taylor series of a quarter of the angle past a half turn, and the angle doubled twice.
  const float x = (turns - 0.5f) * (pi / 2), xx = x * x;
  const float sine = x * (1 + xx * (-1 / 6.0f + xx * (1 / 120.0f + xx * (-1 / 5040.0f + xx * (1 / 362880.0f)))));
  const float cosine = 1 + xx * (-0.5f + xx * (1 / 24.0f + xx * (-1 / 720.0f + xx * (1 / 40320.0f))));
  const float half_sine = 2 * sine * cosine, half_cosine = 1 - 2 * sine * sine;
  return {2 * half_sine * half_sine - 1, -2 * half_sine * half_cosine};
}

inline vec2 sample_disc(vec2 u) {
  return on_circle(u.y) * std::sqrt(u.x);
}

/// Its density is z / pi.
inline vec3 sample_cosine(vec2 u) {
  return {sample_disc(u), std::sqrt(1 - u.x)};
}

/// Evenly over the directions whose 1 - z is at most `height`, so with a density of 1 / (2 pi height).
inline vec3 sample_cone(vec2 u, float height) {
  const float drop = u.x * height;
  return {on_circle(u.y) * std::sqrt(drop * (2 - drop)), 1 - drop};
}

/// The `height` of the cone whose half angle has this squared sine. It stays exact for thin cones.
inline float cone_height(float sine_squared) {
  return sine_squared / (1 + std::sqrt(1 - sine_squared));
}

/// The weights of the second and third corners.
inline vec2 sample_triangle(vec2 u) {
  const float root = std::sqrt(u.x);
  return {root * (1 - u.y), root * u.y};
}

/// A GGX microfacet that the eye sees (Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps").
inline vec3 sample_visible_normal(vec2 u, vec3 to_eye, float alpha) {
  const vec3 stretched = glm::normalize(vec3(alpha * to_eye.x, alpha * to_eye.y, to_eye.z));
  const vec3 halfway = sample_cone(u, 1 + stretched.z) + stretched;
  return optics::normalize_or({alpha * halfway.x, alpha * halfway.y, halfway.z}, {0, 0, 1});
}

/// A direction whose density is henyey_greenstein(z, g). This form of the inverse stays exact near g = 0.
inline vec3 sample_henyey_greenstein(vec2 u, float g) {
  const double even = 2.0 * u.x - 1, spread = 1 + g * even;
  const double z = ((even + g) * spread + g * (1 - even * even) * (1 - double{g} * g) / 2) / (spread * spread);
  return {on_circle(u.y) * static_cast<float>(std::sqrt(std::max(1 - z * z, 0.0))), z};
}

/// The power heuristic (Veach and Guibas 1995): the share of a sample that the technique which drew it keeps.
inline float mis_weight(float own_density, float other_density) {
  const float ratio = other_density / own_density;
  return own_density > 0 && other_density < std::numeric_limits<float>::infinity() ? 1 / (1 + ratio * ratio) : 0;
}

}  // namespace rushlight::trace
