#pragma once

#include "rushlight/image.hpp"

namespace rushlight::viewer {

/// Plans the stills by which a ray tracer's picture improves, from how long the earlier ones took.
class Refinement {
 public:
  struct Step {
    Size size;
    int samples = 0;  ///< In all, with those of the step before.
    /// The first since a restart: one sample, at a size that is quick enough to follow the camera.
    bool is_first = false;
  };

  /// The picture is out of date. What has been learnt of the device's speed stays.
  void restart() { has_started_ = false; }
  Step next(Size full_size, int most_samples);
  /// For the last step, if it ran to its end.
  void took(double seconds);

 private:
  void fit_first_step(double seconds);

  bool has_started_ = false;
  Size full_size_;
  int divisor_ = 1;                           ///< Of the last step's size.
  double pixels_to_move_ = 0;                 ///< The most that a first step has time for.
  int samples_ = 0, added_ = 0, to_add_ = 1;  ///< At full size: so far, by the last step and by the next.
  double quickest_seconds_ = 0;               ///< Of those steps.
};

}  // namespace rushlight::viewer
