#pragma once

#include "core/math.hpp"
#include "render_options.hpp"

namespace rushlight::cli {

/// A camera that circles an upright axis, anticlockwise from above, in a whole number of frames.
class Turntable {
 public:
  /// With no camera to start from, it frames the scene so that nothing leaves the picture during a turn.
  Turntable(Demo& demo, const RenderOptions& options, Size size);

  Camera at(double time) const;
  /// Replaces automatic exposure with one that suits the whole turn.
  void fix_exposure(Scene& scene, const RenderOptions& options, Size size, Renderer& renderer) const;

 private:
  double period_;
  dvec3 up_;
  dvec3 target_;
  Camera start_;
};

}  // namespace rushlight::cli
