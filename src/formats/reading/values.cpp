#include "formats/reading/values.hpp"

#include <limits>

namespace rushlight {
namespace {

template <class Value, std::size_t Count>
void read_floats(const Json& json, Value& field) {
  if (json)
    field = std::apply([](auto... parts) { return Value{static_cast<float>(parts)...}; }, json.numbers<Count>());
}

}  // namespace

void read(const Json& json, bool& field) {
  field = json.boolean_or(field);
}

void read(const Json& json, int& field) {
  field = static_cast<int>(json.integer_or(field, 0, std::numeric_limits<int>::max()));
}

void read(const Json& json, float& field) {
  field = static_cast<float>(json.number_or(field));
}

void read(const Json& json, double& field) {
  field = json.number_or(field);
}

void read(const Json& json, std::string& field) {
  if (json) field = json.string();
}

void read(const Json& json, Vec2& field) {
  read_floats<Vec2, 2>(json, field);
}

void read(const Json& json, Vec3& field) {
  read_floats<Vec3, 3>(json, field);
}

void read(const Json& json, Vec4& field) {
  read_floats<Vec4, 4>(json, field);
}

void read(const Json& json, Point& field) {
  if (json) field = std::apply([](auto... parts) { return Point{parts...}; }, json.numbers<3>());
}

void read(const Json& json, Color& field) {
  read_floats<Color, 3>(json, field);
}

void read(const Json& json, Size& field) {
  if (!json) return;
  json.numbers<2>();
  read(json.item(0), field.width);
  read(json.item(1), field.height);
}

void read(const Json& json, Rotation& field) {
  read_floats<Rotation, 4>(json, field);
}

void read(const Json& json, Matrix& field) {
  if (json) field = json.numbers<16>();
}

void read(const Json& json, AlphaMode& field) {
  if (json) field = static_cast<AlphaMode>(json.choice({"opaque", "mask", "blend"}));
}

void read(const Json& json, std::optional<CastShadows>& field) {
  if (json.is_boolean()) {
    if (!json.boolean()) field = CastShadows::disabled;
  } else if (json) {
    field = static_cast<CastShadows>(json.choice({"disabled", "static", "dynamic"}));
  }
}

void read_degrees(const Json& json, float& angle) {
  if (json) angle = radians(static_cast<float>(json.number()));
}

}  // namespace rushlight
