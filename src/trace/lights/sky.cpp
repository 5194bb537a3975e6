#include "trace/lights/sky.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "optics/equirectangular.h"

namespace rushlight::trace {
namespace {

/// Finer cells would only cost memory: these are a third of the sun across.
constexpr Size most_cells{2048, 1024};
constexpr Size least_cells{32, 16};
/// Irradiance is smooth, so a few patches of sky, each with its exact mean direction, give it to a part in 500.
constexpr Size irradiance_patches{32, 16};
constexpr Size irradiance_size{128, 64};

vec3 read(const Image& map, vec2 uv) {
  const auto* texels = reinterpret_cast<const vec4*>(map.values<float>().data());
  const vec2 place = uv * vec2(map.width(), map.height()) + 0.5f;
  const ivec2 after = glm::min(ivec2(place), ivec2(map.width(), map.height()));
  const vec2 share = place - vec2(after);
  const int left = after.x > 0 ? after.x - 1 : map.width() - 1, right = after.x < map.width() ? after.x : 0;
  const auto along = [&](int y) {
    const vec4* row = texels + static_cast<std::size_t>(std::clamp(y, 0, map.height() - 1)) * map.width();
    return glm::mix(vec3(row[left]), vec3(row[right]), share.x);
  };
  return glm::mix(along(after.y - 1), along(after.y), share.y);
}

/// Calls `visit(radiance times solid angle, uv)` at points of one of a map's cells, enough to miss no texel.
template <class Visit>
void integrate_cell(const Image& map, Size cells, ivec2 cell, int least_steps, const Visit& visit) {
  const ivec2 counts(cells.width, cells.height);
  const ivec2 steps = glm::max((ivec2(map.width(), map.height()) + counts - 1) / counts, least_steps);
  const vec2 step = 1.0f / vec2(counts * steps);
  for (int y = 0; y < steps.y; ++y) {
    const float v = (static_cast<float>(cell.y * steps.y + y) + 0.5f) * step.y;
    const float solid_angle = 2 * pi * pi * step.x * step.y * std::sin(pi * v);
    for (int x = 0; x < steps.x; ++x) {
      const vec2 uv((static_cast<float>(cell.x * steps.x + x) + 0.5f) * step.x, v);
      visit(read(map, uv) * solid_angle, uv);
    }
  }
}

/// Turns weights, which follow a leading zero, into running shares. Returns their sum.
float accumulate_shares(std::span<float> values) {
  double total = 0, sum = 0;
  for (const float value : values) total += value;
  for (std::size_t index = 1; index < values.size(); ++index) {
    sum += values[index];
    values[index] = static_cast<float>(total > 0 ? sum / total
                                                 : static_cast<double>(index) / static_cast<double>(values.size() - 1));
  }
  return static_cast<float>(total);
}

/// The interval that `u` falls in, and how far through it.
std::pair<int, float> find_share(std::span<const float> shares, float u) {
  u = std::min(u, optics::ONE_MINUS_EPSILON);
  const auto after = std::ranges::upper_bound(shares, u);
  return {static_cast<int>(after - shares.begin()) - 1, (u - after[-1]) / (*after - after[-1])};
}

}  // namespace

void Sky::update(const Environment& environment) {
  scale_ = environment.scale;
  discs_ = environment.discs();
  is_metered_ = environment.is_metered();
  if (map_ == environment.map) return;
  map_ = environment.map;
  if (!map_) return;
  tabulate_brightness();
  tabulate_irradiance();
}

void Sky::tabulate_brightness() {
  cells_ = {std::clamp(map_->width(), least_cells.width, most_cells.width),
            std::clamp(map_->height(), least_cells.height, most_cells.height)};
  const std::size_t stride = cells_.width + 1;
  row_shares_.assign(cells_.height + 1, 0);
  cell_shares_.assign(stride * cells_.height, 0);
  tbb::parallel_for(0, cells_.height, [&](int row) {
    const std::span shares(&cell_shares_[row * stride], stride);
    for (int column = 0; column < cells_.width; ++column) {
      integrate_cell(*map_, cells_, {column, row}, 2,
                     [&](vec3 light, vec2) { shares[column + 1] += light.r + light.g + light.b; });
    }
    row_shares_[row + 1] = accumulate_shares(shares);
  });
  accumulate_shares(row_shares_);
}

void Sky::tabulate_irradiance() {
  // Each column is one colour channel's light, summed as vectors.
  std::vector<mat3> patches(static_cast<std::size_t>(irradiance_patches.width) * irradiance_patches.height, mat3(0));
  tbb::parallel_for(0, static_cast<int>(patches.size()), [&](int patch) {
    const ivec2 cell(patch % irradiance_patches.width, patch / irradiance_patches.width);
    integrate_cell(*map_, irradiance_patches, cell, 4, [&](vec3 light, vec2 uv) {
      patches[patch] += glm::outerProduct(optics::equirectangular_to_direction(uv), light);
    });
  });
  irradiance_ = Image(irradiance_size, 4, PixelType::float32);
  auto* texels = reinterpret_cast<vec4*>(irradiance_.values<float>().data());
  tbb::parallel_for(0, irradiance_size.width * irradiance_size.height, [&](int texel) {
    const vec2 center = vec2(ivec2(texel % irradiance_size.width, texel / irradiance_size.width)) + 0.5f;
    const vec3 normal =
        optics::equirectangular_to_direction(center / vec2(irradiance_size.width, irradiance_size.height));
    vec3 sum(0);
    for (const mat3& patch : patches) sum += glm::max(normal * patch, 0.0f);
    texels[texel] = vec4(sum, 0);
  });
}

vec3 Sky::radiance(vec3 direction) const {
  return map_ ? scale_ * read(*map_, optics::direction_to_equirectangular(direction)) : scale_;
}

vec3 Sky::irradiance(vec3 normal) const {
  return scale_ * (map_ ? read(irradiance_, optics::direction_to_equirectangular(normal)) : vec3(pi));
}

float Sky::cell_pdf(int column, int row, float sine) const {
  const float* shares = &cell_shares_[static_cast<std::size_t>(row) * (cells_.width + 1) + column];
  const float probability = (row_shares_[row + 1] - row_shares_[row]) * (shares[1] - shares[0]);
  return sine > 0 ? probability * static_cast<float>(cells_.width * cells_.height) / (2 * pi * pi * sine) : 0;
}

LightSample Sky::sample(vec3 normal, vec2 u) const {
  if (!map_) {
    const vec3 direction =
        normal == vec3(0) ? optics::sample_cone(u, 2) : optics::basis_around(normal) * optics::sample_cosine(u);
    return {direction, scale_, pdf(normal, direction)};
  }
  const std::size_t stride = cells_.width + 1;
  const auto [row, down] = find_share(row_shares_, u.y);
  const auto [column, across] = find_share({&cell_shares_[row * stride], stride}, u.x);
  const vec2 uv = (vec2(column, row) + vec2(across, down)) / vec2(cells_.width, cells_.height);
  const vec3 direction = optics::equirectangular_to_direction(uv);
  return {direction, scale_ * read(*map_, uv), cell_pdf(column, row, glm::length(vec2(direction.x, direction.z)))};
}

float Sky::pdf(vec3 normal, vec3 direction) const {
  if (!map_) return normal == vec3(0) ? 1 / (4 * pi) : std::max(glm::dot(normal, direction), 0.0f) / pi;
  const ivec2 counts(cells_.width, cells_.height);
  const ivec2 cell =
      glm::clamp(ivec2(optics::direction_to_equirectangular(direction) * vec2(counts)), ivec2(0), counts - 1);
  return cell_pdf(cell.x, cell.y, glm::length(vec2(direction.x, direction.z)));
}

}  // namespace rushlight::trace
