#include "flat/post/dither.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace rushlight::flat {
namespace {

constexpr int side = DitherMatrix::side, count = side * side;

/// Bayer's 4x4 matrix, the one that pixel artists draw by hand.
float bayer(int x, int y) {
  const auto quarter = [](int column, int row) { return 2 * ((column ^ row) & 1) + (row & 1); };
  return (static_cast<float>(4 * quarter(x, y) + quarter(x >> 1, y >> 1)) + 0.5f) / 16;
}

/// Ranks the pixels by filling the largest void again and again (Ulichney 1993, "The void-and-cluster method").
std::vector<float> blue_noise() {
  constexpr float sigma = 1.5f;  // Ulichney's.
  constexpr int reach = 6;       // Four sigmas, where the Gaussian is 1/3,000 of its peak.
  Random random(1);
  std::vector<float> energy(count), thresholds(count);
  constexpr float jitter = 0.02f;  // Without it, ties would grow a regular lattice.
  for (float& value : energy) value = random.between(0, jitter);
  for (int rank = 0; rank < count; ++rank) {
    const auto chosen = static_cast<int>(std::ranges::min_element(energy) - energy.begin());
    thresholds[chosen] = (static_cast<float>(rank) + 0.5f) / count;
    energy[chosen] = std::numeric_limits<float>::infinity();
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        const int at = ((chosen / side + y) & (side - 1)) * side + ((chosen + x) & (side - 1));
        energy[at] += std::exp(static_cast<float>(x * x + y * y) / (-2 * sigma * sigma));
      }
    }
  }
  return thresholds;
}

}  // namespace

template <class Value>
DitherMatrix::DitherMatrix(const Value& value) {
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side + max_lanes; ++x) values_[y][x] = value(x % side, y);
  }
}

const DitherMatrix& DitherMatrix::of(Dither dither) {
  if (dither == Dither::blue_noise) {
    static const DitherMatrix noise([values = blue_noise()](int x, int y) { return values[y * side + x]; });
    return noise;
  }
  static const DitherMatrix even([](int, int) { return 0.5f; }), ordered(bayer);
  return dither == Dither::ordered ? ordered : even;
}

}  // namespace rushlight::flat
