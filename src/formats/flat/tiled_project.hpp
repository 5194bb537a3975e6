#pragma once

#include <memory>

#include "formats/flat/omissions.hpp"
#include "formats/flat/tiled_element.hpp"
#include "formats/reading/references.hpp"

namespace rushlight::flat::tiled {

/// A class or an enum.
struct CustomType {
  Element members;                                  ///< As a <properties>, with their defaults.
  std::map<std::string, std::string> member_types;  ///< The name of each member's own custom type, if it has one.
  std::vector<std::string> values;                  ///< Of an enum.
  bool values_as_flags = false;
};

/// By name, and by what may use it: a property, map, layer, object, tile or tileset.
using CustomTypes = std::map<std::pair<std::string, std::string>, std::shared_ptr<const CustomType>>;

/// From the .tiled-project in a map's folder, or else the nearest above it. A map does not name its project.
CustomTypes read_project(const References& of_map, Omissions& omissions);

}  // namespace rushlight::flat::tiled
