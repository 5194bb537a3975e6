#pragma once

#include "realtime/shadows/lamp_shadows.hpp"
#include "realtime/shadows/light_census.hpp"

namespace rushlight::realtime {

/// What else in a frame bears on the worth of a map.
struct MapConditions {
  const Audience& audience;
  bool samples_triangles = false;
  std::uint32_t suns = 0;  ///< Those of the environment too.
  bool has_tints = false;
  int atlas_side = 0, largest_side = 0;  ///< The second is of a lamp's maps.
};

/// Chooses the lights that are shaded through the clusters, and leaves the rest to the sampled pass. That pass has one
/// price for any number of lights, so `auto` gives maps to all lamps in view, to a few, or to none.
class MapPolicy {
 public:
  /// `holders` are the lamps that have had maps.
  void update(const Job& job, LightCensus& census, const MapConditions& conditions,
              std::span<const ShadowedLamp> holders);

  WantedLamps lamps;
  std::map<std::uint32_t, float> sun_shares;  ///< By slot; all are above 0.

 private:
  struct Pose {
    dvec3 position{0};
    vec3 direction{0};
    bool operator==(const Pose&) const = default;
  };

  void choose_brightest(const Job& job, const Audience& audience, LightCensus& census,
                        std::span<const ShadowedLamp> holders);
  void choose_gainers(const Job& job, LightCensus& census, const MapConditions& conditions, bool samples_anyway);
  void fade_suns(const Job& job, LightCensus& census, std::span<const std::uint32_t> wanted);

  bool is_new_ = true;
  bool uses_maps_ = true;                   ///< Under `auto`, for the lamps that are not on the camera.
  float gaining_seconds_ = 0;               ///< For how long maps would have gained.
  float moving_lamps_ = 0;                  ///< In view, as a mean over the last frames.
  std::vector<Pose> poses_;                 ///< Of the casting lamps in the last frame.
  std::vector<std::uint32_t> suns_before_;  ///< Those that cast shadows in the last frame.
  std::size_t next_examined_ = 0;
};

}  // namespace rushlight::realtime
