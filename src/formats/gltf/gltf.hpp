#pragma once

#include "formats/reading/references.hpp"
#include "rushlight/scene.hpp"

namespace rushlight {

/// As load_model(), for a file that has been read. `references` finds the files that the model names.
ModelId read_gltf(Scene& scene, const std::filesystem::path& path, std::vector<std::byte> content,
                  const References& references);

}  // namespace rushlight
