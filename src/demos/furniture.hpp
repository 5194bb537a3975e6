#pragma once

#include <span>

#include "demos/kit.hpp"

// What the rooms share.
namespace rushlight::demos {

/// Under the corners of a rectangle round the origin.
void add_legs(PropBuilder& prop, MaterialId wood, vec2 half_size, float height, float radius);

/// It faces +Z.
Prop make_chair(Scene& scene, MaterialId wood);

/// Its back is in z = 0.
Prop make_bookcase(Scene& scene, MaterialId wood, std::span<const MaterialId> covers);

MaterialId add_floorboards(Scene& scene);

}  // namespace rushlight::demos
