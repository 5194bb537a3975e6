// A furnished room whose only light is a glowing cube of 5 cm.
#include "core/random.hpp"
#include "demos/demos.hpp"
#include "demos/kit.hpp"

namespace rushlight::demos {
namespace {

constexpr float table_top = 0.75f;

/// Under the corners of a rectangle round the origin.
void add_legs(PropBuilder& prop, MaterialId wood, vec2 half_size, float height, float radius) {
  for (const vec2 corner : {vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, 1)}) {
    const vec2 foot = corner * half_size;
    prop.rod(wood, {foot.x, 0, foot.y}, {foot.x, height, foot.y}, radius, 16);
  }
}

/// It faces +Z.
Prop make_chair(Scene& scene, MaterialId wood) {
  PropBuilder chair;
  add_legs(chair, wood, {0.19f, 0.19f}, 0.44f, 0.018f);
  chair.box(wood, {-0.22f, 0.44f, -0.22f}, {0.22f, 0.47f, 0.22f});
  for (const float x : {-0.19f, -0.095f, 0.0f, 0.095f, 0.19f})
    chair.rod(wood, {x, 0.46f, -0.19f}, {x, 0.92f, -0.25f}, 0.012f);
  chair.box(wood, {-0.22f, 0.9f, -0.265f}, {0.22f, 0.97f, -0.235f});
  return chair.build(scene);
}

/// Its back is in z = 0.
Prop make_bookcase(Scene& scene, MaterialId wood, std::span<const MaterialId> covers) {
  Random random(2);
  PropBuilder bookcase;
  for (const float x : {-0.7f, 0.7f}) bookcase.box(wood, {x - 0.015f, 0, 0}, {x + 0.015f, 1.95f, 0.32f});
  for (const float y : {0.1f, 0.55f, 1.0f, 1.45f, 1.9f}) {
    bookcase.box(wood, {-0.7f, y - 0.025f, 0}, {0.7f, y, 0.3f});
    for (float x = -0.67f; x < 0.6f && y < 1.9f; x += random.chance(0.12f) ? 0.2f : 0.055f) {
      const MaterialId cover = covers[random.below(covers.size())];
      bookcase.box(cover, {x, y, 0.03f}, {x + 0.05f, y + random.between(0.2f, 0.33f), random.between(0.18f, 0.26f)});
    }
  }
  return bookcase.build(scene);
}

}  // namespace

Demo emitter_room() {
  Demo demo;
  Scene& scene = demo.scene;
  const auto paint = [&](Color color, float roughness) {
    return scene.add(Material{.base_color = color, .roughness = roughness});
  };
  const TextureId grain = add_texture(scene, 256, [](vec2 uv) {
    const float board = Random(static_cast<int>(uv.x * 8)).between(0.8f, 0.95f);
    return vec4(vec3(board * (0.8f + 0.25f * tiling_noise(uv * vec2(8, 1), 4, 4, 1))), 1);
  });
  const MaterialId boards =
      scene.add(Material{.base_color = {0.6f, 0.4f, 0.22f}, .roughness = 0.45f, .base_color_map = tiled(grain, 1.2f)});
  const MaterialId plaster = paint({0.7f, 0.68f, 0.62f}, 0.9f), wood = paint({0.35f, 0.18f, 0.08f}, 0.4f);
  const std::array colors{paint({0.55f, 0.06f, 0.04f}, 0.6f), paint({0.05f, 0.18f, 0.45f}, 0.3f),
                          paint({0.1f, 0.35f, 0.15f}, 0.7f), paint({0.75f, 0.6f, 0.25f}, 0.7f)};

  PropBuilder room;
  room.box(boards, {-2.6f, -0.1f, -2.1f}, {2.6f, 0, 3.6f});
  room.box(plaster, {-2.6f, 2.6f, -2.1f}, {2.6f, 2.7f, 3.6f});
  for (const float x : {-2.6f, 2.5f}) room.box(plaster, {x, 0, -2.1f}, {x + 0.1f, 2.6f, 3.6f});
  for (const float z : {-2.1f, 3.5f}) room.box(plaster, {-2.6f, 0, z}, {2.6f, 2.6f, z + 0.1f});
  add_legs(room, wood, {0.62f, 0.34f}, table_top - 0.04f, 0.03f);
  room.box(wood, {-0.7f, table_top - 0.04f, -0.42f}, {0.7f, table_top, 0.42f});
  room.add(colors[1],
           lathe({{0.05f, 0}, {0.09f, 0.08f}, {0.08f, 0.17f}, {0.03f, 0.26f}, {0.045f, 0.32f}, {0, 0.3f}}, 32),
           at({-0.3f, table_top, -0.1f}));
  room.add(plaster, Cylinder{0.04f, 0.09f, 24}, at({0.15f, table_top + 0.045f, 0.2f}));
  room.add(colors[0], Box{{0.22f, 0.04f, 0.3f}}, at({0.42f, table_top + 0.02f, -0.05f}, 0.4f));
  room.add(colors[0], Sphere{0.16f}, at({1.35f, 0.16f, -0.7f}));
  room.add(colors[3], Box{{0.5f, 0.4f, 0.4f}}, at({1.9f, 0.2f, -1.5f}, 0.3f));
  room.add(colors[2], Box{{0.3f, 0.25f, 0.3f}}, at({1.9f, 0.525f, -1.5f}, -0.2f));
  room.box(colors[1], {0.5f, 1.3f, -2}, {1.4f, 1.9f, -1.96f});
  room.build(scene).place(scene, {});
  make_bookcase(scene, wood, colors).place(scene, at({-1.3f, 0, -2}));
  const Prop chair = make_chair(scene, wood);
  chair.place(scene, at({0.1f, 0, -0.75f}, 0.15f));
  chair.place(scene, at({-1.15f, 0, 0.1f}, 1.3f));

  // About 100 cd: a cube shows a face and a half, on average.
  const MaterialId glow = scene.add(Material{.base_color = {}, .emission = {30000, 26000, 20000}});
  scene.add(Object{
      .mesh = scene.add(Box{{0.05f, 0.05f, 0.05f}}), .material = glow, .transform = at({0.7f, 1.7f, 0.5f}, 0.5f)});

  scene.add(Camera::looking_at({-0.4, 1.55, 2.6}, {0.05, 0.85, -0.6}, Perspective{radians(55)}));
  scene.settings().set("indirect", "off");
  return demo;
}

}  // namespace rushlight::demos
