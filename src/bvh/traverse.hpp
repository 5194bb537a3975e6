#pragma once

#include <compare>
#include <span>

#include "bvh/layout.hpp"
#include "optics/coplanar.h"

// Finding what rays hit. No ray slips between triangles that share an edge or a vertex.
namespace rushlight::bvh {

struct Primitive {
  std::uint32_t object = no_index;  ///< Its slot in the scene.
  std::uint32_t triangle = 0;

  auto operator<=>(const Primitive&) const = default;  // NOLINT(modernize-use-nullptr): it means the implied 0.
};

/// The points `origin + t * direction`, for t above `t_min` and up to `t_max`.
struct Ray {
  dvec3 origin;
  vec3 direction;
  float t_min = 0;  ///< Not negative.
  float t_max = infinity;
  Primitive leaving;               ///< A triangle that it cannot hit, since it starts there.
  std::uint8_t heeds = 0;          ///< Traits.
  std::uint8_t unseen_layers = 0;  ///< It passes an object whose layers are all among these.
};

struct Hit {
  float t = infinity;
  Primitive primitive;
  vec2 barycentrics{0};  ///< The weights of the second and third corners.
  float order = t;       ///< What hits are compared by: `t`, and a little more for a face that ranks behind others.

  explicit operator bool() const { return primitive.object != no_index; }
};

/// What the `t` of a hit is multiplied by to give its order, for a ray that heeds `faces_clockwise`.
inline float order_factor(unsigned traits, bool clockwise) {
  const auto factor = [](bool is_decal, bool looks_away) {
    return 1 + optics::COPLANAR_SHARE * optics::coplanar_rank(is_decal, looks_away);
  };
  const float factors[2][2] = {{factor(false, false), factor(false, true)}, {factor(true, false), factor(true, true)}};
  return factors[(traits & has_holes) != 0][clockwise != ((traits & faces_clockwise) != 0)];
}

/// Decides on hits with objects that have holes or pass light. It hears of them in no set order.
class HitFilter {
 public:
  virtual bool stops(const Ray& ray, const Hit& hit) = 0;

 protected:
  ~HitFilter() = default;
};

/// Rays from one origin in nearly one direction.
struct Packet {
  static constexpr int size = 64;

  Ray ray(int index) const {
    return {
        origin,       {directions[0][index], directions[1][index], directions[2][index]}, t_min, infinity, {}, heeds,
        unseen_layers};
  }

  dvec3 origin;
  float t_min = 0;
  std::uint8_t heeds = 0, unseen_layers = 0;
  alignas(32) float directions[3][size];
};

struct PacketHits {
  Hit get(int index) const {
    return {
        t[index], {objects[index], triangles[index]}, {barycentrics[0][index], barycentrics[1][index]}, order[index]};
  }
  void set(int index, const Hit& hit) {
    t[index] = hit.t;
    order[index] = hit.order;
    objects[index] = hit.primitive.object;
    triangles[index] = hit.primitive.triangle;
    barycentrics[0][index] = hit.barycentrics.x;
    barycentrics[1][index] = hit.barycentrics.y;
  }

  alignas(32) float t[Packet::size], order[Packet::size];
  alignas(32) float barycentrics[2][Packet::size];
  alignas(32) std::uint32_t objects[Packet::size];
  alignas(32) std::uint32_t triangles[Packet::size];
};

/// Shadow rays from one origin, in any directions.
struct Fan {
  static constexpr int size = 16;
  /// A bit for each ray.
  using Rays = std::uint32_t;

  dvec3 origin;
  int count = size;  ///< The rest are finite, and have no weight.
  alignas(64) float directions[3][size];
  alignas(64) float t_max[size];
  alignas(64) float weights[size];  ///< How much of a light each stands for.
};

/// What a quick look finds out about a fan. It settles the rays that meet nothing but opaque and tinted spheres.
struct FanVerdict {
  vec3 seen{0};          ///< The sum over those rays of their weights times what gets along them.
  float weight = 0;      ///< Of all rays. Both may be scaled alike.
  Fan::Rays unsure = 0;  ///< They meet another sphere, or the box round some triangles.
};

/// Of hits of one order, the lowest Primitive wins, whatever the shape of the tree. A miss has the ray's `t_max`.
Hit nearest_hit(const SceneTree& scene, const Ray& ray, HitFilter& filter);
void nearest_hits(const SceneTree& scene, const Packet& packet, HitFilter& filter, PacketHits& hits);
bool is_blocked(const SceneTree& scene, const Ray& ray, HitFilter& filter);

// The same for many unrelated rays, in much less time for each. The filter is given references into `rays`.
void nearest_hits(const SceneTree& scene, std::span<const Ray> rays, HitFilter& filter, std::span<Hit> hits);
void find_blocked(const SceneTree& scene, std::span<const Ray> rays, HitFilter& filter, std::span<bool> blocked);

FanVerdict screen_fan(const SceneTree& scene, const Fan& fan);
/// How many nodes and leaves nearest_hit() enters.
std::uint32_t count_steps(const SceneTree& scene, const Ray& ray, HitFilter& filter);

}  // namespace rushlight::bvh
