#include "formats/model_building.hpp"

#include <set>

#include "core/checks.hpp"
#include "core/files.hpp"
#include "formats/reading/text.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

/// Scales that are each in range can multiply to a world that is not.
void check_reach(const Model& model) {
  std::vector<Affine> world;
  for (const ModelNode& node : model.nodes) {
    const Affine here = (node.parent ? world[*node.parent] : Affine{}) * to_affine(node.transform);
    for (const dvec3 column : {here.linear[0], here.linear[1], here.linear[2], here.translation}) {
      if (glm::length(column) <= max_magnitude) continue;
      fail(ErrorCode::limit, "nodes[{}]: with its parents, its scale or position is past {:g}", node.id - 1,
           max_magnitude);
    }
    check_transform(node.transform);
    world.push_back(here);
  }
}

void check_joints(const SceneData& scene, const Model& model) {
  for (const ModelNode& node : model.nodes) {
    if (!node.skin) continue;
    const std::size_t joints = model.skins[*node.skin].joints.size();
    for (const ModelPart& part : model.meshes[*node.mesh]) {
      if (const std::size_t used = scene.meshes[part.mesh].joint_bounds.size(); used > joints) {
        fail(ErrorCode::format, "meshes[{}]: joint {} is out of range: skins[{}] has {} joints", *node.mesh, used - 1,
             *node.skin, joints);
      }
    }
  }
}

void name_clips(std::vector<Clip>& clips) {
  std::set<std::string> names;
  for (Clip& clip : clips) {
    const std::string index = std::to_string(names.size());
    clip.name = clip.name.empty() ? index : as_utf8(clip.name);
    while (!names.insert(clip.name).second) clip.name += "." + index;
  }
}

}  // namespace

void check_object_count(std::size_t count) {
  constexpr std::size_t most = 1 << 22;
  if (count > most) fail(ErrorCode::limit, "it has more than the limit of {} objects, lights and joints", most);
}

ModelId build_model(Scene& scene, const std::filesystem::path& path, const std::function<void(Model&)>& read) {
  Model model;
  try {
    read(model);
    check_object_count(model.cost_of_a_copy());
    check_reach(model);
    check_joints(SceneData::of(scene), model);
  } catch (const Error& error) {
    remove_assets(scene, model);
    // A value that the scene refuses is a fault of the file, not of the caller.
    const ErrorCode code = error.code() == ErrorCode::invalid_argument ? ErrorCode::format : error.code();
    fail(code, "{}: {}", to_utf8(path), error.what());
  } catch (...) {
    remove_assets(scene, model);
    throw;
  }
  for (ModelNode& node : model.nodes) node.name = as_utf8(node.name);
  name_clips(model.clips);
  return add_model(scene, std::move(model));
}

std::size_t append_node(Model& model, ModelNode node, const Decomposed& transform) {
  node.transform = transform.outer;
  if (transform.inner) {
    model.nodes.push_back({.parent = node.parent, .transform = transform.outer, .id = node.id});
    node.parent = model.nodes.size() - 1;
    node.transform = {.rotation = *transform.inner};
  }
  model.nodes.push_back(std::move(node));
  return model.nodes.size() - 1;
}

}  // namespace rushlight
