#include <algorithm>
#include <numeric>

#include <meshoptimizer.h>

#include "core/checks.hpp"
#include "core/error.hpp"
#include "formats/assimp/parts.hpp"
#include "formats/phong/converter.hpp"
#include "formats/polygons/polygons.hpp"
#include "formats/polygons/smoothing.hpp"
#include "optics/color.h"
#include "scene/validation.hpp"

namespace rushlight::assimp {
namespace {

float linear_channel(float encoded) {
  return optics::srgb_to_linear(std::clamp(finite_or_zero(encoded), 0.0f, 1.0f));
}

/// Keeps each vertex's strongest bones.
void read_bones(const aiMesh& from, Mesh& mesh, Omissions& omissions) {
  constexpr std::size_t influences = 4;
  check_between("number of bones", from.mNumBones, 0, 1 << 16);
  mesh.joints.resize(from.mNumVertices * influences);
  mesh.weights.resize(from.mNumVertices * influences);
  for (unsigned bone = 0; bone < from.mNumBones; ++bone) {
    for (const aiVertexWeight& pull : std::span(from.mBones[bone]->mWeights, from.mBones[bone]->mNumWeights)) {
      if (pull.mVertexId >= from.mNumVertices) fail(ErrorCode::format, "a bone's vertex is out of range");
      float& weakest = *std::ranges::min_element(std::span(&mesh.weights[pull.mVertexId * influences], influences));
      if (weakest > 0 && pull.mWeight > 0) omissions.add("all but the four strongest bones of a vertex");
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

/// A mesh with no faces is a cloud of points.
Primitives read_faces(const aiMesh& from) {
  Primitives read;
  for (const aiFace& face : std::span(from.mFaces, from.HasFaces() ? from.mNumFaces : 0)) {
    if (face.mNumIndices > 3) continue;
    auto& list = face.mNumIndices == 3 ? read.mesh.indices : face.mNumIndices == 2 ? read.segments : read.points;
    list.insert(list.end(), face.mIndices, face.mIndices + face.mNumIndices);
  }
  if (from.HasPositions() && !from.HasFaces()) {
    read.points.resize(from.mNumVertices);
    std::iota(read.points.begin(), read.points.end(), 0);
  }
  return read;
}

Primitives read_mesh(const aiMesh& from, const Source& source) {
  Primitives read = read_faces(from);
  Mesh& mesh = read.mesh;
  const bool has_only_triangles = read.points.empty() && read.segments.empty();
  if (mesh.indices.empty() && has_only_triangles) return read;
  const auto convert = [&](const auto* values, auto& into, auto one) {
    into.resize(values ? from.mNumVertices : 0);
    std::transform(values, values + into.size(), into.begin(), one);
  };
  convert(from.mVertices, mesh.positions, [](const aiVector3D& p) { return Vec3{p.x, p.y, p.z}; });
  convert(from.mNormals, mesh.normals, [](const aiVector3D& n) {
    return Vec3{finite_or_zero(n.x), finite_or_zero(n.y), finite_or_zero(n.z)};
  });
  for (const int set : {0, 1}) {
    convert(from.mTextureCoords[set], mesh.uvs[set], [](const aiVector3D& uv) {
      return Vec2{finite_or_zero(uv.x), 1 - finite_or_zero(uv.y)};
    });
  }
  convert(from.mColors[0], mesh.colors, [](const aiColor4D& c) {
    return Vec4{linear_channel(c.r), linear_channel(c.g), linear_channel(c.b), 1};
  });
  if (from.HasBones()) read_bones(from, mesh, source.omissions);
  if (!has_only_triangles) return read;
  // An STL file has a normal for each facet, which says no more than its corners do.
  const bool is_stl = source.extension == ".stl";
  if (is_stl) mesh.normals.clear();
  weld(mesh);
  if (is_stl) {
    validate(mesh);
    shade_smooth_between_sharp_edges(mesh);
  }
  return read;
}

Aabb bounds_of_vertices(const aiMesh& from) {
  Aabb bounds;
  for (const aiVector3D& p : std::span(from.mVertices, from.HasPositions() ? from.mNumVertices : 0)) {
    bounds.grow(dvec3(p.x, p.y, p.z));
  }
  return bounds;
}

/// Each mesh has a space of its own, so the largest stands for the model.
Extent extent_of(std::span<aiMesh* const> meshes) {
  Extent extent;
  for (const aiMesh* mesh : meshes) {
    if (const Aabb bounds = bounds_of_vertices(*mesh); !bounds.empty())
      extent.diagonal = std::max(extent.diagonal, 2 * glm::length(bounds.half_size()));
    const Primitives faces = read_faces(*mesh);
    extent.points += faces.points.size();
    extent.segments += faces.segments.size() / 2;
  }
  return extent;
}

void note_losses(const aiMesh& from, Omissions& omissions) {
  const std::span colors(from.mColors[0], from.HasVertexColors(0) ? from.mNumVertices : 0);
  if (std::ranges::any_of(colors, [](const aiColor4D& color) { return color.a > 0 && color.a < 1; })) {
    omissions.add("the alpha of vertex colours");
  }
  // Assimp has rounded to floats, which step by more than 1 mm from here on.
  constexpr double far_away = 16384;
  // Nearer than this, a step is too small a share of the mesh to show.
  constexpr double far_in_radii = 1000;
  const Aabb bounds = bounds_of_vertices(from);
  if (!bounds.empty() &&
      glm::length(bounds.center()) > std::max(far_away, far_in_radii * glm::length(bounds.half_size()))) {
    omissions.add("the decimals of vertices far from the origin; OBJ and PLY keep them");
  }
}

}  // namespace

void read_meshes(const Source& source, Scene& scene, Model& model) {
  const std::vector<phong::Description> materials = read_materials(source);
  const phong::Description plain;
  phong::Converter converter(scene, model, source.name, source.omissions,
                             [&](const std::string& name) { return read_texture(source, name); });
  const std::span meshes(source.imported.mMeshes, source.imported.mNumMeshes);
  const Extent extent = extent_of(meshes);
  check_points_and_lines(extent, source.name);
  for (const aiMesh* from : meshes) {
    at_place(fmt::format("mesh \"{}\"", from->mName.C_Str()), [&] {
      note_losses(*from, source.omissions);
      converter.add_mesh(read_mesh(*from, source), extent,
                         from->mMaterialIndex < materials.size() ? materials[from->mMaterialIndex] : plain);
    });
  }
}

}  // namespace rushlight::assimp
