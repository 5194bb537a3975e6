#pragma once

#include <functional>
#include <map>
#include <set>

#include "formats/omissions.hpp"
#include "formats/phong/opacity.hpp"
#include "formats/polygons/points_and_lines.hpp"
#include "scene/model_data.hpp"

namespace rushlight::phong {

/// Gives one model's meshes metallic-roughness materials. Only those that are used are made, and their images read.
class Converter {
 public:
  /// Throws Error if it cannot. That becomes a warning, which starts with the name of the model's file.
  using ReadImage = std::function<Image(const std::string& name)>;

  Converter(Scene& scene, Model& model, std::string file, Omissions& omissions, ReadImage read_image)
      : scene_(scene), model_(model), file_(std::move(file)), omissions_(omissions), read_(std::move(read_image)) {}

  /// Adds one of the model's meshes, with a part each for any triangles, points and lines, and returns its index.
  /// A description is known by its address.
  std::size_t add_mesh(Primitives primitives, const Extent& extent, const Description& description);

 private:
  enum class Use { colors, opaque_colors, emission, normals };

  struct ConvertedTexture {
    TextureId id;
    AlphaMode alpha_mode = AlphaMode::opaque;
    bool has_colors = false;  ///< Otherwise it is white, and only holds an opacity map.
    bool resampled = false;   ///< The maps' layouts are in its texels.
  };

  struct Converted {
    Material material;
    bool has_diffuse_map = false;
    std::map<std::pair<bool, bool>, MaterialId> ids;  ///< By whether it is white for vertex colours, and unlit.
  };

  /// What makes a metallic-roughness texture: each map's image, layout and channel, and whether it holds gloss.
  using NumberMap = std::tuple<std::string, Layout, std::optional<Channel>>;
  using PackedMaps = std::tuple<NumberMap, NumberMap, bool>;

  struct PackedTexture {
    TextureMap map;
    bool has_roughness = false, has_metalness = false;
  };

  void add_part(Mesh mesh, const Description& description, bool is_surface);
  Converted convert(const Description& from);
  ConvertedTexture use_map(Use use, const Map& map, const Map& opacity, TextureMap& into);
  ConvertedTexture make_texture(Use use, const Map& map, const Map& opacity);
  void use_roughness_and_metalness(const Description& from, Material& into);
  PackedTexture make_packed_texture(const Description& from);
  TextureId add_texture(LaidImage laid);
  Image image_named(const std::string& name);

  Scene& scene_;
  Model& model_;
  std::string file_;
  Omissions& omissions_;
  ReadImage read_;
  std::map<const Description*, Converted> materials_;
  std::map<std::tuple<Use, std::string, Layout, std::string, Layout, std::optional<Channel>>, ConvertedTexture>
      textures_;
  std::map<PackedMaps, PackedTexture> packed_textures_;
  std::set<std::string> unreadable_;
  std::uint64_t texture_bytes_ = 0;
};

}  // namespace rushlight::phong
