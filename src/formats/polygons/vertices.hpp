#pragma once

#include <span>

#include "rushlight/mesh.hpp"

namespace rushlight {

/// A mesh with no indices, whose vertices are copies of those that `picks` names, with all their attributes.
Mesh pick_vertices(const Mesh& mesh, std::span<const std::uint32_t> picks);

}  // namespace rushlight
