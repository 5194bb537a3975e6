#pragma once

#include <vector>

#include "core/settings.hpp"
#include "optics/sky.h"
#include "optics/sky_discs.h"
#include "rushlight/image.hpp"

namespace rushlight {

struct SceneData;
struct WorldLight;

/// The sky of `environment.sky`, which all of a scene's directional lights light. Making one takes no map, and so
/// little time that a sun may move in every frame. Its amounts of light are for each lux of the strongest light.
class ClearSky {
 public:
  ClearSky(const SceneData& scene, const SettingValues& settings);

  /// What the air and the horizon leave of a directional light's strength. It is zero if the sky drowns it.
  vec3 strength_of(const WorldLight& sun) const;
  /// Along a unit direction, without the discs.
  vec3 luminance(vec3 direction) const;
  /// That of its environment map.
  Size map_size() const;
  bool operator==(const ClearSky& other) const;

  float strongest_lux = 0;  ///< Before `lights.scale`.
  optics::SkyBase base{};
  std::vector<optics::SkyLight> lights;  ///< Those that show in it.
  float mean_luminance = 0;              ///< Over all directions.
  optics::SkyDiscs discs{};              ///< In cd/m².

 private:
  void find_discs(const SceneData& scene, float light_scale);

  float skylight_ = 0;  ///< The lux on level ground.
};

}  // namespace rushlight
