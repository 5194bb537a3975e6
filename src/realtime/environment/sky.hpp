#pragma once

#include "gpu/frame_graph.hpp"
#include "gpu_scene/lights/records.h"
#include "realtime/environment/bright_parts.hpp"
#include "realtime/environment/sky.h"
#include "view/environment.hpp"

namespace rushlight::realtime {

/// The environment in this frame's graph. Shaders read it through sky.glsl, and take `factors` as a constant.
struct Sky {
  SkyFactors factors;
  gpu::ImageId map, glossy, diffuse, brdf_table;
  /// The map's bright parts. `diffuse` lacks their light, and `glossy` does from first_level_without() up.
  std::vector<Sun> suns;

  bool shines() const { return factors.scale != vec3(0); }
  void declare(gpu::Pass& pass) const {
    pass.read("sky_map", map).read("sky_glossy", glossy).read("sky_diffuse", diffuse).read("brdf_table", brdf_table);
  }
};

/// Filters each environment map once, and keeps the result for as long as anything holds the map. It paints that of a
/// clear sky itself.
class SkyFilter {
 public:
  /// Without `wants_suns`, and for the studio, the cubes hold the whole map.
  Sky update(gpu::FrameGraph& graph, const Environment& environment, bool wants_suns);

 private:
  struct Filtered {
    std::weak_ptr<const void> source;  ///< An Image or a ClearSky.
    std::shared_ptr<gpu::Image> map, glossy, diffuse;
    bool wants_suns = false;
    std::vector<BrightPart> parts;
  };

  const Filtered& find(gpu::FrameGraph& graph, const Environment& environment, bool wants_suns);
  static void filter(gpu::FrameGraph& graph, const Environment& environment, Filtered& filtered);

  std::vector<Filtered> filtered_;
  std::shared_ptr<gpu::Image> brdf_table_;
};

}  // namespace rushlight::realtime
