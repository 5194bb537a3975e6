#pragma once

#include <functional>

#include "scene/in_between.hpp"
#include "view/backend.hpp"

namespace rushlight {

/// The time for which a camera's shutter is open. A share of it runs from -0.5 to 0.5, and the job's own moment is 0.
class Shutter {
 public:
  /// The camera, so many seconds from the job's moment, in the scene as it is posed then.
  using CameraAt = std::function<Projection(double seconds)>;

  /// `motion` poses the job's scene, and takes `motion_seconds` from its first state to its next.
  Shutter(double seconds, const InBetween& motion, double motion_seconds, CameraAt camera)
      : seconds_(seconds), motion_(motion), motion_seconds_(motion_seconds), camera_(std::move(camera)) {}

  /// Edits the job's scene to stand as it does then, and returns the job with the camera of that moment. Whatever
  /// follows the scene must catch up before it is next used.
  Job pose(const Job& job, double share);

  /// The moment of a ray tracer's sample, which is the same in every pixel. It follows from the sample's index and not
  /// from how many are taken, and those of each run of 2^n samples are stratified.
  static double share_of_sample(std::uint32_t seed, std::int64_t sample);

 private:
  double seconds_;
  InBetween motion_;
  double motion_seconds_;
  CameraAt camera_;
};

/// A camera that moves straight, and turns and zooms evenly. 0 is the first and 1 the second.
Projection projection_between(Projection from, const Projection& to, double share);

}  // namespace rushlight
