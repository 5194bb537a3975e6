#pragma once

#include <optional>

#include "rushlight/material.hpp"
#include "rushlight/mesh.hpp"

namespace rushlight {

/// The set of texture coordinates that a mesh's tangents must follow under this material. None if it needs no tangents,
/// or needs them for both sets: a mesh has one list, and without it each map follows its own set.
std::optional<int> uv_set_for_tangents(const Material& material);

/// Gives a mesh and its morph targets the tangents that normal maps are baked against (Mikkelsen 2008, "Simulation of
/// Wrinkled Surfaces Revisited": MikkTSpace). A vertex on a mirror's seam is split. It does nothing to a mesh that has
/// tangents, or lacks normals or that set.
void add_tangents(Mesh& mesh, int uv_set);

}  // namespace rushlight
