#pragma once

#include "realtime/shadows/audience.hpp"
#include "realtime/shadows/light_census.hpp"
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
  float share = 0;  ///< Of its light; rays have the rest. 0 while it is only kept for when it is wanted again.
  LampShadow record{};
};

/// The lamps that should have maps.
struct WantedLamps {
  std::vector<std::uint32_t> slots;  ///< The most wanted first.
  std::size_t in_view = 0;           ///< No more lamps that cast shadows reach into the view, wanted or not.
  std::size_t budget = 0;            ///< Those that are passing to rays count too.
};

/// The share of a light that may pass between maps and rays in this frame.
float fade_step(const Job& job);
bool has_one_face(const WorldLight& lamp);
/// Half the width of a face at one metre.
float map_slope(const WorldLight& lamp);
/// The side that makes a texel at half the range smaller than a pixel there.
float ideal_side(const WorldLight& lamp, const Audience& audience, int largest_side);

/// Keeps the maps of the wanted lamps, and chooses their size.
class LampShadows {
 public:
  /// Follows the lights and the casters, and says what each face wants. The wanted faces have at most `room` texels.
  void plan(const Job& job, const Audience& audience, const LightCensus& census, const WantedLamps& wanted,
            std::span<const CasterChange> changes, Tiles& tiles, int largest_side, double room);

  std::vector<ShadowedLamp> lamps;
  bool leaves_some_to_rays = false;  ///< Of those that may reach into the view.

 private:
  void update_lights(const Job& job, const LightCensus& census, Tiles& tiles);
  void notice(const SceneData& scene, std::span<const CasterChange> changes);
  void fade(const Job& job, const Audience& audience, const WantedLamps& wanted, Tiles& tiles);
  void choose_sides(const Audience& audience, int largest_side, double room);
  void drop(std::size_t place, Tiles& tiles);

  ChangeCursor cursor_;
  std::vector<std::uint32_t> places_;  ///< In `lamps`, or ABSENT; by slot.
};

}  // namespace rushlight::realtime
