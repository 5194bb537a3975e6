#include "view/upright.hpp"

#include "core/files.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

/// Their reader has turned Z to Y already.
bool has_only_stl_models(const SceneData& scene) {
  bool only_stl = scene.models.size() > 0;
  scene.models.for_each([&](ModelId id, const ModelRecord&) {
    const auto source = scene.origins.sources.find(id.generation);
    only_stl = only_stl && source != scene.origins.sources.end() && extension_of(source->second) == ".stl";
  });
  return only_stl;
}

}  // namespace

dmat3 upright_axes(const SceneData& scene, const SettingValues& settings) {
  if (settings.up == UpAxis::y || has_only_stl_models(scene)) return dmat3(1.0);
  return {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}};
}

}  // namespace rushlight
