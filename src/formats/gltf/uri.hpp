#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "formats/reading/references.hpp"

namespace rushlight::gltf {

inline bool is_data_uri(std::string_view uri) {
  return uri.starts_with("data:");
}

/// For a URI that is not a data URI.
std::string file_name_in(std::string_view uri, const References& references);

/// What a data URI holds, or the content of the local file that any other names.
std::vector<std::byte> read_uri(std::string_view uri, const References& references);

}  // namespace rushlight::gltf
