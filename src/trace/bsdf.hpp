#pragma once

#include <array>

#include "trace/world/surface.hpp"

namespace rushlight::trace {

enum class Lobe { diffuse, specular, transmission, clearcoat };
inline constexpr std::array all_lobes{Lobe::diffuse, Lobe::specular, Lobe::transmission, Lobe::clearcoat};

/// Exact, for unpolarised light. `eta` is the far side's index of refraction over the near side's.
float dielectric_fresnel(float cosine, float eta);

/// glTF's material at one point, seen from one side, as lobes that are sampled one at a time.
class Bsdf {
 public:
  /// `eta` is as for dielectric_fresnel(), and matters only where the surface bounds a volume.
  Bsdf(const Surface& surface, float eta) : surface_(surface) {
    const optics::Reflectance& given = surface.reflectance;
    matte_ = given.specular == 0 && given.metallic == 0 && given.transmission == 0 && surface.clearcoat == 0 &&
             !surface.material->bounds_volume;
    if (!matte_) {
      weigh_lobes(eta);
      return;
    }
    scatters_ = given.base_color != vec3(0) && !surface.material->source->unlit;
    chances_[0] = scatters_ ? 1 : 0;
  }

  /// Whether it is Lambertian, so that evaluate() is the base colour times the cosine over pi.
  bool is_matte() const { return matte_; }

  /// The share of samples that a lobe should get; 0 if the material lacks it.
  float chance(Lobe lobe) const { return chances_[static_cast<int>(lobe)]; }
  /// Picks a lobe by its chance, and makes `u` uniform again. There must be one: see scatters().
  Lobe pick(float& u) const { return matte_ ? Lobe::diffuse : pick_among_lobes(u); }
  bool scatters() const { return scatters_; }
  /// A smooth lobe scatters one way only. evaluate() widens it enough to show a punctual light.
  bool is_smooth(Lobe lobe) const { return lobe != Lobe::diffuse && is_polished(lobe); }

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
  void weigh_lobes(float eta);
  Lobe pick_among_lobes(float& u) const;
  bool is_polished(Lobe lobe) const;
  /// How far reflectance has risen from its value head on to 1.
  float fresnel_weight(float cosine) const;
  vec3 color_of(Lobe lobe, float cosine) const;
  vec3 diffuse_color(vec3 to_light) const;
  float alpha_of(Lobe lobe) const;

  const Surface& surface_;
  optics::Reflectance reflectance_;  ///< Not set if it is matte.
  float eta_ = 1;
  bool matte_;
  bool refracts_ = false;
  bool scatters_ = false;
  float under_coat_ = 1;
  std::array<float, all_lobes.size()> chances_{};
};

}  // namespace rushlight::trace
