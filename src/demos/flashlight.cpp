// A walk down a dark, colonnaded hall with coloured drapes, by the light of a torch.
#include "core/random.hpp"
#include "demos/demos.hpp"
#include "demos/kit.hpp"

namespace rushlight {

void add_flashlight(Scene& scene) {
  // Held low and to the right, so that its shadows show.
  scene.add(SpotLight{.position = {0.28, -0.24, -0.1},
                      .direction = {-0.045f, 0.035f, -1},
                      .intensity = 2500,
                      .color = {1, 0.95f, 0.86f},
                      .range = 45,
                      .inner_angle = radians(20),
                      .outer_angle = radians(27),
                      .radius = 0.015f,
                      .on_camera = true,
                      .cookie = scene.add(lens_cookie())});
  scene.settings().set("fog.density", "0.006");
  scene.settings().set("fog.anisotropy", "0.5");
  // The meter would brighten the dark round the beam until the beam burned out.
  scene.settings().set("exposure.compensation", "-1.2");
  scene.settings().set("particles.count", "131072");
}

namespace demos {
namespace {

constexpr int hall_bays = 9;
constexpr float hall_bay = 3.6f;
constexpr float colonnade_x = 2.7f;
constexpr float hall_x = 5.6f;
constexpr float column_height = 4.6f;

/// Cloth that hangs in folds in the plane x = 0, from y = 0 down.
Mesh make_drape(Random& random) {
  constexpr std::uint32_t across = 120, down = 24;
  const float phase = random.between(0, 6), gather = random.between(0.15f, 0.5f);
  const auto point = [&](float u, float v) {
    const float fold = std::sin(46 * u + phase + 2 * std::sin(9 * u + 2 * v)) * (0.03f + 0.08f * v);
    return vec3(fold, -4.1f * v, (u - 0.5f) * 2.7f * (1 - gather * std::sin(2.2f * v)));
  };
  Mesh mesh;
  for (std::uint32_t row = 0; row <= down; ++row) {
    for (std::uint32_t column = 0; column <= across; ++column) {
      const float u = static_cast<float>(column) / across, v = static_cast<float>(row) / down;
      const auto here = static_cast<std::uint32_t>(mesh.positions.size());
      mesh.positions.push_back(to_vec3(point(u, v)));
      mesh.normals.push_back(
          to_vec3(glm::normalize(glm::cross(point(u + 1e-3f, v) - point(u, v), point(u, v + 1e-3f) - point(u, v)))));
      if (row < down && column < across) {
        mesh.indices.insert(mesh.indices.end(),
                            {here, here + 1, here + across + 2, here, here + across + 2, here + across + 1});
      }
    }
  }
  return mesh;
}

Prop make_bay(Scene& scene, MaterialId stone, MaterialId floor, MaterialId bronze) {
  constexpr float end = hall_bay / 2;
  PropBuilder bay;
  bay.box(floor, {-hall_x, -0.2f, -end}, {hall_x, 0, end});
  bay.box(stone, {-hall_x, 6.4f, -end}, {hall_x, 6.6f, end});
  bay.box(stone, {-hall_x, 5.9f, end - 0.5f}, {hall_x, 6.4f, end});
  const Mesh column = lathe({{0.46f, 0.2f},
                             {0.48f, 0.28f},
                             {0.44f, 0.36f},
                             {0.36f, 0.4f},
                             {0.4f, 0.48f},
                             {0.33f, 0.55f},
                             {0.33f, 0.55f},
                             {0.33f, 1.8f},
                             {0.28f, 4},
                             {0.28f, 4},
                             {0.33f, 4.06f},
                             {0.29f, 4.12f},
                             {0.34f, 4.25f},
                             {0.46f, 4.4f}},
                            48);
  const Mesh urn = lathe({{0.16f, 0},
                          {0.06f, 0.08f},
                          {0.2f, 0.25f},
                          {0.27f, 0.45f},
                          {0.22f, 0.62f},
                          {0.11f, 0.72f},
                          {0.18f, 0.84f},
                          {0, 0.8f}},
                         40);
  for (const float side : {-1.0f, 1.0f}) {
    const vec3 foot(side * colonnade_x, 0, end);
    bay.add(stone, column, at(foot));
    for (const float y : {0.0f, column_height - 0.2f})
      bay.box(stone, foot + vec3(-0.52f, y, -0.52f), foot + vec3(0.52f, y + 0.2f, 0.52f));
    bay.box(stone, {foot.x - 0.4f, column_height, -end}, {foot.x + 0.4f, 5.9f, end});
    bay.box(stone, {side * hall_x, 0, -end}, {side * (hall_x + 0.3f), 6.4f, end});
    bay.box(stone, {side * 1.45f, 0, end - 0.25f}, {side * 1.95f, 0.85f, end + 0.25f});
    bay.add(bronze, urn, at({side * 1.7f, 0.85f, end}));
  }
  return bay.build(scene);
}

}  // namespace

Demo flashlight() {
  Demo demo;
  Scene& scene = demo.scene;
  Random random(4);
  const TextureId mottle =
      add_texture(scene, 512, [](vec2 uv) { return vec4(vec3(0.66f + 0.4f * tiling_noise(uv, 6, 7, 21)), 1); });
  const TextureId pits = add_normal_map(scene, 512, [](vec2 uv) { return 0.004f * tiling_noise(uv, 24, 4, 22); });
  const TextureId chequer = add_texture(scene, 512, [](vec2 uv) {
    return vec4(vec3(((uv.x < 0.5f) == (uv.y < 0.5f) ? 0.9f : 0.5f) * (0.75f + 0.3f * tiling_noise(uv, 5, 7, 23))), 1);
  });
  const MaterialId stone = scene.add(Material{.base_color = {0.66f, 0.61f, 0.52f},
                                              .roughness = 0.85f,
                                              .base_color_map = tiled(mottle, 2.5f),
                                              .normal_map = tiled(pits, 2)});
  const MaterialId floor = scene.add(
      Material{.base_color = {0.62f, 0.6f, 0.56f}, .roughness = 0.22f, .base_color_map = tiled(chequer, 1.8f)});
  const Prop bay = make_bay(scene, stone, floor,
                            scene.add(Material{.base_color = {0.7f, 0.45f, 0.2f}, .metallic = 1, .roughness = 0.38f}));
  std::vector<MaterialId> cloths;
  for (const Color dye : {Color{0.7f, 0.03f, 0.03f}, Color{0.04f, 0.16f, 0.62f}, Color{0.05f, 0.45f, 0.12f}}) {
    cloths.push_back(scene.add(Material{.base_color = dye, .roughness = 0.8f, .double_sided = true}));
  }
  for (int number = -1; number < hall_bays; ++number) {
    const float z = -hall_bay * static_cast<float>(number);
    bay.place(scene, at({0, 0, z}));
    const float side = number % 2 == 0 ? 1 : -1;
    scene.add(Object{.mesh = scene.add(make_drape(random)),
                     .material = cloths[(number + 2) % 3],
                     .transform = at({side * colonnade_x, column_height, z})});
  }
  PropBuilder ends;
  for (const float z : {1.5f * hall_bay, (0.5f - hall_bays) * hall_bay})
    ends.box(stone, {-hall_x, 0, z - 0.1f}, {hall_x, 6.4f, z + 0.1f});
  ends.build(scene).place(scene, {});

  add_flashlight(scene);
  demo.animate = [camera = scene.add(Camera{})](Scene& moving, double seconds) {
    const double z = 1.5 - 11 * (1 - std::cos(0.09 * seconds));
    const double turn = 0.5 * std::cos(0.45 * seconds);
    const double y = 1.65 + 0.015 * std::sin(5 * seconds);
    moving.set(camera, Camera::looking_at({0.4, y, z}, {0.4 - std::sin(turn), y - 0.04, z - std::cos(turn)},
                                          Perspective{radians(55)}));
  };
  demo.animate(scene, 0);
  return demo;
}

}  // namespace demos
}  // namespace rushlight
