#pragma once

#include <set>

#include "gpu/device_arrays.hpp"
#include "gpu_scene/lights/patterns.hpp"
#include "gpu_scene/lights/records.h"
#include "view/backend.hpp"
#include "view/light_cursor.hpp"

namespace rushlight::gpu_scene {

/// For Pass::cost(): of one lamp's unshadowed light at one point.
inline constexpr double nanoseconds_per_lamp = 0.01;

/// The scene's lights in this frame's graph. Shaders take it as `Lights` (lights.glsl).
struct Lights {
  gpu::BufferId lamps, placed, suns, patterns;
  gpu::BufferId areas;   ///< The slots of the spheres and rectangles.
  gpu::BufferId bounds;  ///< A sphere for each lamp; of radius 0 in an empty slot.
  std::uint32_t slots = 0;

  bool has_areas() const { return areas.bytes > 0; }
  void declare(gpu::Pass& pass) const { pass.read(lamps, placed, suns, patterns); }
};

/// Keeps a copy of one scene's lights on the GPU.
class LightsCopy {
 public:
  /// `more_suns` follow the scene's own in Lights::suns, as they are.
  Lights update(gpu::FrameGraph& graph, const Job& job, std::span<const Sun> more_suns = {});

 private:
  /// Returns the table of lamps.
  gpu::BufferId send_changes(gpu::FrameGraph& graph, const Job& job);

  LightCursor cursor_;
  Patterns patterns_;
  std::set<std::uint32_t> areas_;
  gpu::DeviceTable<Lamp> lamps_;
  std::vector<LampMove> moves_;  ///< Kept for its memory.
};

}  // namespace rushlight::gpu_scene
