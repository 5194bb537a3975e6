#include "demos/furniture.hpp"

#include "core/random.hpp"

namespace rushlight::demos {

void add_legs(PropBuilder& prop, MaterialId wood, vec2 half_size, float height, float radius) {
  for (const vec2 corner : {vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, 1)}) {
    const vec2 foot = corner * half_size;
    prop.rod(wood, {foot.x, 0, foot.y}, {foot.x, height, foot.y}, radius, 16);
  }
}

Prop make_chair(Scene& scene, MaterialId wood) {
  PropBuilder chair;
  add_legs(chair, wood, {0.19f, 0.19f}, 0.44f, 0.018f);
  chair.box(wood, {-0.22f, 0.44f, -0.22f}, {0.22f, 0.47f, 0.22f});
  for (const float x : {-0.19f, -0.095f, 0.0f, 0.095f, 0.19f})
    chair.rod(wood, {x, 0.46f, -0.19f}, {x, 0.92f, -0.25f}, 0.012f);
  chair.box(wood, {-0.22f, 0.9f, -0.265f}, {0.22f, 0.97f, -0.235f});
  return chair.build(scene);
}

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

MaterialId add_floorboards(Scene& scene) {
  const TextureId grain = add_texture(scene, 256, [](vec2 uv) {
    const float board = Random(static_cast<int>(uv.x * 8)).between(0.8f, 0.95f);
    return vec4(vec3(board * (0.8f + 0.25f * tiling_noise(uv * vec2(8, 1), 4, 4, 1))), 1);
  });
  return scene.add(
      Material{.base_color = {0.6f, 0.4f, 0.22f}, .roughness = 0.45f, .base_color_map = tiled(grain, 1.2f)});
}

}  // namespace rushlight::demos
