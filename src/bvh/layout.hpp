#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "core/math.hpp"

// The hierarchy as it lies in memory: flat arrays that refer to each other by index.
namespace rushlight::bvh {

inline constexpr int node_width = 8;
inline constexpr int leaf_width = 8;
/// The builder makes no deeper tree, so a walk's stack has a fixed size.
inline constexpr int max_depth = 72;

inline constexpr std::uint32_t no_index = 0xffffffff;
/// Marks a child as a leaf. The other bits are the leaf's index.
inline constexpr std::uint32_t leaf_bit = 0x80000000;

inline constexpr float infinity = std::numeric_limits<float>::infinity();
/// The most by which one float operation is off, as a share of its result.
inline constexpr float rounding = 0x1p-24f;
/// Box and triangle tests round at most eight times between them. Widening each box and each ray's origin by this
/// share of its coordinates keeps a ray from missing the box of a triangle that it hits (after Ize 2013).
inline constexpr float box_slack = 8 * rounding;

struct Box3 {
  vec3 min{std::numeric_limits<float>::max()};
  vec3 max{std::numeric_limits<float>::lowest()};

  void grow(const Box3& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
  float half_area() const {
    const vec3 size = glm::max(max - min, 0.0f);
    return size.x * size.y + size.y * size.z + size.z * size.x;
  }
};

/// Children fill it from slot 0. An unused slot has an empty box and `no_index`.
struct alignas(64) Node {
  float planes[3][2][node_width];  ///< By axis, then min or max, then slot.
  std::uint32_t children[node_width];
  /// Bits 3k to 3k + 2 of `order[i]` are the slot that comes i-th from the back, for a ray whose direction has sign
  /// bits k (Fuetterling et al. 2017, "Accelerated Single Ray Tracing for Wide Vector Units").
  std::uint32_t order[node_width];

  Box3 box(int slot) const {
    return {{planes[0][0][slot], planes[1][0][slot], planes[2][0][slot]},
            {planes[0][1][slot], planes[1][1][slot], planes[2][1][slot]}};
  }
};

/// A leaf. Unused lanes have NaN corners and `no_index` for a triangle.
struct alignas(32) TriangleBlock {
  TriangleBlock() {}  // Uninitialised, so that the threads that fill an array are the first to touch it.

  float corners[3][3][leaf_width];  ///< By axis, then corner, then lane.
  std::uint32_t objects[leaf_width];
  std::uint32_t triangles[leaf_width];
};

/// Node 0 is the root, and parents come before their children.
struct TriangleTree {
  std::vector<Node> nodes;
  std::vector<TriangleBlock> blocks;
  float cost_when_built = 0;
};

/// A tree, or the unit sphere, placed in the world. Rays enter it in doubles, so it is as exact far from the world's
/// origin as near it.
struct Instance {
  dvec3 localize(dvec3 way) const { return shrink > 0 ? way * shrink : to_local * way; }

  dvec3 origin{0};
  dmat3 to_local{1.0};
  double shrink = 0;                ///< If it is not 0, `to_local` does nothing but scale by this.
  std::uint32_t tree = no_index;    ///< None for the sphere.
  std::uint32_t object = no_index;  ///< None if the tree holds many objects, and is only shifted.
};

/// What sets an object apart from an opaque, two-sided one. A ray says which of these it heeds.
enum Trait : std::uint8_t {
  hides_clockwise = 1,  ///< Seen along the ray, in the tree's space. The inside of a sphere counts as clockwise.
  hides_anticlockwise = 2,
  has_holes = 4,     ///< The ray's HitFilter decides.
  passes_light = 8,  ///< Likewise.
  has_tint = 16,     ///< If it is a sphere, it passes light as its Tint says.
  /// Its front runs clockwise. A ray that heeds this ranks the faces in one plane: see optics/coplanar.h.
  faces_clockwise = 32,
};

struct Tint {
  vec3 surface{1};     ///< What is left of light after each crossing.
  vec3 absorption{0};  ///< Per metre, inside.
};

struct SceneTree {
  dvec3 origin{0};          ///< Of the space that `nodes` are in.
  std::vector<Node> nodes;  ///< Each leaf is one of `instances`.
  std::vector<Instance> instances;
  std::vector<TriangleTree> trees;
  std::vector<std::uint8_t> traits;  ///< By object.
  std::vector<Tint> tints;           ///< Likewise.
  std::vector<std::uint8_t> layers;  ///< Likewise, for rays that have unseen ones.

  bool is_overlooked(std::uint32_t object, std::uint8_t unseen_layers) const {
    return unseen_layers != 0 && (layers[object] & ~unseen_layers) == 0;
  }
};

}  // namespace rushlight::bvh
