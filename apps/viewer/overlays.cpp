// Lines that show what lights reach.
#include <cmath>

#include "editor.hpp"

namespace rushlight::viewer {
namespace {

void draw_circle(const Viewport& viewport, dvec3 middle, dvec3 across, dvec3 up, ImU32 color) {
  constexpr int sides = 48;
  const auto corner = [&](int index) {
    const double angle = 2.0 * pi * index / sides;
    return middle + across * std::cos(angle) + up * std::sin(angle);
  };
  for (int side = 0; side < sides; ++side) viewport.draw_line(corner(side), corner(side + 1), color);
}

/// From the tip to each corner of a polygon, and round it.
void draw_pyramid(const Viewport& viewport, dvec3 tip, dvec3 middle, dvec3 across, dvec3 up, ImU32 color) {
  const dvec3 corners[] = {middle - across - up, middle + across - up, middle + across + up, middle - across + up};
  for (int corner = 0; corner < 4; ++corner) {
    viewport.draw_line(tip, corners[corner], color);
    viewport.draw_line(corners[corner], corners[(corner + 1) % 4], color);
  }
}

}  // namespace

void draw_light_volume(const Viewport& viewport, const Light& light, ImU32 color) {
  const LightPose pose = pose_of(viewport.scene, light);
  if (!pose.position) return;
  const dvec3 at = *pose.position;
  const double token = std::abs(viewport.pixel_size_at(at)) * handle_radius() * 10;  // For what has no end.
  std::visit(
      [&](const auto& any) {
        if constexpr (requires { any.outer_angle; }) {
          const dmat3 axes = axes_facing(*pose.direction, {0, 1, 0});
          const double length = std::isinf(any.range) ? token : any.range, radius = length * std::sin(any.outer_angle);
          const dvec3 middle = at + *pose.direction * (length * std::cos(any.outer_angle));
          draw_circle(viewport, middle, axes[0] * radius, axes[1] * radius, color);
          for (const dvec3 side : {axes[0], -axes[0], axes[1], -axes[1]})
            viewport.draw_line(at, middle + side * radius, color);
        } else if constexpr (requires { any.range; }) {
          for (int axis = 0; axis < 3 && !std::isinf(any.range); ++axis) {
            const dmat3 axes(any.range);
            draw_circle(viewport, at, axes[axis], axes[(axis + 1) % 3], color);
          }
        }
        if constexpr (requires { any.size; }) {
          const dmat3 parent = any.parent ? to_affine(viewport.scene.world_matrix(any.parent)).linear : dmat3(1);
          const dmat3 axes = axes_facing(*pose.direction, parent * dvec3(to_glm(any.up)));
          draw_pyramid(viewport, at, at, axes[0] * (any.size.x / 2.0), axes[1] * (any.size.y / 2.0), color);
          viewport.draw_line(at, at + *pose.direction * token, color);
        }
      },
      light);
}

}  // namespace rushlight::viewer
