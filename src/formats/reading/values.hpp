#pragma once

#include <optional>

#include "formats/reading/json.hpp"
#include "rushlight/scene.hpp"

// The public value types, from JSON. Each leaves its field as it was if the JSON is absent.
namespace rushlight {

void read(const Json& json, bool& field);
void read(const Json& json, int& field);
void read(const Json& json, float& field);
void read(const Json& json, double& field);
void read(const Json& json, std::string& field);
void read(const Json& json, Vec2& field);
void read(const Json& json, Vec3& field);
void read(const Json& json, Vec4& field);
void read(const Json& json, Point& field);
void read(const Json& json, Color& field);
void read(const Json& json, Size& field);
void read(const Json& json, Rotation& field);
void read(const Json& json, Matrix& field);
/// "opaque", "mask" or "blend".
void read(const Json& json, AlphaMode& field);
/// "static", "dynamic" or "disabled". true leaves the choice open, and false is "disabled".
void read(const Json& json, std::optional<CastShadows>& field);
void read_degrees(const Json& json, float& angle);

}  // namespace rushlight
