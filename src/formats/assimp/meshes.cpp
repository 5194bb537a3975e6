#include <algorithm>

#include <meshoptimizer.h>

#include "core/checks.hpp"
#include "core/error.hpp"
#include "formats/assimp/parts.hpp"
#include "optics/color.h"

namespace rushlight::assimp {
namespace {

/// Exporters write NaN for the normals of degenerate triangles.
float mended(float value) {
  return std::abs(value) <= max_magnitude ? value : 0;
}

float linear_channel(float encoded) {
  return optics::srgb_to_linear(std::clamp(mended(encoded), 0.0f, 1.0f));
}

/// Keeps each vertex's strongest bones.
void read_bones(const aiMesh& from, Mesh& mesh) {
  constexpr std::size_t influences = 4;
  check_between("number of bones", from.mNumBones, 0, 1 << 16);
  mesh.joints.resize(from.mNumVertices * influences);
  mesh.weights.resize(from.mNumVertices * influences);
  for (unsigned bone = 0; bone < from.mNumBones; ++bone) {
    for (const aiVertexWeight& pull : std::span(from.mBones[bone]->mWeights, from.mBones[bone]->mNumWeights)) {
      if (pull.mVertexId >= from.mNumVertices) fail(ErrorCode::format, "a bone's vertex is out of range");
      float& weakest = *std::ranges::min_element(std::span(&mesh.weights[pull.mVertexId * influences], influences));
      if (!(pull.mWeight > weakest)) continue;
      weakest = pull.mWeight;
      mesh.joints[&weakest - mesh.weights.data()] = static_cast<std::uint16_t>(bone);
    }
  }
}

/// Assimp gives each corner a vertex of its own.
void weld(Mesh& mesh) {
  const std::size_t count = mesh.positions.size();
  const auto for_each_attribute = [&](auto work) {
    const auto take = [&](auto& values) {
      values.empty() ? void() : work(values, values.size() / count * sizeof values[0]);
    };
    std::apply([&](auto&... all) { (take(all), ...); }, std::tie(mesh.positions, mesh.normals, mesh.uvs[0], mesh.uvs[1],
                                                                 mesh.colors, mesh.joints, mesh.weights));
  };
  std::vector<meshopt_Stream> streams;
  for_each_attribute([&](auto& values, std::size_t size) { streams.push_back({values.data(), size, size}); });
  std::vector<unsigned> remap(count);
  const std::size_t kept = meshopt_generateVertexRemapMulti(remap.data(), mesh.indices.data(), mesh.indices.size(),
                                                            count, streams.data(), streams.size());
  for (std::uint32_t& index : mesh.indices) index = remap[index];
  for_each_attribute([&](auto& values, std::size_t size) {
    meshopt_remapVertexBuffer(values.data(), values.data(), count, size, remap.data());
    values.resize(values.size() / count * kept);
    values.shrink_to_fit();
  });
}

Mesh read_mesh(const aiMesh& from, bool colored) {
  Mesh mesh;
  for (const aiFace& face : std::span(from.mFaces, from.HasFaces() ? from.mNumFaces : 0)) {
    if (face.mNumIndices == 3) mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + 3);
  }
  if (mesh.indices.empty()) return mesh;
  const auto convert = [&](const auto* values, auto& into, auto one) {
    into.resize(values ? from.mNumVertices : 0);
    std::transform(values, values + into.size(), into.begin(), one);
  };
  convert(from.mVertices, mesh.positions, [](const aiVector3D& p) { return Vec3{p.x, p.y, p.z}; });
  convert(from.mNormals, mesh.normals, [](const aiVector3D& n) { return Vec3{mended(n.x), mended(n.y), mended(n.z)}; });
  for (const int set : {0, 1}) {
    convert(from.mTextureCoords[set], mesh.uvs[set], [](const aiVector3D& uv) {
      return Vec2{mended(uv.x), 1 - mended(uv.y)};
    });
  }
  convert(colored ? from.mColors[0] : nullptr, mesh.colors, [](const aiColor4D& c) {
    return Vec4{linear_channel(c.r), linear_channel(c.g), linear_channel(c.b), 1};
  });
  if (from.HasBones()) read_bones(from, mesh);
  weld(mesh);
  return mesh;
}

}  // namespace

void read_meshes(const Source& source, Scene& scene, Model& model) {
  const std::vector<Material> materials = read_materials(source, scene, model);
  std::map<std::pair<unsigned, bool>, MaterialId> added;
  for (const aiMesh* from : std::span(source.imported.mMeshes, source.imported.mNumMeshes)) {
    std::vector<ModelPart>& parts = model.meshes.emplace_back();
    Material material = from->mMaterialIndex < materials.size() ? materials[from->mMaterialIndex] : Material{};
    // Vertex colours stand in for the material's colour. Beside a texture they are usually a mask for some shader.
    const bool colored = from->HasVertexColors(0) && !material.base_color_map.texture;
    if (colored) material.base_color = {1, 1, 1};
    at_place(fmt::format("mesh \"{}\"", from->mName.C_Str()), [&] {
      Mesh mesh = read_mesh(*from, colored);
      if (mesh.indices.empty()) return;
      MaterialId& id = added[{from->mMaterialIndex, colored}];
      if (!id) id = model.own_materials.emplace_back(scene.add(material));
      parts.push_back({model.own_meshes.emplace_back(scene.add(std::move(mesh))), id});
    });
  }
}

}  // namespace rushlight::assimp
