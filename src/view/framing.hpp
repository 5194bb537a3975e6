#pragma once

#include "core/settings.hpp"
#include "core/slots.hpp"
#include "rushlight/renderer.hpp"
#include "scene/outline.hpp"

namespace rushlight {

/// What the settings say of framing.
struct FramingOptions {
  FramingOptions() = default;
  explicit FramingOptions(const Scene& scene);
  bool operator==(const FramingOptions&) const = default;

  std::optional<double> margin;
  std::optional<double> azimuth, elevation;  ///< Radians.
  dmat3 upright{1.0};
};

/// Whether a scene is framed even if it has cameras.
bool ignores_cameras(const SettingValues& settings);

/// Of all that framing takes into account.
Outline framed_outline(const SceneData& scene, std::vector<dvec3> directions);

/// As framing_camera(), but it shows all of the scene at every moment of the clips that play.
Camera framing_camera_for_clips(const Scene& scene, Size size, float vertical_fov = radians(35));

/// The camera of a renderer that is given none.
class AutomaticCamera {
 public:
  const Camera& for_still(const Scene& scene, Size size);
  /// It stays that of the still, so that it does not chase what moves. Only if the scene's clips would leave that
  /// picture does it step back, once.
  const Camera& for_sequence(const Scene& scene, Size size);

 private:
  Camera camera_;
  bool holds_clips_ = false;
  // What it was made for.
  std::uint32_t scene_ = 0;
  Size size_;
  FramingOptions options_;
  ChangeCursor objects_, meshes_, materials_;
};

}  // namespace rushlight
