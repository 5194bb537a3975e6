// Each texel gets a colour and a height, and the heights give the normals.
#include <cmath>

#include "core/random.hpp"
#include "demos/dungeon/art.hpp"

namespace rushlight::flat::dungeon {
namespace {

struct Texel {
  vec3 color;
  float height;
};

float hash(int x, int y, int salt) {
  return Random(static_cast<std::uint64_t>(x + 1000) << 40 | static_cast<std::uint64_t>(y + 1000) << 16 | salt)
      .between(0, 1);
}

/// Value noise, from 0 to 1, with features of about `size` pixels.
float noise(int x, int y, int size, int salt) {
  const vec2 within = vec2(x % size, y % size) / static_cast<float>(size), ease = glm::smoothstep(0.0f, 1.0f, within);
  const auto along = [&](int row) {
    return glm::mix(hash(x / size, row, salt), hash(x / size + 1, row, salt), ease.x);
  };
  return glm::mix(along(y / size), along(y / size + 1), ease.y);
}

/// Courses of blocks of uneven length, with worn corners and mortar between them.
Texel blocks(int x, int y, ivec2 size, vec3 color, int salt) {
  const int course = y / size.y, shifted = x + static_cast<int>(hash(0, course, salt) * 64) + size.x;
  const auto joint = [&](int index) {
    return index * size.x + static_cast<int>(hash(index, course, salt + 1) * 0.5f * static_cast<float>(size.x));
  };
  const int index = shifted / size.x - (shifted < joint(shifted / size.x) ? 1 : 0);
  const ivec2 inset(std::min(shifted - joint(index), joint(index + 1) - shifted),
                    std::min(y % size.y, size.y - y % size.y));
  const int depth = inset.x + inset.y == 2 && size.y > 6 ? 0 : std::min(inset.x, inset.y);
  if (depth == 0) return {color * 0.58f, 0};
  const float shade = 0.86f + 0.26f * hash(index, course, salt + 2), warmth = hash(index, course, salt + 3) - 0.5f;
  const float wear = std::floor(noise(x, y, 4, salt + 4) * 3) / 2, pit = hash(x, y, salt + 5) < 0.025f ? 1 : 0;
  const float lean =
      (hash(index, course, salt + 6) - 0.5f) * 0.12f * static_cast<float>(shifted - joint(index) - (size.x >> 1));
  return {(color + vec3(9, 2, -7) * warmth) * (shade + 0.05f * wear - 0.16f * pit),
          (depth == 1 ? 0.7f : 1) + 0.25f * wear - 0.4f * pit + lean};
}

bool is_wall(int x, int y) {
  return x < 0 || y < 0 || plan_at(x / cell, y / cell) == '#';
}

bool is_face(int x, int y) {
  return !is_wall(x, y) && is_wall(x, y - cell);
}

/// How far it is, up to `most`, to where `differs(x, y)`.
int distance_to(int x, int y, int most, auto&& differs) {
  for (int reach = 1; reach < most; ++reach) {
    for (int at = 0; at < 9; ++at) {
      if (differs(x + (at % 3 - 1) * reach, y + (at / 3 - 1) * reach)) return reach;
    }
  }
  return most;
}

Texel wall_top(int x, int y) {
  const int inset = distance_to(x, y, 7, [](int u, int v) { return !is_wall(u, v); });
  if (inset == 7) return {vec3(62, 60, 74) * (0.9f + 0.1f * std::floor(noise(x, y, 5, 40) * 3)), 0};
  if (inset == 6 || (x % 8 == 0 && !(is_wall(x, y - 6) && is_wall(x, y + 6))) ||
      (y % 8 == 0 && !(is_wall(x - 6, y) && is_wall(x + 6, y)))) {
    return {vec3(78, 75, 86), 0.4f};
  }
  return {vec3(158, 152, 156) * (0.88f + 0.2f * hash(x / 8, y / 8, 41)), inset == 1 ? 0.3f : 1};
}

Texel rug(int x, int y) {
  const auto off_rug = [](int u, int v) {
    return plan_at(u / cell, v / cell) != '=' && plan_at(u / cell, v / cell) != 'B';
  };
  const int inset = distance_to(x, y, 9, off_rug), diamond = std::abs(x % 16 - 8) + std::abs(y % 16 - 8);
  if (inset == 3 || inset == 7 || (inset == 5 && (x + y) % 4 < 2)) return {{196, 150, 72}, 1.3f};
  return {(inset == 9 && (diamond == 6 || diamond < 2) ? vec3(158, 62, 58) : vec3(126, 40, 48)) *
              (0.95f + 0.08f * hash(x, y, 50)),
          1.2f};
}

Texel texel_at(int x, int y) {
  if (is_wall(x, y)) return wall_top(x, y);
  if (const char mark = plan_at(x / cell, y / cell); mark == '=' || mark == 'B') return rug(x, y);
  Texel texel = is_face(x, y) ? blocks(x, y, {9, 4}, {150, 128, 120}, 10) : blocks(x, y, {15, 11}, {128, 126, 134}, 20);
  // Moss grows thickest in the joints, and towards the cave.
  const float damp = 0.32f * std::max(1 - glm::distance(vec2(x, y), vec2(70, 230)) / 170, 0.0f);
  const float moss = 0.65f * noise(x, y, 23, 30) + 0.35f * noise(x, y, 4, 31) + damp + (texel.height == 0 ? 0.1f : 0);
  if (moss > 0.8f) texel = {vec3(78, 112, 72) * (moss > 0.88f ? 1.15f : 0.95f), 0.8f + 0.5f * hash(x, y, 32)};
  // Dust and shade gather along the foot of a wall.
  const auto is_upright = [](int u, int v) { return is_wall(u, v) || is_face(u, v); };
  const int gap = is_face(x, y) ? std::min(y % cell + 2, 5) : distance_to(x, y, 5, is_upright);
  texel.color *= 0.55f + 0.09f * static_cast<float>(gap);
  return texel;
}

}  // namespace

Sheet draw_masonry() {
  constexpr Size size{columns * cell, rows * cell};
  Sheet sheet{Image(size, 4, PixelType::uint8), Image(size, 4, PixelType::uint8)};
  std::vector<float> heights;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Texel texel = texel_at(x, y);
      put(sheet.color, x, y, texel.color);
      heights.push_back(texel.height);
    }
  }
  const auto height = [&](int x, int y) {
    return heights[glm::clamp(y, 0, size.height - 1) * size.width + glm::clamp(x, 0, size.width - 1)];
  };
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const vec2 slope(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1));
      const vec3 normal = glm::normalize(vec3(slope * 0.5f - vec2(0, is_face(x, y) ? 0.8f : 0), 1));
      put(sheet.normal, x, y, normal * 127.0f + 128.0f);
    }
  }
  return sheet;
}

}  // namespace rushlight::flat::dungeon
