// What users are told by a build that has an option off.
#include "gltf_sample.hpp"
#include "support/options.hpp"

namespace rushlight {
namespace {

constexpr std::string_view start_of_a_webp{"RIFF\4\0\0\0WEBP", 12};

testing::AssertionResult names_file_and_option(const std::string& name, const std::string& option,
                                               const std::function<void()>& work) {
  const testing::AssertionResult names_file = fails_with(name + ": ", work);
  return names_file ? fails_with("-D" + option + "=ON", work) : names_file;
}

TEST(MissingLibrary, Assimp) {
  SKIP_WITH(RUSHLIGHT_ASSIMP);
  const ScratchFolder folder;
  for (const std::string name : {"a.fbx", "a.dae", "a.STL"})
    EXPECT_TRUE(names_file_and_option(name, "RUSHLIGHT_ASSIMP", [&] { load_scene(folder.write(name, "solid a")); }));
}

TEST(MissingLibrary, DracoIsNamedUnlessTheFileHasAnUncompressedCopy) {
  SKIP_WITH(RUSHLIGHT_DRACO);
  GltfSample sample;
  sample.primitive(R"("attributes": {"POSITION": 0},
      "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}})");
  EXPECT_EQ(sample.mesh().positions, (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
  sample.members["accessors"] = R"([{"componentType": 5126, "type": "VEC3", "count": 3}])";
  EXPECT_TRUE(names_file_and_option("sample.gltf", "RUSHLIGHT_DRACO", [&] { sample.load(); }));
}

TEST(MissingLibrary, OpenExr) {
  SKIP_WITH(RUSHLIGHT_OPENEXR);
  const ScratchFolder folder;
  const Image light({1, 1}, 4, PixelType::float32);
  EXPECT_TRUE(names_file_and_option("a.exr", "RUSHLIGHT_OPENEXR", [&] { write_image(folder / "a.exr", light); }));
  EXPECT_FALSE(std::filesystem::exists(folder / "a.exr"));
  EXPECT_TRUE(names_file_and_option("b.exr", "RUSHLIGHT_OPENEXR", [&] { read_image(folder.write("b.exr", "v/1\1")); }));
}

TEST(MissingLibrary, WebpIsAnErrorAloneAndAWarningInAModel) {
  SKIP_WITH(RUSHLIGHT_WEBP);
  GltfSample sample;
  const std::filesystem::path image = sample.folder.write("a.webp", start_of_a_webp);
  EXPECT_TRUE(names_file_and_option("a.webp", "RUSHLIGHT_WEBP", [&] { read_image(image); }));

  sample.members["images"] = R"([{"uri": "a.webp"}])";
  sample.members["textures"] = R"([{"extensions": {"EXT_texture_webp": {"source": 0}}}])";
  sample.members["materials"] = R"([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])";
  sample.floats("VEC2", {0, 0, 1, 0, 0, 1});
  sample.primitive(R"("attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0)");
  const WarningLog log;
  sample.load();
  ASSERT_EQ(log.messages.size(), 1u);
  EXPECT_NE(log.messages[0].find("-DRUSHLIGHT_WEBP=ON"), std::string::npos) << log.messages[0];
}

}  // namespace
}  // namespace rushlight
