#include "core/files.hpp"
#include "flat/scene/text_values.hpp"
#include "formats/flat/tiled_parts.hpp"

namespace rushlight::flat::tiled {
namespace {

constexpr std::string_view shape_tags[] = {"ellipse", "capsule", "point", "polygon", "polyline", "text"};

Outline parse_points(const std::string& text, bool closed) {
  std::vector<float> numbers;
  for (const std::string_view part : split(text, " ,\n")) {
    const std::optional<double> number = parse_number(part);
    if (!number) fail(ErrorCode::format, "points: must be pairs such as 3.5,2, got \"{:.60}\"", part);
    numbers.push_back(static_cast<float>(*number));
  }
  if (numbers.size() % 2 != 0) fail(ErrorCode::format, "points: must be pairs such as 3.5,2, but the last is not");
  Outline outline{{}, closed && numbers.size() > 4};
  for (std::size_t at = 0; numbers.size() > 2 && at < numbers.size(); at += 2)
    outline.points.push_back({numbers[at], numbers[at + 1]});
  return outline;
}

/// A rectangle whose corners are quarters of an ellipse with these radii.
Outline rounded(vec2 size, vec2 radii) {
  // Sides that grow with the radius's root stay within a third of a pixel of the curve. Each one costs a shadow.
  constexpr int fewest_per_corner = 3, most_per_corner = 16;
  const int sides = 4 * std::clamp(floor_to_int(std::sqrt(std::max(std::abs(radii.x), std::abs(radii.y)))) + 1,
                                   fewest_per_corner, most_per_corner);
  Outline outline;
  for (int side = 0; side < sides; ++side) {
    const float angle = 2 * pi * (static_cast<float>(side) + 0.5f) / static_cast<float>(sides);
    const vec2 way(std::cos(angle), std::sin(angle));
    const vec2 point = size * 0.5f + (size * 0.5f - radii) * glm::sign(way) + radii * way;
    outline.points.push_back({point.x, point.y});
  }
  return outline;
}

/// Moves points from an object's own space, less `pivot`, to where they are shown. Tiled turns what it has projected.
Outline placed_like(const Element& object, Outline outline, vec2 pivot, const Placement& projection, vec2 position) {
  const float angle = radians(object.number("rotation"));
  const vec2 across(std::cos(angle), std::sin(angle));
  const Placement placement{across, {-across.y, across.x}, position};
  for (Vec2& point : outline.points) {
    const vec2 moved = placement * (projection * (to_glm(point) - pivot));
    point = {moved.x, moved.y};
  }
  return outline;
}

vec2 position_in(const Placement& space, const Element& object) {
  return space * vec2(object.number("x"), object.number("y"));
}

/// An instance has all that it does not say itself from its template.
void inherit(Element& object, const Element& from) {
  object.attributes["type"] = class_of(class_of(object).empty() ? from : object);
  object.attributes.insert(from.attributes.begin(), from.attributes.end());
  if (std::ranges::any_of(shape_tags, [&](std::string_view tag) { return bool(object.child(tag)); })) return;
  for (const std::string_view tag : shape_tags) {
    if (from.child(tag)) object.children.push_back(from.child(tag));
  }
}

}  // namespace

Outline outline_of(const Element& object, const Placement& space) {
  const vec2 size(object.number("width"), object.number("height"));
  Outline outline;
  if (const Element& line = object.child("polygon") ? object.child("polygon") : object.child("polyline")) {
    outline = parse_points(line.text("points"), line.tag == "polygon");
  } else if (size == vec2(0) || object.child("point") || object.child("text")) {
    return {};
  } else if (object.child("ellipse")) {
    outline = rounded(size, size * 0.5f);
  } else if (object.child("capsule")) {
    outline = rounded(size, vec2(std::min(size.x, size.y) / 2));
  } else {
    outline = rectangle({size.x, size.y});
  }
  return placed_like(object, std::move(outline), vec2(0), {space.x_axis, space.y_axis}, position_in(space, object));
}

const Objects::Template& Objects::find_template(std::string_view name) {
  if (const auto known = templates_.find(name); known != templates_.end()) return known->second;
  const std::filesystem::path path = references_.resolve(name);
  Element root;
  if (const auto failure = failure_of([&] { root = read_element(path, "template"); }))
    draft_.omissions.note_file(*failure);
  Tilesets::Numbering numbering = at_place(to_utf8(path), [&] { return tilesets_.add(root, references_.from(path)); });
  return templates_[std::string(name)] = {root.child("object"), std::move(numbering)};
}

void Objects::show_tile(PlacedObject& placed, const Element& object, const TileEntry& entry, Flip flip) const {
  MapObject& made = placed.object;
  const Rect area = level_.scene.get(entry.id).area;
  const vec2 texels(area.width, area.height);
  if (made.size.x == 0 || made.size.y == 0) made.size = {texels.x, texels.y};
  vec2 scale = to_glm(made.size) / texels, pivot = texels * entry.anchor - entry.offset;
  made.outline = placed_like(object, rectangle(made.size), pivot * scale, {}, to_glm(made.position));
  if (entry.keeps_aspect) {
    // It lies in the middle of the object.
    scale = vec2(std::min(scale.x, scale.y));
    pivot += (to_glm(made.size) / scale - texels) * (entry.anchor - 0.5f);
  }
  const float opacity = std::clamp(object.number("opacity", 1), 0.0f, 1.0f);
  placed.sprite = Sprite{.tile = entry.id,
                         .position = made.position,
                         .pivot = {pivot.x, pivot.y},
                         .scale = {scale.x, scale.y},
                         .rotation = made.rotation,
                         .flip = flip,
                         .tint = {255, 255, 255, static_cast<std::uint8_t>(std::lround(opacity * 255))}};
}

PlacedObject Objects::place(Element object, const Placement& space) {
  Properties properties = classes_.own(object);
  const Tilesets::Numbering* numbering = &numbering_;
  if (object.has("template")) {
    const Template& from = find_template(object.text("template"));
    if (!object.has("gid")) numbering = &from.numbering;
    properties = merged(std::move(properties), classes_.own(from.object));
    inherit(object, from.object);
  }
  const vec2 position = position_in(space, object);
  PlacedObject placed{.object = {.id = object.text("id"),
                                 .name = object.text("name"),
                                 .type = class_of(object),
                                 .position = {position.x, position.y},
                                 .size = {object.number("width"), object.number("height")},
                                 .rotation = radians(object.number("rotation")),
                                 .outline = outline_of(object, space),
                                 .properties = std::move(properties)}};
  // Not in the braces: GCC 12 destroys a nested aggregate twice if a later initialiser throws.
  placed.visible = object.flag("visible", true);
  if (object.child("ellipse")) placed.radius = placed.object.size.x / 2 * std::hypot(space.x_axis.x, space.y_axis.x);
  placed.text = bool(object.child("text"));
  MapObject& made = placed.object;

  if (const auto gid = static_cast<std::uint32_t>(object.integer("gid", 0, 0, 0xffffffff))) {
    const TileEntry& entry = tilesets_.use(*numbering, gid);
    show_tile(placed, object, entry, flip_of(gid));
    // A class of its own takes the place of its tile's.
    if (made.type.empty()) made.type = entry.type;
    made.properties = merged(std::move(made.properties),
                             made.type == entry.type ? level_.scene.get(entry.id).properties : entry.own_properties);
  }
  made.properties = merged(std::move(made.properties), classes_.defaults(made.type, "object"));
  // A point is kept twice over, and again as the side of an occluder.
  draft_.count(made.properties, made.name.size() + made.type.size() + 4 * sizeof(Vec2) * made.outline.points.size());
  return placed;
}

void Objects::add(const Element& group, LayerId layer, const Placement& space) {
  std::vector<std::pair<PlacedObject, const Element*>> objects;
  for (const Element& object : group.children) {
    if (object.tag == "object") objects.emplace_back(object.at([&] { return place(object, space); }), &object);
  }
  if (group.text("draworder") != "index") {
    std::ranges::stable_sort(objects, {}, [](const auto& entry) { return entry.first.object.position.y; });
  }
  for (auto& entry : objects) {
    entry.first.object.layer = layer;
    if (entry.first.text && entry.first.visible && level_.scene.get(layer).visible)
      draft_.omissions.note("layer \"{:.60}\": its text objects are not drawn", group.text("name"));
    entry.second->at([&] { add_object(level_, std::move(entry.first)); });
  }
}

}  // namespace rushlight::flat::tiled
