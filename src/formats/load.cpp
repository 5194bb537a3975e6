// Picks the reader for a file.
#include "rushlight/load.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "formats/assimp/assimp.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/scene_file/scene_file.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

References references_of(const std::filesystem::path& path, const LoadOptions& options) {
  const std::filesystem::path folder = path.parent_path();
  return {folder, !options.confined ? "" : folder.empty() ? "." : folder};
}

/// By its name, or else by its first bytes: services keep uploads under names of their own.
bool is_gltf(const std::filesystem::path& path, std::span<const std::byte> content) {
  return as_text(content).starts_with("glTF") || extension_of(path) == ".glb" || extension_of(path) == ".gltf";
}

auto reader_for(const std::filesystem::path& path) {
  return is_for_assimp(path) ? read_with_assimp : read_gltf;
}

ModelId read_content(Scene& scene, const std::filesystem::path& path, std::vector<std::byte> content,
                     const References& references) {
  const ModelId model = reader_for(path)(scene, path, std::move(content), references);
  SceneData::of(scene).sources[model.generation] = std::filesystem::absolute(path);
  return model;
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
  return read_content(scene, path, read_file(path), references);
}

ModelId load_model(Scene& scene, const std::filesystem::path& path, const LoadOptions& options) {
  return read_model(scene, path, references_of(path, options));
}

Scene load_scene(const std::filesystem::path& path, const LoadOptions& options) {
  refuse_other_models(path);
  std::vector<std::byte> content = read_file(path);
  if (!is_gltf(path, content) && !is_for_assimp(path)) {
    std::optional<Scene> described = at_place(to_utf8(path), [&]() -> std::optional<Scene> {
      const JsonDocument document(content);
      if (document.root()["asset"] && !document.root()["rushlight"]) return std::nullopt;
      return read_scene_file(document, references_of(path, options));
    });
    if (described) return std::move(*described);
  }
  Scene scene;
  scene.place(read_content(scene, path, std::move(content), references_of(path, options)));
  return scene;
}

}  // namespace rushlight
