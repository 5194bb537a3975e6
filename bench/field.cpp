// A chequerboard of balls and boxes under a sun and many lamps, kept to what Filament 1.9 can draw as well.
#include <cmath>

#include <fmt/core.h>

#include "core/math.hpp"
#include "frames.hpp"

namespace rushlight::bench {
namespace {

constexpr int field_side = 32;  // Objects, 2 m apart.
constexpr float field_reach = field_side;
constexpr int shadowed_spots = 2;

/// A pastel from the colour wheel, `turns` round it, with channels from 0.2 to 0.2 + `span`.
Color pastel(float turns, float span) {
  const auto channel = [&](float thirds) { return 0.2f + span * (1 + std::cos(2 * pi * (turns + thirds / 3))) / 2; };
  return {channel(0), channel(1), channel(2)};
}

/// 22 by 44 quads, with none left out at the poles.
Mesh make_ball(float radius) {
  constexpr std::uint32_t bands = 22, slices = 2 * bands;
  Mesh mesh;
  for (std::uint32_t band = 0; band <= bands; ++band) {
    for (std::uint32_t slice = 0; slice <= slices; ++slice) {
      const float down = pi * static_cast<float>(band) / bands, round = 2 * pi * static_cast<float>(slice) / slices;
      const vec3 normal{std::sin(down) * std::cos(round), std::cos(down), std::sin(down) * std::sin(round)};
      mesh.normals.push_back(to_vec3(normal));
      mesh.positions.push_back(to_vec3(normal * radius));
      if (band == bands || slice == slices) continue;
      const std::uint32_t above = band * (slices + 1) + slice, below = above + slices + 1;
      mesh.indices.insert(mesh.indices.end(), {above, above + 1, below, below, above + 1, below + 1});
    }
  }
  return mesh;
}

void add_chequerboard(Scene& scene) {
  const MeshId ball = scene.add(make_ball(0.6f)), box = scene.add(Box{});
  scene.add(Object{.mesh = box,
                   .material = scene.add(Material{.base_color = {0.5f, 0.5f, 0.5f}, .roughness = 0.8f}),
                   .transform = {{0, -0.5, 0}, {}, {2 * field_reach + 4, 1, 2 * field_reach + 4}},
                   .cast_shadows = CastShadows::disabled});
  std::vector<MaterialId> paints;
  for (int paint = 0; paint < 8; ++paint) {
    const auto step = static_cast<float>(paint);
    paints.push_back(scene.add(Material{
        .base_color = pastel(step / 8, 0.6f), .metallic = paint == 3 ? 1.0f : 0, .roughness = 0.2f + 0.1f * step}));
  }
  for (int row = 0; row < field_side; ++row) {
    for (int column = 0; column < field_side; ++column) {
      const bool is_box = (row + column) % 2 == 1;
      const float height = is_box ? 0.8f + 0.3f * static_cast<float>((row * field_side + column) % 5) : 1.2f;
      const Point place{2.0 * column + 1 - field_reach, height / 2, 2.0 * row + 1 - field_reach};
      scene.add(Object{.mesh = is_box ? box : ball,
                       .material = paints[(column + 3 * row) % paints.size()],
                       .transform = {place, {}, is_box ? Vec3{0.8f, height, 0.8f} : Vec3{1, 1, 1}}});
    }
  }
}

/// Two spots that face each other, and the rest as points on a sunflower's spiral.
void add_field_lamps(Scene& scene, int count) {
  constexpr float golden_ratio = 0.618034f, golden_angle = 2.399963f;
  for (int lamp = 0; lamp < count; ++lamp) {
    const Color color = pastel(static_cast<float>(lamp) * golden_ratio, 0.8f);
    if (lamp < shadowed_spots) {
      const float side = lamp == 0 ? 1 : -1;
      scene.add(SpotLight{{0.65f * field_reach * side, 4, 0}, {-0.5f * side, -1, 0}, 120, color, 15, 0.5f, 0.7f});
      continue;
    }
    const auto seed = static_cast<float>(lamp - shadowed_spots);
    const float out = field_reach * std::sqrt((seed + 0.5f) / static_cast<float>(count - shadowed_spots));
    scene.add(PointLight{.position = {out * std::cos(golden_angle * seed), 2.3, out * std::sin(golden_angle * seed)},
                         .intensity = 10,
                         .color = color,
                         .range = 5,
                         .cast_shadows = false});
  }
}

DirectionalLight turning_sun(double seconds) {
  const dvec3 direction = to_matrix(Rotation::about({0, 1, 0}, 0.01f * static_cast<float>(seconds))) * dvec3(-7, -7, 3);
  return {.direction = to_vec3(direction), .intensity = 1.5f, .color = {1, 0.95f, 0.9f}};
}

Demo make_lit_field(int lamps) {
  Demo demo;
  Scene& scene = demo.scene;
  add_chequerboard(scene);
  add_field_lamps(scene, lamps);
  scene.add(Camera::looking_at({0, 0.9 * field_reach + 2, 1.7 * field_reach + 2}, {0, 0, 0.2 * field_reach},
                               Perspective{radians(45), 0.1f}));
  const std::pair<const char*, const char*> settings[] = {{"environment.color", "0.1,0.12,0.16"},
                                                          {"exposure", "-0.263"},
                                                          {"tonemap", "aces"},
                                                          {"antialiasing", "fxaa"},
                                                          {"reflections", "off"},
                                                          {"indirect", "off"}};
  for (const auto& [key, value] : settings) scene.settings().set(key, value);
  demo.animate = [sun = scene.add(turning_sun(0))](Scene& lit, double seconds) { lit.set(sun, turning_sun(seconds)); };
  return demo;
}

}  // namespace

void field(const Options& options, const Report& report) {
  Options own_view = options;
  own_view.camera.reset();
  for (const int lamps : {64, 255}) {
    for (const char* rasterizer : {"compute", "hardware"}) {
      Demo demo = make_lit_field(lamps);
      demo.scene.settings().set("rasterizer", rasterizer);
      time_frames(report, fmt::format("field/{}/{}", lamps, rasterizer), demo, own_view, 60, Pace::one_at_a_time);
    }
  }
}

}  // namespace rushlight::bench
