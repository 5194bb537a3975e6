#pragma once

#include "trace/world/world.hpp"
#include "view/projection.hpp"

namespace rushlight::trace {

/// What in this view renders differently than it did in films of that version, or null. A fingerprint cannot tell,
/// since the scene is the same.
const char* change_since(std::uint32_t version, const SceneData& scene, const World& world,
                         const Projection& projection);

}  // namespace rushlight::trace
