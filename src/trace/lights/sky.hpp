#pragma once

#include <vector>

#include "trace/lights/emitter.hpp"
#include "view/environment.hpp"

namespace rushlight::trace {

/// The environment as a light.
class Sky {
 public:
  /// Keeps what it has derived from the map, if that is the same.
  void update(const Environment& environment);

  bool is_dark() const { return scale_ == vec3(0); }
  bool is_uniform() const { return !map_; }
  bool is_metered() const { return is_metered_; }
  vec3 radiance(vec3 direction) const;
  /// What the camera sees on top of that.
  vec3 disc_radiance(vec3 direction) const { return disc_luminance(discs_, direction); }
  /// The lux on a surface that sees all the sky above it.
  vec3 irradiance(vec3 normal) const;

  /// A map is sampled by its brightness. A uniform sky is sampled by the cosine to `normal`, or evenly if that is zero.
  LightSample sample(vec3 normal, vec2 u) const;
  float pdf(vec3 normal, vec3 direction) const;

  // For a GPU's copy.
  Size cells() const { return cells_; }
  std::span<const float> row_shares() const { return row_shares_; }
  std::span<const float> cell_shares() const { return cell_shares_; }
  const Image& irradiance_map() const { return irradiance_; }

 private:
  void tabulate_brightness();
  void tabulate_irradiance();
  float cell_pdf(int column, int row, float sine) const;

  vec3 scale_{0};
  optics::SkyDiscs discs_{};
  bool is_metered_ = false;
  std::shared_ptr<const Image> map_;
  Size cells_;
  /// Running shares from 0 to 1: of each row in the whole, and of each cell in its row.
  std::vector<float> row_shares_, cell_shares_;
  Image irradiance_;
};

}  // namespace rushlight::trace
