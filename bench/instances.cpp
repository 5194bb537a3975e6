// A field of small objects, all in view, and then all behind a wall.
#include <cmath>

#include <fmt/core.h>

#include "core/random.hpp"
#include "frames.hpp"

namespace rushlight::bench {
namespace {

constexpr int columns = 400;
constexpr int rows = 250;
constexpr int moving_one_in = 100;

/// A torus of 10 by 10 quads: 200 triangles.
Mesh make_ring() {
  constexpr std::uint32_t steps = 10;
  Mesh mesh;
  for (std::uint32_t vertex = 0; vertex < steps * steps; ++vertex) {
    const std::uint32_t round = vertex / steps;
    const std::uint32_t tube = vertex % steps;
    const float u = 2 * pi * static_cast<float>(round) / steps;
    const float v = 2 * pi * static_cast<float>(tube) / steps;
    const Vec3 normal{std::cos(v) * std::sin(u), std::sin(v), std::cos(v) * std::cos(u)};
    mesh.normals.push_back(normal);
    mesh.positions.push_back(
        {0.33f * std::sin(u) + 0.14f * normal.x, 0.14f * normal.y, 0.33f * std::cos(u) + 0.14f * normal.z});
    const auto at = [&](std::uint32_t across, std::uint32_t up) {
      return (round + across) % steps * steps + (tube + up) % steps;
    };
    mesh.indices.insert(mesh.indices.end(), {at(0, 0), at(1, 0), at(1, 1), at(0, 0), at(1, 1), at(0, 1)});
  }
  return mesh;
}

Demo make_field() {
  Demo demo;
  Scene& scene = demo.scene;
  Random random(3);
  const MeshId ring = scene.add(make_ring());
  std::vector<MaterialId> paints;
  for (int paint = 0; paint < 16; ++paint) {
    paints.push_back(scene.add(
        Material{.base_color = {random.between(0.1f, 0.9f), random.between(0.1f, 0.9f), random.between(0.1f, 0.9f)}}));
  }
  std::vector<std::pair<ObjectId, Transform>> moving;
  for (int index = 0; index < columns * rows; ++index) {
    const int row = index / columns;
    const Transform transform{
        {index % columns - columns / 2.0, 0, row - rows / 2.0},
        Rotation::about({random.between(-1, 1), 1, random.between(-1, 1)}, random.between(0, 2 * pi))};
    const ObjectId id = scene.add(Object{.mesh = ring, .material = paints[random.below(16)], .transform = transform});
    if (index % moving_one_in == 0) moving.emplace_back(id, transform);
  }
  scene.add(DirectionalLight{.direction = {-1, -2, -1}, .intensity = 1000});
  scene.add(Camera::looking_at({0, 210, 260}, {0, 0, 15}));
  scene.settings().set("environment.color", "20,25,35");
  turn_effects_off(scene.settings());
  demo.animate = [moving](Scene& field, double seconds) {
    for (auto [id, transform] : moving) {
      transform.position.y = 2 + 2 * std::sin(3 * seconds + transform.position.z);
      field.set_transform(id, transform);
    }
  };
  return demo;
}

}  // namespace

void instances(const Options& options, const Report& report) {
  Options own_view = options;
  own_view.camera.reset();
  Demo demo = make_field();
  for (const char* where : {"open", "hidden"}) {
    for (const char* rasterizer : {"compute", "hardware"}) {
      demo.scene.settings().set("rasterizer", rasterizer);
      time_frames(report, fmt::format("instances/{}/{}", where, rasterizer), demo, own_view, 120);
    }
    demo.scene.add(Object{.mesh = demo.scene.add(Box{{500, 190, 1}}), .transform = {{0, 95, 140}}});
  }
}

}  // namespace rushlight::bench
