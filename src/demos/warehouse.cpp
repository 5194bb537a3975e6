// Sixteen rooms of racks, tanks and pipes. Each has sixteen shadowed lamps, and an oil drum that rolls up and down.
#include "core/random.hpp"
#include "demos/demos.hpp"
#include "demos/kit.hpp"

namespace rushlight::demos {
namespace {

constexpr int rooms_across = 4;
constexpr float room_side = 18;
constexpr float half_room = room_side / 2;
constexpr float ceiling = 6;
constexpr float lamp_height = 4.3f;
constexpr float drum_radius = 0.3f;

struct Palette {
  MaterialId floor, wall, steel, dark, upright, beam, wood, card, stripe, tank, bulb;
  std::array<MaterialId, 3> drums;
};

Palette make_palette(Scene& scene) {
  const auto joint = [](vec2 uv) {
    return glm::smoothstep(0.4965f, 0.499f, std::max(std::abs(uv.x - 0.5f), std::abs(uv.y - 0.5f)));
  };
  const TextureId stains = add_texture(scene, 512, [&](vec2 uv) {
    return vec4(vec3(0.72f + 0.3f * tiling_noise(uv, 4, 7, 1)) * (1 - 0.45f * joint(uv)), 1);
  });
  const TextureId wear =
      add_texture(scene, 256, [](vec2 uv) { return vec4(1, 0.3f + 0.7f * tiling_noise(uv, 3, 6, 2), 1, 1); });
  const TextureId ribs = add_normal_map(
      scene, 128, [](vec2 uv) { return 0.07f * glm::smoothstep(0.15f, 0.35f, std::abs(glm::fract(uv.x) - 0.5f)); });
  const auto paint = [&](Color color, float roughness, float metallic = 0) {
    return scene.add(Material{
        .base_color = color, .metallic = metallic, .roughness = roughness, .metallic_roughness_map = tiled(wear, 2)});
  };
  return {.floor = scene.add(Material{.base_color = {0.42f, 0.42f, 0.41f},
                                      .roughness = 0.6f,
                                      .base_color_map = tiled(stains, 4.5f),
                                      .metallic_roughness_map = tiled(wear, 7)}),
          .wall = scene.add(
              Material{.base_color = {0.45f, 0.5f, 0.52f}, .roughness = 0.55f, .normal_map = tiled(ribs, 0.4f)}),
          .steel = paint({0.6f, 0.6f, 0.62f}, 0.6f, 1),
          .dark = paint({0.12f, 0.13f, 0.14f}, 0.8f),
          .upright = paint({0.03f, 0.12f, 0.42f}, 0.6f),
          .beam = paint({0.8f, 0.2f, 0.02f}, 0.6f),
          .wood = paint({0.45f, 0.3f, 0.15f}, 1),
          .card = scene.add(
              Material{.base_color = {0.55f, 0.36f, 0.18f}, .roughness = 0.9f, .base_color_map = tiled(stains, 11)}),
          .stripe = paint({0.75f, 0.55f, 0.03f}, 0.8f),
          .tank = paint({0.62f, 0.66f, 0.62f}, 0.5f),
          .bulb = scene.add(Material{.base_color = {}, .emission = {2500, 2200, 1700}}),
          .drums = {paint({0.55f, 0.03f, 0.02f}, 0.5f), paint({0.02f, 0.14f, 0.45f}, 0.5f),
                    paint({0.75f, 0.5f, 0.02f}, 0.5f)}};
}

Prop make_drum(Scene& scene, MaterialId paint) {
  constexpr float r = drum_radius - 0.015f;
  std::vector<vec2> outline{
      {0, -0.42f}, {r - 0.01f, -0.42f}, {r - 0.01f, -0.42f}, {r - 0.01f, -0.44f}, {drum_radius, -0.44f}};
  outline.insert(outline.end(), {{drum_radius, -0.425f}, {r, -0.42f}, {r, -0.42f}});
  for (const float y : {-0.15f, 0.15f}) {
    outline.insert(outline.end(), {{r, y - 0.03f}, {r, y - 0.02f}, {drum_radius, y}, {r, y + 0.02f}, {r, y + 0.03f}});
  }
  for (int mirrored = 7; mirrored >= 0; --mirrored) outline.push_back(outline[mirrored] * vec2(1, -1));
  PropBuilder drum;
  drum.add(paint, lathe(outline, 48));
  drum.rod(paint, {0.18f, 0.42f, 0}, {0.18f, 0.438f, 0}, 0.035f);
  return drum.build(scene);
}

void add_pallet(PropBuilder& prop, const Palette& palette, vec3 base) {
  for (const float x : {-0.5f, 0.0f, 0.5f})
    prop.box(palette.wood, base + vec3(x - 0.04f, 0, -0.5f), base + vec3(x + 0.04f, 0.1f, 0.5f));
  for (int board = -3; board <= 3; ++board) {
    const float z = 0.15f * static_cast<float>(board);
    prop.box(palette.wood, base + vec3(-0.55f, 0.1f, z - 0.05f), base + vec3(0.55f, 0.125f, z + 0.05f));
  }
}

void add_cartons(PropBuilder& prop, const Palette& palette, vec3 base, Random& random) {
  add_pallet(prop, palette, base);
  for (const vec2 place : {vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, 1)}) {
    float top = 0.125f;
    for (std::uint32_t layers = random.below(3); layers > 0; --layers) {
      const Vec3 size{random.between(0.38f, 0.48f), random.between(0.25f, 0.42f), random.between(0.34f, 0.44f)};
      prop.add(palette.card, Box{size},
               at(base + vec3(place.x * 0.27f, top + size.y / 2, place.y * 0.25f), random.between(-0.1f, 0.1f)));
      top += size.y;
    }
  }
}

/// 5.2 m long, along X.
Prop make_rack(Scene& scene, const Palette& palette, Random& random) {
  PropBuilder rack;
  for (const float x : {-2.6f, 0.0f, 2.6f}) {
    for (const float z : {-0.48f, 0.48f})
      rack.box(palette.upright, {x - 0.04f, 0, z - 0.04f}, {x + 0.04f, 3.4f, z + 0.04f});
    for (int brace = 0; brace < 5; ++brace) {
      const float y = 0.15f + 0.63f * static_cast<float>(brace);
      const float z = brace % 2 == 0 ? 0.48f : -0.48f;
      rack.rod(palette.steel, {x, y, z}, {x, y + 0.63f, -z}, 0.016f, 8);
    }
  }
  for (const float y : {0.0f, 1.25f, 2.5f}) {
    for (const float z : {-0.48f, 0.48f}) {
      if (y > 0) rack.box(palette.beam, {-2.6f, y - 0.11f, z - 0.025f}, {2.6f, y, z + 0.025f});
    }
    for (const float x : {-1.9f, -0.7f, 0.7f, 1.9f}) {
      if (random.chance(0.8f)) add_cartons(rack, palette, {x, y, 0}, random);
    }
  }
  return rack.build(scene);
}

Prop make_tank(Scene& scene, const Palette& palette) {
  std::vector<vec2> outline;
  for (int step = 0; step <= 24; ++step) {
    const float angle = pi * static_cast<float>(step) / 24;
    outline.emplace_back(step % 24 == 0 ? 0 : std::sin(angle), (step < 12 ? 1.1f : 2.6f) - 0.45f * std::cos(angle));
    if (step == 11) outline.emplace_back(1, 1.1f);
  }
  PropBuilder tank;
  tank.add(palette.tank, lathe(outline, 72));
  for (const float y : {1.2f, 2.5f}) tank.add(palette.steel, Torus{1.005f, 0.025f, 72}, at({0, y, 0}));
  for (const vec2 leg : {vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, 1)}) {
    tank.rod(palette.dark, {leg.x * 0.66f, 0, leg.y * 0.66f}, {leg.x * 0.66f, 1.05f, leg.y * 0.66f}, 0.06f);
  }
  tank.rod(palette.steel, {0, 3, 0}, {0, ceiling, 0}, 0.08f, 24);
  tank.rod(palette.steel, {0, 1.5f, 0.9f}, {0, 1.5f, 1.25f}, 0.04f);
  tank.add(palette.drums[0], Torus{0.16f, 0.018f, 32}, {{0, 1.5, 1.25}, Rotation::about({1, 0, 0}, pi / 2)});
  tank.rod(palette.drums[0], {-0.16f, 1.5f, 1.25f}, {0.16f, 1.5f, 1.25f}, 0.012f);
  return tank.build(scene);
}

/// Floor, roof, and two walls with wide doorways: the next rooms bring the other two.
Prop make_shell(Scene& scene, const Palette& palette) {
  constexpr float h = half_room;
  PropBuilder shell;
  shell.box(palette.floor, {-h, -0.2f, -h}, {h, 0, h});
  shell.box(palette.wall, {-h, ceiling, -h}, {h, ceiling + 0.2f, h});
  for (const float side : {-1.0f, 1.0f}) {
    shell.box(palette.wall, {side * 3.2f, 0, -h - 0.1f}, {side * h, ceiling, -h + 0.1f});
    shell.box(palette.wall, {-h - 0.1f, 0, side * 3.2f}, {-h + 0.1f, ceiling, side * h});
    shell.box(palette.stripe, {side * 3.05f, 0, -h - 0.16f}, {side * 3.3f, 4.4f, -h + 0.16f});
    shell.box(palette.stripe, {-h - 0.16f, 0, side * 3.05f}, {-h + 0.16f, 4.4f, side * 3.3f});
    shell.box(palette.stripe, {side * 1.7f, 0, -h}, {side * 1.8f, 0.002f, h});
    for (const float x : {0.5f, 0.85f})
      shell.rod(palette.steel, {side * x, 4.95f, -h}, {side * x, 4.95f, h}, 0.11f * x + 0.02f, 24);
  }
  shell.box(palette.wall, {-3.2f, 4.4f, -h - 0.1f}, {3.2f, ceiling, -h + 0.1f});
  shell.box(palette.wall, {-h - 0.1f, 4.4f, -3.2f}, {-h + 0.1f, ceiling, 3.2f});
  for (const float z : {-4.5f, 0.0f, 4.5f}) {
    for (const float y : {5.1f, 5.92f}) shell.box(palette.dark, {-h, y, z - 0.05f}, {h, y + 0.08f, z + 0.05f});
    for (int strut = 0; strut < 18; ++strut) {
      const float x = static_cast<float>(strut) - h;
      shell.rod(palette.dark, {x, strut % 2 ? 5.14f : 5.96f, z}, {x + 1, strut % 2 ? 5.96f : 5.14f, z}, 0.025f, 8);
    }
  }
  return shell.build(scene);
}

/// Its light hangs at the origin, a little below the shade, so that some of it reaches the roof.
Prop make_lamp(Scene& scene, const Palette& palette) {
  PropBuilder lamp;
  lamp.add(
      palette.tank,
      lathe({{0, 0.3f}, {0.1f, 0.29f}, {0.2f, 0.2f}, {0.2f, 0.2f}, {0.21f, 0.2f}, {0.11f, 0.31f}, {0, 0.36f}}, 32));
  lamp.rod(palette.dark, {0, 0.06f, 0}, {0, ceiling - lamp_height, 0}, 0.012f, 8);
  return lamp.build(scene);
}

struct Props {
  Prop shell, tank, lamp, bulb;
  std::vector<Prop> racks, stacks, drums;
};

Props make_props(Scene& scene, const Palette& palette, Random& random) {
  PropBuilder builder;
  builder.add(palette.bulb, Sphere{0.07f, 16});
  Props props{make_shell(scene, palette), make_tank(scene, palette), make_lamp(scene, palette), builder.build(scene)};
  for (int variety = 0; variety < 6; ++variety) {
    props.racks.push_back(make_rack(scene, palette, random));
    add_cartons(builder, palette, vec3(0), random);
    props.stacks.push_back(builder.build(scene));
  }
  for (const MaterialId paint : palette.drums) props.drums.push_back(make_drum(scene, paint));
  return props;
}

void furnish(Scene& scene, const Props& props, vec3 middle, Random& random) {
  const auto any = [&](const std::vector<Prop>& all) { return all[random.below(all.size())]; };
  props.shell.place(scene, at(middle));
  for (const vec2 corner : {vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, 1)}) {
    const auto in_corner = [&](float x, float y, float z) { return middle + vec3(corner.x * x, y, corner.y * z); };
    any(props.racks).place(scene, at(in_corner(6, 0, 8.1f)));
    if (corner.x * corner.y > 0) {
      any(props.racks).place(scene, at(in_corner(5.6f, 0, 4.5f), pi));
    } else {
      for (const float x : {4.6f, 7.4f}) props.tank.place(scene, at(in_corner(x, 0, 4.6f), random.between(-1, 1)));
    }
    any(props.stacks).place(scene, at(in_corner(2.6f, 0, random.between(5.8f, 6.8f)), random.between(0, pi)));
    const Prop drum = any(props.drums);
    for (int place = 0; place < 6; ++place) {
      const vec2 spot = vec2(2.5f, 1.2f) + 0.66f * vec2(ivec2(place % 3, place / 3)) + random.between(-0.03f, 0.03f);
      if (random.chance(0.85f)) drum.place(scene, at(in_corner(spot.x, 0.44f, spot.y), random.between(0, 2 * pi)));
    }
    for (const vec2 spot : {vec2(2.25f, 2.25f), vec2(6.75f, 2.25f), vec2(2.25f, 6.75f), vec2(6.75f, 6.75f)}) {
      const vec3 position = in_corner(spot.x, lamp_height, spot.y);
      props.lamp.place(scene, at(position));
      props.bulb.place(scene, at(position), CastShadows::disabled);
      const Color color = spot.x < 3 ? Color{1, 0.83f, 0.6f} : Color{0.62f, 0.82f, 1};
      scene.add(
          PointLight{.position = to_point(position), .intensity = 400, .color = color, .range = 7.5f, .radius = 0.07f});
    }
  }
}

}  // namespace

Demo warehouse() {
  Demo demo;
  Scene& scene = demo.scene;
  Random random(7);
  const Palette palette = make_palette(scene);
  const Props props = make_props(scene, palette, random);

  std::vector<std::pair<ObjectId, vec3>> drums;
  for (int room = 0; room < rooms_across * rooms_across; ++room) {
    const vec3 middle = room_side * vec3(ivec3(room % rooms_across - 1, 0, -(room / rooms_across)));
    furnish(scene, props, middle, random);
    drums.emplace_back(props.drums[room % props.drums.size()].place(scene, {}, CastShadows::dynamic_caster), middle);
  }
  PropBuilder outside;
  const vec3 low = room_side * vec3(-1, 0, 1 - rooms_across) - vec3(half_room, 0, half_room);
  const vec3 high = low + vec3(rooms_across * room_side, ceiling, rooms_across * room_side);
  for (const float x : {low.x, high.x}) outside.box(palette.wall, {x - 0.05f, 0, low.z}, {x + 0.05f, ceiling, high.z});
  for (const float z : {low.z, high.z}) outside.box(palette.wall, {low.x, 0, z - 0.05f}, {high.x, ceiling, z + 0.05f});
  outside.build(scene).place(scene, {});

  scene.add(Camera::looking_at({1.1, 1.7, 8}, {-2.4, 1.75, -6}, Perspective{radians(55)}));

  demo.animate = [drums](Scene& moving, double seconds) {
    double phase = 0.6;
    for (const auto& [drum, middle] : drums) {
      const auto travel = static_cast<float>(5 * std::sin(0.35 * seconds + phase++));
      const Rotation rolled = Rotation::about({1, 0, 0}, travel / drum_radius) * Rotation::about({0, 0, 1}, pi / 2);
      moving.set_transform(drum, {to_point(middle + vec3(-0.4f, drum_radius, travel)), rolled});
    }
  };
  demo.animate(scene, 0);
  return demo;
}

}  // namespace rushlight::demos
