#pragma once

#include <map>

#include "formats/reading/json_text.hpp"
#include "scene/scene_data.hpp"

// The writers of a scene file's parts. Each leaves out what its reader would assume.
namespace rushlight::scene_file {

using json_text::Members;

/// Names the files that a scene came from, and writes those that it has only in memory into a folder beside it.
class FileNames {
 public:
  FileNames(const SceneData& scene, std::filesystem::path scene_file)
      : scene_(scene), scene_file_(std::move(scene_file)) {}

  std::string of(const std::filesystem::path& file) const;
  /// An absolute path stays so, unless the scene file had it otherwise, or it leads into the new file's folder.
  std::string of_setting(const std::string& value) const;
  std::string of(ModelId model) const;
  std::string of(TextureId texture);
  std::string of_cookie(TextureId texture);
  std::string of(ProfileId profile);
  std::string of(ShaderId shader);

 private:
  /// Named after its content, so that saving never changes what an earlier scene file shows.
  std::filesystem::path new_file(std::span<const std::byte> content, std::string_view extension) const;

  const SceneData& scene_;
  std::filesystem::path scene_file_;
  std::map<std::uint32_t, std::string> known_;  ///< By the id's generation.
};

void put_transform(Members& members, const Transform& transform, const Transform& usual = {});
void put_shape(Members& members, const Shape& shape);
Members mesh_members(const Mesh& mesh);
std::string texture_text(TextureId texture, const SceneData& scene, FileNames& files);
Members billboards_members(const BillboardsRecord& record, const SceneData& scene, FileNames& files);
Members material_members(const Material& material, const SceneData& scene, FileNames& files);
// Each leaves the parent to the caller.
Members light_members(const Light& light, FileNames& files);
Members fog_members(const Fog& fog);
Members decal_members(const Decal& decal, const std::string& material);
Members camera_members(const Camera& camera);

}  // namespace rushlight::scene_file
