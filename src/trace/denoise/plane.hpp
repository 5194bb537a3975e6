#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include <tbb/parallel_for.h>

#include "core/math.hpp"

// One channel of a picture, so that loops along its rows are vectorised.
namespace rushlight::trace {

/// Calls `work(place)` for each pixel. The calls must be independent, so the result is the same on any threads.
template <class Work>
void for_each_place(Size size, const Work& work) {
  tbb::parallel_for(0, size.height, [&](int y) {
    for (int place = y * size.width; place < (y + 1) * size.width; ++place) work(place);
  });
}

class Plane {
 public:
  Plane() = default;
  /// Its values are not set.
  explicit Plane(Size size)
      : size_(size),
        values_(std::make_unique_for_overwrite<float[]>(static_cast<std::size_t>(size.width) * size.height)) {}
  /// Of `value(place)`.
  template <class Value>
  Plane(Size size, const Value& value) : Plane(size) {
    for_each_place(size, [out = data(), value](int place) { out[place] = value(place); });
  }

  Plane copy() const {
    return {size_, [in = data()](int place) { return in[place]; }};
  }

  Size size() const { return size_; }
  float* data() { return values_.get(); }
  const float* data() const { return values_.get(); }
  float& operator[](int place) { return values_[place]; }
  float operator[](int place) const { return values_[place]; }

  /// By weights of 1, 2 and 1 each way, at each step from `first_step` on, doubled up to `last_step`. The edges repeat.
  void blur(int first_step, int last_step);

 private:
  Size size_;
  std::unique_ptr<float[]> values_;
};

using ColorPlanes = std::array<Plane, 3>;

/// Reads three planes as one vector.
struct PlaneVectors {
  explicit PlaneVectors(const Plane* planes) : x(planes[0].data()), y(planes[1].data()), z(planes[2].data()) {}
  vec3 operator[](int place) const { return {x[place], y[place], z[place]}; }

  const float *x, *y, *z;
};

inline float length_squared(vec3 v) {
  return v.x * v.x + v.y * v.y + v.z * v.z;
}

/// Calls `visit(place)` for each of the up to eight pixels round one.
template <class Visit>
void for_each_neighbour(Size size, int place, const Visit& visit) {
  const int x = place % size.width, y = place / size.width;
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, size.height - 1); ++row) {
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, size.width - 1); ++column) {
      if (row != y || column != x) visit(row * size.width + column);
    }
  }
}

}  // namespace rushlight::trace
