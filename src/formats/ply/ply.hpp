#pragma once

#include "formats/reading/references.hpp"
#include "rushlight/scene.hpp"

namespace rushlight {

/// As load_model(), for a file that has been read.
ModelId read_ply(Scene& scene, const std::filesystem::path& path, std::vector<std::byte> content,
                 const References& references);

}  // namespace rushlight
