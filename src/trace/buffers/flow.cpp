#include "trace/buffers/flow.hpp"

#include "core/checks.hpp"
#include "scene/in_between.hpp"
#include "scene/outline.hpp"
#include "trace/buffers/labels.hpp"
#include "trace/camera/camera_rays.hpp"

namespace rushlight::trace {
namespace {

/// How far a renderer's depth may be from a ray's, as a share of it. They differ most where a surface is grazed.
constexpr float hiding_tolerance = 0.01f;
/// A surface hides a point if it is nearer by this share of the distance.
constexpr float least_cover = 1e-4f;
/// In pixels. A rasteriser snaps corners to 1/256, so it may show a triangle that the pixel's ray just misses.
constexpr double search_radius = 1.0 / 64;

/// What a pixel shows, in terms that hold at the next moment too.
struct SurfacePoint {
  enum class Kind { background, surface, lamp, unknown };

  Kind kind = Kind::background;
  Primitive primitive;   ///< A lamp's has its light's slot.
  dvec3 coordinates{0};  ///< The weights of a triangle's corners, or a point of the unit sphere or of a lamp.
  dvec3 position{0};     ///< As the renderer gave it. For the background a direction, or 0 outside the lens's circle.
  vec3 slack{0};         ///< To `position` from the point that `coordinates` give.
};

/// From a lamp's own coordinates to the world.
Affine lamp_frame(const WorldLight& lamp) {
  if (lamp.kind == LightKind::sphere) return {dmat3(lamp.radius), lamp.position};
  const dvec3 up = lamp.up, forward = lamp.direction;
  return {{glm::cross(forward, up) * double{lamp.size.x}, up * double{lamp.size.y}, forward}, lamp.position};
}

bool is_lamp(const WorldLight& light) {
  return light.kind == LightKind::sphere || light.kind == LightKind::rectangle;
}

bool has_lamps(const SceneData& scene) {
  bool found = false;
  scene.lights.for_each([&](LightId, const LightRecord& record) { found = found || is_lamp(record.world); });
  return found;
}

bool is_exact_sphere(const World& world, std::uint32_t object) {
  return world.geometry().body(object).tree_kind == TreeKind::sphere;
}

dvec3 point_on(const World& world, Primitive primitive, dvec3 coordinates) {
  if (is_exact_sphere(world, primitive.object)) {
    const Instance& sphere = world.tree().instances[world.geometry().body(primitive.object).instance];
    return sphere.origin + glm::inverse(sphere.to_local) * coordinates;
  }
  const auto [first, second, third] = corners_of(world, primitive);
  return first + (second - first) * coordinates.y + (third - first) * coordinates.z;
}

/// Finds the points of a view at the first moment.
class PointFinder {
 public:
  PointFinder(const SceneData& scene, const World& world, const FlowView& view)
      : scene_(scene), world_(world), view_(view) {
    scene.lights.for_each([&](LightId id, const LightRecord& record) {
      if (is_lamp(record.world)) lamps_.emplace(record.world.id, id);
    });
  }

  /// `hit` is that of the pixel's camera ray.
  SurfacePoint at(dvec2 pixel, std::size_t place, Ray ray, Hit hit) const {
    const Projection::Ray through = view_.camera.ray_through(pixel);
    const std::uint32_t label = view_.ids[place];
    if (label == 0) return {.position = through.exists ? through.direction : dvec3(0)};
    const float depth = view_.depths[place];
    const dvec3 position = through.origin + through.direction * double{depth};
    if (const std::optional<SurfacePoint> lamp = on_lamp(label, position)) return *lamp;

    const float t = depth - depth_of(view_.camera, {.t = 0});
    const auto is_shown = [&] {
      return hit && world_.appearance(hit.primitive.object).label == label &&
             std::abs(hit.t - t) <= hiding_tolerance * t;
    };
    // Renderers also differ on the edges of holes, so the search heeds none.
    for (const dvec2 step : {dvec2(0, 0), dvec2(1, 1), dvec2(-1, -1), dvec2(1, -1), dvec2(-1, 1)}) {
      if (is_shown()) break;
      ray = camera_ray(view_.camera, pixel + step * search_radius);
      ray.t_min = std::max(t * (1 - hiding_tolerance), 0.0f);
      ray.heeds &= ~has_holes;
      hit = first_surface(world_, ray);
    }
    if (!is_shown()) return {.kind = SurfacePoint::Kind::unknown, .position = position};

    dvec3 coordinates(1 - hit.barycentrics.x - hit.barycentrics.y, hit.barycentrics);
    if (is_exact_sphere(world_, hit.primitive.object)) {
      const Instance& sphere = world_.tree().instances[world_.geometry().body(hit.primitive.object).instance];
      coordinates = unit_or_zero(sphere.to_local * (ray.origin - sphere.origin + dvec3(ray.direction) * double{hit.t}));
    }
    return {SurfacePoint::Kind::surface, hit.primitive, coordinates, position,
            position - point_on(world_, hit.primitive, coordinates)};
  }

 private:
  /// Objects and other lamps may have the same label.
  std::optional<SurfacePoint> on_lamp(std::uint32_t label, dvec3 position) const {
    const auto [first, end] = lamps_.equal_range(label);
    for (auto entry = first; entry != end; ++entry) {
      const WorldLight& lamp = scene_.lights[entry->second].world;
      const dvec3 own = inverse(lamp_frame(placed_for(view_.camera, lamp))) * position;
      const double off = lamp.kind == LightKind::sphere
                             ? std::abs(glm::length(own) - 1)
                             : std::max({std::abs(own.x) - 0.5, std::abs(own.y) - 0.5, std::abs(own.z)});
      if (off <= hiding_tolerance) return SurfacePoint{SurfacePoint::Kind::lamp, {entry->second.index}, own, position};
    }
    return std::nullopt;
  }

  const SceneData& scene_;
  const World& world_;
  const FlowView& view_;
  std::multimap<std::uint32_t, LightId> lamps_;  ///< By label.
};

/// For each slot, whether the points of its object are still somewhere at the next moment.
std::vector<bool> find_lasting_objects(const SceneData& now, const SceneData& next, const World& next_world) {
  std::vector<bool> lasts(now.objects.capacity());
  std::map<std::pair<const Mesh*, const Mesh*>, bool> alike;
  now.objects.for_each([&](ObjectId id, const ObjectRecord& record) {
    if (!record.is_drawn() || !next.objects.contains(id)) return;
    const ObjectGeometry& body = next_world.geometry().body(id.index);
    if (body.tree_kind == TreeKind::none) return;
    const Mesh& mesh = now.meshes[record.object.mesh].mesh;
    const auto [known, is_new] = alike.try_emplace({&mesh, body.mesh});
    if (is_new) known->second = have_same_triangles(mesh, *body.mesh);
    lasts[id.index] = known->second;
  });
  return lasts;
}

/// Follows points to the next moment, at which the world stands.
struct PointFollower {
  struct Outcome {
    vec2 flow;
    Occlusion occlusion;
  };

  Outcome follow(dvec2 pixel, const SurfacePoint& point) const {
    using enum SurfacePoint::Kind;
    const std::uint32_t slot = point.primitive.object;
    dvec3 position = point.position, traced = position;
    bool is_gone = false, is_turned_away = false;
    if (point.kind == background) {
      // Only a turn moves what is infinitely far, and an orthographic camera sees one point of that.
      if (position == dvec3(0)) return {vec2(0), Occlusion::out_of_view};
      if (camera.orthographic)
        return {vec2(0), is_covered(camera_ray(camera, pixel)) ? Occlusion::hidden : Occlusion::visible};
      traced = position = camera.origin + position * max_magnitude;
    } else if (point.kind == surface) {
      is_gone = !lasts[slot];
      if (!is_gone) {
        traced = point_on(world, point.primitive, point.coordinates);
        position = traced + dvec3(point.slack);
      }
    } else if (point.kind == lamp) {
      const LightId id = now.lights.id_at(slot);
      is_gone = !next.lights.contains(id) || next.lights[id].world.kind != now.lights[id].world.kind ||
                next.lights[id].world.strength == vec3(0);
      if (!is_gone) traced = position = lamp_frame(placed_for(camera, next.lights[id].world)) * point.coordinates;
    }

    const dvec3 seen = camera.project(position);
    const bool is_ahead = seen.z >= camera.near_plane * (1 - least_cover) && seen.z <= camera.far_plane &&
                          std::isfinite(static_cast<float>(seen.x + seen.y));
    const vec2 flow = is_ahead ? dvec2(seen) - pixel : dvec2(0);
    if (is_gone) return {flow, Occlusion::gone};
    if (!is_ahead || seen.x < 0 || seen.y < 0 || seen.x >= camera.size.width || seen.y >= camera.size.height)
      return {flow, Occlusion::out_of_view};

    const dvec3 target = camera.project(traced);
    Ray ray = camera_ray(camera, target);
    if (point.kind != background)
      ray.t_max = (static_cast<float>(target.z) - depth_of(camera, {.t = 0})) * (1 - least_cover);
    if (point.kind == unknown) ray.t_max *= 1 - hiding_tolerance;
    if (point.kind == surface && !is_exact_sphere(world, slot)) {
      ray.leaving = point.primitive;
      is_turned_away = shows_no_back(slot) && glm::dot(front_of(point.primitive), dvec3(ray.direction)) > 0;
    } else if (point.kind == lamp) {
      const WorldLight placed = placed_for(camera, next.lights.at(slot)->world);
      is_turned_away = placed.kind == LightKind::rectangle && glm::dot(placed.direction, ray.direction) > 0;
    }
    return {flow, is_turned_away || is_covered(ray) ? Occlusion::hidden : Occlusion::visible};
  }

  bool shows_no_back(std::uint32_t object) const {
    return (world.tree().traits[object] & (hides_clockwise | hides_anticlockwise)) != 0;
  }

  dvec3 front_of(Primitive triangle) const {
    const auto [first, second, third] = corners_of(world, triangle);
    return glm::cross(second - first, third - first) * (world.geometry().body(triangle.object).mirrored ? -1.0 : 1.0);
  }

  bool is_covered(const Ray& ray) const {
    if (!(ray.t_max > ray.t_min)) return false;
    return first_surface(world, ray) || (lights && lamp_before(*lights, ray, {.t = ray.t_max}));
  }

  const SceneData &now, &next;
  const World& world;
  const Lights* lights;  ///< Null if there are no lamps.
  const std::vector<bool>& lasts;
  const Projection& camera;
};

}  // namespace

void FlowFinder::stand_as(const SceneData& state, const SceneData& other) {
  puppet_.imitate(state);
  if (&state == &other) return;
  // Only triangles lead from a sphere to a mesh that has been given its vertices.
  SceneData& own = SceneData::of(puppet_.scene());
  state.objects.for_each([&](ObjectId id, const ObjectRecord& record) {
    if (!record.is_drawn() || !other.objects.contains(id) || !other.objects[id].is_drawn()) return;
    if (own.exact_sphere(record) && !other.exact_sphere(other.objects[id]))
      own.meshes.edit(record.object.mesh).shape.reset();
  });
}

void FlowFinder::find(const SceneData& now, const SceneData* next_state, double seconds, const SettingValues& settings,
                      std::span<FlowView> views) {
  stand_as(now, next_state ? *next_state : now);
  world_.update(puppet_.data(), settings.emission_scale, /*still=*/false);
  std::vector<std::vector<SurfacePoint>> points;
  for (const FlowView& view : views) {
    std::vector<SurfacePoint>& own = points.emplace_back(view.ids.size());
    const PointFinder finder(now, world_, view);
    for_each_tile(world_, view.camera, [&](Tile& tile) {
      tile.trace_at(vec2(0.5f));
      tile.for_each_pixel([&](int index, std::size_t place) {
        own[place] = finder.at(dvec2(tile.pixel(index)) + 0.5, place, tile.ray(index), tile.hit(index));
      });
    });
  }

  if (next_state) {
    stand_as(*next_state, now);
  } else if (seconds != 0 && is_animated(now)) {
    InBetween(puppet_, now, nullptr, seconds).pose(1);
  }
  const SceneData& next = puppet_.data();
  world_.update(next, settings.emission_scale, /*still=*/false);
  const std::vector<bool> lasts = find_lasting_objects(now, next, world_);
  const bool sees_lamps = has_lamps(next);
  for (std::size_t number = 0; number < views.size(); ++number) {
    FlowView& view = views[number];
    const Projection camera = view.next_camera(next);
    if (sees_lamps) lights_.update(next, camera, settings, Lights::Points::listed);
    view.flow = Image(view.camera.size, 2, PixelType::float32);
    view.occlusion = Image(view.camera.size, 1, PixelType::uint32);
    auto* flows = reinterpret_cast<vec2*>(view.flow.bytes().data());
    const std::span<std::uint32_t> occlusions = view.occlusion.values<std::uint32_t>();
    const PointFollower follower{now, next, world_, sees_lamps ? &lights_ : nullptr, lasts, camera};
    for_each_tile(world_, view.camera, [&](Tile& tile) {
      tile.for_each_pixel([&](int index, std::size_t place) {
        const auto [flow, occlusion] = follower.follow(dvec2(tile.pixel(index)) + 0.5, points[number][place]);
        flows[place] = flow;
        occlusions[place] = static_cast<std::uint32_t>(occlusion);
      });
    });
  }
}

}  // namespace rushlight::trace
