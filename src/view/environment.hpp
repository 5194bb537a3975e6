#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/math.hpp"
#include "core/settings.hpp"
#include "rushlight/image.hpp"
#include "view/clear_sky.hpp"

namespace rushlight {

struct SceneData;

/// The light that arrives from infinitely far away: `scale` times the map, or just `scale` if there is no map.
struct Environment {
  vec3 scale{0};
  /// Equirectangular (optics/equirectangular.h), four finite float32 channels, read bilinearly. The pointer changes
  /// when the content does, so whatever is derived from a map can be kept by holding the pointer.
  std::shared_ptr<const Image> map;
  /// What the camera sees instead of the environment, in cd/m² with premultiplied alpha.
  std::optional<vec4> backdrop;
  /// The exposure that suits it, if it is the scene's only light and was made to a known brightness.
  std::optional<float> exposure;
  float mean_luminance = 0;  ///< Over all directions.
  /// The backdrop is clear, and shows through glass as well. It is put in later: see optics/backdrop.h.
  bool is_cut_out = false;
  bool is_studio = false;
  /// Null unless it is that of `environment.sky`. `map` may then be null, for a renderer that paints its own. The
  /// pointer changes when the sky does.
  std::shared_ptr<const ClearSky> clear_sky;

  /// With the strength that reaches the scene. Every renderer reads its directional lights through this.
  WorldLight through_air(WorldLight light) const;
  optics::SkyDiscs discs() const { return clear_sky ? clear_sky->discs : optics::SkyDiscs{}; }
  /// Whether automatic exposure takes readings of it, where it shows.
  bool is_metered() const { return clear_sky && !backdrop; }
};

/// What of a scene's own light decides on the studio. A sequence keeps to that of its still.
struct StudioChoice {
  bool lights_itself = false;
  float luminance_from_models = 0;
};

StudioChoice choose_studio(const SceneData& scene, const SettingValues& settings);

/// Chooses each frame's environment, and keeps the map that it last read while its file stays the same.
class EnvironmentSource {
 public:
  /// Painting a clear sky's map takes the CPU longer than a real-time frame.
  Environment choose(const SceneData& scene, const SettingValues& settings, const StudioChoice& own, bool still,
                     bool paints_clear_sky = true);
  /// For a still.
  Environment choose(const SceneData& scene, const SettingValues& settings) {
    return choose(scene, settings, choose_studio(scene, settings), true);
  }

 private:
  Environment clear_sky(const SceneData& scene, const SettingValues& settings, bool paints);
  void update_map(const std::string& path, bool still);
  std::shared_ptr<const Image> turned(const std::shared_ptr<const Image>& map, const dmat3& turn);
  static Environment studio(const SceneData& scene, const SettingValues& settings, float luminance_from_models);

  std::string path_, stamp_;
  std::shared_ptr<const Image> map_;
  std::shared_ptr<const ClearSky> sky_;
  std::shared_ptr<const Image> sky_map_;  ///< Null until it is asked for.
  std::shared_ptr<const Image> unturned_, turned_;
  dmat3 turn_{1.0};
  std::shared_ptr<const Image> measured_map_;
  vec3 mean_of_map_{1};
};

/// An environment map of `luminance(unit direction)`.
std::shared_ptr<const Image> paint_map(Size size, const std::function<vec3(vec3)>& luminance);

/// Bilinearly, along a unit direction.
vec3 read_environment(const Image& map, vec3 direction);

/// Soft boxes over a grey floor, which light a white matte ball to about 1 cd/m².
std::shared_ptr<const Image> studio_map();

}  // namespace rushlight
