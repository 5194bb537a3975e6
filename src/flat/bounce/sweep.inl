// Discrete ordinates with short characteristics (Kunasz and Auer 1988). A cell takes each ray from between two cells
// of the row before, so the cost does not depend on how far light goes or on how much shines.

HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {
namespace {

/// Never quite 0: on its way there light would become subnormal, which is slow.
constexpr float least_light = 1e-12f;

/// In one sweep. With fewer, a small glowing sprite shows spokes.
constexpr int directions = 16;

}  // namespace

void sweep_rows(const Medium& medium, bool downwards, float fade_cells, Field& scratch, Field& result) {
  const int width = medium.clear.size().x, height = medium.clear.size().y;
  result.resize({width, height});
  // For each direction, what leaves the row before and what leaves this one, with a cell more at each end.
  scratch.resize({width + 2, 2 * directions});
  float slope[directions], kept[directions];
  for (int direction = 0; direction < directions; ++direction) {
    const float angle = ((static_cast<float>(direction) + 0.5f) / directions - 0.5f) * pi / 2;
    slope[direction] = std::tan(angle);
    kept[direction] = std::exp(-1 / (std::cos(angle) * fade_cells));
    // The world is taken to go on as it is at the edge of the view.
    std::copy_n(medium.reflected[downwards ? 0 : height - 1], width, scratch[2 * direction] + 1);
  }

  for (int step = 0; step < height; ++step) {
    const int y = downwards ? step : height - 1 - step;
    const float *clears = medium.clear[y], *reflections = medium.reflected[y], *emissions = medium.emitted[y];
    float* const sums = result[y];
    std::fill_n(sums, width + max_lanes, 0.0f);
    for (int direction = 0; direction < directions; ++direction) {
      float* const before = scratch[2 * direction + step % 2] + 1;
      float* const after = scratch[2 * direction + 1 - step % 2] + 1;
      before[-1] = before[0];
      before[width] = before[width - 1];
      const float* const beside = before + (slope[direction] > 0 ? -1 : 1);
      const Floats lean = all(std::abs(slope[direction])), keep = all(kept[direction]);
      for (int x = 0; x < width; x += lanes) {
        const Floats straight = LoadU(floats, before + x), reflected = LoadU(floats, reflections + x);
        const Floats entering = MulAdd(LoadU(floats, beside + x) - straight, lean, straight);
        const Floats passing = MulAdd(entering - reflected, keep, reflected);
        const Floats leaving =
            Max(MulAdd(passing, LoadU(floats, clears + x), LoadU(floats, emissions + x)), all(least_light));
        StoreU(leaving, floats, after + x);
        StoreU(MulAdd(entering + leaving, all(0.5f / (4 * directions)), LoadU(floats, sums + x)), floats, sums + x);
      }
    }
  }
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(sweep_rows);

void sweep(const Medium& medium, bool downwards, float fade_cells, Field& scratch, Field& result) {
  HWY_DYNAMIC_DISPATCH(sweep_rows)(medium, downwards, fade_cells, scratch, result);
}

}  // namespace rushlight::flat
#endif
