#include "trace/integrators/fan_shapes.hpp"

#include "bvh/simd.hpp"
#include "optics/light_sampling.h"
#include "optics/whitted.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/integrators/fan_shapes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rushlight::trace::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, Fan::size> floats;
using Floats = hn::Vec<decltype(floats)>;

HWY_INLINE Floats splat(float value) {
  return hn::Set(floats, value);
}

struct Vectors {
  HWY_INLINE Floats dot(const vec3& other) const {
    return hn::MulAdd(x, splat(other.x), hn::MulAdd(y, splat(other.y), z * splat(other.z)));
  }
  HWY_INLINE Vectors turned(const mat3& axes) const {
    return {dot({axes[0].x, axes[1].x, axes[2].x}), dot({axes[0].y, axes[1].y, axes[2].y}),
            dot({axes[0].z, axes[1].z, axes[2].z})};
  }

  Floats x, y, z;
};

/// As on_circle(), times a radius, at a height.
HWY_INLINE Vectors round_axis(Floats turns, Floats radius, Floats height) {
  const Floats x = (turns - splat(0.5f)) * splat(pi / 2), xx = x * x;
  const Floats sine =
      x * hn::MulAdd(xx, hn::MulAdd(xx, hn::MulAdd(xx, splat(-1 / 5040.0f), splat(1 / 120.0f)), splat(-1 / 6.0f)),
                     splat(1));
  const Floats cosine =
      hn::MulAdd(xx, hn::MulAdd(xx, hn::MulAdd(xx, splat(-1 / 720.0f), splat(1 / 24.0f)), splat(-0.5f)), splat(1));
  const Floats half_sine = (sine + sine) * cosine, half_cosine = hn::NegMulAdd(sine + sine, sine, splat(1));
  return {hn::MulSub(half_sine + half_sine, half_sine, splat(1)) * radius,
          hn::Neg(half_sine + half_sine) * half_cosine * radius, height};
}

}  // namespace

void spread_over(const FanShape& shape, FanPattern pattern, Fan& fan) {
  fan.count = pattern.count;
  const auto count = static_cast<float>(pattern.count);
  for (int first = 0; first < Fan::size; first += hn::MaxLanes(floats)) {
    // As lattice_point().
    const Floats place = hn::Iota(floats, static_cast<float>(first)), index = hn::Min(place, splat(count - 1));
    const Floats turns = hn::MulAdd(index, splat(0.618034f), splat(pattern.shift.y));
    const Floats u = (index + splat(pattern.shift.x)) * splat(1 / count), v = turns - hn::Floor(turns);

    Vectors way;
    Floats weight = splat(1), t_max = splat(infinity);
    if (shape.kind == FanShape::Kind::rectangle) {
      way = Vectors{u + u - splat(1), v + v - splat(1), splat(1)}.turned(shape.axes);
      const Floats distance_squared = hn::MulAdd(way.x, way.x, hn::MulAdd(way.y, way.y, way.z * way.z));
      // Relative to its centre's, so that a scene of any size stays within a float's range.
      const float center_squared = glm::dot(shape.axes[2], shape.axes[2]);
      const Floats nearness = splat(center_squared) / distance_squared;
      weight = hn::Max(way.dot(shape.normal), splat(optics::LEAST_FAN_COSINE * std::sqrt(center_squared))) * nearness *
               nearness;
      t_max = splat(optics::SHORT_OF_LIGHT);
    } else if (shape.kind == FanShape::Kind::sphere) {
      const float sine_squared = optics::square(shape.radius / shape.distance);
      const Floats drop = u * splat(optics::cone_height(sine_squared)), aside_squared = drop * (splat(2) - drop);
      way = round_axis(v, hn::Sqrt(aside_squared), splat(1) - drop).turned(shape.axes);
      weight = hn::Max(way.dot(shape.normal), splat(optics::LEAST_FAN_COSINE));
      const Floats half_chord = hn::Sqrt(hn::Max(splat(sine_squared) - aside_squared, splat(0)));
      t_max = (splat(1) - drop - half_chord) * splat(shape.distance * optics::SHORT_OF_LIGHT);
    } else {
      way = round_axis(v, hn::Sqrt(u), hn::Sqrt(splat(1) - u)).turned(shape.axes);
    }

    const Floats below = splat(2) * hn::Min(way.dot(shape.horizon), splat(0));
    hn::Store(hn::NegMulAdd(below, splat(shape.horizon.x), way.x), floats, fan.directions[0] + first);
    hn::Store(hn::NegMulAdd(below, splat(shape.horizon.y), way.y), floats, fan.directions[1] + first);
    hn::Store(hn::NegMulAdd(below, splat(shape.horizon.z), way.z), floats, fan.directions[2] + first);
    hn::Store(t_max, floats, fan.t_max + first);
    hn::Store(hn::IfThenElseZero(place < splat(count), weight), floats, fan.weights + first);
  }
}

}  // namespace rushlight::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::trace {

HWY_EXPORT(spread_over);

void spread_fan(const FanShape& shape, FanPattern pattern, Fan& fan) {
  HWY_DYNAMIC_DISPATCH(spread_over)(shape, pattern, fan);
}

}  // namespace rushlight::trace
#endif
