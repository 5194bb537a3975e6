#include "flat_stage.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace rushlight::bench {
namespace {

constexpr int cell = 16, tile_count = 8;
/// The view scrolls, and the lights circle, within this much map on each side.
constexpr int border = 64;

flat::Sheet bumpy_tiles(Random& random) {
  const Size size{cell * tile_count, cell};
  flat::Sheet sheet{Image(size, 4, PixelType::uint8), Image(size, 4, PixelType::uint8)};
  for (int at = 0; at < 4 * size.width * size.height; ++at) {
    sheet.color.values<std::uint8_t>()[at] = at % 4 == 3 ? 255 : 80 + random.below(120);
    sheet.normal.values<std::uint8_t>()[at] = at % 4 >= 2 ? 255 : 64 + random.below(128);
  }
  return sheet;
}

}  // namespace

FlatStage::FlatStage(Size size, int light_count, float softness) : view{.size = size, .threads = 1} {
  Random random(7);
  const flat::SheetId sheet = scene.add(bumpy_tiles(random));
  std::vector<flat::TileId> tiles;
  for (int index = 0; index < tile_count; ++index)
    tiles.push_back(scene.add(flat::Tile{sheet, {index * cell, 0, cell, cell}}));
  const flat::LayerId floor = scene.add(flat::Layer{}), walls = scene.add(flat::Layer{.casts = flat::Casts::box});
  const ivec2 cells = (ivec2(size.width, size.height) + 2 * border) / cell + 1;
  map_width_ = cells.x * cell;
  solid_.resize(static_cast<std::size_t>(map_width_) * cells.y * cell);
  for (int row = 0; row < cells.y; ++row) {
    for (int column = 0; column < cells.x; ++column) {
      scene.set_cell(floor, column, row, {tiles[random.below(tile_count)]});
      if (!random.chance(0.06f)) continue;
      scene.set_cell(walls, column, row, {tiles[0]});
      for (int y = row * cell; y < (row + 1) * cell; ++y) std::fill_n(&solid_[y * map_width_ + column * cell], cell, 1);
    }
  }

  scene.set(flat::Look{.ambient = {0.02f, 0.02f, 0.03f}});
  const vec2 extent(size.width, size.height);
  for (int index = 0; index < light_count; ++index) {
    const flat::Light light{.type = index % 4 == 3 ? flat::LightType::cone : flat::LightType::point,
                            .radius = extent.y / 5,
                            .color = {random.between(0.2f, 1), random.between(0.2f, 1), random.between(0.2f, 1)},
                            .height = extent.y / 25,
                            .softness = softness};
    const vec2 middle{random.between(0, extent.x), random.between(0, extent.y)};
    movers_.push_back({scene.add(light), middle + float{border}, random.between(0, 2 * pi)});
  }
  go_to_frame(0);
}

void FlatStage::go_to_frame(int frame) {
  view.position = {static_cast<float>(border - 8 + frame % 16), static_cast<float>(border - 8 + frame * 7 % 16)};
  for (const auto& [id, middle, phase] : movers_) {
    flat::Light light = scene.get(id);
    light.angle = phase + 0.1f * static_cast<float>(frame);
    light.position = {middle.x + 20 * std::cos(light.angle), middle.y + 20 * std::sin(light.angle)};
    scene.set(id, light);
  }
}

void FlatStage::prepare_plain_buffers() {
  const Image image = flat::Renderer().image(scene, view, "normal");
  const std::span<const float> values = image.values<float>();
  normals_.clear();
  for (std::size_t at = 0; at < values.size(); at += 4)
    normals_.emplace_back(values[at], -values[at + 1], values[at + 2]);
}

void FlatStage::light_plainly(std::vector<vec3>& light) const {
  struct Source {
    vec2 position, axis;
    vec3 color;
    float radius_squared, height, least_cosine;
  };
  std::vector<Source> sources;
  for (const Mover& mover : movers_) {
    const flat::Light& from = scene.get(mover.id);
    sources.push_back({to_glm(from.position),
                       {std::cos(from.angle), std::sin(from.angle)},
                       to_glm(from.color),
                       from.radius * from.radius,
                       from.height,
                       from.type == flat::LightType::cone ? std::cos(from.spread / 2) : -2});
  }
  const auto is_solid = [&](vec2 at) {
    return solid_[static_cast<int>(at.y) * map_width_ + static_cast<int>(at.x)] != 0;
  };
  const float wall_depth = scene.look().wall_depth;

  light.resize(normals_.size());
  for (int y = 0, index = 0; y < view.size.height; ++y) {
    for (int x = 0; x < view.size.width; ++x, ++index) {
      const vec2 pixel = to_glm(view.position) + vec2(x, y) + 0.5f;
      vec3 sum(0);
      for (const Source& source : sources) {
        const vec2 ray = pixel - source.position;
        const float distance_squared = glm::dot(ray, ray);
        if (distance_squared >= source.radius_squared) continue;
        const float distance = std::sqrt(distance_squared) + 1e-6f;
        const vec2 step = ray / distance;
        if (glm::dot(step, source.axis) < source.least_cosine) continue;
        const vec3 to_light = glm::normalize(vec3(-ray, source.height));
        const float facing = 1 + glm::dot(normals_[index], to_light) - to_light.z;
        if (facing <= 0) continue;
        // A light inside a wall shines out, as ours does from the small ones that most of these are.
        float gone = 0;
        while (gone < distance && is_solid(source.position + step * gone)) ++gone;
        while (gone < distance && !is_solid(source.position + step * gone)) ++gone;
        if (gone < distance && !is_solid(pixel)) continue;
        const float fade = std::clamp(1 - (distance - gone) / wall_depth, 0.0f, 1.0f);
        const float window = (1 - distance_squared / source.radius_squared) * fade;
        sum += source.color * (window * window * facing);
      }
      light[index] = sum;
    }
  }
}

}  // namespace rushlight::bench
