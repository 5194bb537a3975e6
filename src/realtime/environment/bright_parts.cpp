#include "realtime/environment/bright_parts.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <span>

#include "optics/color.h"

namespace rushlight::realtime {
namespace {

/// A texel is bright if it has this many times the mean of the map, once that is cut off at the same luminance. So less
/// than a sixth of the sky is ever bright, and no overcast one is.
constexpr double least_contrast = 6;
/// Shares of the map's light. Shadows from less in all would not be worth their rays, nor a weaker part its light.
constexpr double least_share_of_all = 0.1, least_share_of_part = 0.005;
/// Radians. A part lies in a cone this wide each way, so one direction gives its cosine to about 2%.
constexpr double cone_radius = 0.25;
/// A part is split while its share of the light times its mean squared angle is above this, and there is room.
constexpr double least_spread_to_split = 1e-3;
constexpr int most_cones = 48;
constexpr Size most_map_cells{128, 64};
/// The texels of a smaller map are wider than a part may be.
constexpr Size least_map_size{32, 16};

std::span<const vec4> row_of(const Image& map, int y) {
  const auto width = static_cast<std::size_t>(map.width());
  return {reinterpret_cast<const vec4*>(map.bytes().data()) + y * width, width};
}

double polar_angle(const Image& map, double y) {
  return std::numbers::pi * y / map.height();
}

double texel_solid_angle(const Image& map, int y) {
  return 2 * std::numbers::pi / map.width() * (std::cos(polar_angle(map, y)) - std::cos(polar_angle(map, y + 1)));
}

/// Power, here, is luminance times solid angle.
struct MapLevels {
  double ceiling, power, power_above_ceiling;
};

MapLevels measure_levels(const Image& map) {
  struct Bin {
    double solid_angle, power;
  };
  // The leading bits of a float are its logarithm: these give eight bins a stop.
  constexpr int dropped_bits = 20;
  std::vector<Bin> bins(1 << (31 - dropped_bits));
  for (int y = 0; y < map.height(); ++y) {
    const double solid_angle = texel_solid_angle(map, y);
    for (const vec4& texel : row_of(map, y)) {
      const float luminance = std::abs(optics::luminance(vec3(texel)));
      Bin& bin = bins[std::bit_cast<std::uint32_t>(luminance) >> dropped_bits];
      bin.solid_angle += solid_angle;
      bin.power += solid_angle * luminance;
    }
  }
  std::erase_if(bins, [](const Bin& bin) { return bin.solid_angle == 0; });
  std::vector<double> power_below{0};
  for (const Bin& bin : bins) power_below.push_back(power_below.back() + bin.power);

  // From the brightest bin down, each that is cut off lowers the mean, and so the ceiling.
  constexpr double per_steradian = least_contrast / (4 * std::numbers::pi);
  const double power = power_below.back();
  double ceiling = per_steradian * power, cut_solid_angle = 0;
  std::size_t kept = bins.size();
  for (; kept > 0 && bins[kept - 1].power > ceiling * bins[kept - 1].solid_angle; --kept) {
    const double wider = cut_solid_angle + bins[kept - 1].solid_angle;
    if (per_steradian * wider >= 1) break;
    cut_solid_angle = wider;
    ceiling = per_steradian * power_below[kept - 1] / (1 - per_steradian * cut_solid_angle);
  }
  return {ceiling, power, power - power_below[kept] - ceiling * cut_solid_angle};
}

/// The light above the ceiling in one cell of the map.
struct BrightCell {
  int index = 0;
  double power = 0;
  dvec3 illuminance{0};
  dvec3 direction{0};  ///< The mean by power, which is shorter than 1 as far as the light is spread.

  /// The mean of the squared chords from its light to a unit vector.
  double squared_distance(dvec3 axis) const { return std::max(2 - 2 * glm::dot(direction, axis), 0.0); }
};

using Cluster = std::vector<BrightCell>;

Cluster gather_cells(const Image& map, float ceiling, Size size) {
  Cluster cells(static_cast<std::size_t>(size.width) * size.height);
  std::vector<dvec2> azimuths;
  for (int x = 0; x < map.width(); ++x) {
    const double azimuth = 2 * std::numbers::pi * ((x + 0.5) / map.width() - 0.5);
    azimuths.emplace_back(std::sin(azimuth), -std::cos(azimuth));
  }
  for (int y = 0; y < map.height(); ++y) {
    const double solid_angle = texel_solid_angle(map, y);
    const double level = std::sin(polar_angle(map, y + 0.5)), height = std::cos(polar_angle(map, y + 0.5));
    const std::span<const vec4> row = row_of(map, y);
    for (int x = 0; x < map.width(); ++x) {
      const double luminance = optics::luminance(vec3(row[x]));
      if (luminance <= ceiling) continue;
      const int index = y * size.height / map.height() * size.width + x * size.width / map.width();
      const double power = (luminance - ceiling) * solid_angle;
      BrightCell& cell = cells[index];
      cell.index = index;
      cell.power += power;
      cell.illuminance += dvec3(row[x]) * (power / luminance);
      cell.direction += power * dvec3(level * azimuths[x].x, height, level * azimuths[x].y);
    }
  }
  std::erase_if(cells, [](const BrightCell& cell) { return cell.power == 0; });
  for (BrightCell& cell : cells) cell.direction /= cell.power;
  return cells;
}

double power_of(const Cluster& cluster) {
  double power = 0;
  for (const BrightCell& cell : cluster) power += cell.power;
  return power;
}

dvec3 mean_direction(const Cluster& cluster, auto weight) {
  dvec3 sum(0);
  for (const BrightCell& cell : cluster) sum += cell.direction * (cell.power * weight(cell));
  return glm::normalize(sum);
}

dvec3 mean_direction(const Cluster& cluster) {
  return mean_direction(cluster, [](const BrightCell&) { return 1.0; });
}

/// Power times squared angle.
double spread_of(const Cluster& cluster) {
  const dvec3 center = mean_direction(cluster);
  double spread = 0;
  for (const BrightCell& cell : cluster) spread += cell.power * cell.squared_distance(center);
  return spread;
}

/// Moves the cells that pass a test to a cluster of their own.
Cluster take_cells(Cluster& from, auto test) {
  Cluster taken;
  std::ranges::copy_if(from, std::back_inserter(taken), test);
  std::erase_if(from, test);
  return taken;
}

/// The cone starts on the strongest cell, and climbs to where it holds the most: mean shift (Fukunaga and Hostetler
/// 1975).
Cluster take_cone(Cluster& cells) {
  constexpr int steps = 4;
  dvec3 axis = glm::normalize(std::ranges::max(cells, {}, &BrightCell::power).direction);
  const auto is_inside = [&](const BrightCell& cell) {
    return cell.squared_distance(axis) < cone_radius * cone_radius;
  };
  for (int step = 0; step < steps; ++step) axis = mean_direction(cells, is_inside);
  return take_cells(cells, is_inside);
}

/// Cuts a cluster through its mean, across its principal axis. Returns one half, or nothing.
Cluster take_half(Cluster& cluster) {
  constexpr int steps = 8;
  const dvec3 center = mean_direction(cluster);
  const auto offset = [&](const BrightCell& cell) { return glm::normalize(cell.direction) - center; };
  dvec3 axis = offset(std::ranges::max(cluster, {}, [&](const BrightCell& cell) { return glm::length(offset(cell)); }));
  for (int step = 0; step < steps; ++step) {
    dvec3 next(0);
    for (const BrightCell& cell : cluster) next += offset(cell) * (cell.power * glm::dot(offset(cell), axis));
    if (next == dvec3(0)) return {};
    axis = glm::normalize(next);
  }
  const auto is_beyond = [&](const BrightCell& cell) { return glm::dot(offset(cell), axis) > 0; };
  return std::ranges::all_of(cluster, is_beyond) ? Cluster{} : take_cells(cluster, is_beyond);
}

std::vector<Cluster> cluster_cells(Cluster cells, double map_power) {
  std::vector<Cluster> clusters;
  for (int cone = 0; cone < most_cones && !cells.empty(); ++cone) {
    if (Cluster found = take_cone(cells); power_of(found) >= least_share_of_part * map_power)
      clusters.push_back(std::move(found));
  }
  std::ranges::stable_sort(clusters, std::greater(), power_of);
  clusters.resize(std::min(clusters.size(), BrightParts::most));
  while (!clusters.empty() && clusters.size() < BrightParts::most) {
    Cluster& widest = *std::ranges::max_element(clusters, {}, spread_of);
    Cluster half = spread_of(widest) > least_spread_to_split * map_power ? take_half(widest) : Cluster{};
    if (half.empty()) break;
    clusters.push_back(std::move(half));
  }
  return clusters;
}

/// By medians, so that the glow round a sun neither moves nor softens its shadows.
BrightPart fit_disc(Cluster& cluster, double texel_angle) {
  constexpr int steps = 8;
  // The map is read bilinearly, which spreads each texel's light by this mean squared angle.
  const double blur = texel_angle * texel_angle / 3;
  dvec3 center = mean_direction(cluster);
  // Weiszfeld's iteration for the geometric median.
  for (int step = 0; step < steps; ++step)
    center = mean_direction(
        cluster, [&](const BrightCell& cell) { return 1 / std::sqrt(cell.squared_distance(center) + blur); });

  std::ranges::stable_sort(cluster, {}, [&](const BrightCell& cell) { return cell.squared_distance(center); });
  double to_median = power_of(cluster) / 2, median = 0;
  dvec3 illuminance(0);
  for (const BrightCell& cell : cluster) {
    if (to_median > 0) median = cell.squared_distance(center);
    to_median -= cell.power;
    illuminance += cell.illuminance;
  }
  // Half of a disc lies within its radius over the root of 2.
  return {center, illuminance, static_cast<float>(std::sqrt(2 * (median + blur)))};
}

}  // namespace

BrightParts find_bright_parts(const Image& map) {
  if (map.width() < least_map_size.width || map.height() < least_map_size.height) return {};
  const MapLevels levels = measure_levels(map);
  if (levels.power_above_ceiling <= least_share_of_all * levels.power) return {};

  BrightParts found{
      .ceiling = static_cast<float>(levels.ceiling),
      .cells = {std::min(map.width(), most_map_cells.width), std::min(map.height(), most_map_cells.height)}};
  found.owners.assign(static_cast<std::size_t>(found.cells.width) * found.cells.height, BrightParts::no_owner);
  double power = 0;
  for (Cluster& cluster : cluster_cells(gather_cells(map, found.ceiling, found.cells), levels.power)) {
    for (const BrightCell& cell : cluster) found.owners[cell.index] = static_cast<int>(found.parts.size());
    found.parts.push_back(fit_disc(cluster, polar_angle(map, 1)));
    power += power_of(cluster);
  }
  return power > least_share_of_all * levels.power ? found : BrightParts{};
}

}  // namespace rushlight::realtime
