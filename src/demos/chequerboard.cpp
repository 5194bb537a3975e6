#include "demos/chequerboard.hpp"

#include "demos/kit.hpp"

namespace rushlight::demos {

dvec3 Chequerboard::middle_of(ivec2 room) const {
  const dvec2 middle = (dvec2(room) + 0.5 - side / 2.0) * double{pitch};
  return {middle.x, 0, middle.y};
}

Scene Chequerboard::build() const {
  Scene scene;
  const MaterialId paint = scene.add(Material{.base_color = {albedo, albedo, albedo}, .specular = 0});
  const float width = pitch * static_cast<float>(side);
  scene.add(Object{.mesh = scene.add(Quad{{width, width}}), .material = paint});

  // A row of rooms is one mesh: the wall along its far side, and those between its rooms.
  constexpr float half_wall = wall_thickness / 2, sunk = -0.1f;
  PropBuilder builder;
  const auto add_long_wall = [&] {
    builder.box(paint, {-width / 2 - half_wall, sunk, -half_wall}, {width / 2 + half_wall, wall_height, half_wall});
  };
  add_long_wall();
  builder.build(scene).place(scene, at({0, 0, width / 2}));
  add_long_wall();
  for (int wall = 0; wall <= side; ++wall) {
    const float x = pitch * static_cast<float>(wall) - width / 2;
    builder.box(paint, {x - half_wall, sunk, 0}, {x + half_wall, wall_height, pitch});
  }
  const Prop walls = builder.build(scene);

  for (int row = 0; row < side; ++row) {
    walls.place(scene, at({0, 0, pitch * static_cast<float>(row) - width / 2}));
    for (int column = 0; column < side; ++column) {
      if (!is_lit({column, row})) continue;
      scene.add(
          PointLight{.position = to_point(middle_of({column, row}) + dvec3(0, lamp_height, 0)), .intensity = candela});
    }
  }
  scene.settings().set("indirect", "off");
  return scene;
}

Camera Chequerboard::camera_over(double rooms) {
  constexpr float fov = radians(30);  // Narrow, so that walls hide little of the floors.
  const double height = rooms * pitch / 2 / std::tan(fov / 2);
  return Camera::looking_at({0, height, 0}, {0, 0, 0}, Perspective{fov}, {0, 0, -1});
}

std::optional<ivec2> Chequerboard::floor_reached(dvec3 origin, dvec3 direction) const {
  if (direction.y >= 0) return std::nullopt;
  const auto room_at = [&](double height) -> std::optional<ivec2> {
    const dvec3 point = origin + direction * ((height - origin.y) / direction.y);
    const dvec2 place = dvec2(point.x, point.z) / double{pitch} + side / 2.0;
    const dvec2 from_middle = glm::abs(glm::fract(place) - 0.5) * double{pitch};
    const bool is_on_board = std::min(place.x, place.y) >= 0 && std::max(place.x, place.y) < side;
    if (!is_on_board || std::max(from_middle.x, from_middle.y) > (pitch - wall_thickness) / 2) return std::nullopt;
    return ivec2(place);
  };
  const std::optional<ivec2> room = room_at(0);
  return room == room_at(wall_height) ? room : std::nullopt;
}

}  // namespace rushlight::demos
