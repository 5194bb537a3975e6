// What stands and drives in the street.
#include "demos/street/street.hpp"

namespace rushlight::demos::streets {
namespace {

vec3 in_ball(Random& random) {
  for (;;) {
    const vec3 point{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
    if (glm::length(point) < 1 && glm::length(point) > 0.1f) return point;
  }
}

}  // namespace

Mesh rounded_block(vec3 half_size, float power, float taper, int segments) {
  Mesh mesh = tessellate(Sphere{1, segments});
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const vec3 on_ball = to_glm(mesh.positions[vertex]);
    const vec3 unit = on_ball / std::pow(glm::dot(glm::pow(glm::abs(on_ball), vec3(power)), vec3(1)), 1 / power);
    const vec3 slope = glm::sign(unit) * glm::pow(glm::abs(unit), vec3(power - 1));
    const float width = 1 - taper * unit.y;
    const vec3 normal(slope.x, slope.y * width + taper * (slope.x * unit.x + slope.z * unit.z), slope.z);
    mesh.positions[vertex] = to_vec3(unit * vec3(width, 1, width) * half_size);
    mesh.normals[vertex] = to_vec3(glm::normalize(normal / half_size));
  }
  return mesh;
}

Prop make_ground(Scene& scene, const Materials& materials) {
  constexpr float end = block_length / 2;
  PropBuilder ground;
  ground.add(materials.road, Quad{{2 * kerb_x, block_length}});
  for (const float side : {-1.0f, 1.0f}) {
    ground.box(materials.pavement, {side * (kerb_x + 0.2f), -0.1f, -end}, {side * (front_x + 0.3f), pavement_y, end});
    ground.add(materials.marking, Quad{{0.12f, block_length}}, at({side * 0.14f, 0.003f, 0}));
    for (int metre = 0; metre < static_cast<int>(block_length); ++metre) {
      const float z = static_cast<float>(metre) - end;
      ground.box(materials.stone, {side * kerb_x, -0.1f, z + 0.008f},
                 {side * (kerb_x + 0.2f), pavement_y + 0.01f, z + 0.992f});
      if (metre % 6 == 0) ground.add(materials.marking, Quad{{0.12f, 2.5f}}, at({side * 3.2f, 0.003f, z + 2}));
      if (metre % 3 != 1) continue;
      ground.add(materials.iron,
                 lathe({{0.08f, 0}, {0.06f, 0.1f}, {0.05f, 0.75f}, {0.075f, 0.8f}, {0.06f, 0.88f}, {0, 0.92f}}, 20),
                 at({side * (kerb_x + 0.4f), pavement_y, z + 0.5f}));
    }
  }
  return ground.build(scene);
}

Prop make_tree(Scene& scene, const Materials& materials, Random& random) {
  PropBuilder tree;
  tree.add(materials.bark, lathe({{0.24f, 0}, {0.15f, 0.3f}, {0.12f, 1.5f}, {0.11f, 2.9f}, {0, 3.4f}}, 14));
  const Mesh sprig = tessellate(Quad{{0.8f, 0.8f}});
  for (int bough = 0; bough < 14; ++bough) {
    const vec3 tip = vec3(0, 4.7f, 0) + glm::normalize(in_ball(random)) * vec3(1.25f, 1.2f, 1.5f);
    tree.rod(materials.bark, {0, random.between(2.3f, 3.1f), 0}, tip, 0.035f, 7);
    for (int count = 0; count < 22; ++count) {
      tree.add(
          materials.leaves, sprig,
          {to_point(tip + 0.7f * in_ball(random)), Rotation::about(to_vec3(in_ball(random)), random.between(0, pi))},
          true);
    }
  }
  return tree.build(scene);
}

Prop make_lamp_post(Scene& scene, const Materials& materials) {
  PropBuilder post;
  post.add(materials.iron,
           lathe({{0.17f, 0}, {0.16f, 0.3f}, {0.11f, 0.4f}, {0.1f, 1.1f}, {0.13f, 1.15f}, {0.07f, 1.3f}, {0.05f, 6.3f}},
                 24));
  const auto on_arm = [](int step) {
    const float angle = pi * static_cast<float>(step) / 12;
    return vec3(0, lamp_head.y + 0.25f * angle / pi + 0.6f * std::sin(angle), lamp_head.z / 2 * (1 - std::cos(angle)));
  };
  for (int step = 0; step < 12; ++step) post.rod(materials.iron, on_arm(step), on_arm(step + 1), 0.04f, 10);
  post.add(materials.iron, lathe({{0, 0.14f}, {0.3f, 0.12f}, {0.3f, 0.12f}, {0.12f, 0.26f}, {0, 0.3f}}, 24),
           at(lamp_head));
  return post.build(scene);
}

Prop make_car(Scene& scene, const Materials& materials, MaterialId paint) {
  PropBuilder car;
  car.add(paint, rounded_block({0.86f, 0.34f, 2.12f}, 5, 0.04f, 56), at({0, 0.58f, 0}));
  car.add(materials.dark_glass, rounded_block({0.8f, 0.5f, 1.36f}, 4.5f, 0.2f, 56), at({0, 0.9f, 0.25f}));
  car.add(paint, rounded_block({0.6f, 0.06f, 0.92f}, 4, 0, 24), at({0, 1.36f, 0.27f}));
  car.box(materials.rubber, {-0.4f, 0.42f, -2.14f}, {0.4f, 0.62f, -2});
  car.box(materials.marking, {-0.25f, 0.45f, 2}, {0.25f, 0.57f, 2.14f});
  for (const float side : {-1.0f, 1.0f}) {
    car.add(materials.lamp_glow, rounded_block({0.16f, 0.055f, 0.1f}, 3, 0, 12),
            at({side * headlight.x, headlight.y, -1.97f}));
    car.add(materials.tail_glow, rounded_block({0.22f, 0.045f, 0.1f}, 4, 0, 12), at({side * 0.52f, 0.74f, 1.98f}));
    car.rod(paint, {side * 0.8f, 0.88f, 0.3f}, {side * 0.61f, 1.35f, 0.3f}, 0.045f);
    for (const float z : {-1.3f, 1.3f}) {
      car.add(materials.rubber, rounded_block({0.33f, 0.13f, 0.33f}, 2.15f, 0, 24),
              {{side * 0.8, 0.33, z}, Rotation::about({0, 0, 1}, pi / 2)});
      car.rod(materials.chrome, {side * 0.8f, 0.33f, z}, {side * 0.925f, 0.33f, z}, 0.19f, 24);
    }
  }
  return car.build(scene);
}

}  // namespace rushlight::demos::streets
