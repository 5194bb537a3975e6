#include "scene/validation.hpp"

#include <algorithm>

#include "core/checks.hpp"
#include "core/overloaded.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

// Angles that were meant as a right angle and came out of a conversion from degrees a little over.
constexpr double right_angle = pi / 2 + 1e-5;

template <class Value>
void check_attribute(std::string_view name, const std::vector<Value>& values, std::size_t vertex_count) {
  if (!values.empty() && values.size() != vertex_count) {
    fail(ErrorCode::invalid_argument, "{}: has {} values for {} positions", name, values.size(), vertex_count);
  }
  std::size_t index = 0;
  try {
    for (; index < values.size(); ++index) check_finite("", values[index]);
  } catch (const Error& error) {
    fail(error.code(), "{}[{}]{}", name, index, error.what());
  }
}

void check_deformation(const Mesh& mesh) {
  const std::size_t count = mesh.positions.size();
  if (!mesh.joints.empty() && (count == 0 || mesh.joints.size() % count != 0)) {
    fail(ErrorCode::invalid_argument, "joints: has {} values, which do not divide among {} positions",
         mesh.joints.size(), count);
  }
  if (mesh.weights.size() != mesh.joints.size()) {
    fail(ErrorCode::invalid_argument, "weights: has {} values for {} joints", mesh.weights.size(), mesh.joints.size());
  }
  for (const float weight : mesh.weights) check_not_negative("weights", weight);
  for (std::size_t index = 0; index < mesh.morph_targets.size(); ++index) {
    at_place(fmt::format("morph_targets[{}]", index), [&, &target = mesh.morph_targets[index]] {
      check_attribute("positions", target.positions, count);
      check_attribute("normals", target.normals, count);
      check_attribute("tangents", target.tangents, count);
    });
  }
}

void check_round(float radius, int segments) {
  check_positive("radius", radius);
  check_between("segments", segments, 3, 4096);
}

void check_emitter(const auto& light) {
  check_finite("position", light.position);
  check_color("color", light.color);
  check_above_zero("range", light.range);
}

void check_angle(std::string_view field, float angle, double high) {
  if (angle >= 0 && angle <= high) return;
  fail(ErrorCode::invalid_argument, "{}: must be from 0° to {:.4g}°, got {:.4g}°", field, high * 180 / pi,
       angle * 180 / pi);
}

void check_lens(const Perspective& lens) {
  check_above_zero("fov", lens.vertical_fov);
  check_angle("fov", lens.vertical_fov, radians(179));
  check_positive("near_plane", lens.near_plane);
}

void check_lens(const Orthographic& lens) {
  check_positive("height", lens.height);
  check_finite("near_plane", lens.near_plane);
  check_finite("far_plane", lens.far_plane);
  if (!(lens.far_plane > lens.near_plane)) reject("far_plane", "beyond the near plane", lens.far_plane);
}

void check_lens(const Calibrated& lens) {
  check_positive("fx", lens.fx);
  check_positive("fy", lens.fy);
  check_finite("cx", lens.cx);
  check_finite("cy", lens.cy);
  if (lens.size != Size{}) {
    for (const int side : {lens.size.width, lens.size.height}) check_above_zero("size", side);
  }
  check_positive("near_plane", lens.near_plane);
  const std::size_t count = lens.distortion.size();
  if (lens.fisheye && count != 0 && count != 4)
    fail(ErrorCode::invalid_argument, "distortion: a fisheye's must be 4 numbers, got {}", count);
  if (std::ranges::count(std::array<std::size_t, 6>{0, 4, 5, 8, 12, 14}, count) == 0)
    fail(ErrorCode::invalid_argument, "distortion: must be 4, 5, 8, 12 or 14 numbers, got {}", count);
  constexpr std::size_t first_tilt = 12;
  constexpr double most_coefficient = 1e9, most_tilt = 1.5;
  for (std::size_t index = 0; index < count; ++index) {
    const double most = index < first_tilt ? most_coefficient : most_tilt;
    check_between(fmt::format("distortion[{}]", index), lens.distortion[index], -most, most);
  }
}

void check_lens(const Equirectangular& lens) {
  check_positive("near_plane", lens.near_plane);
}

void check_aperture(const Camera& camera) {
  check_not_negative("f_stop", camera.f_stop);
  if (!(camera.focus_distance >= 0)) reject("focus_distance", "above 0", camera.focus_distance);
  // A C struct that was zeroed has no sensor, and needs none.
  check_not_negative("sensor_height", camera.sensor_height);
  if (camera.f_stop == 0) return;
  check_between("f_stop", camera.f_stop, 1e-3, max_magnitude);
  check_positive("sensor_height", camera.sensor_height);
  if (camera.focus_distance < 1e-9f)
    reject("focus_distance", "above 0 where there is an f_stop", camera.focus_distance);
  const auto* host = std::get_if<HostMatrices>(&camera.lens);
  if (std::holds_alternative<Orthographic>(camera.lens) || std::holds_alternative<Equirectangular>(camera.lens) ||
      (host && host->projection[11] == 0)) {
    fail(ErrorCode::invalid_argument,
         "f_stop: must be 0, since an orthographic or equirectangular camera has no focal length");
  }
}

void check_lens(const HostMatrices& lens) {
  for (const double entry : lens.view) check_finite("view", entry);
  for (const double entry : lens.projection) check_finite("projection", entry);
  if (lens.view[3] != 0 || lens.view[7] != 0 || lens.view[11] != 0) {
    fail(ErrorCode::invalid_argument, "view: its last row must be 0, 0, 0, 1; is it stored row by row?");
  }
  if (glm::determinant(to_affine(lens.view).linear) == 0) fail(ErrorCode::invalid_argument, "view: has no inverse");
  const Matrix& p = lens.projection;
  const bool square_on = p[1] == 0 && p[2] == 0 && p[3] == 0 && p[6] == 0 && p[7] == 0;
  const bool perspective = p[11] != 0 && p[15] == 0 && p[12] == 0 && p[13] == 0 && p[14] != 0;
  const bool orthographic = p[11] == 0 && p[15] > 0 && p[8] == 0 && p[9] == 0 && p[10] != 0;
  if (!square_on || p[0] == 0 || p[5] == 0 || !(perspective || orthographic)) {
    fail(ErrorCode::invalid_argument, "projection: must be perspective or orthographic, stored column by column");
  }
}

void check_aim(const auto& light) {
  check_direction("direction", light.direction);
  check_direction("up", light.up);
  if (light.on_camera && light.parent) fail(ErrorCode::invalid_argument, "parent: a light on the camera has none");
}

void check_rising(std::string_view field, std::span<const float> angles, std::size_t fewest, float most) {
  if (angles.size() < fewest) fail(ErrorCode::invalid_argument, "{}: must have at least {}", field, fewest);
  for (const float angle : angles) check_between(field, angle, 0, most);
  if (!std::ranges::is_sorted(angles)) fail(ErrorCode::invalid_argument, "{}: must rise", field);
}

void check_value(const MaterialParameter& parameter, float value) {
  const ValueRange& range = parameter.range;
  if (range.zero == ValueRange::Zero::allowed && value == 0) return;
  if (range.zero == ValueRange::Zero::refused) check_above_zero(parameter.name, value);
  check_between(parameter.name, value, range.low, range.high);
}

void check_value(const MaterialParameter& parameter, Color color) {
  for (const float channel : {color.r, color.g, color.b}) check_value(parameter, channel);
}

void check_value(const MaterialParameter&, bool) {}
void check_value(const MaterialParameter&, AlphaMode) {}

}  // namespace

void validate(const Mesh& mesh) {
  const std::size_t count = mesh.positions.size();
  check_attribute("positions", mesh.positions, count);
  check_attribute("normals", mesh.normals, count);
  check_attribute("tangents", mesh.tangents, count);
  check_attribute("uvs[0]", mesh.uvs[0], count);
  check_attribute("uvs[1]", mesh.uvs[1], count);
  check_attribute("colors", mesh.colors, count);
  check_deformation(mesh);
  if (const std::size_t corners = mesh.indices.empty() ? count : mesh.indices.size(); corners % 3 != 0) {
    fail(ErrorCode::invalid_argument, "{}: has {} values, which do not make whole triangles",
         mesh.indices.empty() ? "positions" : "indices", corners);
  }
  for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
    if (mesh.indices[i] < count) continue;
    fail(ErrorCode::invalid_argument, "indices[{}]: is {}, but there are {} positions", i, mesh.indices[i], count);
  }
}

void validate(const Shape& shape) {
  std::visit(Overloaded{[](const Sphere& sphere) { check_round(sphere.radius, sphere.segments); },
                        [](const Quad& quad) {
                          for (const float side : {quad.size.x, quad.size.y}) check_positive("size", side);
                        },
                        [](const Box& box) {
                          for (const float side : {box.size.x, box.size.y, box.size.z}) check_positive("size", side);
                        },
                        [](const Torus& torus) {
                          check_round(torus.radius, torus.segments);
                          check_positive("tube_radius", torus.tube_radius);
                        },
                        [](const auto& cylinder_or_cone) {
                          check_round(cylinder_or_cone.radius, cylinder_or_cone.segments);
                          check_positive("height", cylinder_or_cone.height);
                        }},
             shape);
}

void validate(const Texture& texture) {
  if (texture.image.type() != PixelType::uint8 || texture.image.channels() != 4) {
    fail(ErrorCode::invalid_argument, "image: a texture must have four uint8 channels");
  }
  const auto [columns, rows] = texture.tiles;
  for (const int count : {columns, rows}) check_between("tiles", count, 1, 256);
  if (texture.image.width() % columns != 0 || texture.image.height() % rows != 0) {
    fail(ErrorCode::invalid_argument, "tiles: {} by {} do not divide an image of {}x{} texels evenly", columns, rows,
         texture.image.width(), texture.image.height());
  }
}

void validate(const Material& material) {
  for (const MaterialParameter& parameter : material_parameters)
    std::visit([&](auto member) { check_value(parameter, material.*member); }, parameter.member);
  for (const MapSlot& slot : material_maps) {
    at_place(slot.name, [&map = material.*slot.map] {
      check_between("uv_set", map.uv_set, 0, 1);
      check_finite("offset", map.offset);
      check_finite("rotation", map.rotation);
      check_finite("scale", map.scale);
    });
  }
}

void validate(const LightProfile& profile) {
  check_rising("polar_angles", profile.polar_angles, 2, pi);
  check_rising("azimuths", profile.azimuths, 1, 2 * pi);
  if (const std::size_t count = profile.polar_angles.size() * profile.azimuths.size();
      profile.candela.size() != count) {
    fail(ErrorCode::invalid_argument, "candela: must have {} values, got {}", count, profile.candela.size());
  }
  for (const float value : profile.candela) check_not_negative("candela", value);
}

void validate(const Light& any) {
  std::visit(Overloaded{[](const PointLight& light) {
                          check_emitter(light);
                          check_aim(light);
                          check_not_negative("intensity", light.intensity);
                          check_not_negative("radius", light.radius);
                        },
                        [](const SpotLight& light) {
                          check_emitter(light);
                          check_aim(light);
                          check_not_negative("intensity", light.intensity);
                          check_not_negative("radius", light.radius);
                          check_above_zero("outer_angle", light.outer_angle);
                          check_angle("outer_angle", light.outer_angle, right_angle);
                          check_angle("inner_angle", light.inner_angle, light.outer_angle);
                        },
                        [](const DirectionalLight& light) {
                          check_direction("direction", light.direction);
                          check_not_negative("intensity", light.intensity);
                          check_color("color", light.color);
                          check_angle("angular_diameter", light.angular_diameter, right_angle);
                        },
                        [](const SphereLight& light) {
                          check_emitter(light);
                          check_positive("radius", light.radius);
                          check_not_negative("luminance", light.luminance);
                        },
                        [](const RectangleLight& light) {
                          check_emitter(light);
                          check_direction("direction", light.direction);
                          check_direction("up", light.up);
                          for (const float side : {light.size.x, light.size.y}) check_positive("size", side);
                          check_not_negative("luminance", light.luminance);
                        }},
             any);
}

void validate(const Camera& camera) {
  constexpr double longest_shutter = 1e6;
  check_finite("position", camera.position);
  check_rotation("rotation", camera.rotation);
  check_between("shutter", camera.shutter, 0, longest_shutter);
  std::visit([](const auto& lens) { check_lens(lens); }, camera.lens);
  check_aperture(camera);
}

}  // namespace rushlight
