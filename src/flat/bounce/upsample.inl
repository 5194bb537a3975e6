HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {

void add_and_fill(const Field& more, const Field& open, Field& light) {
  const ivec2 size = light.size();
  const std::ptrdiff_t stride = light.stride();
  // Each row is filled once the one below has its sums.
  for (int y = -1; y < size.y; ++y) {
    float* const row = light[y];
    const float *const added = more[y + 1], *const opens = open[y];
    for (int x = 0; x < size.x; x += lanes)
      Store(Load(floats, row + stride + x) + Load(floats, added + x), floats, row + stride + x);
    for (int x = 0; y >= 0 && x < size.x; x += lanes) {
      const FloatMask solid = Eq(Load(floats, opens + x), Zero(floats));
      if (AllFalse(floats, solid)) continue;
      Floats sum = Zero(floats), count = Zero(floats);
      HWY_UNROLL(9)
      for (int near = 0; near < 9; ++near) {
        const std::ptrdiff_t at = (near / 3 - 1) * stride + x + near % 3 - 1;
        const Floats counts = LoadU(floats, opens + at);
        sum = sum + IfThenElseZero(Gt(counts, Zero(floats)), LoadU(floats, row + at));
        count = count + counts;
      }
      Store(IfThenElse(solid, sum / Max(count, all(1)), Load(floats, row + x)), floats, row + x);
    }
  }
}

void add_bilinear(const Field& field, ivec2 cell, BlockValues& sums) {
  const std::ptrdiff_t stride = field.stride();
  HWY_UNROLL(6)
  for (int row = -1; row <= block_cells; ++row)
    hwy::Prefetch(field[cell.y] + row * stride + cell.x + max_lanes + block_cells);
  HWY_UNROLL(4)
  for (int column = 0; column < block_side; column += lanes) {
    // The cells whose centres lie on either side of some pixel of the strip.
    constexpr int most_cells = lanes / cell_side + 2;
    const int first = (column + cell_side / 2) / cell_side - 1;
    Floats weights[most_cells];
    HWY_UNROLL(6)
    for (int index = 0; index < most_cells; ++index) {
      const Floats offset =
          MulSub(centres_from(column), all(1.0f / cell_side), all(static_cast<float>(first + index) + 0.5f));
      weights[index] = Max(all(1) - Abs(offset), Zero(floats));
    }
    const float* const cells = field[cell.y - 1] + cell.x + first;
    const auto along = [&](int row) HWY_ATTR {
      Floats sum = all(cells[row * stride]) * weights[0];
      HWY_UNROLL(6)
      for (int index = 1; index < most_cells; ++index)
        sum = MulAdd(all(cells[row * stride + index]), weights[index], sum);
      return sum;
    };

    Floats above = along(0), below = along(1);
    HWY_UNROLL(16)
    for (int y = 0; y < block_side; ++y) {
      const int step = (y + cell_side / 2) % cell_side, at = y * block_side + column;
      if (step == 0) {
        above = below;
        below = along(y / cell_side + 2);
      }
      const Floats down = all((static_cast<float>(step) + 0.5f) / cell_side);
      Store(MulAdd(below - above, down, above) + Load(floats, &sums[at]), floats, &sums[at]);
    }
  }
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(add_and_fill);
HWY_EXPORT(add_bilinear);

void sum_and_fill_walls(const Field& more, const Field& open, Field& light) {
  HWY_DYNAMIC_DISPATCH(add_and_fill)(more, open, light);
}

void add_upsampled(const Field& field, ivec2 cell, BlockValues& sums) {
  HWY_DYNAMIC_DISPATCH(add_bilinear)(field, cell, sums);
}

}  // namespace rushlight::flat
#endif
