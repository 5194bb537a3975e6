#pragma once

#include <filesystem>
#include <functional>

#include "core/decompose.hpp"
#include "scene/model_data.hpp"

// What the readers of all model formats do alike.
namespace rushlight {

/// The most that one model's textures may unpack to.
inline constexpr std::uint64_t max_texture_bytes = std::uint64_t{16} << 30;

/// Throws Error if one file may not put that many objects, lights and joints in a scene.
void check_object_count(std::size_t count);

/// Lets `read` fill a model, checks it, and hands it to the scene. An error gets the file's name, and takes the
/// model's own meshes, materials and textures out of the scene again.
ModelId build_model(Scene& scene, const std::filesystem::path& path, const std::function<void(Model&)>& read);

/// Adds a node with that transform, after a nameless one if it takes two. Returns its index.
std::size_t append_node(Model& model, ModelNode node, const Decomposed& transform);

}  // namespace rushlight
