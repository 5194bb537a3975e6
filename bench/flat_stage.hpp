#pragma once

#include <vector>

#include "core/math.hpp"
#include "rushlight/flat/renderer.hpp"

namespace rushlight::bench {

/// A scrolling map of 16-pixel tiles with normal maps, 6% of them solid, under moving lights whose radius is a fifth of
/// the view's height. Every fourth light is a cone.
class FlatStage {
 public:
  FlatStage(Size size, int light_count, float softness);

  void go_to_frame(int frame);

  /// The direct light of this frame by a plain loop over pixels and lights. It leaves at the radius, the cone and a
  /// normal that faces away, and else marches the line of sight a pixel at a time, up to the first wall.
  void light_plainly(std::vector<vec3>& light) const;
  /// Fills in the normals and walls that light_plainly() reads, which are no part of its time.
  void prepare_plain_buffers();

  flat::Scene scene;
  flat::View view;

 private:
  struct Mover {
    flat::LightId id;
    vec2 middle;
    float phase;
  };

  std::vector<Mover> movers_;
  std::vector<vec3> normals_;
  /// For each pixel of the map.
  std::vector<std::uint8_t> solid_;
  int map_width_;
};

}  // namespace rushlight::bench
