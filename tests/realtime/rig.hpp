#pragma once

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "core/random.hpp"
#include "support/stage.hpp"

namespace rushlight {

/// Direct light and the sky, with nothing that would blur or darken them, and then with some settings changed.
inline RendererChoice plain_realtime(const std::string& rasterizer,
                                     const std::vector<std::pair<std::string, std::string>>& changes = {}) {
  RendererChoice choice{rasterizer, RendererKind::realtime, {{"rasterizer", rasterizer}, {"antialiasing", "none"}}};
  for (const char* effect : {"shadows", "ao", "reflections", "indirect", "bloom"})
    choice.settings.emplace_back(effect, "off");
  choice.settings.insert(choice.settings.end(), changes.begin(), changes.end());
  return choice;
}

inline RendererChoice with(const std::vector<std::pair<std::string, std::string>>& changes) {
  return plain_realtime("compute", changes);
}

inline const RendererChoice hardware = plain_realtime("hardware");
inline const RendererChoice compute = plain_realtime("compute");
inline const RendererChoice whitted{"whitted", RendererKind::whitted};
inline const RendererChoice path_tracer{"path", RendererKind::path};

inline float red_at(const Image& image, int x, int y) {
  return color_at(image, x, y).r;
}

/// The mean of the red channel from `first` up to, and not including, `end`.
inline float mean_red(const Image& image, ivec2 first, ivec2 end) {
  double sum = 0;
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) sum += red_at(image, x, y);
  }
  return static_cast<float>(sum / ((end.x - first.x) * (end.y - first.y)));
}

/// Stands a Quad up, to face +Z.
inline const Rotation upright = Rotation::about({1, 0, 0}, pi / 2);

inline Material glowing(Color emission) {
  return {.base_color = {}, .roughness = 1, .emission = emission, .specular = 0};
}

inline void apply(const RendererChoice& choice, Scene& scene) {
  for (const auto& [key, value] : choice.settings) scene.settings().set(key, value);
}

inline Point random_point(Random& random, float reach) {
  return {random.between(-reach, reach), random.between(-reach, reach), random.between(-reach, reach)};
}

inline Vec3 random_direction(Random& random) {
  return to_vec3(to_glm(random_point(random, 1)));
}

inline Rotation random_rotation(Random& random) {
  return Rotation::about(random_direction(random), random.between(0, 2 * pi));
}

/// The share of values, over all channels, that differ by more than `tolerance`.
template <class Value>
double share_differing(const Image& a, const Image& b, double tolerance = 0) {
  const std::span<const Value> left = a.values<Value>();
  const std::span<const Value> right = b.values<Value>();
  double count = 0;
  for (std::size_t i = 0; i < left.size(); ++i)
    count += !(std::abs(static_cast<double>(left[i]) - right[i]) <= tolerance);
  return count / static_cast<double>(left.size());
}

/// Cut out in a chequer of 4 by 4.
inline Material chequered_mask(Scene& scene) {
  Image image({4, 4}, 4, PixelType::uint8);
  for (int i = 0; i < 64; ++i) image.values<std::uint8_t>()[i] = i % 4 < 3 || (i / 4 + i / 16) % 2 == 0 ? 255 : 0;
  Material material = matte(0.5f);
  material.alpha_mode = AlphaMode::mask;
  material.double_sided = true;
  material.base_color_map.texture = scene.add(Texture{.image = image, .filter = Filter::nearest});
  return material;
}

/// Shapes of all kinds within `reach` of the origin; some stretched, mirrored, double-sided or cut out.
inline std::vector<ObjectId> scatter_shapes(Scene& scene, Random& random, int count, float reach) {
  const std::array meshes{scene.add(Sphere{0.5f, 24}), scene.add(Box{}), scene.add(Torus{.segments = 20}),
                          scene.add(Quad{{2, 2}}), scene.add(Cone{.segments = 9})};
  Material both_sides = matte(0.5f);
  both_sides.double_sided = true;
  const std::array materials{scene.add(matte(0.5f)), scene.add(both_sides), scene.add(chequered_mask(scene))};
  std::vector<ObjectId> objects;
  for (int index = 0; index < count; ++index) {
    const Vec3 scale{random.chance(0.3f) ? -1.0f : 1.0f, random.chance(0.3f) ? 2.5f : 1, 1};
    objects.push_back(scene.add(Object{.mesh = meshes[random.below(5)],
                                       .material = materials[random.below(3)],
                                       .transform = {random_point(random, reach), random_rotation(random), scale}}));
  }
  return objects;
}

}  // namespace rushlight
