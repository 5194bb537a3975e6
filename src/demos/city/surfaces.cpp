// The city's materials, and what shows in its windows.
#include "demos/city/city.hpp"

namespace rushlight::demos::city {
namespace {

/// One picture of a texture that holds `count` along each side.
struct Cell {
  Cell(vec2 uv, int count)
      : index(uv * static_cast<float>(count)),
        at(glm::fract(uv * static_cast<float>(count))),
        random(index.x + count * index.y + 900) {}

  ivec2 index;
  vec2 at;
  Random random;
};

float shade_of(int first, int second) {
  return Random(first * 7919 + second).between(0, 1);
}

vec3 hue(float turns) {
  return glm::abs(2.0f * glm::fract(turns + vec3(0, 0.33f, 0.67f)) - 1.0f);
}

/// A lamp, curtains and a blind. Here and there a television.
vec4 home_texel(vec2 uv) {
  auto [index, at, random] = Cell(uv, windows_in_row);
  const float warmth = random.between(0, 1), kind = random.between(0, 1);
  const vec3 tint = kind < 0.1f    ? vec3(0.55f, 0.72f, 1)
                    : kind < 0.13f ? vec3(1, 0.5f, 0.62f)
                                   : glm::mix(vec3(1, 0.9f, 0.72f), vec3(1, 0.68f, 0.36f), warmth);
  const vec2 lamp{random.between(0.2f, 0.8f), random.between(0.2f, 0.6f)};
  float light = random.between(0.42f, 1) * (1 - 0.55f * glm::distance(at, lamp));
  if (std::abs(at.x - 0.5f) > random.between(0.1f, 0.5f)) light *= 0.7f + 0.08f * std::sin(60 * at.x);
  if (at.y < random.between(-0.4f, 0.6f)) light *= 0.7f;
  if (std::abs(at.x - 0.5f) < 0.016f || std::abs(at.y - 0.3f) < 0.016f) light *= 0.25f;
  return {tint * light, 1};
}

/// Strip lights on the ceiling, and desks below. A row of the texture is one floor.
vec4 office_texel(vec2 uv) {
  auto [index, at, random] = Cell(uv, windows_in_row);
  float light = glm::mix(0.45f, 0.9f, shade_of(index.y, 1)) * random.between(0.8f, 1) * (1 - 0.35f * at.y);
  if (std::abs(at.x - 0.5f) < 0.3f && (std::abs(at.y - 0.1f) < 0.03f || std::abs(at.y - 0.24f) < 0.02f)) light *= 1.5f;
  if (at.y > 0.62f + 0.3f * shade_of(index.x * 4 + static_cast<int>(at.x * 4), index.y)) light *= 0.55f;
  return {vec3(light), 1};
}

/// Shelves of goods and a counter, in the pools of three hanging lamps, behind glazing bars.
vec4 shop_texel(vec2 uv) {
  auto [index, at, random] = Cell(uv, displays_in_row);
  const float theme = random.between(0, 1), counter = random.between(0.7f, 1.1f);
  vec3 color =
      random.chance(0.2f) ? vec3(0.8f, 0.9f, 1) : vec3{1, random.between(0.66f, 0.84f), random.between(0.42f, 0.56f)};
  const vec2 from_lamp((glm::fract(3 * at.x) - 0.5f) * 0.85f, at.y - 0.27f);  // In the window's heights.
  color *= 0.4f + 0.55f * std::exp(-3.2f * glm::length(from_lamp));
  const vec2 place = at * vec2{static_cast<float>(50 + random.below(20)), static_cast<float>(6 + random.below(3))};
  const ivec2 item = ivec2(place) + 80 * index;
  const vec2 in_item = glm::fract(place);
  if (at.y > counter) {
    color *= at.y < counter + 0.02f ? 1.2f : 0.45f + 0.05f * std::sin(200 * at.x);
  } else if (at.y > 0.33f && shade_of(static_cast<int>(at.x * 7), index.x + 4 * index.y) < 0.8f) {
    const bool is_item = in_item.x > 0.2f && in_item.y > 0.25f + 0.7f * shade_of(item.x, item.y);
    color *= in_item.y > 0.9f ? vec3(0.4f)
             : is_item        ? 0.65f + 0.6f * hue(theme + 0.4f * shade_of(item.y, item.x))
                              : vec3(0.55f + 0.3f * in_item.y);
  }
  if (std::abs(from_lamp.x) < 0.006f && from_lamp.y < 0) color *= 0.4f;
  if (glm::length(from_lamp) < 0.045f) color = vec3(1, 0.96f, 0.85f);
  if (std::abs(glm::fract(3 * at.x) - 0.5f) > 0.48f || std::abs(at.y - 0.14f) < 0.01f) color *= 0.1f;
  return {color, 1};
}

/// A poster: a striped sun on a gradient, over two lines of type.
vec4 screen_texel(vec2 uv) {
  constexpr std::array<vec3, 5> inks{vec3(1, 0.15f, 0.55f), vec3(0.1f, 0.8f, 1), vec3(1, 0.7f, 0.15f),
                                     vec3(0.5f, 0.2f, 1), vec3(1, 0.3f, 0.2f)};
  auto [index, at, random] = Cell(uv, displays_in_row);
  const std::uint32_t ink = random.below(inks.size());
  vec3 color = glm::mix(0.55f * inks[(ink + 3) % inks.size()], inks[ink], at.y);
  const float from_sun = glm::distance(at, vec2(random.between(0.35f, 0.65f), 0.38f));
  const bool is_gap =
      random.chance(0.5f) ? at.y > 0.36f && glm::fract(16 * at.y) < 0.35f : glm::fract(11 * from_sun) < 0.4f;
  if (from_sun < 0.27f && !is_gap) color = glm::mix(vec3(1), inks[(ink + 2) % inks.size()], 0.3f + at.y);
  const ivec2 letter(at * vec2(22, 12));
  const vec2 in_letter = glm::fract(at * vec2(22, 12));
  if ((letter.y == 9 || letter.y == 10) && letter.x > 1 && letter.x < 56 - 4 * letter.y && in_letter.x < 0.8f &&
      in_letter.y < 0.65f && shade_of(letter.x + 30 * index.x, letter.y + index.y) < 0.8f) {
    color = vec3(1);
  }
  return {color, 1};
}

/// Flowers of five petals, which thin out towards the edge.
vec4 blossom_texel(vec2 uv) {
  auto [index, at, random] = Cell(uv, 14);
  const vec2 offset = at - vec2{random.between(0.4f, 0.6f), random.between(0.4f, 0.6f)};
  const vec3 color = glm::mix(vec3(0.92f, 0.58f, 0.7f), vec3(0.96f, 0.82f, 0.87f), random.between(0, 1));
  const bool is_there = random.chance(1.5f - 0.17f * glm::distance(vec2(index), vec2(6.5f)));
  const float radius = 0.5f + 0.1f * std::cos(5 * std::atan2(offset.y, offset.x) + random.between(0, 2 * pi));
  return {color, is_there && glm::length(offset) < radius ? 1 : 0};
}

}  // namespace

Materials make_materials(Scene& scene) {
  const TextureMap weathering = tiled(
      add_texture(scene, 256, [](vec2 uv) { return vec4(vec3(0.75f + 0.3f * tiling_noise(uv, 4, 5, 21)), 1); }), 17);
  const auto weathered = [&](Color color, float roughness) {
    return scene.add(Material{.base_color = color, .roughness = roughness, .base_color_map = weathering});
  };
  const auto shining = [&](Color color, float luminance, TextureId picture = {}) {
    return scene.add(Material{.base_color = {},
                              .roughness = 0.6f,
                              .emission = {color.r * luminance, color.g * luminance, color.b * luminance},
                              .emission_map = {picture}});
  };
  const TextureId offices = add_texture(scene, 512, office_texel);
  const TextureId waves =
      add_normal_map(scene, 512, [](vec2 uv) { return 1.6e-3f * tiling_noise(uv * vec2(1, 2), 12, 3, 22); });
  // White on the left, for headlights, and red on the right.
  const TextureId lenses = add_texture(
      scene, 32, [](vec2 uv) { return uv.x < 0.5f ? vec4(1, 0.95f, 0.85f, 1) : vec4(0.38f, 0.01f, 0.005f, 1); });
  Materials materials{
      .street = streets::make_materials(scene),
      .water = scene.add(Material{
          .base_color = {0.4f, 0.46f, 0.5f}, .metallic = 1, .roughness = 0.07f, .normal_map = tiled(waves, pitch / 4)}),
      .roof = weathered({0.17f, 0.17f, 0.18f}, 0.8f),
      .limestone = weathered({0.6f, 0.53f, 0.43f}, 0.8f),
      .concrete = weathered({0.42f, 0.42f, 0.43f}, 0.8f),
      .white_steel = weathered({0.75f, 0.76f, 0.78f}, 0.6f),
      .dark_steel = weathered({0.07f, 0.08f, 0.1f}, 0.6f),
      .sign_board = scene.add(Material{.base_color = {0.012f, 0.012f, 0.015f}, .roughness = 1, .specular = 0}),
      .window_glass = scene.add(Material{.base_color = {0.07f, 0.08f, 0.1f}, .metallic = 1, .roughness = 0.04f}),
      .blossom = scene.add(Material{.base_color = {1, 1, 1},
                                    .roughness = 0.9f,
                                    .alpha_mode = AlphaMode::mask,
                                    .double_sided = true,
                                    .base_color_map = {add_texture(scene, 256, blossom_texel)}}),
      .homes = shining({1, 1, 1}, 11, add_texture(scene, 1024, home_texel)),
      .warm_offices = shining({1, 0.68f, 0.34f}, 10, offices),
      .cool_offices = shining({0.62f, 0.85f, 1}, 7.5f, offices),
      .shops = shining({1, 1, 1}, 11, add_texture(scene, 1024, shop_texel)),
      .screens = shining({1, 1, 1}, 7, add_texture(scene, 1024, screen_texel)),
      .sodium_glow = shining(sodium, 70),
      .beacon_glow = shining({1, 0.02f, 0.01f}, 25),
      .car_lamps = shining({1, 1, 1}, 90, lenses)};
  for (const Color tint : {Color{0.2f, 0.3f, 0.42f}, Color{0.16f, 0.3f, 0.32f}, Color{0.3f, 0.27f, 0.28f}})
    materials.curtain_walls.push_back(scene.add(Material{.base_color = tint, .metallic = 1, .roughness = 0.05f}));
  return materials;
}

}  // namespace rushlight::demos::city
