#pragma once

#include "formats/reading/references.hpp"
#include "rushlight/scene.hpp"

namespace rushlight {

/// As load_model(), for an FBX, Collada or STL file that has been read.
ModelId read_with_assimp(Scene& scene, const std::filesystem::path& path, std::vector<std::byte> content,
                         const References& references);

}  // namespace rushlight
