#pragma once

#include <optional>

#include "optics/transport.h"
#include "trace/world/surface.hpp"

// What rays see, once materials have had their say.
namespace rushlight::trace {

// The traits that each kind of ray heeds.
inline constexpr std::uint8_t scattered_traits = has_holes | faces_clockwise;
inline constexpr std::uint8_t camera_traits = scattered_traits | hides_clockwise | hides_anticlockwise;
inline constexpr std::uint8_t shadow_traits = has_holes | passes_light;

/// Lets rays through holes, and through the blended surfaces that they have already passed.
class HoleFilter final : public HitFilter {
 public:
  explicit HoleFilter(const World& world, const Hit& passed = {.t = 0}) : world_(world), passed_(passed) {}
  bool stops(const Ray& ray, const Hit& hit) override;

 private:
  const World& world_;
  Hit passed_;
};

Hit first_surface(const World& world, const Ray& ray);
/// The next surface after a blended one, even if it lies at the same distance, as a wall does under a decal.
Hit surface_behind(const World& world, Ray ray, const Hit& passed);

using Transmittance = optics::ShadowTransmittance;

Transmittance transmittance_along(const World& world, Ray ray);

/// The start of shadow rays from a surface towards a unit direction. None if the surface itself is in the way.
std::optional<Ray> shadow_ray(const World& world, const Surface& surface, vec3 direction);

}  // namespace rushlight::trace
