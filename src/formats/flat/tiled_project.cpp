// The custom types of a Tiled project.
#include "formats/flat/tiled_project.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/spelling.hpp"
#include "formats/flat/marks.hpp"

namespace rushlight::flat::tiled {
namespace {

CustomType class_with(Element members, const References& references) {
  CustomType type;
  for (Element& member : members.children) {
    const std::string name = member.text("name"), value = member.text("default", member.content);
    type.member_types[name] = member.text("propertytype");
    member.content = value;
    // These paths start at this file, and are followed from a map or a tileset.
    if (member.text("type") != "file" || value.empty() || !lower_case(name).ends_with("_map")) continue;
    failure_of([&] { member.content = to_utf8(std::filesystem::absolute(references.resolve(value))); });
  }
  type.members = std::move(members);
  return type;
}

void add_type(CustomTypes& types, const std::string& name, CustomType type, const std::vector<std::string>& uses) {
  const auto shared = std::make_shared<const CustomType>(std::move(type));
  for (const std::string& use : uses) types.try_emplace({name, use}, shared);
}

std::vector<std::string> strings_of(const Json& list) {
  std::vector<std::string> strings;
  for (const Json& item : list.items()) strings.push_back(item.string());
  return strings;
}

/// Up to Tiled 1.8, the defaults of objects and tiles are in a file of their own.
void add_object_types(CustomTypes& types, const std::filesystem::path& path, const References& references) {
  const std::vector<std::byte> content = read_file(path);
  const auto add = [&](const std::string& name, Element members) {
    add_type(types, name, class_with(std::move(members), references), {"object", "tile"});
  };
  at_place(to_utf8(path), [&] {
    if (is_xml(path, content)) {
      for (const Element& type : read_xml(content).children) add(type.text("name"), type);
      return;
    }
    const JsonDocument document(content);
    for (const Json& type : document.root().items()) add(type["name"].string(), to_properties(type["properties"]));
  });
}

void add_property_types(CustomTypes& types, const Json& list, const References& references) {
  const std::vector<std::string> every_use{"property", "map", "layer", "object", "tile", "tileset"};
  for (const Json& json : list.items()) {
    const std::string& name = json["name"].string();
    if (json["type"].string_or("") == "class") {
      add_type(types, name, class_with(to_properties(json["members"]), references),
               json["useAs"] ? strings_of(json["useAs"]) : every_use);
    } else {
      CustomType type;
      type.values = strings_of(json["values"]);
      type.values_as_flags = json["valuesAsFlags"].boolean_or(false);
      add_type(types, name, std::move(type), {"property"});
    }
  }
}

void add_project(CustomTypes& types, const std::filesystem::path& path, const References& references) {
  const std::vector<std::byte> content = read_file(path);
  at_place(to_utf8(path), [&] {
    const JsonDocument document(content);
    const std::string old_file = document.root()["objectTypesFile"].string_or("");
    add_property_types(types, document.root()["propertyTypes"], references);
    if (old_file.empty()) return;
    const std::filesystem::path old_path = references.resolve(old_file);
    add_object_types(types, old_path, references.from(old_path));
  });
}

}  // namespace

CustomTypes read_project(const References& of_map, Omissions& omissions) {
  std::vector<std::filesystem::path> paths = of_map.find_above(".tiled-project");
  // macOS puts one of these beside each file in an archive.
  std::erase_if(paths, [](const auto& path) { return to_utf8(path.filename()).starts_with("._"); });
  CustomTypes types;
  if (paths.empty()) return types;
  for (const std::filesystem::path& other : std::span(paths).subspan(1))
    omissions.note("{} is not read: the map's classes are those of {}", to_utf8(other), to_utf8(paths[0].filename()));
  if (const auto failure = failure_of([&] { add_project(types, paths[0], of_map.from(paths[0])); }))
    omissions.note("{}; the defaults of its classes are not used", failure->what());
  return types;
}

}  // namespace rushlight::flat::tiled
