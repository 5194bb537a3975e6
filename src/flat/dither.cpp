#include "flat/dither.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace rushlight::flat {
namespace {

constexpr int side = Thresholds::side, count = side * side;

/// Bayer's 4x4 matrix, the one that pixel artists draw by hand.
float bayer(int x, int y) {
  const auto quarter = [](int column, int row) { return 2 * ((column ^ row) & 1) + (row & 1); };
  return (static_cast<float>(4 * quarter(x, y) + quarter(x >> 1, y >> 1)) + 0.5f) / 16;
}

/// Ranks the pixels by filling the largest void again and again (Ulichney 1993, "The void-and-cluster method").
std::vector<float> blue_noise() {
  constexpr int reach = 6;
  constexpr float sigma = 1.5f;
  Random random(1);
  std::vector<float> crowding(count), thresholds(count);
  // Without this, ties would grow a regular lattice.
  for (float& value : crowding) value = random.between(0, 0.02f);
  for (int rank = 0; rank < count; ++rank) {
    const auto chosen = static_cast<int>(std::ranges::min_element(crowding) - crowding.begin());
    thresholds[chosen] = (static_cast<float>(rank) + 0.5f) / count;
    crowding[chosen] = std::numeric_limits<float>::infinity();
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        const int at = ((chosen / side + y) & (side - 1)) * side + ((chosen + x) & (side - 1));
        crowding[at] += std::exp(static_cast<float>(x * x + y * y) / (-2 * sigma * sigma));
      }
    }
  }
  return thresholds;
}

}  // namespace

template <class Value>
Thresholds::Thresholds(const Value& value) {
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side + max_lanes; ++x) values_[y][x] = value(x % side, y);
  }
}

const Thresholds& Thresholds::of(Dither dither) {
  if (dither == Dither::blue_noise) {
    static const Thresholds noise([values = blue_noise()](int x, int y) { return values[y * side + x]; });
    return noise;
  }
  static const Thresholds even([](int, int) { return 0.5f; }), ordered(bayer);
  return dither == Dither::ordered ? ordered : even;
}

}  // namespace rushlight::flat
