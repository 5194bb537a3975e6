#include "realtime/lens/lens_faces.hpp"

#include "realtime/lens/records.h"
#include "realtime/view.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

constexpr int field_grid_steps = 64;
// Past this tangent, one pinhole would spend more pixels on its corners than a cube does in all.
constexpr double widest_pinhole = 1.7;
// A lens that crowds a wide field into its rim is drawn less sharply, so that its faces have no more times its pixels.
constexpr double most_face_pixels = 4;
constexpr double face_margin_pixels = 3;

/// Unit directions on a grid over the picture, and round the edge of the lens's circle.
std::vector<dvec3> sample_field(const Projection& lens) {
  const dvec2 step = dvec2(lens.size.width, lens.size.height) / double{field_grid_steps};
  std::vector<dvec3> directions;
  const auto take = [&](dvec2 pixel) {
    const Projection::Ray ray = lens.ray_through(pixel);
    if (ray.exists) directions.push_back(glm::normalize(ray.direction));
    return ray.exists;
  };
  std::vector<bool> exists;
  for (int y = 0; y <= field_grid_steps; ++y) {
    for (int x = 0; x <= field_grid_steps; ++x) {
      const dvec2 pixel = dvec2(x, y) * step;
      exists.push_back(take(pixel));
      const auto find_edge = [&](std::size_t places_back, dvec2 other) {
        if (exists[exists.size() - 1 - places_back] == exists.back()) return;
        dvec2 inside = exists.back() ? pixel : other, outside = exists.back() ? other : pixel;
        for (int count = 0; count < 8; ++count) {
          const dvec2 middle = (inside + outside) / 2.0;
          (take(middle) ? inside : outside) = middle;
        }
      };
      if (x > 0) find_edge(1, pixel - dvec2(step.x, 0));
      if (y > 0) find_edge(field_grid_steps + 1, pixel - dvec2(0, step.y));
    }
  }
  if (directions.empty()) directions.emplace_back(0, 0, 1);
  return directions;
}

/// Ahead, right, behind, left, down and up.
dmat3 face_axes(int number) {
  constexpr std::array<std::array<int, 3>, 6> forwards{
      {{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}};
  const dvec3 forward(forwards[number][0], forwards[number][1], forwards[number][2]);
  const dvec3 right = number < 4 ? glm::cross(dvec3(0, 1, 0), forward) : dvec3(1, 0, 0);
  return {right, glm::cross(forward, right), forward};
}

struct Tangents {
  dvec2 low{std::numeric_limits<double>::infinity()}, high = -low;

  bool empty() const { return !(low.x <= high.x); }
};

/// The box round the directions that come within `limit` of a face's axis, or to within `slack` of that.
Tangents tangents_on(const dmat3& axes, std::span<const dvec3> directions, double limit, double slack) {
  Tangents box;
  for (const dvec3 direction : directions) {
    const dvec3 local = direction * axes;
    if (std::max(std::abs(local.x), std::abs(local.y)) > (limit + slack) * local.z) continue;
    const dvec2 tangent = glm::clamp(dvec2(local) / local.z, -limit, limit);
    box = {glm::min(box.low, tangent), glm::max(box.high, tangent)};
  }
  return box;
}

std::vector<LensFaces::Face> cover_field(const Projection& lens) {
  const std::vector<dvec3> directions = sample_field(lens);
  const bool needs_cube = std::ranges::any_of(directions, [](dvec3 direction) {
    return std::max(std::abs(direction.x), std::abs(direction.y)) > widest_pinhole * direction.z;
  });
  // At a cube's edge, the grid's directions may be a third of a tangent apart.
  const double limit = needs_cube ? 1 / LEAST_FACE_RATIO : widest_pinhole, slack = 0.35;
  std::array<Tangents, LensFaces::most> boxes;
  double area = 0;
  for (int number = 0; number < (needs_cube ? LensFaces::most : 1); ++number) {
    const dmat3 axes = face_axes(number);
    if (tangents_on(axes, directions, limit, slack / 4).empty()) continue;
    const Tangents& box = boxes[number] = tangents_on(axes, directions, limit, slack);
    area += (box.high.x - box.low.x) * (box.high.y - box.low.y);
  }
  const double most_focal = std::sqrt(most_face_pixels * lens.size.width * lens.size.height / std::max(area, 1e-30));
  const double focal = std::min(std::max(lens.focal.x, lens.focal.y), most_focal);

  std::vector<LensFaces::Face> faces;
  for (int number = 0; number < LensFaces::most; ++number) {
    const auto& [low, high] = boxes[number];
    if (boxes[number].empty()) continue;
    // The field's edge bulges a little between two of its directions.
    const dvec2 margin = face_margin_pixels + 0.005 * focal * (high - low);
    const dvec2 size = glm::ceil(focal * (high - low) + 2.0 * margin);
    Projection pinhole = lens;
    pinhole.axes = face_axes(number);
    pinhole.size = {static_cast<int>(size.x), static_cast<int>(size.y)};
    pinhole.focal = dvec2(focal);
    pinhole.center = margin - focal * low;
    pinhole.skew = 0;
    pinhole.distortion = {};
    // A wide lens's near plane is a sphere, which this must lie within.
    if (optics::is_wide(lens.distortion)) pinhole.near_plane /= glm::length(dvec3(glm::max(-low, high), 1));
    faces.push_back({number, pinhole});
  }
  return faces;
}

}  // namespace

std::vector<LensFaces::Face> LensFaces::of(const Projection& camera) {
  Projection lens = camera;
  lens.origin = dvec3(0);
  lens.axes = dmat3(1);
  lens.aperture_radius = lens.inverse_focus = 0;
  if (lens != lens_) {
    faces_ = cover_field(lens);
    lens_ = lens;
  }
  std::vector<Face> posed = faces_;
  for (auto& [number, pinhole] : posed) {
    pinhole.origin = camera.origin;
    pinhole.axes = camera.axes * pinhole.axes;
    pinhole.aperture_radius = camera.aperture_radius;
    pinhole.inverse_focus = camera.inverse_focus;
    pinhole.part_of = camera.body();
  }
  return posed;
}

void add_resampled(gpu::FrameGraph& graph, const Projection& camera, const Projection& face, bool is_of_cube,
                   gpu::ImageId face_light, gpu::ImageId light) {
  graph.section("lens");
  View view = make_view(face);
  view.axes = glm::transpose(camera.axes) * face.axes;
  graph.compute(shaders::resample_face)
      .read("face_light", face_light)
      .write("light", light)
      .constants(lens_model_of(camera), view, std::uint32_t{is_of_cube})
      .cover(light);
}

}  // namespace rushlight::realtime
