#include "effects.hpp"

#include <cmath>

namespace voxels {
namespace {

/// A particle's place follows from the time, so nothing is kept between frames.
struct Particle {
  Point position;
  Vec3 velocity;
  float age;  ///< From 0 to 1.
};

Particle particle_at(Cell vent, int number, double seconds, float lifetime, float scatter) {
  const double lives = seconds / lifetime + chance_at(vent[0], number, vent[2]);
  const auto age = static_cast<float>(lives - std::floor(lives));
  const auto jitter = [&](int axis) {
    return chance_at(vent[0] + 99 * axis, number + 1000 * static_cast<int>(lives), vent[2]) - 0.5f;
  };
  const Vec3 velocity{0.1f + scatter * jitter(1), 1 + scatter * jitter(2), scatter * jitter(3)};
  const float flown = age * lifetime;
  return {{vent[0] + 0.5 + 0.6 * jitter(4) + velocity.x * flown, vent[1] + 1.0 + velocity.y * flown,
           vent[2] + 0.5 + 0.6 * jitter(5) + velocity.z * flown},
          velocity,
          age};
}

/// Dark lines that wander out from the middle.
Image paint_cracks() {
  constexpr int side = 32, lines = 9;
  Image picture({side, side}, 4, PixelType::uint8);
  for (int line = 0; line < lines; ++line) {
    float x = side / 2.0f, y = x, angle = 2 * pi * static_cast<float>(line) / lines;
    for (int step = 1; step < side / 2; ++step) {
      angle += chance_at(line, step, 0) - 0.5f, x += std::cos(angle), y += std::sin(angle);
      picture.values<std::uint8_t>()[4 * (static_cast<int>(y) * side + static_cast<int>(x)) + 3] = 240 - 9 * step;
    }
  }
  return picture;
}

}  // namespace

Fumes::Fumes(Scene& scene)
    : scene_(scene),
      smoke_(scene.add(Billboards{.color = {0.55f, 0.55f, 0.55f}})),
      sparks_(scene.add(Billboards{.additive = true, .size = 0.03f, .color = {}, .emission = {120, 35, 4}})) {}

void Fumes::show(std::span<const Cell> vents, double seconds) {
  constexpr int puffs_from_vent = 40, sparks_from_vent = 4;
  std::vector<Point> puffs, sparks;
  std::vector<float> sizes, thicknesses, glows;
  std::vector<Vec3> trails;
  for (const Cell& vent : vents) {
    for (int number = 0; number < puffs_from_vent; ++number) {
      const Particle puff = particle_at(vent, number, seconds, 6, 0.4f);
      puffs.push_back(puff.position);
      sizes.push_back(0.5f + 2 * puff.age);
      thicknesses.push_back(0.5f * std::min(8 * puff.age, 1.0f) * (1 - puff.age) * (1 - puff.age));
    }
    for (int number = 1; number <= sparks_from_vent; ++number) {
      const auto [position, velocity, age] = particle_at(vent, -number, seconds, 1.5f, 1.4f);
      sparks.push_back(position);
      glows.push_back(1 - age);
      trails.push_back({velocity.x / 20, velocity.y / 20, velocity.z / 20});
    }
  }
  scene_.set_billboards(smoke_, {.positions = puffs, .sizes = sizes, .opacities = thicknesses});
  scene_.set_billboards(sparks_, {.positions = sparks, .opacities = glows, .stretches = trails});
}

Cracks::Cracks(Scene& scene) : scene_(scene) {
  const TextureMap lines{scene.add(Texture{.image = paint_cracks(), .filter = Filter::nearest})};
  material_ = scene.add(Material{.roughness = 1, .specular = 0, .base_color_map = lines});
  add({4, 27, 1}, {4, 28, 1});  // The first decal compiles shaders, which is best done before play starts.
}

void Cracks::add(Cell block, Cell before) {
  constexpr std::size_t most_cracks = 32;
  const Vec3 out{1.0f * (before[0] - block[0]), 1.0f * (before[1] - block[1]), 1.0f * (before[2] - block[2])};
  const Point face{block[0] + 0.5 + out.x / 2, block[1] + 0.5 + out.y / 2, block[2] + 0.5 + out.z / 2};
  decals_.push_back(scene_.add(
      Decal{.material = material_, .position = face, .normal = out, .size = {2, 2}, .layer_mask = default_layer}));
  if (decals_.size() <= most_cracks) return;
  scene_.remove(decals_.front());
  decals_.pop_front();
}

}  // namespace voxels
