// How much of an object lies in a fluid. A grid of upright lines runs through the object. Along each, the lengths
// inside the mesh, and inside both mesh and fluid, are exact, so the share changes smoothly as the object bobs.
#include <algorithm>

#include "scene/deform.hpp"
#include "scene/volumes.hpp"

namespace rushlight {
namespace {

constexpr int lines_across = 48;
constexpr double endless = std::numeric_limits<double>::infinity();

/// An interval of a line; empty if `low` is past `high`.
struct Interval {
  double low = -endless, high = endless;

  /// Keeps the part where `slope * t <= room`.
  void clip(double slope, double room) {
    if (slope > 0) high = std::min(high, room / slope);
    if (slope < 0) low = std::max(low, room / slope);
    if (slope == 0 && room < 0) low = endless;
  }

  /// Keeps the part where `a t² + 2 b t + c <= 0`, which must be in one piece.
  void clip(double a, double b, double c) {
    if (a == 0) return clip(2 * b, -c);
    const double discriminant = b * b - a * c;
    if (discriminant <= 0) return clip(0, -a);
    const double q = -b - std::copysign(std::sqrt(discriminant), b);
    const double first = std::min(q / a, c / q), second = std::max(q / a, c / q);
    if (a > 0) *this = {std::max(low, first), std::min(high, second)};
    if (a < 0)
      *this =
          first - low > high - second ? Interval{low, std::min(high, first)} : Interval{std::max(low, second), high};
  }
};

/// Where `origin + t * direction`, in a solid's own space, is inside it.
Interval inside(Solid::Kind kind, std::span<const HalfSpace> faces, dvec3 origin, dvec3 direction) {
  Interval interval;
  for (const auto& [normal, offset] : faces)
    interval.clip(glm::dot(normal, direction), offset - glm::dot(normal, origin));
  if (kind == Solid::Kind::sector) {
    interval.clip(glm::dot(direction, direction), glm::dot(direction, origin), glm::dot(origin, origin) - 1);
  } else if (kind == Solid::Kind::cone) {
    const dvec3 from_tip = origin - dvec3(0, 1, 0), form(1, -0.25, 1);
    interval.clip(glm::dot(direction * form, direction), glm::dot(direction * form, from_tip),
                  glm::dot(from_tip * form, from_tip));
  }
  return interval;
}

const std::array<HalfSpace, 6> cube_faces{
    {{{1, 0, 0}, 1}, {{-1, 0, 0}, 1}, {{0, 1, 0}, 1}, {{0, -1, 0}, 1}, {{0, 0, 1}, 1}, {{0, 0, -1}, 1}}};

struct Line {
  Interval in_fluid;
  double length = 0, wet_length = 0;
  int winding = 0;

  /// `side` is 1 where the line leaves the object, and -1 where it enters.
  void cross(double height, int side) {
    winding += side;
    length += side * height;
    if (in_fluid.low < in_fluid.high) wet_length += side * std::clamp(height, in_fluid.low, in_fluid.high);
  }
};

/// From the grid, whose lines run along Z through whole X and Y, to the object's box, from -1 to 1.
Affine lay_grid(const dmat3& box_to_world) {
  constexpr double skew = 0.5535743588970452;  // Half of atan(2). Rows then run along no side of a level box.
  const dvec3 rise = dvec3(0, 1, 0) * box_to_world;
  const dmat3 turn(std::cos(skew), std::sin(skew), 0, -std::sin(skew), std::cos(skew), 0, 0, 0, 1);
  dmat3 axes = axes_facing(glm::length(rise) > 0 ? -rise : dvec3(0, -1, 0), {0, 0, 1}) * turn;
  for (const int i : {0, 1}) axes[i] *= 2 * glm::dot(glm::abs(axes[i]), dvec3(1)) / lines_across;
  return {axes, -(axes[0] + axes[1]) * ((lines_across - 1) / 2.0)};
}

// Both triangles at an edge get exactly the same area for it, but for its sign, so a line passes through just one.
double signed_area(dvec2 a, dvec2 b, dvec2 point) {
  const bool swapped = a.x > b.x || (a.x == b.x && a.y > b.y);
  if (swapped) std::swap(a, b);
  const double area = (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
  return (swapped ? -1 : 1) * (area == 0 ? std::numeric_limits<double>::min() : area);
}

void cross_triangle(dvec3 a, dvec3 b, dvec3 c, std::span<Line> lines) {
  const ivec2 first(glm::max(glm::ceil(glm::min(a, glm::min(b, c))), 0.0));
  const ivec2 last(glm::min(glm::floor(glm::max(a, glm::max(b, c))), lines_across - 1.0));
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const dvec3 weights(signed_area(b, c, {x, y}), signed_area(c, a, {x, y}), signed_area(a, b, {x, y}));
      const int side = weights.x > 0 ? 1 : -1;
      if (weights.y * side < 0 || weights.z * side < 0) continue;
      lines[y * lines_across + x].cross(glm::dot(weights / glm::dot(weights, dvec3(1)), {a.z, b.z, c.z}), side);
    }
  }
}

/// None if the lines show that the mesh is open, or holds nothing.
std::optional<double> share_of(std::span<const Line> lines) {
  constexpr int cracks_allowed = 8;
  double length = 0, wet_length = 0;
  int open = 0;
  for (const Line& line : lines) {
    open += line.winding != 0;
    length += line.winding == 0 ? line.length : 0;
    wet_length += line.winding == 0 ? line.wet_length : 0;
  }
  return open <= cracks_allowed && std::abs(length) > 1e-6 ? std::optional(wet_length / length) : std::nullopt;
}

}  // namespace

float submerged_share(const Scene& scene, ObjectId object, const Volume& fluid) {
  const SceneData& data = SceneData::of(scene);
  const ObjectRecord& record = data.objects[object];
  const PlacedVolume placed(data, fluid);
  const Solid& solid = placed.solid();
  if (!record.is_drawn() || data.local_bounds(record).empty()) return 0;
  const Aabb& bounds = data.local_bounds(record);
  const Solid box = Solid::box(record.mesh_to_world(), bounds);
  if (!std::isnormal(glm::determinant(solid.placement.linear)) || !overlap(box, solid)) return 0;
  const bool hull = solid.kind == Solid::Kind::hull;
  const std::vector<HalfSpace> faces =
      hull ? hull_faces(solid.points) : std::vector(cube_faces.begin(), cube_faces.end());
  if (faces.empty()) return 0;

  const Affine grid = lay_grid(box.placement.linear);
  const Affine grid_to_fluid = inverse(solid.placement) * box.placement * grid;
  std::vector<Line> in_mesh, in_box;
  for (int index = 0; index < lines_across * lines_across; ++index) {
    const dvec3 foot(index % lines_across, index / lines_across, 0);
    in_mesh.push_back({inside(solid.kind, faces, grid_to_fluid * foot, grid_to_fluid.linear[2])});
    Line& line = in_box.emplace_back(in_mesh.back());
    const auto [low, high] = inside(Solid::Kind::cube, cube_faces, grid * foot, grid.linear[2]);
    if (low >= high) continue;
    line.cross(low, -1);
    line.cross(high, 1);
  }

  if (const Affine grid_to_mesh = Solid::box({}, bounds).placement * grid; glm::determinant(grid_to_mesh.linear) != 0) {
    const Affine mesh_to_grid = inverse(grid_to_mesh);
    const Mesh& mesh = data.meshes[record.object.mesh].mesh;
    const std::vector<Vec3> posed = record.pose ? deform(mesh, *record.pose).positions : std::vector<Vec3>();
    const std::vector<Vec3>& positions = record.pose ? posed : mesh.positions;
    const auto corner = [&](std::size_t i) { return mesh_to_grid * dvec3(to_glm(positions[mesh.indices[i]])); };
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3)
      cross_triangle(corner(i), corner(i + 1), corner(i + 2), in_mesh);
  }
  const std::optional<double> share = share_of(in_mesh);
  return static_cast<float>(std::clamp(share ? *share : share_of(in_box).value_or(0), 0.0, 1.0));
}

}  // namespace rushlight
