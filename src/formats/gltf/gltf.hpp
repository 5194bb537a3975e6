#pragma once

#include "formats/references.hpp"
#include "rushlight/scene.hpp"

namespace rushlight {

/// The most objects, lights and joints that one file may put in a scene.
inline constexpr std::size_t max_objects_in_a_file = std::size_t{1} << 22;

/// As load_model(), for a file that has been read. `references` finds the files that the model names.
ModelId read_gltf(Scene& scene, const std::filesystem::path& path, std::vector<std::byte> content,
                  const References& references);

}  // namespace rushlight
