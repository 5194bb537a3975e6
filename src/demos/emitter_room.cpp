// A furnished room whose only light is a glowing cube of 5 cm.
#include "demos/demos.hpp"
#include "demos/furniture.hpp"

namespace rushlight::demos {
namespace {

constexpr float table_top = 0.75f;

}  // namespace

Demo emitter_room() {
  Demo demo;
  Scene& scene = demo.scene;
  const auto paint = [&](Color color, float roughness) {
    return scene.add(Material{.base_color = color, .roughness = roughness});
  };
  const MaterialId boards = add_floorboards(scene);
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
