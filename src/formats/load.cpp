// Picks the reader for a file.
#include "rushlight/load.hpp"

#include <algorithm>
#include <fstream>

#include "core/files.hpp"
#include "formats/assimp/assimp.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/obj/obj.hpp"
#include "formats/ply/ply.hpp"
#include "formats/scene_file/scene_file.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

/// Services keep uploads under names of their own.
bool is_glb(std::span<const std::byte> content) {
  return as_text(content).starts_with("glTF");
}

bool is_for_assimp(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".fbx" || extension == ".dae" || extension == ".stl";
}

ModelId noted_as_from(const std::filesystem::path& path, Scene& scene, ModelId model) {
  SceneData::of(scene).origins.sources[model.generation] = std::filesystem::absolute(path);
  return model;
}

ModelId read_content(Scene& scene, const std::filesystem::path& path, std::vector<std::byte> content,
                     const References& references) {
  const auto reader = extension_of(path) == ".ply" ? read_ply : is_for_assimp(path) ? read_with_assimp : read_gltf;
  return noted_as_from(path, scene, reader(scene, path, std::move(content), references.from_model(path)));
}

void note_inputs(Scene& scene, const References& references) {
  for (const auto& [path, spelling] : references.named_files()) SceneData::of(scene).origins.inputs->add(path);
}

void refuse_other_models(const std::filesystem::path& path) {
  constexpr std::array others{".3ds", ".blend", ".max", ".usd", ".usda", ".usdc", ".usdz"};
  if (const std::string extension = extension_of(path); std::ranges::count(others, extension) > 0) {
    fail(ErrorCode::format, "{}: {} models are not supported; export it as glTF", to_utf8(path), extension);
  }
  if (extension_of(path) == ".ies") {
    fail(ErrorCode::format, "{}: is a lamp's profile, not a scene; give it as a light's \"ies\"", to_utf8(path));
  }
}

}  // namespace

ModelId read_model(Scene& scene, const std::filesystem::path& path, const References& references) {
  refuse_other_models(path);
  if (extension_of(path) != ".obj") return read_content(scene, path, read_file(path), references);
  std::ifstream file = open_for_reading(path);
  return noted_as_from(path, scene, read_obj(scene, path, file, references.from_model(path)));
}

ModelId load_model(Scene& scene, const std::filesystem::path& path, const LoadOptions& options) {
  const References references(path, options);
  const ModelId model = read_model(scene, path, references);
  note_inputs(scene, references);
  return model;
}

Scene load_scene(const std::filesystem::path& path, const LoadOptions& options) {
  if (is_model_name(path)) {
    Scene scene;
    scene.place(load_model(scene, path, options));
    return scene;
  }
  refuse_other_models(path);
  const References references(path, options);
  std::vector<std::byte> content = read_file(path);
  std::optional<Scene> scene;
  if (!is_glb(content)) {
    at_place(to_utf8(path), [&] {
      const JsonDocument document(content);
      if (!document.root()["asset"] || document.root()["rushlight"]) scene = read_scene_file(document, references);
    });
  }
  if (scene) {
    SceneData::of(*scene).origins.scene_file = std::filesystem::absolute(path);
  } else {
    scene.emplace();
    scene->place(read_content(*scene, path, std::move(content), references));
  }
  note_inputs(*scene, references);
  return std::move(*scene);
}

}  // namespace rushlight
