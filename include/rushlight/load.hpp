#pragma once

#include <filesystem>

#include "rushlight/scene.hpp"

namespace rushlight {

struct LoadOptions {
  /// Refuses any reference that leads out of the file's own folder. Set it to render other people's files.
  bool confined = false;
};

/// Reads a scene file, or a model, which it places once.
RUSHLIGHT_API Scene load_scene(const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads a .gltf, .glb, .obj, .fbx, .ply, .stl or .dae into the scene. Nothing of it shows until Scene::place().
RUSHLIGHT_API ModelId load_model(Scene& scene, const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads a luminaire's measurements from an IES LM-63 file of any edition, with photometry of type A, B or C.
RUSHLIGHT_API LightProfile load_ies(const std::filesystem::path& path);

}  // namespace rushlight
