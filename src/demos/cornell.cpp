// After Goral, Torrance, Greenberg and Battaile 1984: a two-metre room of matte surfaces, open towards +Z.
#include "demos/demos.hpp"

namespace rushlight::demos {

Demo cornell() {
  Scene scene;
  const auto matte = [&](Color color, const char* name) {
    return scene.add(Material{.base_color = color, .roughness = 1, .specular = 0, .name = name});
  };
  const MaterialId white = matte({0.73f, 0.73f, 0.73f}, "white");
  const MaterialId red = matte({0.65f, 0.05f, 0.05f}, "red");
  const MaterialId green = matte({0.12f, 0.45f, 0.15f}, "green");

  const MeshId panel = scene.add(Quad{{2, 2}});
  const auto add_wall = [&](MaterialId material, Point position, Rotation rotation, const char* name) {
    scene.add(Object{.mesh = panel, .material = material, .transform = {position, rotation}, .name = name});
  };
  add_wall(white, {0, 0, 0}, {}, "floor");
  add_wall(white, {0, 2, 0}, Rotation::about({1, 0, 0}, pi), "ceiling");
  add_wall(white, {0, 1, -1}, Rotation::about({1, 0, 0}, pi / 2), "back wall");
  add_wall(red, {-1, 1, 0}, Rotation::about({0, 0, 1}, -pi / 2), "left wall");
  add_wall(green, {1, 1, 0}, Rotation::about({0, 0, 1}, pi / 2), "right wall");

  const auto add_block = [&](Vec3 size, double x, double z, float turn, const char* name) {
    const Transform transform{{x, size.y / 2, z}, Rotation::about({0, 1, 0}, turn)};
    scene.add(Object{.mesh = scene.add(Box{size}), .material = white, .transform = transform, .name = name});
  };
  add_block({0.6f, 1.2f, 0.6f}, -0.33, -0.3, radians(17), "tall block");
  add_block({0.6f, 0.6f, 0.6f}, 0.35, 0.35, radians(-17), "short block");

  scene.add(
      RectangleLight{.position = {0, 1.995, 0}, .size = {0.5f, 0.4f}, .luminance = 4000, .color = {1, 0.86f, 0.68f}});
  scene.add(Camera::looking_at({0, 1, 3.7}, {0, 1, 0}, Perspective{0.7f}));
  scene.settings().set("exposure", 7.6);
  return {std::move(scene)};
}

}  // namespace rushlight::demos
