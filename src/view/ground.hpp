#pragma once

#include <vector>

#include "view/environment.hpp"
#include "view/projection.hpp"

// Where the shadow catcher lies.
namespace rushlight {

/// Where the light that an environment sheds on a floor comes from.
class SkyOnFloor {
 public:
  SkyOnFloor(const Environment& environment, vec3 up);

  bool is_for(const Environment& environment, vec3 up) const;
  double lux() const { return rows_.back(); }
  /// A direction in proportion to its light on the floor. There must be some.
  vec3 sample(vec2 u) const;

 private:
  std::shared_ptr<const Image> map_;
  vec3 scale_, up_;
  std::vector<double> rows_, cells_;  ///< Running sums, of the rows and within each.
};

struct Ground {
  vec3 up;
  dvec3 middle;       ///< Of the scene's footprint on it.
  dvec3 half_size;    ///< Of that footprint.
  double rise;        ///< From it to the top of the scene.
  bool is_all_shown;  ///< Whether the picture has the whole scene, and so should have its whole shadow.
  std::shared_ptr<const SkyOnFloor> sky;
};

/// Lays the floor of one view. In a sequence it stays at the height that it had in the still.
class GroundPlacer {
 public:
  /// None if the settings ask for none, or there is nothing to cast a shadow. `sky` is kept from call to call.
  std::optional<Ground> place(const SceneData& scene, const SettingValues& settings, const Projection& projection,
                              const Environment& environment, bool still, std::shared_ptr<const SkyOnFloor>& sky);

 private:
  struct Footing {
    dvec3 up;
    double height;
    bool is_all_shown;
  };
  std::optional<Footing> footing_;
};

/// The height of the lowest point that the scene reaches in the clips that play, along its up axis.
std::optional<double> lowest_in_clips(const SceneData& scene, const SettingValues& settings);

}  // namespace rushlight
