// Houses with lit windows, shops and neon signs.
#include <map>
#include <string_view>

#include "demos/street/street.hpp"

namespace rushlight::demos::streets {
namespace {

constexpr float half_house = house_width / 2;
constexpr float shop_height = 4.4f;
constexpr float storey = 3.1f;
constexpr float shop_depth = 4;

void add_pane(PropBuilder& prop, const Materials& materials, const Transform& place, Vec2 size, Random& random,
              float lit) {
  Mesh pane = tessellate(Quad{size});
  const vec2 room{random.below(rooms_in_row), random.below(rooms_in_row)};
  for (Vec2& uv : pane.uvs[0]) {
    const vec2 in_row = (room + 0.04f + 0.92f * to_glm(uv)) / static_cast<float>(rooms_in_row);
    uv = {in_row.x, in_row.y};
  }
  prop.add(random.chance(lit) ? materials.rooms : materials.dark_glass, pane,
           {place.position, place.rotation * Rotation::about({1, 0, 0}, pi / 2)}, true);
}

void add_balcony(PropBuilder& prop, const Materials& materials, vec3 sill) {
  prop.box(materials.stone, sill + vec3(-0.95f, -0.5f, 0), sill + vec3(0.95f, -0.4f, 0.7f));
  prop.box(materials.iron, sill + vec3(-0.93f, 0.5f, 0.62f), sill + vec3(0.93f, 0.55f, 0.68f));
  for (int bar = -6; bar <= 6; ++bar) {
    const vec3 foot = sill + vec3(0.15f * static_cast<float>(bar), -0.4f, 0.65f);
    prop.rod(materials.iron, foot, foot + vec3(0, 0.9f, 0), 0.014f, 6);
  }
}

void add_storeys(PropBuilder& prop, const Materials& materials, MaterialId wall, Random& random) {
  const int storeys = 2 + static_cast<int>(random.below(5));
  const int bays = 4 + static_cast<int>(random.below(2));
  const float bay = house_width / static_cast<float>(bays);
  const float top = shop_height + storey * static_cast<float>(storeys);
  prop.box(wall, {-half_house, shop_height, -12}, {half_house, top, -0.25f});
  prop.box(materials.stone, {-half_house, top, -12}, {half_house, top + 0.45f, 0.35f});
  for (int floor = 0; floor < storeys; ++floor) {
    const float y = shop_height + storey * static_cast<float>(floor);
    const bool has_balconies = floor > 0 && random.chance(0.4f);
    prop.box(wall, {-half_house, y, -0.25f}, {half_house, y + 0.9f, 0});
    prop.box(wall, {-half_house, y + 2.7f, -0.25f}, {half_house, y + storey, 0});
    prop.box(materials.stone, {-half_house, y - 0.08f, 0}, {half_house, y + 0.1f, 0.08f});
    for (int column = 0; column < bays; ++column) {
      const vec3 sill(bay * (static_cast<float>(column) + 0.5f) - half_house, y + 0.9f, 0);
      for (const float side : {-1.0f, 1.0f})
        prop.box(wall, sill + vec3(side * 0.7f, 0, -0.25f), sill + vec3(side * bay / 2, 1.8f, 0));
      add_pane(prop, materials, at(sill + vec3(0, 0.9f, -0.1f)), {1.4f, 1.8f}, random, 0.5f);
      prop.box(materials.iron, sill + vec3(-0.03f, 0, -0.1f), sill + vec3(0.03f, 1.8f, -0.06f));
      prop.box(materials.iron, sill + vec3(-0.7f, 1.22f, -0.1f), sill + vec3(0.7f, 1.28f, -0.07f));
      prop.box(materials.stone, sill + vec3(-0.82f, -0.1f, -0.1f), sill + vec3(0.82f, 0.01f, 0.12f));
      prop.box(materials.stone, sill + vec3(-0.82f, 1.79f, -0.05f), sill + vec3(0.82f, 2, 0.05f));
      if (has_balconies) add_balcony(prop, materials, sill);
    }
  }
}

void add_shop(PropBuilder& prop, const Materials& materials, MaterialId wall, MaterialId cloth, Random& random) {
  prop.box(materials.shop_wall, {-half_house, 0, -12}, {half_house, shop_height, -shop_depth});
  prop.box(materials.shop_wall, {-half_house, 0, -shop_depth}, {half_house, pavement_y + 0.05f, -0.3f});
  prop.box(materials.shop_wall, {-half_house, 3.5f, -shop_depth}, {half_house, shop_height, -0.3f});
  prop.box(cloth, {-5.2f, 3.2f, -0.3f}, {5.2f, shop_height, 0.05f});
  prop.box(cloth, {-5.2f, 0, -0.3f}, {5.2f, 0.7f, -0.02f});
  for (const float side : {-1.0f, 1.0f})
    prop.box(wall, {side * 5.2f, 0, -shop_depth}, {side * half_house, shop_height, 0});
  for (const float x : {-2.6f, 0.0f, 2.6f})
    prop.box(materials.iron, {x - 0.05f, 0.7f, -0.2f}, {x + 0.05f, 3.2f, -0.06f});
  prop.add(materials.glass, Quad{{10.4f, 2.5f}}, {{0, 1.95, -0.13}, Rotation::about({1, 0, 0}, pi / 2)});
  for (const float y : {0.9f, 1.55f, 2.2f}) {
    prop.box(materials.bark, {-5.2f, y - 0.04f, -shop_depth}, {5.2f, y, 0.4f - shop_depth});
    for (float x = -4.9f; x < 4.9f; x += random.between(0.25f, 0.6f)) {
      const float height = random.between(0.2f, 0.45f);
      prop.rod(materials.cars[random.below(4)], {x, y, 0.2f - shop_depth}, {x, y + height, 0.2f - shop_depth}, 0.1f,
               14);
    }
  }
  for (const float x : {-3.9f, -1.3f, 1.3f, 3.9f}) {
    prop.rod(materials.iron, {x, 0, -1.1f}, {x, 1.1f, -1.1f}, 0.04f);
    prop.rod(materials.bark, {x, 1.1f, -1.1f}, {x, 1.14f, -1.1f}, 0.45f, 32);
    prop.add(materials.cloths[random.below(materials.cloths.size())], Sphere{0.18f, 24}, at({x, 1.32f, -1.1f}));
  }
}

}  // namespace

// A letter's strokes join the keys of a number pad, and a space lifts the pen.
void add_letter(PropBuilder& prop, MaterialId neon, char letter, vec3 middle, vec3 right, float height) {
  static const std::map<char, std::string_view> strokes{
      {'A', "14863 46"}, {'B', "17854 5631"}, {'C', "9713"},   {'D', "178621"}, {'E', "9713 45"}, {'F', "971 45"},
      {'H', "17 39 46"}, {'I', "82 79 13"},   {'J', "79 821"}, {'L', "713"},    {'M', "17593"},   {'N', "1739"},
      {'O', "17931"},    {'R', "17964 53"},   {'S', "974631"}, {'T', "79 82"},  {'U', "7139"},    {'Z', "7913"}};
  const auto point = [&](char key) {
    const vec2 place = vec2(ivec2((key - '1') % 3, (key - '1') / 3) - 1) * height;
    return middle + right * (0.3f * place.x) + vec3(0, 0.5f * place.y, 0);
  };
  const std::string_view keys = strokes.at(letter);
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    if (keys[i] != ' ' && keys[i + 1] != ' ') prop.rod(neon, point(keys[i]), point(keys[i + 1]), 0.05f * height, 8);
  }
}

House make_house(Scene& scene, const Materials& materials, int variety) {
  constexpr std::string_view words[] = {"HOTEL", "CAFE", "JAZZ", "DELI", "BAR", "RAMEN", "FILMS", "SUSHI", "RADIO"};
  const std::string_view word = words[variety % std::size(words)];
  const auto [neon, color] = materials.neons[variety % materials.neons.size()];
  const MaterialId wall = materials.walls[variety % materials.walls.size()];
  Random random(100 + variety);
  PropBuilder body, glow;
  House house;
  add_storeys(body, materials, wall, random);
  add_shop(body, materials, wall, materials.cloths[random.below(materials.cloths.size())], random);

  // The name stands over the shop, and runs down both sides of a blade.
  const auto letters = static_cast<float>(word.size());
  const vec3 blade(5.6f, 5.9f, 0.95f);
  body.box(materials.iron, blade + vec3(-0.07f, -0.6f, -0.55f), blade + vec3(0.07f, letters - 0.4f, 0.55f));
  for (const float y : {0.0f, letters - 1})
    body.rod(materials.iron, blade + vec3(0, y, -1), blade + vec3(0, y, 0), 0.03f);
  float index = 0;
  for (const char letter : word) {
    add_letter(glow, neon, letter, {0.62f * (index - (letters - 1) / 2), 3.85f, 0.12f}, {1, 0, 0}, 0.6f);
    for (const float side : {-1.0f, 1.0f})
      add_letter(glow, neon, letter, blade + vec3(0.12f * side, letters - 1 - index, 0), {0, 0, -side}, 0.72f);
    ++index;
  }
  for (const float side : {-1.0f, 1.0f}) {
    house.lights.emplace_back(PointLight{.position = to_point(blade + vec3(0.6f * side, 1, 0.2f)),
                                         .intensity = 36,
                                         .color = color,
                                         .range = 8,
                                         .radius = 0.3f});
    house.lights.emplace_back(PointLight{
        .position = {2.4 * side, 2.9, -1.9}, .intensity = 60, .color = {1, 0.8f, 0.55f}, .range = 7, .radius = 0.08f});
    glow.add(materials.bulb_glow, Sphere{0.12f, 16}, at({2.4f * side, 2.9f, -1.9f}));
    body.rod(materials.iron, {2.4f * side, 3, -1.9f}, {2.4f * side, 3.5f, -1.9f}, 0.01f, 6);
    const vec3 sconce(5.6f * side, 2.9f, 0.25f);
    house.lights.emplace_back(SpotLight{.position = to_point(sconce),
                                        .direction = {0, -1, 0},
                                        .intensity = 30,
                                        .color = {1, 0.75f, 0.45f},
                                        .range = 4,
                                        .inner_angle = 0.5f,
                                        .outer_angle = 0.85f});
    body.add(materials.iron, Cone{0.14f, 0.2f, 16}, at(sconce + vec3(0, 0.12f, 0)));
  }
  // A string of bulbs sags along the front.
  const auto on_string = [](float share) {
    return vec3(house_width * (share - 0.5f), 3.5f - 0.45f * std::abs(std::sin(2 * pi * share)), 1.2f);
  };
  constexpr int bulbs = 8;
  for (int step = 0; step < 4 * bulbs; ++step) {
    const float share = static_cast<float>(step) / (4 * bulbs);
    glow.rod(materials.iron, on_string(share), on_string(share + 0.25f / bulbs), 0.008f, 5);
    if (step % 4 != 2) continue;
    glow.add(materials.bulb_glow, Sphere{0.045f, 12}, at(on_string(share) - vec3(0, 0.05f, 0)));
    house.lights.emplace_back(
        PointLight{.position = to_point(on_string(share)), .intensity = 3, .color = {1, 0.62f, 0.26f}, .range = 3.6f});
  }
  house.body = body.build(scene);
  house.glow = glow.build(scene);
  return house;
}

Prop make_skyline(Scene& scene, const Materials& materials) {
  Random random(9);
  PropBuilder towers;
  for (int tower = -9; tower <= 9; ++tower) {
    const vec3 foot(22.0f * static_cast<float>(tower), 0, random.between(-60, 0));
    const int floors = 10 + static_cast<int>(random.below(30));
    towers.box(materials.walls.back(), foot + vec3(-10, 0, -20), foot + vec3(10, 4 * floors + 2, -0.2f));
    for (int window = 0; window < 6 * floors; ++window) {
      const vec2 place(ivec2(window % 6, window / 6));
      add_pane(towers, materials, at(foot + vec3(3 * place.x - 7.5f, 4 * place.y + 2, 0)), {2.2f, 2}, random, 0.35f);
    }
  }
  return towers.build(scene);
}

}  // namespace rushlight::demos::streets
