// A torch's art hangs on a wall, so its light lies a little inside it. Its shadows are cast from just outside the
// nearest open side. Its falloff and its shading stay where it was put.
#include "flat/lighting/wall_mount.hpp"

#include <optional>

namespace rushlight::flat {
namespace {

/// A light closer than this to a wall's side counts as just outside it. Editors snap lights onto walls all the time.
constexpr float contact_distance = 1.0f / 64;

/// A light further in than the middle of a 64-pixel tile is on no side.
constexpr float deepest_mount = 32.5f;

/// A narrower gap is a crack between shapes that were drawn by hand, not a room.
constexpr float least_room = 2;

/// A free-standing occluder is a lamp's housing up to the first length, or up to the second if it is not thin.
constexpr float small_length = 32, stout_length = 64;

/// A longer sprite, or row of them, is a piece of the level and not the lamp's own art.
constexpr float longest_own_sprite = 128;

Box box_round(vec2 point, float distance) {
  return Box{point, point}.widened(distance);
}

vec2 outward_normal(const Edge& edge) {
  const vec2 along = edge.to - edge.from;
  return vec2(along.y, -along.x) / nonzero_length(along);
}

/// It keeps `inset` away from the edge's ends.
vec2 nearest_point(const Edge& edge, vec2 point, float inset) {
  const vec2 along = edge.to - edge.from;
  const float length = nonzero_length(along), least = std::min(inset / length, 0.5f);
  return edge.from + along * std::clamp(glm::dot(point - edge.from, along) / length / length, least, 1 - least);
}

bool blocks_like_a_wall(const Caster& caster, const Lamp& lamp) {
  return caster.wall && (caster.mask & lamp.mask) != 0 && caster.height >= lamp.height;
}

/// The walls that stop one lamp, as one solid: tiles and shapes that abut or overlap have no side between them.
class SolidWalls {
 public:
  enum class Parts { sprites, all_but_sprites, all };

  SolidWalls(const Lamp& lamp, const EdgeList& edges, Parts parts) : lamp_(lamp), edges_(edges), parts_(parts) {}

  struct Exit {
    const Edge* edge;
    vec2 point, outwards;  ///< The point is just outside.
    float depth, room;     ///< How far it is from the lamp, and from the next wall outwards.
  };

  bool contain(vec2 point) const {
    int winding = 0;
    for_each_near({{-std::numeric_limits<float>::max(), point.y}, point}, [&](const Edge& edge) {
      if ((edge.from.y <= point.y) == (edge.to.y <= point.y)) return;
      const int enters = edge.to.y < edge.from.y ? 1 : -1;
      if (cross(edge.to - edge.from, point - edge.from) * static_cast<float>(enters) > 0) winding += enters;
    });
    return winding != 0;
  }

  std::optional<Exit> nearest_exit() const {
    std::optional<Exit> best;
    float least_cost = deepest_mount;
    for_each_near(box_round(lamp_.position, deepest_mount), [&](const Edge& edge) {
      const vec2 normal = outward_normal(edge), along(-normal.y, normal.x);
      if (glm::dot(edge.from - lamp_.position, normal) < -contact_distance) return;
      // Of equals, the lower side wins: it is the face that top-down art shows.
      const float preference = glm::dot(normal, vec2(0.005f, 0.02f));
      const vec2 nearest = nearest_point(edge, lamp_.position, 4 * contact_distance) + normal * (2 * contact_distance);
      // Where another wall covers the side, the way out is further along it.
      for (const auto& [way, end] : {std::pair(along, edge.to), std::pair(-along, edge.from)}) {
        for (vec2 point = nearest; glm::dot(end - point, way) > 0;) {
          const float depth = glm::distance(point, lamp_.position);
          if (depth - preference >= least_cost) break;
          if (contain(point)) {
            point += way * (distance_to_side(point, way, deepest_mount, /*entering=*/false) + 4 * contact_distance);
            // Far from the origin, a float may have no step so small.
            if (glm::distance(point, lamp_.position) <= depth) break;
            continue;
          }
          const vec2 outwards = depth > 8 * contact_distance ? (point - lamp_.position) / depth : normal;
          const float room = distance_to_side(point, outwards, 2 * deepest_mount, /*entering=*/true);
          if (room >= least_room) {
            least_cost = depth - preference;
            best = Exit{&edge, point, outwards, depth, room};
          }
          break;
        }
      }
    });
    return best;
  }

  /// The length and width of what the edge outlines, with all that touches it. None if it is longer than `most`.
  std::optional<vec2> object_size(const Edge& edge, float most) const {
    constexpr float touch = least_room / 2;
    for (Box extent = edge.box();;) {
      const Box near = extent.widened(touch), before = extent;
      const vec2 middle = (near.min + near.max) / 2.0f, half = near.max - middle;
      float area = 0;
      for_each_near(near, [&](const Edge& other) {
        const vec2 along = other.to - other.from;
        if (std::abs(cross(along, middle - other.from)) > std::abs(along.x) * half.y + std::abs(along.y) * half.x)
          return;
        extent.grow(other.from);
        extent.grow(other.to);
        area += cross(other.from - middle, other.to - middle);
      });
      const vec2 size = extent.max - extent.min;
      const float length = std::max(size.x, size.y), width = std::min(size.x, size.y);
      if (length > most) return std::nullopt;
      if (extent.min != before.min || extent.max != before.max) continue;
      // An outline that runs the other way is a hole in something larger.
      return area > 0 ? std::optional(vec2(length, width)) : std::nullopt;
    }
  }

 private:
  template <class Visit>
  void for_each_near(const Box& box, Visit&& visit) const {
    edges_.for_each_near(box, [&](const Edge& edge) {
      const Caster& caster = edges_.caster(edge.caster);
      const bool counts = parts_ == Parts::all || (parts_ == Parts::sprites) == (caster.owner != 0);
      if (counts && blocks_like_a_wall(caster, lamp_)) visit(edge);
    });
  }

  /// To the first side through which a ray enters a wall, or leaves one, or else `most`.
  float distance_to_side(vec2 start, vec2 direction, float most, bool entering) const {
    Box way{start, start};
    way.grow(start + direction * most);
    for_each_near(way, [&](const Edge& edge) {
      const vec2 from = (entering ? edge.from : edge.to) - start, to = (entering ? edge.to : edge.from) - start;
      if (cross(direction, from) < 0 || cross(direction, to) >= 0) return;
      const float distance = cross(from, to) / (cross(direction, to) - cross(direction, from));
      if (distance >= 0) most = std::min(most, distance);
    });
    return most;
  }

  const Lamp& lamp_;
  const EdgeList& edges_;
  Parts parts_;
};

bool is_in_wall_of_sprites(const Lamp& lamp, const EdgeList& edges) {
  const SolidWalls sprites(lamp, edges, SolidWalls::Parts::sprites);
  if (!sprites.contain(lamp.position)) return false;
  const std::optional<SolidWalls::Exit> exit = sprites.nearest_exit();
  return exit && !sprites.object_size(*exit->edge, longest_own_sprite);
}

void move_out_of_wall(Lamp& lamp, const EdgeList& edges) {
  using enum SolidWalls::Parts;
  const SolidWalls walls(lamp, edges, is_in_wall_of_sprites(lamp, edges) ? all : all_but_sprites);
  if (!walls.contain(lamp.position)) return;
  const std::optional<SolidWalls::Exit> exit = walls.nearest_exit();
  if (!exit) return;
  const std::optional<vec2> size = walls.object_size(*exit->edge, stout_length);
  if (size && size->x <= std::max(small_length, 2 * size->y)) return;
  // It stands off the wall to keep its soft shadows and to light the wall's face, but by no more than it lies within:
  // a light that is carried into a wall does not jump.
  const float stand_off = std::min({std::max(lamp.source_radius, least_room), exit->depth, exit->room / 2});
  lamp.shadow_origin = exit->point + exit->outwards * stand_off;
}

// A source that reached into a wall would shine out of its far side, so it shrinks to fit.
void keep_clear_of_walls(Lamp& lamp, const EdgeList& edges) {
  vec2 outwards(0);
  edges.for_each_near(box_round(lamp.shadow_origin, lamp.source_radius + contact_distance), [&](const Edge& edge) {
    if (!blocks_like_a_wall(edges.caster(edge.caster), lamp)) return;
    const float distance = glm::distance(lamp.shadow_origin, nearest_point(edge, lamp.shadow_origin, 0));
    lamp.source_radius = std::min(lamp.source_radius, distance);
    if (distance < contact_distance) outwards += outward_normal(edge);
  });
  lamp.shadow_origin += outwards * (2 * contact_distance);
  if (lamp.source_radius < contact_distance) lamp.source_radius = 0;
}

}  // namespace

void fit_to_walls(Lamp& lamp, const EdgeList& edges) {
  move_out_of_wall(lamp, edges);
  keep_clear_of_walls(lamp, edges);
}

}  // namespace rushlight::flat
