#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

#include "rushlight/math.hpp"

namespace rushlight {

/// What a morph weight of 1 adds to a mesh. Each list is empty, or has one value for each position.
struct MorphTarget {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<Vec3> tangents;
};

/// Triangles, anticlockwise from the front. Each attribute is empty, or has one value for each position.
struct Mesh {
  std::vector<Vec3> positions;
  std::vector<std::uint32_t> indices;    ///< Three a triangle. With none, the positions are taken in threes.
  std::vector<Vec3> normals;             ///< With none, or where one is zero, the surface is flat.
  std::vector<Vec4> tangents;            ///< As in glTF. With none, they follow the texture coordinates.
  std::array<std::vector<Vec2>, 2> uvs;  ///< (0, 0) is the top left of an image.
  std::vector<Vec4> colors;              ///< Linear, 0 to 1. They multiply the base colour and alpha.

  /// For Scene::set_skin(): the same number for each position, usually four, one position after another.
  std::vector<std::uint16_t> joints;
  std::vector<float> weights;  ///< One for each of `joints`. The scene scales each position's to sum to 1.
  std::vector<MorphTarget> morph_targets;
};

// Shapes are centred on the origin, with their axis along Y.

struct Sphere {
  float radius = 0.5f;
  int segments = 64;  ///< Round the equator. The ray tracers use the exact sphere.
};

/// A rectangle in the XZ plane that faces +Y.
struct Quad {
  Vec2 size{1, 1};
};

struct Box {
  Vec3 size{1, 1, 1};
};

struct Cylinder {
  float radius = 0.5f;
  float height = 1;
  int segments = 48;
};

/// Its tip points to +Y.
struct Cone {
  float radius = 0.5f;
  float height = 1;
  int segments = 48;
};

struct Torus {
  float radius = 0.5f;  ///< To the middle of the tube.
  float tube_radius = 0.15f;
  int segments = 64;
};

using Shape = std::variant<Sphere, Quad, Box, Cylinder, Cone, Torus>;

/// The triangles of a shape, with normals and texture coordinates.
RUSHLIGHT_API Mesh tessellate(const Shape& shape);

}  // namespace rushlight
