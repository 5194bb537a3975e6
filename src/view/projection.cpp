#include "view/projection.hpp"

#include <numbers>

#include "scene/scene_data.hpp"
#include "scene/validation.hpp"
#include "view/distortion.hpp"

namespace rushlight {
namespace {

dvec2 extent_of(Size size) {
  return {size.width, size.height};
}

// Gram-Schmidt from the view axis, which drops a parent's scale and shear and keeps a mirror.
dmat3 orthonormal(const dmat3& axes) {
  const dvec3 forward = glm::normalize(axes[2]);
  const dvec3 right = glm::normalize(glm::cross(axes[1], forward));
  return {glm::determinant(axes) < 0 ? -right : right, glm::cross(forward, right), forward};
}

void apply(const Perspective& lens, Projection& projection) {
  projection.focal = dvec2(0.5 * projection.size.height / std::tan(0.5 * lens.vertical_fov));
  projection.near_plane = lens.near_plane;
}

void apply(const Orthographic& lens, Projection& projection) {
  projection.orthographic = true;
  projection.focal = dvec2(projection.size.height / static_cast<double>(lens.height));
  projection.near_plane = lens.near_plane;
  projection.far_plane = lens.far_plane;
}

void apply(const Calibrated& lens, Projection& projection) {
  const dvec2 scale = lens.size == Size{} ? dvec2(1) : extent_of(projection.size) / extent_of(lens.size);
  projection.focal = dvec2(lens.fx, lens.fy) * scale;
  projection.center = (dvec2(lens.cx, lens.cy) + 0.5) * scale;
  projection.near_plane = lens.near_plane;
  projection.distortion = distortion_of(lens);
}

void apply(const Equirectangular& lens, Projection& projection) {
  projection.focal = extent_of(projection.size) / dvec2(2 * std::numbers::pi, std::numbers::pi);
  projection.near_plane = lens.near_plane;
  projection.distortion.kind = optics::DISTORTION_EQUIRECTANGULAR;
}

void apply(const HostMatrices& lens, Projection& projection) {
  const Matrix& p = lens.projection;
  const double clip_near = lens.depth_range == DepthRange::minus_one_to_one ? -1
                           : lens.depth_range == DepthRange::zero_to_one    ? 0
                                                                            : 1;
  const double clip_far = lens.depth_range == DepthRange::one_to_zero ? 0 : 1;
  const auto host_z_at = [&](double clip) { return (clip * p[15] - p[14]) / (p[10] - clip * p[11]); };
  projection.orthographic = p[11] == 0;
  const double w = projection.orthographic ? p[15] : std::abs(p[11]);
  const double forward =
      std::copysign(1.0, projection.orthographic ? host_z_at(clip_far) - host_z_at(clip_near) : p[11]);

  // Pixels for each unit of the host's x and y. Their signs say which way those axes run in the picture.
  const dvec2 clip_to_pixels = extent_of(projection.size) * dvec2(0.5, lens.y_down ? 0.5 : -0.5) / w;
  const dvec2 focal = dvec2(p[0], p[5]) * clip_to_pixels;
  const Affine camera{{projection.axes[0], -projection.axes[1], -projection.axes[2]}, projection.origin};
  const Affine eye = camera * inverse(to_affine(lens.view));
  const double metres = glm::length(eye.linear[2]);  // A host may scale its eye space.

  projection.origin = eye.translation;
  projection.axes =
      orthonormal({eye.linear[0] * glm::sign(focal.x), eye.linear[1] * glm::sign(focal.y), eye.linear[2] * forward});
  const double scale = projection.orthographic ? 1 / metres : 1;
  projection.focal = glm::abs(focal) * scale;
  projection.skew = p[4] * clip_to_pixels.x * glm::sign(focal.y) * scale;
  projection.center += (projection.orthographic ? dvec2(p[12], p[13]) : dvec2(p[8], p[9]) * forward) * clip_to_pixels;
  projection.near_plane = host_z_at(clip_near) * forward * metres;
  const dvec2 clip_z(p[10] * forward / metres, p[14]), clip_w(p[11] * forward / metres, p[15]);
  projection.host_depth_terms = dvec4(clip_near < 0 ? (clip_z + clip_w) / 2.0 : clip_z, clip_w);
  if (projection.orthographic) {
    projection.far_plane = host_z_at(clip_far) * forward * metres;
    return;
  }
  const bool depth_rises = p[14] < 0;
  if (!(projection.near_plane > 0) || std::isinf(projection.near_plane) || depth_rises != (clip_far > clip_near)) {
    fail(ErrorCode::invalid_argument, "projection: does not put its near plane where depth_range says");
  }
}

}  // namespace

Projection make_projection(const SceneData& scene, const Camera& camera, Size size) {
  validate(camera);
  Affine pose = to_affine(Transform{camera.position, camera.rotation});
  if (camera.parent) pose = scene.objects[camera.parent].world * pose;
  if (!std::isnormal(glm::determinant(pose.linear))) {
    fail(ErrorCode::invalid_argument, "parent: has a scale of zero, so the camera looks nowhere");
  }
  Projection projection{.origin = pose.translation,
                        .axes = orthonormal({pose.linear[0], -pose.linear[1], -pose.linear[2]}),
                        .size = size,
                        .center = extent_of(size) / 2.0,
                        .far_plane = std::numeric_limits<double>::infinity(),
                        .unseen_layers = unseen_layers_of(camera.layer_mask)};
  std::visit([&](const auto& lens) { apply(lens, projection); }, camera.lens);
  if (camera.f_stop > 0) {
    const double focal_length = camera.sensor_height * projection.focal.y / size.height;
    projection.aperture_radius = focal_length / camera.f_stop / 2;
    projection.inverse_focus = 1.0 / camera.focus_distance;
  }
  return projection;
}

Projection::Ray Projection::distorted_ray_through(dvec2 pixel) const {
  const optics::LensRay ray = optics::lens_ray(lens_model_of(*this), mat3(1), pixel);
  return {origin, axes * dvec3(ray.direction), ray.exists};
}

dvec3 Projection::project_distorted(dvec3 eye) const {
  return optics::project_through_lens(lens_model_of(*this), eye);
}

Projection resized(Projection projection, Size size) {
  const dvec2 scale = extent_of(size) / extent_of(projection.size);
  projection.size = size;
  projection.focal *= scale;
  projection.center *= scale;
  projection.skew *= scale.x;
  return projection;
}

dvec4 depth_buffer_terms(const Projection& projection) {
  if (projection.host_depth_terms) return *projection.host_depth_terms;
  if (!projection.orthographic) return {0, projection.near_plane, 1, 0};
  return {-1, projection.far_plane, 0, projection.far_plane - projection.near_plane};
}

optics::LensModel lens_model_of(const Projection& projection) {
  return {.focal = projection.focal,
          .center = projection.center,
          .skew = static_cast<float>(projection.skew),
          .orthographic = projection.orthographic,
          .aperture_radius = static_cast<float>(projection.aperture_radius),
          .inverse_focus = static_cast<float>(projection.inverse_focus),
          .distortion = projection.distortion};
}

}  // namespace rushlight
