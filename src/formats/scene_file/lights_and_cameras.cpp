// A scene file's lights and cameras.
#include <cmath>

#include "core/math.hpp"
#include "formats/scene_file/parts.hpp"

namespace rushlight::scene_file {
namespace {

void read_kind(Fields& fields, LightFiles& files, auto& light) {
  fields.take("name", light.name);
  fields.take("color", light.color);
  fields.take("cast_shadows", light.cast_shadows);
  read_layers(fields["layer_mask"], light.layer_mask);
  if constexpr (requires { light.position; }) fields.take("position", light.position);
  if constexpr (requires { light.direction; }) fields.take("direction", light.direction);
  if constexpr (requires { light.intensity; }) fields.take("intensity", light.intensity);
  if constexpr (requires { light.luminance; }) fields.take("luminance", light.luminance);
  if constexpr (requires { light.range; }) fields.take("range", light.range);
  if constexpr (requires { light.radius; }) fields.take("radius", light.radius);
  if constexpr (requires { light.angular_diameter; }) read_degrees(fields["angular_diameter"], light.angular_diameter);
  if constexpr (requires { light.outer_angle; }) {
    read_degrees(fields["inner_angle"], light.inner_angle);
    read_degrees(fields["outer_angle"], light.outer_angle);
  }
  if constexpr (requires { light.size; }) fields.take("size", light.size);
  if constexpr (requires { light.up; }) fields.take("up", light.up);
  if constexpr (requires { light.on_camera; }) fields.take("on_camera", light.on_camera);
  if constexpr (requires { light.id; }) light.id = fields["id"].integer_or(0, 0, UINT32_MAX);
  if constexpr (requires { light.cookie; }) fields["cookie"];
  if constexpr (requires { light.profile; })
    files.dress(light, fields.json["cookie"], fields["ies"], fields["intensity"]);
}

void read_lens(Fields& fields, Perspective& lens) {
  read_degrees(fields["fov"], lens.vertical_fov);
  fields.take("near_plane", lens.near_plane);
}

void read_lens(Fields& fields, Orthographic& lens) {
  fields.take("height", lens.height);
  fields.take("near_plane", lens.near_plane);
  fields.take("far_plane", lens.far_plane);
}

void read_lens(Fields& fields, Calibrated& lens) {
  lens = {fields["fx"].number(), fields["fy"].number(), fields["cx"].number(), fields["cy"].number()};
  fields.take("size", lens.size);
  fields.take("near_plane", lens.near_plane);
  if (const Json list = fields["distortion"]) {
    for (std::size_t index = 0; index < list.size(); ++index) lens.distortion.push_back(list.item(index).number());
  }
  fields.take("fisheye", lens.fisheye);
}

void read_lens(Fields& fields, Equirectangular& lens) {
  fields.take("near_plane", lens.near_plane);
}

void read_lens(Fields& fields, HostMatrices& lens) {
  fields.take("view", lens.view);
  lens.projection = fields["projection"].numbers<16>();
  if (const Json range = fields["depth_range"]) {
    lens.depth_range = static_cast<DepthRange>(range.choice({"minus_one_to_one", "zero_to_one", "one_to_zero"}));
  }
  fields.take("y_down", lens.y_down);
}

/// With no "type", the keys tell.
Lens choose_lens(Fields& fields) {
  const std::array<Lens, 5> defaults{Perspective{}, Orthographic{}, Calibrated{}, HostMatrices{}, Equirectangular{}};
  if (const Json type = fields["type"]) {
    return defaults[type.choice({"perspective", "orthographic", "calibrated", "matrices", "equirectangular"})];
  }
  return defaults[fields.json["height"] ? 1 : fields.json["fx"] ? 2 : fields.json["projection"] ? 3 : 0];
}

}  // namespace

void read_rotation(const Json& json, Rotation& rotation) {
  if (!json) return;
  if (json.size() != 4) {
    Vec3 degrees;
    read(json, degrees);
    rotation = Rotation::about({0, 0, 1}, radians(degrees.z)) * Rotation::about({0, 1, 0}, radians(degrees.y)) *
               Rotation::about({1, 0, 0}, radians(degrees.x));
    return;
  }
  read(json, rotation);
  constexpr double typed_precision = 0.02;
  if (std::abs(std::hypot(std::hypot(rotation.x, rotation.y), rotation.z, rotation.w) - 1) > typed_precision) {
    json.fail("must be three angles in degrees, or a quaternion of length 1 (write decimals with a point)");
  }
}

Transform read_transform(Fields& fields, Transform transform) {
  fields.take("position", transform.position);
  read_rotation(fields["rotation"], transform.rotation);
  if (const Json scale = fields["scale"]; scale.is_number()) {
    transform.scale = to_vec3(vec3(scale.number()));
  } else {
    read(scale, transform.scale);
  }
  return transform;
}

Light read_light(Fields& fields, LightFiles& files) {
  const std::array<Light, 5> defaults{PointLight{}, SpotLight{}, DirectionalLight{}, SphereLight{}, RectangleLight{}};
  Light light = defaults[fields["type"].choice({"point", "spot", "directional", "sphere", "rectangle"})];
  std::visit([&](auto& kind) { read_kind(fields, files, kind); }, light);
  return light;
}

Camera read_camera(Fields& fields) {
  Camera camera{.lens = choose_lens(fields)};
  std::visit([&](auto& lens) { read_lens(fields, lens); }, camera.lens);
  fields.take("name", camera.name);
  fields.take("f_stop", camera.f_stop);
  fields.take("focus_distance", camera.focus_distance);
  fields.take("sensor_height", camera.sensor_height);
  read_layers(fields["layer_mask"], camera.layer_mask);
  if (const Json shutter = fields["shutter"]) camera.shutter = shutter.number();
  fields.take("eye", camera.position);
  read_rotation(fields["rotation"], camera.rotation);
  Point target;
  Vec3 up{0, 1, 0};
  fields.take("target", target);
  fields.take("up", up);
  if (fields.json["target"]) {
    if (fields.json["rotation"]) fields.json.fail("has both a target and a rotation; give one");
    camera.rotation =
        fields.json.at_field([&] { return Camera::looking_at(camera.position, target, {}, up).rotation; });
  } else if (fields.json["up"]) {
    fields.json["up"].fail("needs a target");
  }
  return camera;
}

}  // namespace rushlight::scene_file
