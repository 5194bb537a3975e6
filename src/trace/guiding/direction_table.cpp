#include "trace/guiding/direction_table.hpp"

#include <algorithm>
#include <numeric>

namespace rushlight::trace {
namespace {

using optics::GUIDE_BINS;
using Bins = std::array<double, GUIDE_BINS>;

/// So many rays' worth of light spills into the bins on each side, since a few rays place a source only roughly.
constexpr double spilt_rays = 1.5, most_spill = 0.25;

Bins blurred(const Bins& bins, double spill) {
  constexpr int side = optics::GUIDE_SIDE;
  const auto weight = [&](int step) { return step == 0 ? 1 - 2 * spill : spill; };
  Bins result{};
  for (int bin = 0; bin < side * side; ++bin) {
    if (bins[bin] == 0) continue;
    for (int down = -1; down <= 1; ++down) {
      for (int across = -1; across <= 1; ++across) {
        ivec2 to(bin % side + across, bin / side + down);
        // Each edge of an octahedral map meets itself, mirrored.
        if (to.x < 0 || to.x == side) to = {bin % side, side - 1 - to.y};
        if (to.y < 0 || to.y == side) to = {side - 1 - to.x, std::clamp(to.y, 0, side - 1)};
        result[to.y * side + to.x] += bins[bin] * weight(down) * weight(across);
      }
    }
  }
  return result;
}

}  // namespace

DirectionTable operator+(const DirectionTable& one, const DirectionTable& other) {
  DirectionTable both{.evidence = one.evidence + other.evidence};
  if (both.evidence == 0) return both;
  const float share = other.evidence / both.evidence;
  for (std::size_t bin = 0; bin < GUIDE_BINS; ++bin) both.odds[bin] = glm::mix(one.odds[bin], other.odds[bin], share);
  both.saving = glm::mix(one.saving, other.saving, share);
  return both;
}

void DirectionTable::deal_slots(std::uint32_t table, std::span<std::uint32_t> words) const {
  const double total = std::accumulate(odds.begin(), odds.end(), 0.0);
  double sum = 0;
  std::uint32_t slot = 0;
  for (std::uint32_t bin = 0; bin < GUIDE_BINS; ++bin) {
    sum += odds[bin];
    const auto end = static_cast<std::uint32_t>(std::lround(sum / total * optics::GUIDE_SLOTS));
    words[bin] |= (end - slot) << (16 * table + 8);
    for (; slot < end; ++slot) words[slot] |= bin << 16 * table;
  }
}

void DirectionSums::add(const optics::GuideRay& ray, double light) {
  const double square = light * light;
  if (ray.bin >= GUIDE_BINS || !(ray.density > 0 && std::isfinite(square * ray.density * ray.advantage))) return;
  bins_[ray.bin] += square * ray.density;
  sum_ += light;
  squares_ += square;
  unguided_squares_ += square * ray.advantage;
}

DirectionTable DirectionSums::table() const {
  if (!(unguided_squares_ > 0)) return {};
  const double evidence = sum_ * sum_ / squares_;
  Bins roots = blurred(bins_, std::min(spilt_rays / evidence, most_spill));
  double total = 0;
  for (double& bin : roots) total += bin = std::sqrt(bin);
  DirectionTable table{.saving = static_cast<float>(std::max(1 - total * total / unguided_squares_, 0.0)),
                       .evidence = static_cast<float>(evidence)};
  for (std::size_t bin = 0; bin < GUIDE_BINS; ++bin) table.odds[bin] = static_cast<float>(roots[bin] / total);
  return table;
}

}  // namespace rushlight::trace
