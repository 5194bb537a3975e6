#pragma once

#include "optics/backdrop.h"
#include "view/develop.hpp"

// What a renderer needs to trace a job's ground and its matte: see optics/ground.h and optics/backdrop.h.
namespace rushlight {

/// None if the job's light is finished as it is.
std::optional<optics::Backdrop> backdrop_of(const Job& job);

/// Positions count from `origin`.
struct GroundWork {
  GroundWork(const Job& job, dvec3 origin);

  std::size_t cell_count() const { return static_cast<std::size_t>(view.cells.x) * view.cells.y; }

  optics::GroundView view{};
  std::vector<optics::GroundLight> lights;
};

/// Sets the lights of a job that has a ground, once `work.view` has its number of rays.
void choose_ground_lights(const Job& job, dvec3 origin, GroundWork& work);

/// The mean over the moments of a job's shutter of what `trace(share)` gives, or else that of its own moment.
Mattes mattes_over_shutter(const Job& job, const std::function<Mattes(double share)>& trace);

/// The most samples that a pixel's matte may take. Behind rough glass they keep up with those of a traced light.
std::uint32_t most_matte_samples(const Job& job, const optics::Backdrop& backdrop, int light_samples);

}  // namespace rushlight
