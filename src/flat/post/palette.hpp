#pragma once

#include <span>
#include <vector>

#include "flat/geometry.hpp"
#include "flat/post/dither.hpp"

namespace rushlight::flat {

/// Keeps a picture to some colours. It remembers its recent answers, so each thread needs its own.
class PaletteMapper {
 public:
  void use(const std::vector<Rgba>& palette);
  /// `first` is the place of the first pixel in the world. Alpha stays as it is.
  void map(std::span<std::uint32_t> pixels, Dither dither, ivec2 first);

 private:
  struct Mix {
    std::uint32_t color = ~0u;
    std::uint8_t nearest = 0, other = 0;
    std::uint8_t share_of_other = 0;  ///< In 255ths.
  };
  Mix find_mix(std::uint32_t color) const;

  std::vector<Rgba> palette_;
  std::vector<Mix> cache_;
};

}  // namespace rushlight::flat
