// The hierarchy, with its units, skins and clips.
#include <algorithm>

#include "core/checks.hpp"
#include "core/error.hpp"
#include "formats/assimp/parts.hpp"
#include "formats/model_building.hpp"

namespace rushlight::assimp {
namespace {

using NodesByName = std::map<std::string, std::size_t, std::less<>>;

Affine affine_of(const aiMatrix4x4& m) {
  const Affine affine{{m.a1, m.b1, m.c1, m.a2, m.b2, m.c2, m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4}};
  for (const double entry : to_matrix(affine)) check_finite("a matrix", entry);
  return affine;
}

/// An FBX file says which of its axes run right, up and to the front, and how many centimetres its unit is.
Affine fbx_to_world(const aiMetadata& settings) {
  dmat3 axes(0);
  for (int row = 0; const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    std::int32_t axis = row, sign = 1;
    settings.Get(name, axis);
    settings.Get(name + "Sign", sign);
    axes[std::clamp(axis, 0, 2)][row++] = sign < 0 ? -1 : 1;
  }
  float centimetres = 1;
  settings.Get("UnitScaleFactor", centimetres);
  check_positive("UnitScaleFactor", centimetres);
  return {(glm::determinant(axes) != 0 ? axes : dmat3(1)) * (centimetres / 100.0)};
}

// Assimp has already turned and scaled the root of a Collada file.
Affine root_transform(const Source& source) {
  if (source.extension == ".fbx" && source.imported.mMetaData) return fbx_to_world(*source.imported.mMetaData);
  if (source.extension == ".stl") return {{1, 0, 0, 0, 0, -1, 0, 1, 0}};  // Z is up on a printer's bed.
  return affine_of(source.imported.mRootNode->mTransformation);
}

NodesByName read_hierarchy(const Source& source, Model& model) {
  NodesByName named;
  std::vector<std::pair<const aiNode*, std::optional<std::size_t>>> waiting{{source.imported.mRootNode, {}}};
  for (std::uint32_t next = 0; next < waiting.size(); ++next) {
    const auto [from, parent] = waiting[next];
    const Affine transform = parent ? affine_of(from->mTransformation) : root_transform(source);
    const std::size_t index = append_node(model, {from->mName.C_Str(), parent, {}, next + 1}, decompose(transform));
    named.emplace(from->mName.C_Str(), index);
    for (const unsigned mesh : std::span(from->mMeshes, from->mNumMeshes)) {
      if (mesh >= model.meshes.size()) fail(ErrorCode::format, "mesh {} is out of range", mesh);
      model.nodes.push_back({.parent = index, .id = next + 1, .mesh = mesh});
    }
    for (const aiNode* child : std::span(from->mChildren, from->mNumChildren)) waiting.emplace_back(child, index);
  }
  return named;
}

void read_skins(const Source& source, const NodesByName& named, Model& model) {
  for (ModelNode& node : model.nodes) {
    const aiMesh* mesh = node.mesh ? source.imported.mMeshes[*node.mesh] : nullptr;
    if (!mesh || !mesh->HasBones()) continue;
    ModelSkin skin;
    for (const aiBone* bone : std::span(mesh->mBones, mesh->mNumBones)) {
      const auto joint = named.find(bone->mName.C_Str());
      if (joint == named.end()) break;
      skin.joints.push_back(joint->second);
      skin.inverse_binds.push_back(to_matrix(affine_of(bone->mOffsetMatrix)));
    }
    if (skin.joints.size() < mesh->mNumBones) {
      warn("{}: skipped the skin of \"{}\", which names a bone that is not there", source.name, mesh->mName.C_Str());
      continue;
    }
    node.skin = model.skins.size();
    model.skins.push_back(std::move(skin));
  }
}

template <class Key>
void add_channel(Clip& clip, std::size_t node, AnimatedProperty property, std::span<Key> keys,
                 double ticks_per_second) {
  if (keys.empty()) return;
  Channel channel{node, property, Interpolation::linear, property == AnimatedProperty::rotation ? 4u : 3u};
  std::vector<float> times;
  for (const Key& key : keys) {
    check_finite("a key's time", key.mTime / ticks_per_second);
    const auto seconds = static_cast<float>(key.mTime / ticks_per_second);
    times.push_back(times.empty() ? seconds : std::max(seconds, times.back()));
    channel.values.insert(channel.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
    if constexpr (requires { key.mValue.w; }) channel.values.push_back(key.mValue.w);
  }
  for (const float value : channel.values) check_finite("a key's value", value);
  clip.duration = std::max<double>(clip.duration, times.back());
  channel.times = std::make_shared<const std::vector<float>>(std::move(times));
  clip.channels.push_back(std::move(channel));
}

Clip read_clip(const aiAnimation& from, const NodesByName& named) {
  constexpr double usual_ticks_per_second = 25;
  const double rate = from.mTicksPerSecond > 0 ? from.mTicksPerSecond : usual_ticks_per_second;
  Clip clip{from.mName.C_Str()};
  for (const aiNodeAnim* keys : std::span(from.mChannels, from.mNumChannels)) {
    const auto found = named.find(keys->mNodeName.C_Str());
    if (found == named.end()) continue;
    const std::size_t node = found->second;
    add_channel(clip, node, AnimatedProperty::translation, std::span(keys->mPositionKeys, keys->mNumPositionKeys),
                rate);
    add_channel(clip, node, AnimatedProperty::rotation, std::span(keys->mRotationKeys, keys->mNumRotationKeys), rate);
    add_channel(clip, node, AnimatedProperty::scale, std::span(keys->mScalingKeys, keys->mNumScalingKeys), rate);
  }
  return clip;
}

}  // namespace

void read_nodes(const Source& source, Model& model) {
  const NodesByName named = read_hierarchy(source, model);
  read_skins(source, named, model);
  for (const aiAnimation* from : std::span(source.imported.mAnimations, source.imported.mNumAnimations)) {
    model.clips.push_back(read_clip(*from, named));
  }
}

}  // namespace rushlight::assimp
