#pragma once

#include "demos/kit.hpp"

// Props that bring their lights, and the walls that they are drawn on.
namespace rushlight::demos::city {

struct Piece {
  Prop body;  ///< What glows here is a source of light.
  Prop glow;  ///< Bulbs and tubes, which cast no shadow. `lights` shine for them.
  std::vector<Light> lights;

  /// Returns the object that moves all of it.
  ObjectId place(Scene& scene, const Transform& transform, CastShadows shadows = CastShadows::static_caster) const;
};

struct PieceBuilder {
  PropBuilder body, glow;
  std::vector<Light> lights;

  void lamp(vec3 position, Color color, float candela, float range, float radius = 0.1f);
  /// It fades from its axis to `angle`.
  void spot(vec3 position, vec3 direction, Color color, float candela, float range, float angle);
  /// A ball of few triangles, in `glow`.
  void bulb(MaterialId material, vec3 position, float radius, int segments = 4);

  Piece build(Scene& scene);
};

/// An upright wall. Seen from outside, x runs from its left end to the right, y up from the ground, and z outwards.
struct Face {
  vec3 left{0};
  vec3 right{1, 0, 0};  ///< Unit.
  float width = 0;

  vec3 out() const { return {-right.z, 0, right.x}; }
  vec3 point(vec3 local) const { return left + right * local.x + vec3(0, local.y, 0) + out() * local.z; }

  void box(PropBuilder& prop, MaterialId material, vec3 from, vec3 to) const;
  /// Only the front and the two sides of such a box.
  void pier(PropBuilder& prop, MaterialId material, vec3 from, vec3 to) const;
  /// A rectangle from its lower left to its upper right corner, which shows part of a texture.
  void panel(PropBuilder& prop, MaterialId material, vec2 from, vec2 to, float z, vec2 top_left = vec2(0),
             vec2 extent = vec2(1)) const;
};

/// A footprint round the origin: a rectangle, whose corners may be cut in one step or rounded in several.
struct Plan {
  vec2 half{10};
  float corner = 0;
  int corner_steps = 0;

  Plan grown(float metres) const;
  /// Without cut corners, the first faces +Z and the second +X.
  std::vector<Face> faces() const;
  /// A solid between two heights, whose top may be drawn in.
  void extrude(PropBuilder& prop, MaterialId material, float bottom, float top, float top_scale = 1) const;
};

/// Two flat triangles. The corners run anticlockwise from the lower left.
Mesh quadrilateral(const std::array<vec3, 4>& corners, vec2 top_left = vec2(0), vec2 extent = vec2(1));

}  // namespace rushlight::demos::city
