#pragma once

#include "gltf_sample.hpp"

namespace rushlight {

using Texel = std::array<int, 4>;

/// A folder for a model and its files, and the warnings from loading it.
class ModelSample : public testing::Test {
 protected:
  const Scene& load(std::string_view name, std::string_view content) {
    log.messages.clear();
    return scene = load_scene(folder.write(name, content));
  }

  /// One row of texels.
  void write_png(std::string_view name, const std::vector<Texel>& texels) const {
    Image image({static_cast<int>(texels.size()), 1}, 4, PixelType::uint8);
    for (std::size_t at = 0; at < texels.size() * 4; ++at) image.values<std::uint8_t>()[at] = texels[at / 4][at % 4];
    write_image(folder / name, image);
  }

  const Object& part(std::size_t index = 0) const {
    for (const ObjectId id : scene.objects()) {
      if (scene.get(id).mesh && index-- == 0) return scene.get(id);
    }
    throw std::out_of_range("there is no such part");
  }
  const Mesh& mesh(std::size_t index = 0) const { return scene.get(part(index).mesh); }
  const Material& material(std::size_t index = 0) const { return scene.get(part(index).material); }

  /// Of the first part's base colour, where a surface has that U and repeats the texture.
  Texel texel_at(double u) const {
    const TextureMap& map = material().base_color_map;
    const Image& image = scene.get(map.texture).image;
    const auto x = static_cast<std::size_t>(glm::fract(u * map.scale.x + map.offset.x) * image.width());
    const auto texel = image.values<std::uint8_t>().subspan(x * 4);
    return {texel[0], texel[1], texel[2], texel[3]};
  }

  /// Each texel's, in the first part's map.
  std::vector<std::array<int, 2>> roughness_and_metalness() const {
    const auto texels = scene.get(material().metallic_roughness_map.texture).image.values<std::uint8_t>();
    std::vector<std::array<int, 2>> all;
    for (std::size_t at = 0; at < texels.size(); at += 4) all.push_back({texels[at + 1], texels[at + 2]});
    return all;
  }

  /// Where the world has the corners of all triangles.
  std::vector<dvec3> corners() const {
    std::vector<dvec3> all;
    for (const ObjectId id : scene.objects()) {
      if (!scene.get(id).mesh) continue;
      const Mesh& mesh = scene.get(scene.get(id).mesh);
      for (const std::uint32_t index : mesh.indices) all.push_back(place_of(scene, id, to_glm(mesh.positions[index])));
    }
    return all;
  }

  testing::AssertionResult warned_of(std::string_view part) const {
    for (const std::string& message : log.messages) {
      if (message.find(part) != std::string::npos) return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "no \"" << part << "\" in " << testing::PrintToString(log.messages);
  }

  ScratchFolder folder;
  WarningLog log;
  Scene scene;
};

}  // namespace rushlight
