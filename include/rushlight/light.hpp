#pragma once

#include <limits>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "rushlight/ids.hpp"
#include "rushlight/layers.hpp"
#include "rushlight/material.hpp"
#include "rushlight/math.hpp"

// A light with a parent gives its position and direction in the parent's space, and goes out when the parent is
// hidden. The parent's scale never changes a light's intensity, range or size. Its name is for Scene::find_light().
// An object in no layer of a light's `layer_mask` neither takes its light nor blocks it.
namespace rushlight {

inline constexpr float unlimited_range = std::numeric_limits<float>::infinity();

/// How a lamp's light varies with direction, as load_ies() reads it. A light with a profile has its `intensity` in the
/// profile's brightest direction: set that to peak() for the lamp as it was measured.
struct RUSHLIGHT_API LightProfile {
  /// Radians from the light's direction, rising, from 0 to pi at most. Outside them it is dark.
  std::vector<float> polar_angles;
  /// Radians from the light's right towards its up, rising, within one turn from 0. They wrap round.
  std::vector<float> azimuths{0};
  std::vector<float> candela;  ///< For each azimuth, a value for each polar angle.

  float peak() const;
};

/// The rings and flaws that a torch's reflector and lens throw, for SpotLight::cookie.
RUSHLIGHT_API Texture lens_cookie();

struct PointLight {
  Point position;
  float intensity = 100;  ///< Candela.
  Color color{1, 1, 1};
  float range = unlimited_range;  ///< Metres at which the light has faded to nothing.
  float radius = 0;               ///< Metres. It softens shadows, and changes nothing else.
  bool cast_shadows = true;
  ObjectId parent;
  bool on_camera = false;  ///< It has no parent, but stands in the space of whichever camera renders the scene.
  ProfileId profile;
  Vec3 direction{0, -1, 0};  ///< With `up`, it aims the profile.
  Vec3 up{0, 1, 0};
  std::string name;
  std::uint32_t layer_mask = all_layers;
};

struct SpotLight {
  Point position;
  Vec3 direction{0, 0, -1};
  float intensity = 100;  ///< Candela, on the axis.
  Color color{1, 1, 1};
  float range = unlimited_range;
  float inner_angle = 0;       ///< Radians from the axis at which the light starts to fade.
  float outer_angle = pi / 4;  ///< Radians from the axis at which it ends; at most pi / 2.
  float radius = 0;
  bool cast_shadows = true;
  ObjectId parent;
  bool on_camera = false;
  ProfileId profile;  ///< The cone still applies.
  TextureId cookie;   ///< A slide that spans the outer cone, up to 80° from the axis. Its colour and alpha multiply.
  Vec3 up{0, 1, 0};   ///< The top of the cookie is as close to this as it can be; along Z if it shines along this.
  std::string name;
  std::uint32_t layer_mask = all_layers;
};

/// Under `environment.sky` it is a sun or a moon: it has its intensity and colour when it stands overhead.
struct DirectionalLight {
  Vec3 direction{0, -1, 0};  ///< The way the light travels.
  float intensity = 1;       ///< Lux, on a surface that faces it.
  Color color{1, 1, 1};
  float angular_diameter = 0;  ///< Radians. It softens shadows; the sun's is 0.0093.
  bool cast_shadows = true;
  ObjectId parent;
  std::string name;
  std::uint32_t layer_mask = all_layers;
};

/// A glowing ball, seen by the camera and in reflections. It blocks no other light.
struct SphereLight {
  Point position;
  float radius = 0.1f;
  float luminance = 1000;  ///< cd/m².
  Color color{1, 1, 1};
  float range = unlimited_range;  ///< From its centre.
  bool cast_shadows = true;
  ObjectId parent;
  std::uint32_t id = 0;  ///< Its number in the `id` buffer. With 0 the scene gives it one of its own.
  std::string name;
  std::uint32_t layer_mask = all_layers;
};

/// A glowing rectangle, seen from the front by the camera and in reflections. It blocks no other light.
struct RectangleLight {
  Point position;            ///< Its centre.
  Vec3 direction{0, -1, 0};  ///< The way it shines.
  Vec3 up{0, 1, 0};          ///< Its height runs as close to this as it can; along Z if it shines along this.
  Vec2 size{1, 1};           ///< Width and height in metres.
  float luminance = 100;     ///< cd/m².
  Color color{1, 1, 1};
  float range = unlimited_range;  ///< From its centre.
  bool cast_shadows = true;
  ObjectId parent;
  std::uint32_t id = 0;  ///< Its number in the `id` buffer. With 0 the scene gives it one of its own.
  std::string name;
  std::uint32_t layer_mask = all_layers;
};

using Light = std::variant<PointLight, SpotLight, DirectionalLight, SphereLight, RectangleLight>;

/// For Scene::set_lights(). Each array has a value for every light, or is empty and leaves that field as it is.
struct LightArrays {
  std::span<const Point> positions;  ///< A directional light ignores its own.
  std::span<const Vec3> directions;  ///< A sphere ignores its own.
  std::span<const Color> colors;
  std::span<const float> intensities;  ///< For a sphere or a rectangle, its luminance.
};

}  // namespace rushlight
