#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rushlight/demos.hpp"
#include "rushlight/load.hpp"

// From what is typed to a scene and a view of it.
namespace rushlight::cli {

/// A model, a scene file, or demo:NAME.
Demo open_scene(const std::string& name, const LoadOptions& options = {});

/// Poses all that moves.
void go_to(Demo& demo, double seconds);

/// Each is KEY=VALUE.
void apply_settings(const std::vector<std::string>& assignments, Settings& settings);

/// Plays the clip of that name or index on each copy that has it; "all" plays every clip, and "none" the rest pose.
void choose_animation(Scene& scene, const std::string& name);

struct CameraChoice {
  std::string camera;  ///< A name or an index; empty for the first.
  std::optional<Point> eye;
  std::optional<Point> target;
  std::optional<double> fov_degrees;
  bool for_sequence = false;  ///< Then framing allows for all of the clips that play, whichever frames are rendered.
};

inline constexpr double framed_fov_degrees = 35;

/// The camera of that name or index, or the first; none if the scene has none, or its settings ignore them.
std::optional<Camera> find_camera(const Scene& scene, const std::string& name);
/// With none of its own and no eye, it frames the scene.
Camera choose_camera(const Scene& scene, const CameraChoice& choice, Size size);

}  // namespace rushlight::cli
