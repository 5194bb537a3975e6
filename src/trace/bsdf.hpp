#pragma once

#include <array>

#include "trace/surface.hpp"

namespace rushlight::trace {

enum class Lobe { diffuse, specular, transmission, clearcoat };
inline constexpr std::array all_lobes{Lobe::diffuse, Lobe::specular, Lobe::transmission, Lobe::clearcoat};

/// Exact, for unpolarised light. `eta` is the far side's index of refraction over the near side's.
float dielectric_fresnel(float cosine, float eta);

/// glTF's material at one point, seen from one side, as lobes that are sampled one at a time.
class Bsdf {
 public:
  /// `eta` is as for dielectric_fresnel(), and matters only where the surface bounds a volume.
  Bsdf(const Surface& surface, float eta);

  /// The share of samples that a lobe should get; 0 if the material lacks it.
  float chance(Lobe lobe) const { return chances_[static_cast<int>(lobe)]; }
  /// Picks a lobe by its chance, and makes `u` uniform again. There must be one: see scatters().
  Lobe pick(float& u) const;
  bool scatters() const { return scatters_; }
  /// A smooth lobe scatters one way only. evaluate() widens it enough to show a punctual light.
  bool is_smooth(Lobe lobe) const;

  struct Value {
    vec3 light{0};      ///< The BSDF times the cosine at the light.
    float density = 0;  ///< With which sample() gives that direction.
  };
  Value evaluate(Lobe lobe, vec3 to_light) const;

  struct Sample {
    vec3 direction{0};
    vec3 weight{0};     ///< Light over density. Zero if the sample is lost.
    float density = 0;  ///< 0 for a smooth lobe, and for a direction that no light sample can have.
  };
  Sample sample(Lobe lobe, vec2 u) const;

 private:
  /// How far reflectance has risen from its value head on to 1.
  float fresnel_weight(float cosine) const;
  vec3 color_of(Lobe lobe, float cosine) const;
  float alpha_of(Lobe lobe) const;

  const Surface& surface_;
  optics::Reflectance reflectance_;
  float eta_;
  bool refracts_;
  bool scatters_;
  float under_coat_ = 1;
  std::array<float, all_lobes.size()> chances_{};
};

}  // namespace rushlight::trace
