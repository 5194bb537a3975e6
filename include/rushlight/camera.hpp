#pragma once

#include <string>
#include <variant>
#include <vector>

#include "rushlight/ids.hpp"
#include "rushlight/layers.hpp"
#include "rushlight/math.hpp"

namespace rushlight {

/// It sees without limit from the near plane on.
struct Perspective {
  float vertical_fov = radians(50);
  float near_plane = 0.05f;
};

struct Orthographic {
  float height = 2;  ///< Metres. The width follows the picture's shape.
  float near_plane = 0;
  float far_plane = 1000;
};

/// Intrinsics in pixels, as OpenCV has them: y runs down, and the top left pixel's centre is (0, 0).
struct Calibrated {
  static constexpr std::size_t most_coefficients = 14;

  double fx = 0, fy = 0, cx = 0, cy = 0;
  Size size;  ///< The picture that they were measured on; by default the one being rendered.
  float near_plane = 0.05f;
  /// None, or the first 4, 5, 8, 12 or 14 of k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tau x and tau y.
  std::vector<double> distortion{};
  bool fisheye = false;  ///< OpenCV's fisheye model, whose `distortion` is none, or k1 to k4.
};

/// It sees all round: 360° across the picture and 180° down it, with its -Z in the middle.
struct Equirectangular {
  float near_plane = 0.05f;  ///< A distance from the eye, as a fisheye's is.
};

/// What a projection matrix makes of the near and the far plane.
enum class DepthRange { minus_one_to_one, zero_to_one, one_to_zero };

/// A host's own matrices, which act on column vectors. A perspective matrix's far plane is ignored.
struct HostMatrices {
  Matrix view{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};  ///< World to eye.
  Matrix projection{};                                          ///< Eye to clip; perspective or orthographic.
  DepthRange depth_range = DepthRange::minus_one_to_one;
  bool y_down = false;  ///< Whether clip +Y is the bottom of the picture, as in Vulkan.
};

using Lens = std::variant<Perspective, Orthographic, Calibrated, HostMatrices, Equirectangular>;

/// It looks along its own -Z, with +Y up. Host matrices apply on top of its position and rotation.
struct RUSHLIGHT_API Camera {
  Point position;
  Rotation rotation;
  Lens lens;
  ObjectId parent;  ///< It moves and turns with its parent, whose scale does not change the lens.
  std::string name;
  /// Depth of field: the aperture's diameter is the focal length over this. With 0 all is sharp.
  float f_stop = 0;
  float focus_distance = 0;      ///< The depth that is sharp, in metres. An `f_stop` needs one.
  float sensor_height = 0.024f;  ///< Metres. With the field of view it gives the focal length.
  /// Seconds for which the shutter is open, centred on the picture's moment. Above 0, what moves is blurred.
  double shutter = 0;
  /// It looks through objects in none of these layers. They still cast shadows, and show in mirrors.
  std::uint32_t layer_mask = all_layers;

  static Camera looking_at(Point eye, Point target, const Lens& lens = Perspective{}, Vec3 up = {0, 1, 0});
};

}  // namespace rushlight
