#pragma once

#include "trace/camera/moments.hpp"
#include "trace/film/film.hpp"
#include "trace/integrators/integrators.hpp"
#include "view/develop.hpp"

// Traces a picture's camera rays again, to tell what its light came from: see optics/subject.h.
namespace rushlight::trace {

/// The samples that a picture was made of.
struct PictureSamples {
  const Lighting& lighting;
  const Projection& projection;
  const TraceOptions& options;
  const Film* film;  ///< Null for Whitted's.
};

/// What the meter reads in four float32 channels of light.
Histogram meter_subject(const PictureSamples& samples, const Image& light);

/// The part of that light which comes straight from unlit surfaces. Empty if the scene has none.
Image draw_unlit(const PictureSamples& samples, Moments& moments, const Image& light);

}  // namespace rushlight::trace
