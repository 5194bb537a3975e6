#include "benchmarks.hpp"

namespace rushlight::bench {

std::span<const Benchmark> benchmarks() {
  static constexpr Benchmark table[] = {
      {"lights", lights, "1,024 and 16,384 moving point lights, through both rasterisers. Takes a model."},
      {"instances", instances, "100,000 instances, 1,000 of them moving, in the open and behind a wall."},
  };
  return table;
}

}  // namespace rushlight::bench
