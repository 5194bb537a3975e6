// A furnished room that the sun and the sky light through two windows. Nearly all that it shows is bounce light.
#include "demos/demos.hpp"
#include "demos/furniture.hpp"

namespace rushlight::demos {
namespace {

// The inside runs from minus these to plus these, in x and z.
constexpr vec2 half_inside{2.6f, 3.0f};
constexpr float headroom = 2.7f, wall_depth = 0.2f, sill = 0.8f, lintel = 2.3f, dining_height = 0.75f;

/// The windows are in the wall at -X.
void add_shell(PropBuilder& room, MaterialId boards, MaterialId plaster, MaterialId accent, MaterialId trim) {
  const float x = half_inside.x, z = half_inside.y, out_x = x + wall_depth, out_z = z + wall_depth;
  room.box(boards, {-out_x, -0.1f, -out_z}, {out_x, 0, out_z});
  room.box(plaster, {-out_x, headroom, -out_z}, {out_x, headroom + 0.1f, out_z});
  room.box(accent, {x, 0, -out_z}, {out_x, headroom, out_z});
  for (const float near : {-out_z, z}) room.box(plaster, {-x, 0, near}, {x, headroom, near + wall_depth});
  room.box(plaster, {-out_x, 0, -out_z}, {-x, sill, out_z});
  room.box(plaster, {-out_x, lintel, -out_z}, {-x, headroom, out_z});
  for (const vec2 pier : {vec2(-out_z, -2.2f), vec2(-0.7f, 0.3f), vec2(1.8f, out_z)})
    room.box(plaster, {-out_x, sill, pier.x}, {-x, lintel, pier.y});
  for (const float first : {-2.2f, 0.3f}) {
    room.box(trim, {-out_x, sill, first - 0.05f}, {0.06f - x, sill + 0.03f, first + 1.55f});
    for (const float along : {0.0f, 0.73f, 1.46f})
      room.box(trim, {-x - 0.15f, sill, first + along}, {-x - 0.1f, lintel, first + along + 0.04f});
    for (const float y : {1.3f, 1.8f, lintel - 0.04f})
      room.box(trim, {-x - 0.145f, y, first}, {-x - 0.105f, y + 0.04f, first + 1.5f});
  }
  for (const float y : {0.0f, headroom - 0.1f}) {
    room.box(trim, {-x, y, -z}, {x, y + 0.1f, 0.025f - z});
    for (const float side : {-x, x - 0.025f}) room.box(trim, {side, y, 0.025f - z}, {side + 0.025f, y + 0.1f, z});
  }
}

/// It faces +Z.
Prop make_sofa(Scene& scene, MaterialId cloth, MaterialId cushions, MaterialId wood) {
  PropBuilder sofa;
  add_legs(sofa, wood, {0.9f, 0.35f}, 0.14f, 0.03f);
  sofa.box(cloth, {-0.86f, 0.14f, -0.42f}, {0.86f, 0.3f, 0.42f});
  sofa.box(cloth, {-0.86f, 0.3f, -0.42f}, {0.86f, 0.85f, -0.24f});
  for (const float side : {-1.0f, 1.0f}) {
    sofa.box(cloth, {0.93f * side - 0.07f, 0.14f, -0.43f}, {0.93f * side + 0.07f, 0.58f, 0.43f});
    sofa.rod(cloth, {0.93f * side, 0.58f, -0.44f}, {0.93f * side, 0.58f, 0.44f}, 0.09f, 24);
    sofa.box(cloth, {0.43f * side - 0.42f, 0.3f, -0.24f}, {0.43f * side + 0.42f, 0.45f, 0.45f});
    Transform leaning = at({0.58f * side, 0.62f, -0.13f}, -0.3f * side);
    leaning.scale = {1, 0.9f, 0.4f};
    sofa.add(cushions, Sphere{0.22f}, leaning);
  }
  return sofa.build(scene);
}

}  // namespace

Demo room() {
  Demo demo;
  Scene& scene = demo.scene;
  const auto paint = [&](Color color, float roughness, float metallic = 0) {
    return scene.add(Material{.base_color = color, .metallic = metallic, .roughness = roughness});
  };
  const MaterialId plaster = paint({0.72f, 0.7f, 0.65f}, 0.9f), trim = paint({0.8f, 0.8f, 0.78f}, 0.4f);
  const MaterialId wood = paint({0.3f, 0.15f, 0.07f}, 0.35f), brass = paint({0.9f, 0.65f, 0.3f}, 0.25f, 1);
  const std::array colors{paint({0.5f, 0.07f, 0.05f}, 0.9f), paint({0.07f, 0.17f, 0.35f}, 0.9f),
                          paint({0.25f, 0.4f, 0.3f}, 0.8f), paint({0.75f, 0.55f, 0.2f}, 0.8f)};
  const MaterialId lacquer =
      scene.add(Material{.base_color = {0.45f, 0.03f, 0.03f}, .roughness = 0.5f, .clearcoat = 1});

  PropBuilder fixed;
  add_shell(fixed, add_floorboards(scene), plaster, colors[2], trim);
  fixed.box(paint({0.15f, 0.22f, 0.1f}, 1), {-40, -0.3f, -40}, {40, -0.2f, 40});
  fixed.box(colors[0], {0.1f, 0, -1.9f}, {1.7f, 0.012f, 0.5f});
  // A mirror on the far wall, over a sideboard.
  fixed.box(brass, {-1.65f, 1.1f, -3}, {-0.35f, 2.15f, -2.97f});
  fixed.box(paint({0.9f, 0.9f, 0.9f}, 0, 1), {-1.6f, 1.15f, -2.98f}, {-0.4f, 2.1f, -2.965f});
  fixed.box(wood, {-1.8f, 0.1f, -2.97f}, {-0.2f, 0.85f, -2.55f});
  fixed.add(lacquer, lathe({{0.05f, 0}, {0.11f, 0.1f}, {0.1f, 0.2f}, {0.03f, 0.33f}, {0.05f, 0.4f}, {0, 0.38f}}, 32),
            at({-0.45f, 0.85f, -2.72f}));
  fixed.add(brass, Cylinder{0.14f, 0.03f, 32}, at({2.25f, 0.015f, -2.2f}));
  fixed.rod(brass, {2.25f, 0, -2.2f}, {2.25f, 1.6f, -2.2f}, 0.015f);
  fixed.add(trim, lathe({{0, 0.02f}, {0.22f, 0}, {0.22f, 0}, {0.14f, 0.3f}, {0.14f, 0.3f}, {0, 0.3f}}, 32),
            at({2.25f, 1.45f, -2.2f}));
  fixed.box(colors[3], {2.57f, 1.3f, -1.3f}, {2.6f, 2.0f, -0.2f});
  fixed.build(scene).place(scene, {});

  PropBuilder table;
  add_legs(table, wood, {0.38f, 0.58f}, dining_height - 0.04f, 0.03f);
  table.box(wood, {-0.45f, dining_height - 0.04f, -0.65f}, {0.45f, dining_height, 0.65f});
  table.add(brass, Torus{0.06f, 0.012f}, at({0.1f, dining_height + 0.012f, 0.3f}));
  table.add(scene.add(Material{.base_color = {1, 1, 1}, .roughness = 0, .transmission = 1, .thickness = 0.24f}),
            Sphere{0.12f}, at({0.1f, dining_height + 0.128f, 0.3f}));
  table.add(colors[1], Box{{0.22f, 0.04f, 0.3f}}, at({-0.1f, dining_height + 0.02f, -0.25f}, 0.4f));
  table.build(scene).place(scene, at({-1.1f, 0, -0.2f}));
  const Prop chair = make_chair(scene, wood);
  chair.place(scene, at({-1.1f, 0, -1.15f}, 0.1f));
  chair.place(scene, at({-1.85f, 0, -0.1f}, 1.4f));
  make_sofa(scene, colors[1], colors[3], wood).place(scene, at({2.12f, 0, -0.7f}, -pi / 2));
  make_bookcase(scene, wood, colors).place(scene, at({1.0f, 0, -2.97f}));

  scene.add(DirectionalLight{.direction = {0.75f, -0.5f, -0.35f},
                             .intensity = 60000,
                             .color = {1, 0.93f, 0.82f},
                             .angular_diameter = radians(0.53)});
  scene.settings().set("environment.color", "4000,4800,6500");
  scene.add(Camera::looking_at({-0.2, 1.45, 2.5}, {0, 1.1, -1.5}, Perspective{radians(55)}));
  return demo;
}

}  // namespace rushlight::demos
