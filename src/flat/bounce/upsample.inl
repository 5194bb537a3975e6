HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {

void add_bilinear(const Field& field, ivec2 corner, BlockValues& sums) {
  const ivec2 last = field.size() - 1;
  for (int column = 0; column < block_side; column += lanes) {
    const Floats centres = MulSub(centres_from(corner.x + column), all(1.0f / cell_side), all(0.5f));
    const Floats place = Min(Max(centres, Zero(floats)), all(static_cast<float>(last.x)));
    const Ints left = ConvertTo(ints, place), right = Min(left + Set(ints, 1), Set(ints, last.x));
    const Floats across = place - ConvertTo(floats, left);
    // A vector of pixels spans fewer cells than it has lanes, so one load holds them all.
    const int first = GetLane(left);
    const auto lefts = IndicesFromVec(floats, left - Set(ints, first));
    const auto rights = IndicesFromVec(floats, Min(right - Set(ints, first), Set(ints, lanes - 1)));
    const auto along = [&](int row) HWY_ATTR {
      const float* values = field[std::clamp(row, 0, last.y)];
      const Floats cells = LoadU(floats, values + first), from = TableLookupLanes(cells, lefts);
      const Floats to = lanes > 1 ? TableLookupLanes(cells, rights) : all(values[GetLane(right)]);
      return MulAdd(to - from, across, from);
    };

    // In pixels past the centre of the cell before the first.
    const int top = corner.y + cell_side / 2;
    Floats above = along(top / cell_side - 1), below = along(top / cell_side);
    for (int y = 0; y < block_side; ++y) {
      const int step = (top + y) % cell_side;
      if (step == 0 && y > 0) {
        above = below;
        below = along((top + y) / cell_side);
      }
      float* const at = &sums[y * block_side + column];
      const Floats down = all((static_cast<float>(step) + 0.5f) / cell_side);
      Store(MulAdd(below - above, down, above) + Load(floats, at), floats, at);
    }
  }
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(add_bilinear);

void add_upsampled(const Field& field, ivec2 corner, BlockValues& sums) {
  HWY_DYNAMIC_DISPATCH(add_bilinear)(field, corner, sums);
}

}  // namespace rushlight::flat
#endif
