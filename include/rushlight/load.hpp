#pragma once

#include <filesystem>

#include "rushlight/scene.hpp"

namespace rushlight {

/// By default a model reaches only its own folder, ../textures, and the folder of the scene file that places it, with
/// all below them. Scene files and maps reach any file.
struct LoadOptions {
  /// Refuses any reference that leads out of the file's own folder. Set it for other people's scene files and maps.
  bool confined = false;
  /// More folders that may be reached, with all below them. `--allow` on the command line.
  std::vector<std::filesystem::path> allowed;
  /// Lets a confined file name shaders. They run on the GPU, which an endless loop in one would hang.
  bool trust_code = false;
};

/// Reads a scene file, or a model, which it places once.
RUSHLIGHT_API Scene load_scene(const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads a .gltf, .glb, .obj, .fbx, .ply, .stl or .dae into the scene. Nothing of it shows until Scene::place().
RUSHLIGHT_API ModelId load_model(Scene& scene, const std::filesystem::path& path, const LoadOptions& options = {});

/// Writes a scene file that shows the scene as it is now. Models are referred to by their files, with the changes to
/// their nodes and lights. One whose meshes, materials or textures have changed is written out as it stands instead.
/// Images and profiles that came from no file go to the folder NAME_files. `first_camera` comes before the scene's own,
/// and replaces one of its name. The file appears whole or not at all, and one with comments is kept as NAME.json.old.
RUSHLIGHT_API void save_scene(const Scene& scene, const std::filesystem::path& path,
                              const std::optional<Camera>& first_camera = {});

/// Reads a file of GLSL, with all that it includes, for Scene::add() or Scene::set().
RUSHLIGHT_API MaterialShader load_shader(const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads a luminaire's measurements from an IES LM-63 file of any edition, with photometry of type A, B or C.
RUSHLIGHT_API LightProfile load_ies(const std::filesystem::path& path);

}  // namespace rushlight
