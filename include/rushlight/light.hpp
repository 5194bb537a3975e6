#pragma once

#include <limits>
#include <variant>

#include "rushlight/ids.hpp"
#include "rushlight/math.hpp"

// A light with a parent gives its position and direction in the parent's space, and goes out when the parent is
// hidden. The parent's scale never changes a light's intensity, range or size.
namespace rushlight {

inline constexpr float unlimited_range = std::numeric_limits<float>::infinity();

struct PointLight {
  Point position;
  float intensity = 100;  ///< Candela.
  Color color{1, 1, 1};
  float range = unlimited_range;  ///< Metres at which the light has faded to nothing.
  float radius = 0;               ///< Metres. It softens shadows, and changes nothing else.
  bool cast_shadows = true;
  ObjectId parent;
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
};

struct DirectionalLight {
  Vec3 direction{0, -1, 0};  ///< The way the light travels.
  float intensity = 1;       ///< Lux, on a surface that faces it.
  Color color{1, 1, 1};
  float angular_diameter = 0;  ///< Radians. It softens shadows; the sun's is 0.0093.
  bool cast_shadows = true;
  ObjectId parent;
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
};

using Light = std::variant<PointLight, SpotLight, DirectionalLight, SphereLight, RectangleLight>;

}  // namespace rushlight
