#pragma once

#include <cmath>

#include <rushlight/scene.hpp>

namespace voxels {

using namespace rushlight;

/// A person of boxes, who swings arms and legs.
class Figure {
 public:
  Figure(Scene& scene, Color shirt, std::uint32_t layers) : scene_(scene), body_(scene.add(Object{.layers = layers})) {
    const auto add_box = [&](ObjectId parent, Point middle, Vec3 size, Color color) {
      scene.add(Object{.mesh = scene.add(Box{size}),
                       .material = scene.add(Material{.base_color = color, .roughness = 0.8f}),
                       .transform = {middle},
                       .parent = parent,
                       .cast_shadows = CastShadows::dynamic_caster});
    };
    constexpr Color skin{0.7f, 0.42f, 0.28f}, trousers{0.04f, 0.07f, 0.22f};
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

  void pose(Point feet, float heading, double metres_walked) {
    scene_.set_transform(body_, {feet, Rotation::about({0, 1, 0}, heading)});
    const auto swing = static_cast<float>(0.6 * std::sin(3.5 * metres_walked));
    const Rotation ahead = Rotation::about({1, 0, 0}, swing), behind = Rotation::about({1, 0, 0}, -swing);
    scene_.set_transforms(limbs_, {.rotations = std::array{ahead, behind, behind, ahead}});
  }

 private:
  Scene& scene_;
  ObjectId body_;
  std::vector<ObjectId> limbs_;
};

}  // namespace voxels
