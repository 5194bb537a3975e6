#include "benchmarks.hpp"

namespace rushlight::bench {

std::span<const Benchmark> benchmarks() {
  static constexpr Benchmark table[] = {
      {"lights", lights, "1,024 and 16,384 moving point lights, through both rasterisers. Takes a model."},
      {"instances", instances, "100,000 instances, 1,000 of them moving, in the open and behind a wall."},
      {"flat", flat_lights, "2D: 64 moving lights beside a plain loop; 1,000 lights, soft shadows, bounce, all cores."},
  };
  return table;
}

}  // namespace rushlight::bench
