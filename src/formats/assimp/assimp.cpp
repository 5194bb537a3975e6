// Runs Assimp on a file, and keeps it to our own way of finding and reading files.
#include "formats/assimp/assimp.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/Importer.hpp>

#include "core/error.hpp"
#include "core/files.hpp"
#include "formats/assimp/parts.hpp"
#include "formats/model_building.hpp"
#include "formats/reading/text.hpp"

namespace rushlight {
namespace assimp {
namespace {

class Files : public Assimp::IOSystem {
 public:
  Files(const std::filesystem::path& path, std::vector<std::byte> content, const References& references)
      : name_(to_utf8(path)), references_(references) {
    contents_[to_utf8(path.filename())] = std::move(content);
  }

  // Whether a file is there shows when it is opened. Saying no here would make Assimp guess at other names.
  bool Exists(const char*) const override { return true; }
  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char*) override {
    try {
      if (!contents_.contains(name)) contents_[name] = without_byte_order_mark(read_file(references_.resolve(name)));
    } catch (const Error& error) {
      if (!std::exchange(warned_, true)) warn("{}: left out {}", name_, error.what());
      return nullptr;
    }
    const std::vector<std::byte>& content = contents_[name];
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(content.data()), content.size());
  }

 private:
  std::string name_;
  const References& references_;
  std::map<std::string, std::vector<std::byte>> contents_;
  bool warned_ = false;
};

// Assimp's own validation also refuses point clouds and empty parts, which real files have.
void check_indices(const aiScene& imported) {
  for (const aiMesh* mesh : std::span(imported.mMeshes, imported.mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->HasFaces() ? mesh->mNumFaces : 0)) {
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        if (index < mesh->mNumVertices && mesh->mVertices) continue;
        fail(ErrorCode::format, "index {} is out of range: there are {} vertices", index, mesh->mNumVertices);
      }
    }
  }
}

void note_what_is_skipped(const Source& source) {
  const aiScene& imported = source.imported;
  const std::span meshes(imported.mMeshes, imported.mNumMeshes);
  if (imported.HasLights() || imported.HasCameras()) {
    source.omissions.add("its lights and cameras; give them in a scene file, or export glTF");
  }
  if (std::ranges::any_of(meshes, &aiMesh::mNumAnimMeshes)) source.omissions.add("morph targets; export glTF");
}

// Assimp passes over these without a trace. A binary FBX file holds the names of its classes as text too.
bool has_free_form_geometry(std::string_view text, std::string_view extension) {
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  if (extension == ".fbx") return has("NurbsCurveVersion") || has("NurbsSurfaceVersion");
  return extension == ".dae" && (has("<spline") || has("<brep"));
}

}  // namespace
}  // namespace assimp

ModelId read_with_assimp(Scene& scene, const std::filesystem::path& path, std::vector<std::byte> content,
                         const References& references) {
  return build_model(scene, path, [&](Model& model) {
    check_has_content(content);
    content = without_byte_order_mark(std::move(content));
    Omissions omissions;
    if (assimp::has_free_form_geometry(as_text(content), extension_of(path))) omissions.add(free_form_geometry);
    Assimp::Importer importer;
    importer.SetIOHandler(new assimp::Files(path, std::move(content), references));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* imported = importer.ReadFile(to_utf8(path.filename()), 0);
    if (imported) {
      assimp::check_indices(*imported);
      imported = importer.ApplyPostProcessing(aiProcess_Triangulate);
    }
    if (!imported) fail(ErrorCode::format, "{:.300}", importer.GetErrorString());
    if (!imported->HasMeshes()) fail(ErrorCode::format, "it holds no mesh");
    const assimp::Source source{*imported, references, omissions, to_utf8(path), extension_of(path)};
    assimp::note_what_is_skipped(source);
    assimp::read_meshes(source, scene, model);
    assimp::read_nodes(source, model);
    omissions.warn_of_each(source.name);
  });
}

}  // namespace rushlight
