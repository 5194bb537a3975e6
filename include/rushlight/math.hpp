#pragma once

#include <array>

#include "rushlight/export.hpp"

// Metres and radians; Y is up and the axes are right-handed, as in glTF.
namespace rushlight {

inline constexpr float pi = 3.14159265358979323846f;

constexpr float radians(float degrees) {
  return degrees * (pi / 180);
}

struct Vec2 {
  float x = 0, y = 0;
  bool operator==(const Vec2&) const = default;
};

struct Vec3 {
  float x = 0, y = 0, z = 0;
  bool operator==(const Vec3&) const = default;
};

struct Vec4 {
  float x = 0, y = 0, z = 0, w = 0;
  bool operator==(const Vec4&) const = default;
};

/// A position. Doubles keep a world exact far from its origin.
struct Point {
  double x = 0, y = 0, z = 0;
  bool operator==(const Point&) const = default;
};

/// Linear light or reflectance, with sRGB primaries.
struct Color {
  float r = 0, g = 0, b = 0;
  bool operator==(const Color&) const = default;
};

/// A picture's size in pixels.
struct Size {
  int width = 0, height = 0;
  bool operator==(const Size&) const = default;
};

/// A quaternion. The scene normalises it.
struct RUSHLIGHT_API Rotation {
  float x = 0, y = 0, z = 0, w = 1;
  bool operator==(const Rotation&) const = default;

  /// Anticlockwise, seen from the tip of `axis`.
  static Rotation about(Vec3 axis, float angle);
  /// Turns -Z to `forward`, with +Y as close to `up` as it can be.
  static Rotation facing(Vec3 forward, Vec3 up = {0, 1, 0});
};

/// `second * first` applies `first`, then `second`.
RUSHLIGHT_API Rotation operator*(Rotation second, Rotation first);
RUSHLIGHT_API Vec3 operator*(Rotation rotation, Vec3 vector);

/// Scales, then rotates, then moves.
struct Transform {
  Point position;
  Rotation rotation;
  Vec3 scale{1, 1, 1};
  bool operator==(const Transform&) const = default;
};

/// Column by column, as in glTF, OpenGL and GLM.
using Matrix = std::array<double, 16>;

/// An axis-aligned box.
struct Bounds {
  Point min, max;
};

}  // namespace rushlight
