#pragma once

#include "scene/scene_data.hpp"

// The animated parameters of a copy's materials, lights and cameras.
namespace rushlight {

/// Gives a new copy a material of its own for each of the model's that a clip changes.
void add_own_materials(Scene& scene, const Model& model, Copy& copy);
/// Removes those of a copy that has gone, unless something else uses them.
void remove_own_materials(Scene& scene, std::span<const MaterialId> materials);

/// Sets one of the model's parameters in a copy. That does not count as the user's edit, and the value that it has
/// already is no change at all.
void set_parameter(Scene& scene, Copy& copy, std::size_t index, const std::vector<double>& value);
/// The model's lights by node, as the copy's clips have them now.
std::multimap<std::size_t, Light> animated_lights(const Model& model, const Copy& copy);

}  // namespace rushlight
