#pragma once

#include <optional>

#include "rushlight/flat/level.hpp"

// How properties that are set in a map editor, or in a scene file, mark lights, occluders and layers.
namespace rushlight::flat {

/// Reads properties by name, in any letter case. Errors start with the name.
class PropertyReader {
 public:
  explicit PropertyReader(const Properties& properties) : properties_(properties) {}

  const Property* find(std::string_view name) const;
  /// For a number that cannot be 0, at which editors start a new member of a class.
  bool is_set(std::string_view name) const;
  /// Any value, as it would be typed. Empty if absent.
  std::string text(std::string_view name) const;

  // Each leaves the field as it was if the property is absent.
  void take(std::string_view name, bool& field) const;
  void take(std::string_view name, float& field) const;
  void take(std::string_view name, Mask& field) const;
  void take(std::string_view name, Color& field) const;
  void take(std::string_view name, Vec2& field) const;
  void take(Blocking& blocking) const;
  /// From `occluder`. `usual` is what `true` stands for.
  void take(Casts& field, Casts usual) const;

 private:
  const Properties& properties_;
};

/// `over`, and what it lacks from `under`.
Properties merged(Properties over, const Properties& under);

struct LightField {
  std::string_view name;
  float Light::*member;
  float unit = 1;
};

/// A light's plain numbers, by the names that maps and scene files give them.
inline constexpr LightField light_fields[] = {
    {"radius", &Light::radius},
    {"intensity", &Light::intensity},
    {"radial_falloff", &Light::radial_falloff},
    {"height", &Light::height},
    {"normal_strength", &Light::normal_strength},
    {"angle", &Light::angle, radians(1)},
    {"spread", &Light::spread, radians(1)},
    {"cone_softness", &Light::cone_softness},
    {"softness", &Light::softness},
    {"glow", &Light::glow},
    {"flicker", &Light::flicker},
    {"flicker_speed", &Light::flicker_speed},
};

/// From the layer's own properties. `usual` is what `occluder: true` stands for on it.
void mark_layer(Layer& layer, Casts usual);

/// The corners of a rectangle from the origin.
Outline rectangle(Vec2 size);

/// An object as its editor placed it.
struct PlacedObject {
  MapObject object;
  std::optional<Sprite> sprite;  ///< In the world.
  bool visible = true;
  float radius = 0;  ///< Half the width of an ellipse, for a light.
  bool text = false;
};

/// Adds an object to the level, with the sprite, light or occluder that it stands for.
void add_object(Level& level, PlacedObject placed);

}  // namespace rushlight::flat
