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

/// Writes a scene file that shows the scene as it is now. Models are referred to by their files, with the changes to
/// their nodes and lights, but not to their meshes or materials. Other images and profiles go to the folder NAME_files.
/// `first_camera` comes before the scene's own, and replaces one of its name. The file appears whole or not at all.
RUSHLIGHT_API void save_scene(const Scene& scene, const std::filesystem::path& path,
                              const std::optional<Camera>& first_camera = {});

/// Reads a luminaire's measurements from an IES LM-63 file of any edition, with photometry of type A, B or C.
RUSHLIGHT_API LightProfile load_ies(const std::filesystem::path& path);

}  // namespace rushlight
