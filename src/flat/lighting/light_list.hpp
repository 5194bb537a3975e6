#pragma once

#include "flat/lighting/shadow.hpp"

namespace rushlight::flat {

/// How much there is to do in a band, at most.
struct BandLoad {
  int blocks = 0;  ///< Once for each lamp that reaches them.
  int shadows = 0;
};

/// The lights that reach a view, and what shadows each.
class LightList {
 public:
  /// `margin` is how far from their own place pixels may take their shadows. With `all_walls`, the edges in the view
  /// are found even if no light casts shadows.
  void build(const SceneData& scene, const Viewport& viewport, float margin, bool all_walls);

  std::span<const Lamp> lamps() const { return lamps_; }
  const EdgeList& edges() const { return edges_; }
  /// Those of one caster follow each other.
  std::span<const Shadow> shadows(const Lamp& lamp) const {
    return std::span(shadows_).subspan(lamp.first_shadow, lamp.shadow_count);
  }
  std::span<const Box> shadow_bounds(const Lamp& lamp) const {
    return std::span(shadow_bounds_).subspan(lamp.first_shadow, lamp.shadow_count);
  }
  std::size_t most_shadows() const { return most_shadows_; }
  const BandLoad& heaviest_band() const { return heaviest_band_; }
  float wall_depth() const { return wall_depth_; }

 private:
  void cast_shadows(Lamp& lamp, const Box& receivers, float margin);
  void weigh_bands(Size size);

  std::vector<Lamp> lamps_;
  EdgeList edges_;
  std::vector<Shadow> shadows_;
  std::vector<Box> shadow_bounds_;  ///< One for each shadow in use.
  std::vector<BandLoad> load_changes_;
  BandLoad heaviest_band_;
  std::size_t most_shadows_ = 0;
  float wall_depth_ = 0;
};

}  // namespace rushlight::flat
