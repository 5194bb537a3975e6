// A film must still match its scene after the material table has grown.
#include "trace/film/fingerprint.hpp"

#include <gtest/gtest.h>

#include "rushlight/load.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::trace {
namespace {

TEST(MaterialFingerprint, ItIsTheOneInEarlierFilms) {
  const Scene scene = load_scene(TRACE_DATA "/every_material_field.json");
  // From the header of a film of that scene, written when the fingerprint listed each field by hand.
  EXPECT_EQ(fingerprint_of_materials(SceneData::of(scene), 1), 0x1c7a1d49u);
}

TEST(MaterialFingerprint, ANewRowCountsOnlyOnceItIsSet) {
  // Two members that Material has stand in for new ones.
  std::vector parameters(material_parameters.begin(), material_parameters.end());
  parameters.push_back({"new", &Material::occlusion_strength, value_ranges::fraction, Fingerprinted::if_set});
  std::vector maps(material_maps.begin(), material_maps.end());
  maps.push_back({"new_map", &Material::occlusion_map, false, false, Fingerprinted::if_set});
  Scene scene;
  const TextureId texture = scene.add(Texture{Image({1, 1}, 4, PixelType::uint8)});
  const MaterialId id = scene.add(Material{});
  const auto is_changed_by_new_rows = [&](const Material& material) {
    scene.set(id, material);
    const SceneData& data = SceneData::of(scene);
    return fingerprint_of_materials(data, 1, parameters, maps) != fingerprint_of_materials(data, 1);
  };
  EXPECT_FALSE(is_changed_by_new_rows({.roughness = 0.3f, .normal_map = {texture}}));
  EXPECT_TRUE(is_changed_by_new_rows({.occlusion_strength = 0.5f}));
  EXPECT_TRUE(is_changed_by_new_rows({.occlusion_map = {texture}}));
}

}  // namespace
}  // namespace rushlight::trace
