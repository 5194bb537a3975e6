#pragma once

#include <istream>
#include <map>

#include "formats/omissions.hpp"
#include "formats/phong/phong.hpp"
#include "formats/reading/references.hpp"

namespace rushlight::obj {

/// The materials of a model's MTL files.
struct Library {
  std::map<std::string, phong::Description> materials;  ///< By name, in UTF-8.
  const phong::Description* last = nullptr;
};

/// Adds a file's materials. One whose name is taken amends the earlier one. Every image is mentioned to `references`.
void read_mtl(std::istream& file, const References& references, Library& library, Omissions& omissions);

}  // namespace rushlight::obj
