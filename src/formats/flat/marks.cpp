#include "formats/flat/marks.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "flat/geometry.hpp"
#include "flat/scene/text_values.hpp"

namespace rushlight::flat {
namespace {

[[noreturn]] void must_be(std::string_view name, std::string_view what, std::string_view text) {
  fail(ErrorCode::format, "{}: must be {}, got \"{:.60}\"", name, what, text);
}

/// Without the marks between its words, which editors' naming styles change.
std::string plain_name(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  return plain;
}

std::optional<LightType> light_type(const std::string& type) {
  if (type == "light" || type == "pointlight") return LightType::point;
  if (type == "conelight") return LightType::cone;
  if (type == "directionallight") return LightType::directional;
  return std::nullopt;
}

Light marked_light(const PlacedObject& placed, LightType type) {
  const MapObject& object = placed.object;
  const PropertyReader marks(object.properties);
  Box box;
  for (const Vec2 point : object.outline.points) box.grow(to_glm(point));
  const vec2 middle = box.empty() ? to_glm(object.position) : (box.min + box.max) * 0.5f;
  Light light{.type = type == LightType::point && marks.is_set("spread") ? LightType::cone : type,
              .position = {middle.x, middle.y},
              .angle = object.rotation};
  if (placed.radius > 0) light.radius = placed.radius;
  for (const auto& [name, member, unit] : light_fields) {
    if (name == "radius" || name == "spread" ? !marks.is_set(name) : !marks.find(name)) continue;
    marks.take(name, light.*member);
    light.*member *= unit;
  }
  marks.take("color", light.color);
  marks.take("cast_shadows", light.cast_shadows);
  marks.take("light_mask", light.mask);
  return light;
}

void mark_sprite(Sprite& sprite, const PropertyReader& marks, Rect area) {
  marks.take("upright", sprite.upright);
  marks.take("footprint", sprite.footprint);
  if (!sprite.upright) return;
  // It stands on the middle of its bottom edge.
  const vec2 foot(static_cast<float>(area.width) / 2, area.height);
  const vec2 step = (foot - to_glm(sprite.pivot)) * to_glm(sprite.scale);
  const float cosine = std::cos(sprite.rotation), sine = std::sin(sprite.rotation);
  sprite.position = {sprite.position.x + step.x * cosine - step.y * sine,
                     sprite.position.y + step.x * sine + step.y * cosine};
  sprite.pivot = {foot.x, foot.y};
}

}  // namespace

Properties merged(Properties over, const Properties& under) {
  over.insert(under.begin(), under.end());
  return over;
}

const Property* PropertyReader::find(std::string_view name) const {
  auto found = properties_.find(name);
  if (found == properties_.end()) {
    found = std::ranges::find(properties_, plain_name(name), [](const auto& entry) { return plain_name(entry.first); });
  }
  // Editors write a colour or a file that is not set as an empty string.
  return found == properties_.end() || found->second == Property(std::string()) ? nullptr : &found->second;
}

bool PropertyReader::is_set(std::string_view name) const {
  const Property* value = find(name);
  return value && *value != Property(0.0);
}

std::string PropertyReader::text(std::string_view name) const {
  const Property* value = find(name);
  return value ? std::visit([](const auto& any) { return fmt::format("{}", any); }, *value) : "";
}

void PropertyReader::take(std::string_view name, bool& field) const {
  const std::string word = lower_case(trimmed(text(name)));
  if (word.empty()) return;
  field = word == "true" || word == "on" || word == "1";
  if (!field && word != "false" && word != "off" && word != "0") must_be(name, "true or false", word);
}

void PropertyReader::take(std::string_view name, float& field) const {
  if (!find(name)) return;
  const std::optional<double> number = parse_number(text(name));
  if (!number) must_be(name, "a number, with a point for decimals", text(name));
  field = static_cast<float>(*number);
}

void PropertyReader::take(std::string_view name, Mask& field) const {
  if (!find(name)) return;
  const double number = parse_number(text(name)).value_or(-1);
  if (number < 0 || number > every_mask || number != std::floor(number))
    must_be(name, "a whole number from 0 to 4294967295", text(name));
  field = static_cast<Mask>(number);
}

void PropertyReader::take(std::string_view name, Color& field) const {
  if (!find(name)) return;
  const std::optional<Color> color = parse_color(text(name));
  if (!color) must_be(name, "a colour, #rrggbb or R,G,B", text(name));
  field = *color;
}

void PropertyReader::take(std::string_view name, Vec2& field) const {
  if (!find(name)) return;
  const std::string both = text(name);
  const std::vector<std::string_view> parts = split(both, ",x");
  if (parts.size() != 2 || !parse_number(parts[0]) || !parse_number(parts[1]))
    must_be(name, "two numbers, such as 10,4", both);
  field = {static_cast<float>(*parse_number(parts[0])), static_cast<float>(*parse_number(parts[1]))};
}

void PropertyReader::take(Blocking& blocking) const {
  take("transmission", blocking.transmission);
  if (is_set("occluder_height")) take("occluder_height", blocking.height);
  take("occluder_mask", blocking.mask);
}

void PropertyReader::take(Casts& field, Casts usual) const {
  const std::string word = lower_case(trimmed(text("occluder")));
  if (word.empty()) return;
  const std::pair<std::string_view, Casts> words[] = {
      {"true", usual},       {"1", usual},        {"false", Casts::none},    {"0", Casts::none},
      {"none", Casts::none}, {"box", Casts::box}, {"shapes", Casts::shapes}, {"alpha", Casts::alpha}};
  const auto* found = std::ranges::find(words, word, [](const auto& entry) { return entry.first; });
  if (found == std::end(words)) must_be("occluder", "true, false, box, shapes or alpha", word);
  field = found->second;
}

void mark_layer(Layer& layer, Casts usual) {
  const PropertyReader marks(layer.properties);
  bool by_y = false;
  marks.take("y_sort", by_y);
  if (by_y) layer.draw_order = DrawOrder::by_y;
  marks.take("lit", layer.lit);
  marks.take("light_mask", layer.mask);
  marks.take(layer.casts, usual);
  marks.take(layer.blocking);
}

Outline rectangle(Vec2 size) {
  return {{{0, 0}, {size.x, 0}, size, {0, size.y}}};
}

void add_object(Level& level, PlacedObject placed) {
  MapObject& object = placed.object;
  const Layer& layer = level.scene.get(object.layer);
  const PropertyReader marks(object.properties);
  const std::string type = plain_name(object.type);
  const Casts usual =
      placed.sprite && !level.scene.get(placed.sprite->tile).shapes.empty() ? Casts::shapes : Casts::alpha;
  Casts casts = type == "occluder" ? usual : Casts::automatic;
  marks.take(casts, usual);
  Blocking blocking = layer.blocking;
  marks.take(blocking);

  const std::optional<LightType> light = light_type(type);
  if (light && placed.visible && layer.visible) object.light = level.scene.add(marked_light(placed, *light));
  if (placed.sprite) {
    Sprite& sprite = *placed.sprite;
    mark_sprite(sprite, marks, level.scene.get(sprite.tile).area);
    sprite.layer = object.layer;
    sprite.visible = placed.visible;
    sprite.casts = casts;
    sprite.blocking = blocking;
    object.sprite = level.scene.add(sprite);
  } else if (!object.outline.points.empty() && !light) {
    if (casts == Casts::automatic && placed.visible) casts = layer.casts;
    if (casts != Casts::automatic && casts != Casts::none)
      object.occluder = level.scene.add(Occluder{object.outline, {}, blocking});
  }
  level.objects.push_back(std::move(object));
}

}  // namespace rushlight::flat
