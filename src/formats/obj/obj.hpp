#pragma once

#include <istream>

#include "formats/reading/references.hpp"
#include "rushlight/scene.hpp"

namespace rushlight {

/// As load_model(). The text is streamed, since it is several times the size of the model.
ModelId read_obj(Scene& scene, const std::filesystem::path& path, std::istream& file, const References& references);

}  // namespace rushlight
