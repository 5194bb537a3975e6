#pragma once

#include <vector>

#include "core/settings.hpp"
#include "optics/media.h"
#include "scene/scene_data.hpp"
#include "trace/ray.hpp"

namespace rushlight::trace {

/// What one kind of fog is made of.
struct Medium {
  vec3 albedo;
  float anisotropy;
};

struct FogSegment : optics::FogSpan {
  double density_at(double metres) const;
  /// The optical depth of its part before a point of the line.
  double depth_before(double metres) const;

  const Medium* medium;
  /// Null unless it lies in a soft volume. It then runs from `from` in that volume's space, by `way` for each metre.
  const WorldFog* soft = nullptr;
  vec3 from{0}, way{0};
};

/// The fog along a ray, which is measured in metres from the ray's origin. Where segments overlap they add up.
struct FogLine {
  dvec3 point_at(double metres) const { return origin + direction * metres; }
  double density_at(double metres) const;
  double depth_before(double metres) const;
  /// Where the optical depth reaches a value below `depth`.
  double distance_at_depth(double wanted_depth) const;

  /// The share of the light that is stopped at a point which goes on along the line, backwards, for each steradian
  /// about a unit direction to the light.
  vec3 scattering(double metres, vec3 to_light) const;
  /// Picks a direction to the light by the phase function.
  vec3 sample_direction(double metres, vec2 u) const;
  float direction_pdf(double metres, vec3 to_light) const;

  dvec3 origin, direction;
  std::vector<FogSegment> segments;
  double start = 0, end = 0;  ///< Round the segments.
  double depth = 0;           ///< Of them all.
};

/// A frame's uniform, height and local fog. All of it ends at `fog.distance` from the eye.
class Atmosphere {
 public:
  Atmosphere(const SceneData& scene, const SettingValues& settings, dvec3 eye);

  bool is_clear() const { return density_ == 0 && local_fogs_.empty(); }
  /// Fills `line`, whose memory is used again, with the fog within a ray's range of t.
  void find_along(const Ray& ray, FogLine& line) const;
  /// What is left of light after a ray's range of t.
  float transmittance(const Ray& ray) const { return is_clear() ? 1 : transmittance_in_fog(ray); }

 private:
  struct LocalFog {
    const WorldFog* shape;
    Medium medium;
  };

  float transmittance_in_fog(const Ray& ray) const;
  void add_open_air(dvec2 limits, FogLine& line) const;

  dvec3 eye_;
  double reach_, density_, height_, falloff_;
  Medium medium_;
  std::vector<LocalFog> local_fogs_;
};

}  // namespace rushlight::trace
