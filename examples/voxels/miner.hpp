#pragma once

#include <rushlight/scene.hpp>

#include "terrain.hpp"

namespace voxels {

/// A figure of boxes that walks round and round by the road.
class Miner {
 public:
  explicit Miner(Scene& scene) : scene_(scene) {
    const auto add_box = [&](ObjectId parent, Point middle, Vec3 size, Color color) {
      scene.add(Object{.mesh = scene.add(Box{size}),
                       .material = scene.add(Material{.base_color = color, .roughness = 0.8f}),
                       .transform = {middle},
                       .parent = parent,
                       .cast_shadows = CastShadows::dynamic_caster});
    };
    constexpr Color skin{0.7f, 0.42f, 0.28f}, shirt{0.55f, 0.06f, 0.04f}, trousers{0.04f, 0.07f, 0.22f};
    add_box(body_, {0, 1.1, 0}, {0.5f, 0.7f, 0.26f}, shirt);
    add_box(body_, {0, 1.65, 0}, {0.4f, 0.4f, 0.4f}, skin);
    add_box(body_, {0, 1.85, -0.03}, {0.46f, 0.14f, 0.52f}, {0.85f, 0.6f, 0.03f});
    for (const double side : {-1, 1}) {
      add_box(body_, {0.09 * side, 1.68, -0.2}, {0.06f, 0.06f, 0.02f}, {0.01f, 0.01f, 0.01f});
      limbs_.push_back(scene.add(Object{.transform = {{0.35 * side, 1.38, 0}}, .parent = body_}));
      add_box(limbs_.back(), {0, -0.28, 0}, {0.19f, 0.68f, 0.2f}, skin);
      limbs_.push_back(scene.add(Object{.transform = {{0.125 * side, 0.75, 0}}, .parent = body_}));
      add_box(limbs_.back(), {0, -0.375, 0}, {0.23f, 0.75f, 0.24f}, trousers);
    }
  }

  void pose(Terrain& terrain, double seconds) {
    const double angle = 0.6 * seconds;
    Point place{9 + 2.2 * std::cos(angle), 31, 3.6 - 2.2 * std::sin(angle)};
    place.y = terrain.floor_under(cell_at(place))[1];
    scene_.set_transform(body_, {place, Rotation::about({0, 1, 0}, static_cast<float>(std::fmod(angle, 2 * pi)))});
    const auto swing = static_cast<float>(0.6 * std::sin(6 * seconds));
    const Rotation ahead = Rotation::about({1, 0, 0}, swing), behind = Rotation::about({1, 0, 0}, -swing);
    scene_.set_transforms(limbs_, {.rotations = std::array{ahead, behind, behind, ahead}});
  }

 private:
  Scene& scene_;
  ObjectId body_ = scene_.add(Object{});
  std::vector<ObjectId> limbs_;
};

}  // namespace voxels
