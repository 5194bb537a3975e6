// Discrete ordinates with short characteristics (Kunasz and Auer 1988). A cell takes each ray from between two cells
// of the row before, so the cost does not depend on how far light goes or on how much shines.

HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {
namespace {

/// Never quite 0: on its way there light would become subnormal, which is slow.
constexpr float least_light = 1e-15f;

/// A direction within an eighth of a turn, in radians, and its share of that eighth.
struct Ordinate {
  float angle, weight;
};

/// Rays blur most when they run between a cell's axis and its diagonal, so few are needed there. These were fitted to
/// make the light of one cell round. Out to 28 cells, it is rounder than with 8 that are evenly spread.
constexpr Ordinate near_ordinates[] = {
    {0.0654f, 0.139f}, {0.2159f, 0.2208f}, {0.402f, 0.2543f}, {0.5849f, 0.2344f}, {0.7274f, 0.1515f}};

/// Light that fades more slowly than over this many cells takes the 8, or it would show spokes far out.
constexpr float longest_near_fade = 10;
constexpr int far_directions = 8;

/// A ray that crosses a clear cell keeps a share of its light, and takes the rest from what the cell reflects. Its
/// light is held in units of that rest, which leaves two steps for each cell.
struct Direction {
  float straight, beside;  ///< What it keeps from the two cells that it comes from.
  float to_units;
  float to_entering;  ///< From the units that leave to the mean of the light that entered, but for a reflected part.
};

template <int Directions>
struct Octant {
  explicit Octant(float fade_cells) {
    for (int index = 0; index < Directions; ++index) {
      Ordinate ordinate{(static_cast<float>(index) + 0.5f) / Directions * pi / 4, 1.0f / Directions};
      if constexpr (Directions != far_directions) ordinate = near_ordinates[index];
      const float lean = std::tan(ordinate.angle), kept = std::exp(-1 / (std::cos(ordinate.angle) * fade_cells));
      rays[index] = {kept * (1 - lean), kept * lean, 1 / (1 - kept), ordinate.weight * (1 - kept) / kept};
      mean_kept += ordinate.weight * kept;
      reflected_part += rays[index].to_entering;
    }
  }

  std::array<Direction, Directions> rays;
  float mean_kept = 0, reflected_part = 0;
};

/// Takes an octant's rays across two vectors of cells. `light` has a row for each direction, and is changed in place.
/// Each cell takes it from between itself and the one at `Side`. Adds to `entering`.
template <int Side, int Directions, class Leave>
HWY_INLINE void cross_cells(const Octant<Directions>& octant, const Floats (&reflected)[2], float* light,
                            std::ptrdiff_t stride, Floats (&entering)[2], Leave&& leave) {
  HWY_UNROLL(8)
  for (int index = 0; index < Directions; ++index, light += stride) {
    const Direction& ray = octant.rays[index];
    const Floats straight = all(ray.straight), beside = all(ray.beside), to_entering = all(ray.to_entering);
    const auto pass = [&](std::ptrdiff_t half) HWY_ATTR {
      const float* const before = light + half * lanes;
      return MulAdd(LoadU(floats, before + Side), beside, MulAdd(Load(floats, before), straight, reflected[half]));
    };
    const Floats left = pass(0), right = pass(1);
    entering[0] = MulAdd(left, to_entering, entering[0]);
    entering[1] = MulAdd(right, to_entering, entering[1]);
    Store(leave(left, 0, ray), floats, light);
    Store(leave(right, 1, ray), floats, light + lanes);
  }
}

/// What leaves cells whatever enters them.
HWY_INLINE Floats given_off(const MediumChannel& medium, int y, std::ptrdiff_t x, Floats clear, Floats reflected) {
  const Floats from_wall = IfThenElseZero(Eq(clear, Zero(floats)), reflected);
  return medium.emitted ? from_wall + Load(floats, (*medium.emitted)[y] + x) : from_wall;
}

/// It goes towards `Side`, so that no cell is read after it has changed.
template <int Side, int Directions>
HWY_NOINLINE void cross_row(const MediumChannel& medium, int y, const Octant<Directions>& octant, float* light,
                            std::ptrdiff_t stride, std::ptrdiff_t to_next_row, float* sums) {
  const int width = medium.clear.size().x, steps = divide_up(width, 2 * lanes);
  const float *clears = medium.clear[y], *reflections = medium.reflected[y];
  const std::ptrdiff_t rim = Side > 0 ? width - 1 : 0;
  for (int index = 0; index < Directions; ++index) light[index * stride + rim + Side] = light[index * stride + rim];
  for (std::ptrdiff_t step = 0; step < steps; ++step) {
    const std::ptrdiff_t x = (Side > 0 ? step : steps - 1 - step) * 2 * lanes;
    const Floats clear[2] = {Load(floats, clears + x), Load(floats, clears + x + lanes)};
    const Floats reflected[2] = {Load(floats, reflections + x) + all(least_light),
                                 Load(floats, reflections + x + lanes) + all(least_light)};
    Floats entering[2] = {Load(floats, sums + x), Load(floats, sums + x + lanes)};
    hwy::Prefetch(clears + x + to_next_row);
    hwy::Prefetch(reflections + x + to_next_row);
    hwy::Prefetch(sums + x + to_next_row);
    if (AllTrue(floats, Eq(Min(clear[0], clear[1]), all(1)))) {
      cross_cells<Side>(octant, reflected, light + x, stride, entering,
                        [](Floats units, int, const Direction&) HWY_ATTR { return units; });
    } else {
      const Floats given[2] = {given_off(medium, y, x, clear[0], reflected[0]),
                               given_off(medium, y, x + lanes, clear[1], reflected[1])};
      cross_cells<Side>(octant, reflected, light + x, stride, entering,
                        [&](Floats units, int half, const Direction& ray)
                            HWY_ATTR { return MulAdd(units, clear[half], given[half] * all(ray.to_units)); });
    }
    Store(entering[0], floats, sums + x);
    Store(entering[1], floats, sums + x + lanes);
  }
}

/// From the sums of four octants to their share of the mean of what enters and what leaves each cell. The rays keep so
/// nearly the same share that one stands for all here.
template <int Directions>
HWY_INLINE void finish_row(const MediumChannel& medium, int y, const Octant<Directions>& octant, float* sums) {
  const Floats reflected_part = all(octant.reflected_part), mean_kept = all(octant.mean_kept);
  for (int x = 0, width = medium.clear.size().x; x < width; x += lanes) {
    const Floats clear = Load(floats, medium.clear[y] + x), reflected = Load(floats, medium.reflected[y] + x);
    const Floats excess = MulSub(Load(floats, sums + x), all(0.25f), MulAdd(reflected, reflected_part, reflected));
    const Floats leaving =
        MulAdd(MulAdd(excess, mean_kept, reflected), clear, given_off(medium, y, x, clear, reflected));
    Store(at_least(reflected + excess + leaving, Zero(floats)) * all(0.25f), floats, sums + x);
  }
}

template <int Directions>
void sweep_octants(const MediumChannel& medium, float fade_cells, Field& scratch, Field& result) {
  const int width = medium.clear.size().x, height = medium.clear.size().y;
  result.resize({width, height});
  scratch.resize({width, 2 * Directions});
  const Octant<Directions> octant(fade_cells);
  for (const bool upwards : {false, true}) {
    // The floor is taken to go on as it is at the edge of the view.
    const int first = upwards ? height - 1 : 0;
    for (int x = 0; x < width; x += lanes) {
      const Floats floor = IfThenZeroElse(Eq(Load(floats, medium.clear[first] + x), Zero(floats)),
                                          Load(floats, medium.reflected[first] + x));
      for (int ray = 0; ray < 2 * Directions; ++ray)
        Store(floor * all(octant.rays[ray % Directions].to_units), floats, scratch[ray] + x);
    }
    // Only one octant's rays fit in the nearest cache, and only some rows of the medium in the next.
    constexpr int rows_at_once = 16;
    for (int start = 0; start < height; start += rows_at_once) {
      const int end = std::min(start + rows_at_once, height), way = upwards ? -1 : 1;
      const std::ptrdiff_t onwards = result.stride() * way;
      for (int y = first + start * way; y != first + end * way; y += way) {
        if (!upwards) std::fill_n(result[y], width + Field::margin_columns, 0.0f);
        cross_row<1>(medium, y, octant, scratch[0], scratch.stride(), onwards, result[y]);
      }
      for (int y = first + start * way; y != first + end * way; y += way) {
        cross_row<-1>(medium, y, octant, scratch[Directions], scratch.stride(), onwards, result[y]);
        if (upwards) finish_row(medium, y, octant, result[y]);
      }
    }
  }
}

}  // namespace

void sweep_rows(const MediumChannel& medium, float fade_cells, Field& scratch, Field& result) {
  (fade_cells > longest_near_fade ? sweep_octants<far_directions>
                                  : sweep_octants<std::ssize(near_ordinates)>)(medium, fade_cells, scratch, result);
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(sweep_rows);

void sweep(const MediumChannel& medium, float fade_cells, Field& scratch, Field& result) {
  HWY_DYNAMIC_DISPATCH(sweep_rows)(medium, fade_cells, scratch, result);
}

}  // namespace rushlight::flat
#endif
