// The street's materials, and their textures.
#include "demos/street/street.hpp"

namespace rushlight::demos::streets {
namespace {

/// Courses of blocks, each shifted by half. Returns a number for the block, and 0 in a joint, rising to 1.
vec2 masonry(vec2 uv, vec2 count, float joint) {
  vec2 place = glm::fract(uv) * count;
  place.x += 0.5f * std::floor(place.y);
  const vec2 margin = (0.5f - glm::abs(glm::fract(place) - 0.5f)) / count;
  const ivec2 block = ivec2(place) % ivec2(count);
  return {Random(block.x + 97 * block.y).between(0, 1),
          glm::smoothstep(0.3f * joint, joint, std::min(margin.x, margin.y))};
}

float puddle(vec2 uv) {
  return glm::smoothstep(0.47f, 0.56f, tiling_noise(uv, 5, 6, 11));
}

vec4 room_texel(vec2 uv) {
  const ivec2 cell(uv * static_cast<float>(rooms_in_row));
  const vec2 at = glm::fract(uv * static_cast<float>(rooms_in_row));
  Random random(cell.x + rooms_in_row * cell.y + 40);
  const vec3 tint =
      random.chance(0.2f) ? vec3(0.62f, 0.8f, 1) : vec3(1, random.between(0.68f, 0.86f), random.between(0.38f, 0.6f));
  const vec2 lamp(random.between(0.2f, 0.8f), random.between(0.1f, 0.5f));
  float light = random.between(0.55f, 1) * (1 - 0.55f * glm::distance(at, lamp));
  if (std::abs(at.x - 0.5f) > random.between(0.12f, 0.5f)) light *= 0.66f + 0.1f * std::sin(70 * at.x);
  if (at.y < random.between(-0.4f, 0.6f)) light *= 0.62f + 0.12f * std::sin(130 * at.y);
  return {tint * light, 1};
}

vec4 leaves_texel(vec2 uv) {
  Random random(5);
  vec4 texel(0.25f, 0.38f, 0.12f, 0);
  for (int leaf = 0; leaf < 34; ++leaf) {
    const float angle = random.between(0, 2 * pi), shade = random.between(0.7f, 1.3f);
    const vec2 along(std::cos(angle), std::sin(angle));
    const vec2 offset = uv - vec2{random.between(0.13f, 0.87f), random.between(0.13f, 0.87f)};
    const float length = glm::dot(offset, along) / 0.11f;
    if (std::abs(offset.x * along.y - offset.y * along.x) < 0.048f * (1 - length * length)) {
      texel = {vec3(0.27f, 0.42f, 0.13f) * shade, 1};
    }
  }
  return texel;
}

}  // namespace

Materials make_materials(Scene& scene) {
  const auto plain = [&](Color color, float roughness, float metallic = 0) {
    return scene.add(Material{.base_color = color, .metallic = metallic, .roughness = roughness});
  };
  const auto glowing = [&](Color color, float luminance) {
    return scene.add(
        Material{.base_color = {}, .emission = {color.r * luminance, color.g * luminance, color.b * luminance}});
  };
  const TextureMap damp =
      tiled(add_texture(scene, 512,
                        [](vec2 uv) {
                          return vec4(vec3((0.75f + 0.3f * tiling_noise(uv, 64, 3, 3)) * (1 - 0.25f * puddle(uv))), 1);
                        }),
            house_width);
  const TextureMap wet = tiled(
      add_texture(scene, 512,
                  [](vec2 uv) {
                    return vec4(1, glm::mix(0.17f + 0.16f * tiling_noise(uv, 32, 4, 4), 0.035f, puddle(uv)), 1, 1);
                  }),
      house_width);
  const TextureMap ripples =
      tiled(add_normal_map(scene, 1024,
                           [](vec2 uv) {
                             return 6e-5f * tiling_noise(uv, 40, 2, 6) +
                                    1.3e-4f * tiling_noise(uv, 200, 2, 7) *
                                        (1 - glm::smoothstep(0.45f, 0.54f, tiling_noise(uv, 5, 3, 11)));
                           }),
            house_width);
  const auto masonry_paint = [&](Color color, float roughness, vec2 count, float joint, float metres) {
    const TextureId shades = add_texture(scene, 256, [=](vec2 uv) {
      const vec2 block = masonry(uv, count, joint);
      return vec4(vec3((0.72f + 0.16f * block.x + 0.14f * tiling_noise(uv, 8, 4, 8)) * (0.7f + 0.3f * block.y)), 1);
    });
    const TextureId relief =
        add_normal_map(scene, 256, [=](vec2 uv) { return 0.3f * joint * masonry(uv, count, joint).y; });
    return scene.add(Material{.base_color = color,
                              .roughness = roughness,
                              .base_color_map = tiled(shades, metres),
                              .normal_map = tiled(relief, metres)});
  };
  const auto asphalt = [&](Color color) {
    return scene.add(Material{.base_color = color,
                              .roughness = 1,
                              .base_color_map = damp,
                              .metallic_roughness_map = wet,
                              .normal_map = ripples});
  };

  Materials materials{.road = asphalt({0.06f, 0.06f, 0.065f}),
                      .marking = asphalt({0.7f, 0.7f, 0.62f}),
                      .pavement = masonry_paint({0.26f, 0.25f, 0.25f}, 0.3f, {3, 4}, 0.008f, 2.4f),
                      .stone = plain({0.42f, 0.4f, 0.36f}, 0.7f),
                      .iron = plain({0.025f, 0.03f, 0.03f}, 0.4f),
                      .chrome = plain({0.7f, 0.7f, 0.7f}, 0.3f, 1),
                      .rubber = plain({0.015f, 0.015f, 0.015f}, 0.7f),
                      .glass = scene.add(Material{
                          .base_color = {0.9f, 0.96f, 0.95f}, .roughness = 0, .double_sided = true, .transmission = 1}),
                      .dark_glass = plain({0.008f, 0.01f, 0.012f}, 0.03f),
                      .rooms = scene.add(Material{.base_color = {},
                                                  .roughness = 0.03f,
                                                  .emission = {9, 9, 9},
                                                  .emission_map = {add_texture(scene, 512, room_texel)}}),
                      .shop_wall = plain({0.62f, 0.55f, 0.45f}, 0.9f),
                      .bark = plain({0.09f, 0.07f, 0.05f}, 0.9f),
                      .leaves = scene.add(Material{.base_color = {1, 1, 1},
                                                   .roughness = 0.6f,
                                                   .alpha_mode = AlphaMode::mask,
                                                   .double_sided = true,
                                                   .base_color_map = {add_texture(scene, 256, leaves_texel)}}),
                      .lamp_glow = glowing({1, 0.85f, 0.62f}, 120),
                      .bulb_glow = glowing({1, 0.62f, 0.26f}, 40),
                      .tail_glow = glowing({1, 0.015f, 0.008f}, 22)};
  for (const Color brick : {Color{0.42f, 0.17f, 0.11f}, Color{0.3f, 0.2f, 0.16f}, Color{0.55f, 0.42f, 0.28f}}) {
    materials.walls.push_back(masonry_paint(brick, 0.85f, {6, 16}, 0.009f, 1.5f));
  }
  materials.walls.push_back(masonry_paint({0.32f, 0.34f, 0.37f}, 0.75f, {2, 4}, 0.008f, 2.4f));
  for (const Color cloth : {Color{0.4f, 0.03f, 0.03f}, Color{0.03f, 0.2f, 0.12f}, Color{0.04f, 0.1f, 0.32f},
                            Color{0.2f, 0.09f, 0.03f}, Color{0.04f, 0.04f, 0.045f}}) {
    materials.cloths.push_back(plain(cloth, 0.8f));
  }
  for (const Color body : {Color{0.45f, 0.015f, 0.015f}, Color{0.8f, 0.5f, 0.02f}, Color{0.02f, 0.08f, 0.25f},
                           Color{0.6f, 0.62f, 0.64f}, Color{0.02f, 0.02f, 0.025f}}) {
    materials.cars.push_back(scene.add(Material{
        .base_color = body, .metallic = 0.3f, .roughness = 0.4f, .clearcoat = 1, .clearcoat_roughness = 0.04f}));
  }
  for (const Color neon : {Color{1, 0.05f, 0.25f}, Color{0.03f, 0.6f, 1}, Color{1, 0.3f, 0.02f}, Color{0.1f, 1, 0.35f},
                           Color{0.6f, 0.12f, 1}}) {
    materials.neons.emplace_back(glowing(neon, 20), neon);
  }
  return materials;
}

}  // namespace rushlight::demos::streets
