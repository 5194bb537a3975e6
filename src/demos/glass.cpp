// After Whitted 1980: spheres that reflect and refract a chequered floor.
#include <algorithm>

#include "demos/demos.hpp"

namespace rushlight::demos {
namespace {

/// Two squares by two. They are many texels wide, so that filtering leaves their edges crisp.
Texture chequers() {
  constexpr int side = 256;
  constexpr std::uint8_t tiles[2][4] = {{226, 220, 206, 255}, {52, 56, 68, 255}};
  Texture texture{Image({side, side}, 4, PixelType::uint8)};
  auto next = texture.image.values<std::uint8_t>().begin();
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) next = std::ranges::copy(tiles[(x < side / 2) != (y < side / 2)], next).out;
  }
  return texture;
}

void add_ball(Scene& scene, const Material& material, double x, double z, float radius) {
  scene.add(Object{.mesh = scene.add(Sphere{radius}),
                   .material = scene.add(material),
                   .transform = {{x, radius, z}},
                   .name = material.name});
}

Material solid_glass(Color tint, const char* name) {
  return {.base_color = {1, 1, 1},
          .roughness = 0,
          .transmission = 1,
          .thickness = 1,
          .attenuation_color = tint,
          .attenuation_distance = 0.6f,
          .name = name};
}

}  // namespace

Demo glass() {
  Scene scene;
  constexpr float floor_side = 60;
  const TextureMap tiles{.texture = scene.add(chequers()), .scale = {floor_side / 1.2f, floor_side / 1.2f}};
  const Material floor{.base_color = {1, 1, 1}, .roughness = 1, .specular = 0, .base_color_map = tiles};
  scene.add(Object{.mesh = scene.add(Quad{{floor_side, floor_side}}),
                   .material = scene.add(floor),
                   .transform = {.rotation = Rotation::about({0, 1, 0}, radians(25))},
                   .name = "floor"});

  add_ball(scene, solid_glass({0.96f, 0.99f, 0.98f}, "glass"), 0, 0.3, 0.7f);
  add_ball(scene, {.base_color = {0.95f, 0.95f, 0.95f}, .metallic = 1, .roughness = 0, .name = "mirror"}, -1.75, -0.7,
           0.8f);
  add_ball(scene, {.base_color = {0.75f, 0.06f, 0.04f}, .metallic = 0.5f, .roughness = 0, .name = "half mirror"}, 1.65,
           -0.4, 0.65f);
  add_ball(scene, solid_glass({0.15f, 0.55f, 0.9f}, "blue glass"), 1.05, 1.35, 0.3f);
  add_ball(scene, {.base_color = {1, 0.77f, 0.34f}, .metallic = 1, .roughness = 0, .name = "gold"}, -1.0, 1.2, 0.28f);

  scene.add(RectangleLight{.position = {-3, 5, 2.5},
                           .direction = {3, -5, -2.5f},
                           .size = {2, 1.4f},
                           .luminance = 4200,
                           .color = {1, 0.92f, 0.8f}});
  scene.add(SphereLight{.position = {4, 3.6, -2.5}, .radius = 0.45f, .luminance = 5000, .color = {0.7f, 0.83f, 1}});
  scene.add(Camera::looking_at({0, 2.1, 5.6}, {0, 0.45, 0}, Perspective{radians(32)}));
  scene.settings().set("environment.color", "9,12,18");
  scene.settings().set("exposure", 6.5);
  return {std::move(scene)};
}

}  // namespace rushlight::demos
