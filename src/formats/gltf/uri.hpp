#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "formats/references.hpp"

namespace rushlight::gltf {

inline bool is_data_uri(std::string_view uri) {
  return uri.starts_with("data:");
}

/// What a data URI holds, or the content of the local file that any other names.
std::vector<std::byte> read_uri(std::string_view uri, const References& references);

}  // namespace rushlight::gltf
