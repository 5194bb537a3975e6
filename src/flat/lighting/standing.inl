// Tiles that stand on their cells, such as isometric walls. Each column of pixels takes the shadow that falls on the
// ground at its foot, so a face is lit all the way up from the side that it looks to, and dark from behind.

/// The lowest point of the base under `x`, or the nearest end of it.
vec2 point_on(const Base& base, float x) {
  const float inset = std::min(0.25f, (base.box.max.x - base.box.min.x) / 2);
  x = std::min(std::max(x, base.box.min.x + inset), base.box.max.x - inset);
  constexpr float none = -std::numeric_limits<float>::infinity();
  float lowest = none;
  for (const auto& [from, to] : base.sides()) {
    if (x > from.x || x < to.x || from.x == to.x) continue;
    lowest = std::max(lowest, from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x));
  }
  return {x, lowest == none ? base.box.max.y : lowest};
}

/// The lamp's colour for one vector of columns from `first` on.
HWY_NOINLINE Colors visibility_along_base(const Lamp& lamp, const Base& base, int first,
                                          std::span<const Shadow* const> shadows) {
  Colors colors = all(lamp.color);
  for (int column = first; column < first + lanes && !shadows.empty(); ++column) {
    const float x = static_cast<float>(column) + 0.5f;
    const vec2 point = point_on(base, x);
    const Box near = Box{point, point}.widened(0.5f);
    Visibility visibility(lamp, all(point.x), point.y, FirstN(floats, 0), 0);
    for (const Shadow* shadow : shadows) {
      if (shadow->region.may_touch(near)) visibility.add(*shadow);
    }
    const FloatMask own = Eq(centres_from(first), all(x));
    const auto choose = [&](Floats seen, Floats others) HWY_ATTR { return IfThenElse(own, seen, others); };
    colors = each_channel(choose, visibility.color(), colors);
  }
  return colors;
}
