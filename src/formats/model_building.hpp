#pragma once

#include <filesystem>
#include <functional>

#include "core/decompose.hpp"
#include "scene/model_data.hpp"

// What the readers of all model formats do alike.
namespace rushlight {

/// The most objects, lights and joints that one file may put in a scene.
inline constexpr std::size_t max_objects_in_a_file = std::size_t{1} << 22;
/// The most that one model's textures may unpack to.
inline constexpr std::uint64_t max_texture_bytes = std::uint64_t{16} << 30;

/// Lets `read` fill a model, checks it, and hands it to the scene. An error gets the file's name, and takes the
/// model's own meshes, materials and textures out of the scene again.
ModelId build_model(Scene& scene, const std::filesystem::path& path, const std::function<void(Model&)>& read);

/// Adds a node with that transform, after a nameless one if it takes two. Returns its index.
std::size_t append_node(Model& model, ModelNode node, const Decomposed& transform);

}  // namespace rushlight
