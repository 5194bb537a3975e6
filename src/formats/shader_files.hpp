#pragma once

#include <set>

#include "formats/reading/references.hpp"

namespace rushlight {

/// Adds its file and those that it includes to `files`, even if it then throws Error.
MaterialShader read_shader(const std::filesystem::path& path, const References& references,
                           std::set<std::filesystem::path>& files);

/// Reads the shaders that a scene file named again. One with an error keeps its code, and gives a warning.
void reload_shaders(Scene& scene, const LoadOptions& options);

}  // namespace rushlight
