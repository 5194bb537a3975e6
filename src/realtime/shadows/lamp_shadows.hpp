#pragma once

#include "realtime/shadows/records.h"
#include "realtime/shadows/tiles.hpp"
#include "view/backend.hpp"
#include "view/light_cursor.hpp"

namespace rushlight::realtime {

/// The maps of one lamp.
struct ShadowedLamp {
  std::uint32_t slot = 0;
  WorldLight light;
  std::array<Face, 6> faces;
  int side = 0;
  float fade = 0;  ///< 0 while it is only kept for when it comes into view again.
  LampShadow record{};
};

/// Chooses the lamps that get shadows, and the size of their maps.
class LampShadows {
 public:
  /// Follows the lights and the casters, and says what each face wants. The wanted faces have at most `room` texels.
  void plan(const Job& job, std::span<const CasterChange> changes, Tiles& tiles, int largest_side, double room);

  std::vector<ShadowedLamp> lamps;
  bool leaves_some_to_rays = false;  ///< Of those that may reach into the view.

 private:
  struct Candidate {
    dvec3 position{0};
    float range = 0;
    float power = 0;  ///< Candela; 0 for what casts no shadow.
    float relevance = 0;
    std::uint32_t lamp = ABSENT;  ///< Its place in `lamps`.
    bool was_in_view = false;
  };

  void update_lights(const Job& job, Tiles& tiles);
  void notice(const SceneData& scene, std::span<const CasterChange> changes);
  void choose(const Job& job, const RasterView& camera, Tiles& tiles);
  void choose_sides(const Job& job, const RasterView& camera, int largest_side, double room);
  void drop(std::uint32_t slot, Tiles& tiles);

  LightCursor cursor_;
  std::vector<Candidate> candidates_;  ///< By slot.
};

}  // namespace rushlight::realtime
