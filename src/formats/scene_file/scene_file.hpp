#pragma once

#include "formats/reading/json.hpp"
#include "formats/reading/references.hpp"
#include "rushlight/scene.hpp"

namespace rushlight {

/// A three-dimensional scene file. Errors give the place in it; the caller adds its name.
Scene read_scene_file(const JsonDocument& document, const References& references);

/// As load_model(), for a file that another one names.
ModelId read_model(Scene& scene, const std::filesystem::path& path, const References& references);

}  // namespace rushlight
