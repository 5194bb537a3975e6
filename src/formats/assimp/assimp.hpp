#pragma once

#include "formats/reading/references.hpp"
#include "rushlight/scene.hpp"

namespace rushlight {

/// Whether a file's name says FBX, Collada or STL.
bool is_for_assimp(const std::filesystem::path& path);

/// As load_model(), for such a file that has been read.
ModelId read_with_assimp(Scene& scene, const std::filesystem::path& path, std::vector<std::byte> content,
                         const References& references);

}  // namespace rushlight
