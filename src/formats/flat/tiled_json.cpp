// Tiled's JSON, put into the shape of its XML, so that one reader serves both.
#include <iterator>

#include "formats/flat/tiled_element.hpp"

namespace rushlight::flat {
namespace {

bool is_plain(const Json& json) {
  return json.is_string() || json.is_number() || json.is_boolean();
}

std::string text_of(const Json& json) {
  if (json.is_boolean()) return json.boolean() ? "true" : "false";
  return json.is_number() ? fmt::format("{}", json.number()) : json.string();
}

Element to_property(std::string name, std::string type, const Json& value) {
  const bool is_class = value.is_object() || (!value && type == "class");
  Element property{"property", "", {{"name", std::move(name)}, {"type", is_plain(value) ? std::move(type) : "list"}}};
  if (is_plain(value)) property.content = text_of(value);
  if (is_class) {
    property.attributes["type"] = "class";
    property.children.push_back(to_properties(value));
  }
  return property;
}

std::string cells_text(const Json& data) {
  if (data.is_string()) return data.string();
  std::string text;
  for (std::size_t index = 0; index < data.size(); ++index) {
    text += fmt::format("{},", data.item(index).integer(0, 0xffffffff));
  }
  return text;
}

Element convert(const Json& json, std::string tag, std::string place);

void add_list(Element& parent, const Json& json, std::string_view key, std::string_view tag, const std::string& place) {
  for (std::size_t index = 0; index < json[key].size(); ++index) {
    const Json item = json[key].item(index);
    if (tag.empty()) item["type"].choice({"tilelayer", "objectgroup", "imagelayer", "group"});
    const std::string kind = tag.empty() ? item["type"].string() : std::string(tag);
    parent.children.push_back(
        convert(item, kind == "tilelayer" ? "layer" : kind, fmt::format("{}{}[{}]", place, key, index)));
  }
}

Element convert(const Json& json, std::string tag, std::string place) {
  const std::string prefix = place.empty() ? "" : place + ".";
  Element element{std::move(tag), std::move(place)};
  for (const Json& member : json.members()) {
    if (is_plain(member) && member.key() != "data") element.attributes[std::string(member.key())] = text_of(member);
  }
  std::vector<Element>& children = element.children;
  if (json["properties"]) children.push_back(to_properties(json["properties"]));
  for (const char* key : {"tileoffset", "grid", "objectgroup", "tileset", "object", "text"}) {
    if (json[key].is_object()) children.push_back(convert(json[key], key, prefix + key));
  }
  add_list(element, json, "tilesets", "tileset", prefix);
  add_list(element, json, "layers", "", prefix);
  add_list(element, json, "objects", "object", prefix);
  if (json["tileproperties"]) children.push_back({"tileproperties"});
  if (json["tiles"].is_object())
    json["tiles"].fail("is in the form of Tiled 1.1; save the file again in a later Tiled");
  add_list(element, json, "tiles", "tile", prefix);
  if (json["animation"]) add_list(children.emplace_back(Element{"animation"}), json, "animation", "frame", prefix);
  if (json["image"]) {
    children.push_back({"image",
                        element.place,
                        {{"source", json["image"].string()},
                         {"trans", element.text("transparentcolor")},
                         {"width", element.text("imagewidth", "0")},
                         {"height", element.text("imageheight", "0")}}});
  }
  for (const char* shape : {"ellipse", "point", "capsule"}) {
    if (json[shape].boolean_or(false)) children.push_back({shape});
  }
  for (const char* shape : {"polygon", "polyline"}) {
    if (!json[shape]) continue;
    std::string& points = children.emplace_back(Element{shape}).attributes["points"];
    for (const Json& point : json[shape].items())
      points += fmt::format("{},{} ", point["x"].number(), point["y"].number());
  }
  if (element.tag == "chunk") element.content = cells_text(json["data"]);
  if (element.tag == "layer") {
    Element data{
        "data", element.place, {{"encoding", element.text("encoding")}, {"compression", element.text("compression")}}};
    data.content = cells_text(json["data"]);
    add_list(data, json, "chunks", "chunk", prefix);
    children.push_back(std::move(data));
  }
  return element;
}

}  // namespace

Element to_properties(const Json& json) {
  Element list{"properties"};
  if (json.is_object()) {
    for (const Json& member : json.members()) {
      const bool color = member.is_string() && member.string().starts_with('#');
      const char* type = member.is_boolean() ? "bool" : member.is_number() ? "float" : color ? "color" : "string";
      list.children.push_back(to_property(std::string(member.key()), type, member));
    }
    return list;
  }
  for (const Json& item : json.items()) {
    list.children.push_back(to_property(item["name"].string(), item["type"].string_or(""), item["value"]));
    // Maps and projects spell it differently.
    list.children.back().attributes["propertytype"] =
        item["propertytype"].string_or(item["propertyType"].string_or(""));
  }
  return list;
}

Element to_element(const Json& root) {
  return convert(root, root["type"].string_or(root["layers"] ? "map" : root["object"] ? "template" : "tileset"), "");
}

}  // namespace rushlight::flat
