#include <meshoptimizer.h>

#include "gltf_sample.hpp"
#include "image/codecs.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

using Indices = std::vector<std::uint32_t>;
const std::vector<Vec3> triangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

std::vector<Vec3> positions_in(const std::filesystem::path& file) {
  const Scene scene = load_scene(file);
  return scene.get(scene.meshes().at(0)).positions;
}

TEST(Gltf, WhatAFileLeavesOutStaysOut) {
  const Scene scene = GltfSample().load();
  const Object& object = scene.get(scene.find("it"));
  EXPECT_EQ(object.id, 1u);
  EXPECT_EQ(scene.get(object.mesh).positions, triangle);
  EXPECT_EQ(scene.get(object.mesh).indices, (Indices{0, 1, 2}));
  EXPECT_TRUE(scene.get(object.mesh).normals.empty() && scene.get(object.mesh).tangents.empty());
  const Material& material = scene.get(object.material);
  EXPECT_TRUE(material.metallic == 1 && material.roughness == 1 && material.base_color == (Color{1, 1, 1}));
}

TEST(Gltf, ABufferIsFoundHoweverItIsPackedOrNamed) {
  const GltfSample sample;
  EXPECT_EQ(positions_in(sample.folder.write("a.glb", sample.glb())), triangle);
  EXPECT_EQ(positions_in(sample.folder.write("upload", sample.glb())), triangle);
  for (const char* name : {"Bin/a b+é.bin", "100%20.bin"}) sample.folder.write(name, sample.buffer);
  for (const std::string uri :
       {"Bin/a%20b+%C3%A9.bin", "Bin/a b+é.bin", R"(.\\bin\\A B+é.BIN)", "100%20.bin", R"(C:\\Users\\me\\100%2520.bin)",
        "data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}) {
    const std::string text = "\xEF\xBB\xBF" + sample.json("\"uri\": \"" + uri + "\",\r\n");
    EXPECT_EQ(positions_in(sample.folder.write("a.gltf", text)), triangle) << uri;
  }
}

TEST(Gltf, StridedAndQuantisedAccessors) {
  GltfSample sample;
  sample.view<std::int16_t>({-32768, 0, 32767, 9, 2, 3, 0, 0, 0, 9, 4, 5, 0, 32767, 0, 9, 6, 7},
                            R"(, "byteStride": 12)");
  sample.append("accessors",
                R"({"bufferView": 1, "componentType": 5122, "normalized": true, "type": "VEC3", "count": 3},
                                {"bufferView": 1, "byteOffset": 8, "componentType": 5123, "type": "VEC2", "count": 3})");
  sample.accessor<std::uint8_t>(5121, "VEC3", {255, 51, 0, 0, 0, 0, 0, 0, 0}, R"(, "normalized": true)");
  sample.primitive(R"("attributes": {"POSITION": 1, "TEXCOORD_1": 2, "COLOR_0": 3})");
  const Mesh mesh = sample.mesh();
  EXPECT_EQ(mesh.positions, (std::vector<Vec3>{{-1, 0, 1}, {0, 0, 0}, {0, 1, 0}}));
  EXPECT_EQ(mesh.uvs[1], (std::vector<Vec2>{{2, 3}, {4, 5}, {6, 7}}));
  EXPECT_EQ(mesh.colors[0], (Vec4{1, 0.2f, 0, 1}));
}

TEST(Gltf, ASparseAccessorPatchesItsViewOrZeros) {
  for (const std::string base : {R"("bufferView": 0,)", ""}) {
    GltfSample sample;
    sample.view<std::uint8_t>({2});
    sample.view<float>({7, 8, 9});
    sample.append("accessors", "{" + base + R"("componentType": 5126, "type": "VEC3", "count": 3, "sparse":
        {"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}}})");
    sample.primitive(R"("attributes": {"POSITION": 1})");
    EXPECT_EQ(sample.mesh().positions, (std::vector<Vec3>{{}, {base.empty() ? 0.0f : 1.0f, 0, 0}, {7, 8, 9}}));
  }
}

TEST(Gltf, StripsAndFansKeepTheirWinding) {
  GltfSample sample;
  sample.floats("VEC3", std::vector<float>(15));
  sample.primitive(R"("attributes": {"POSITION": 1}, "mode": 5)");
  EXPECT_EQ(sample.mesh().indices, (Indices{0, 1, 2, 1, 3, 2, 2, 3, 4}));
  sample.primitive(R"("attributes": {"POSITION": 1}, "mode": 6)");
  EXPECT_EQ(sample.mesh().indices, (Indices{1, 2, 0, 2, 3, 0, 3, 4, 0}));
}

TEST(Gltf, MeshoptCompression) {
  GltfSample sample;
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, 12));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), triangle.data(), 3, 12));
  sample.view(packed);
  sample.buffer.replace(0, 36, 36, '\0');
  sample.members["bufferViews"] = R"([{"buffer": 0, "byteLength": 36, "extensions": {"EXT_meshopt_compression":
      {"buffer": 0, "byteOffset": 36, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES", "byteLength": )" +
                                  std::to_string(packed.size()) + "}}}]";
  EXPECT_EQ(sample.mesh().positions, triangle);
  sample.buffer[36] = 0;
  EXPECT_TRUE(fails_with("compressed data is damaged", [&] { sample.load(); }));
}

TEST(Gltf, NodesTakeAnyMatrixAndOnlyTheChosenSceneShows) {
  GltfSample sample;
  sample.members["nodes"] = R"([{"mesh": 0, "name": "leaf", "matrix": [-1,0,0,0, 2,1,0,0, 0,0,3,0, 0,0,5,1]},
      {"mesh": 0, "name": "other"}, {"children": [0], "translation": [10, 0, 0], "rotation": [0, 0, 1, 0]}])";
  sample.members["scenes"] = R"([{"nodes": [1]}, {"nodes": [2]}], "scene": 1)";
  const Scene scene = sample.load();
  EXPECT_TRUE(is_near(place_of(scene, scene.find("leaf"), {1, 1, 1}), {9, -1, 8}));
  EXPECT_EQ(scene.get(scene.find("leaf")).id, 1u);
  EXPECT_FALSE(scene.get(scene.find("other")).mesh);
}

TEST(Gltf, InstancesAndCopiesShareOneMesh) {
  GltfSample sample;
  sample.floats("VEC3", {0, 0, 0, 0, 0, 4});
  sample.members["nodes"] = R"([{"mesh": 0, "scale": [1, 1, 2],
      "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}])";
  Scene scene;
  const ModelId model = load_model(scene, sample.save());
  EXPECT_FALSE(scene.bounds());
  const std::array copies{scene.place(model), scene.place(model, {.transform = {{5, 0, 0}}})};
  EXPECT_EQ(scene.meshes().size(), 1u);
  EXPECT_EQ(scene.bounds()->max, (Point{6, 1, 8}));
  EXPECT_TRUE(fails_with("still has 2 copies", [&] { scene.remove(model); }));
  for (const ObjectId copy : copies) scene.remove(copy);
  scene.remove(model);
  EXPECT_EQ(scene.objects().size() + scene.meshes().size() + scene.materials().size(), 0u);
}

TEST(Gltf, LightsCamerasAndExtras) {
  GltfSample sample;
  sample.members["extensions"] = R"({"KHR_lights_punctual": {"lights": [
      {"type": "spot", "intensity": 5, "range": 9, "spot": {"innerConeAngle": 0.25}, "extras": {"radius": 0.5}},
      {"type": "directional"}]}})";
  sample.members["cameras"] = R"([{"type": "orthographic", "orthographic": {"ymag": 2, "znear": 1, "zfar": 3.4e38}},
                                  {"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}}])";
  sample.members["nodes"] = R"([{"camera": 1, "extensions": {"KHR_lights_punctual": {"light": 0}}},
      {"camera": 0, "rotation": [-0.70710678, 0, 0, 0.70710678], "extensions": {"KHR_lights_punctual": {"light": 1}}},
      {"name": "ghost", "mesh": 0, "extras": {"cast_shadows": "disabled"}}])";
  const Scene scene = sample.load();
  const auto spot = std::get<SpotLight>(scene.get(scene.lights()[0]));
  EXPECT_EQ((std::array{spot.intensity, spot.range, spot.inner_angle, spot.outer_angle, spot.radius}),
            (std::array{5.0f, 9.0f, 0.25f, pi / 4, 0.5f}));
  EXPECT_TRUE(is_near(SceneData::of(scene).lights[scene.lights()[1]].world.direction, {0, -1, 0}));
  EXPECT_EQ(std::get<Orthographic>(scene.get(scene.cameras()[0]).lens).height, 4);
  EXPECT_EQ(std::get<Perspective>(scene.get(scene.cameras()[1]).lens).vertical_fov, 0.5f);
  EXPECT_EQ(scene.get(scene.find("ghost")).cast_shadows, CastShadows::disabled);
}

TEST(Gltf, LightsHaveTheirOwnNamesOrTheirNodes) {
  GltfSample sample;
  sample.members["extensions"] =
      R"({"KHR_lights_punctual": {"lights": [{"type": "spot", "name": "beam"}, {"type": "point"}]}})";
  sample.members["nodes"] = R"([{"name": "torch", "extensions": {"KHR_lights_punctual": {"light": 0}}},
                                {"name": "bulb", "extensions": {"KHR_lights_punctual": {"light": 1}}}])";
  Scene scene = sample.load();
  EXPECT_TRUE(std::holds_alternative<SpotLight>(scene.get(scene.find_light("beam"))));
  const ObjectId second = scene.place(scene.models()[0]);
  EXPECT_EQ(std::get<PointLight>(scene.get(scene.find_light("bulb", second))).parent, scene.find("bulb", second));
  EXPECT_THROW(scene.find_light("bulb", scene.find("torch")), Error);
}

Scene load_material(GltfSample& sample, const std::string& material) {
  Image image({3, 1}, 4, PixelType::uint8);
  image.values<std::uint8_t>()[3] = 102;
  write_image(sample.folder / "map.png", image);
  sample.members.emplace("images", R"([{"uri": "map.png"}])");
  sample.members.emplace("textures", R"([{"source": 0}])");
  sample.members["materials"] = "[" + material + "]";
  sample.primitive(R"("attributes": {"POSITION": 0}, "material": 0)");
  return sample.load();
}

TEST(Gltf, MaterialExtensions) {
  GltfSample sample;
  const Scene scene = load_material(sample, R"({"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
      "emissiveFactor": [1, 0.5, 0], "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.5]}, "extensions": {
      "KHR_materials_emissive_strength": {"emissiveStrength": 8}, "KHR_materials_ior": {"ior": 2},
      "KHR_materials_specular": {"specularFactor": 0.75}, "KHR_materials_transmission": {"transmissionFactor": 1},
      "KHR_materials_volume": {"thicknessFactor": 3, "attenuationDistance": 4}, "KHR_materials_unlit": {},
      "KHR_materials_clearcoat": {"clearcoatFactor": 0.125}}})");
  const Material& m = scene.get(scene.materials()[0]);
  EXPECT_TRUE(m.alpha_mode == AlphaMode::mask && m.double_sided && m.unlit);
  EXPECT_EQ(m.emission, (Color{8, 4, 0}));
  EXPECT_EQ((std::vector{m.alpha, m.alpha_cutoff, m.ior, m.specular, m.transmission, m.thickness,
                         m.attenuation_distance, m.clearcoat}),
            (std::vector<float>{0.5, 0.25, 2, 0.75, 1, 3, 4, 0.125}));
}

TEST(Gltf, SamplersAndTextureTransforms) {
  GltfSample sample;
  sample.members["samplers"] = R"([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9729}])";
  sample.members["images"] = R"([{"uri": "absent.png"}, {"uri": "map.png"}])";
  sample.members["textures"] = R"([{"sampler": 0, "source": 0, "extensions": {"EXT_texture_webp": {"source": 1}}}])";
  const Scene scene = load_material(sample, R"({"normalTexture": {"index": 0, "extensions": {"KHR_texture_transform":
      {"offset": [0, 1], "rotation": 1.57079632679, "scale": [0.5, 0.25], "texCoord": 1}}}})");
  const TextureMap& map = scene.get(scene.materials()[0]).normal_map;
  const Texture& texture = scene.get(map.texture);
  EXPECT_TRUE(texture.wrap_u == Wrap::clamp && texture.wrap_v == Wrap::mirror);
  EXPECT_TRUE(texture.filter == Filter::nearest && !texture.mipmaps && map.uv_set == 1);
  // The extension's own example turns the coordinates anticlockwise, with v running down.
  EXPECT_TRUE(is_near({uv_matrix(map) * vec3(1, 1, 1), 0}, {0.25, 0.5, 0}));
}

TEST(Gltf, GlossinessBecomesRoughness) {
  GltfSample sample;
  const Scene scene = load_material(sample, R"({"extensions": {"KHR_materials_pbrSpecularGlossiness":
      {"glossinessFactor": 0.5, "specularGlossinessTexture": {"index": 0}}}})");
  const Material& material = scene.get(scene.materials()[0]);
  EXPECT_TRUE(material.metallic == 0 && material.roughness == 1 && material.specular_color_map.texture);
  EXPECT_EQ(scene.get(material.metallic_roughness_map.texture).image.values<std::uint8_t>()[1], 255 - 51);
}

TEST(Gltf, AKtx2TextureIsPreferredToItsFallbackUnlessItIsBad) {
  const std::filesystem::path samples = PROJECT_FOLDER "/tests/image/ktx2";
  GltfSample sample;
  sample.view(read_file(samples / "etc1s-rgb.ktx2"));
  sample.folder.write("bad.ktx2", "\xabKTX 20");
  sample.members["extensionsUsed"] = sample.members["extensionsRequired"] = R"(["KHR_texture_basisu"])";
  sample.members["images"] =
      R"([{"uri": "map.png"}, {"bufferView": 1, "mimeType": "image/ktx2"}, {"uri": "bad.ktx2"}])";
  sample.members["textures"] = R"([{"extensions": {"KHR_texture_basisu": {"source": 1}}},
      {"source": 0, "extensions": {"KHR_texture_basisu": {"source": 1}}},
      {"source": 0, "extensions": {"KHR_texture_basisu": {"source": 2}}}])";
  const WarningLog log;
  const Scene scene = load_material(sample, R"({"normalTexture": {"index": 0}, "occlusionTexture": {"index": 1},
      "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 2}})");
  const Material& material = scene.get(scene.materials()[0]);
  const Image expected = read_image(samples / "etc1s-rgb.png");
  EXPECT_TRUE(std::ranges::equal(scene.get(material.normal_map.texture).image.bytes(), expected.bytes()));
  EXPECT_TRUE(std::ranges::equal(scene.get(material.occlusion_map.texture).image.bytes(), expected.bytes()));
  EXPECT_EQ(scene.get(material.emission_map.texture).image.size(), (Size{3, 1}));
  ASSERT_EQ(log.messages.size(), 1u);
  EXPECT_NE(log.messages[0].find("used the fallback for the texture bad.ktx2"), std::string::npos);
}

TEST(Gltf, ANormalMapOfTwoChannelsGetsItsZ) {
  GltfSample sample;
  Image normals({1, 1}, 4, PixelType::uint8);
  std::ranges::copy(std::array<std::uint8_t, 4>{204, 128, 0, 255}, normals.values<std::uint8_t>().begin());
  write_image(sample.folder / "normals.png", normals);
  sample.members["images"] = R"([{"uri": "normals.png"}])";
  sample.members["textures"] = R"([{"source": 0}])";
  const Scene scene = load_material(sample, R"({"normalTexture": {"index": 0}})");
  const TextureId read = scene.get(scene.materials()[0]).normal_map.texture;
  EXPECT_NEAR(scene.get(read).image.values<std::uint8_t>()[2], 127.5 * (1 + 0.8), 0.6) << "X is 0.6";
}

TEST(Gltf, ATextureThatCannotBeReadIsNamedAndLeftOut) {
  GltfSample sample;
  sample.folder.write("b.ktx2", "\xabKTX 20");
  sample.members["images"] = R"([{"uri": "a.png"}, {"uri": "b.ktx2"}])";
  sample.members["textures"] = R"([{"source": 0}, {"source": 1}])";
  const WarningLog log;
  const Scene scene = load_material(
      sample, R"({"normalTexture": {"index": 0}, "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 1}})");
  ASSERT_EQ(log.messages.size(), 2u);
  EXPECT_NE(log.messages[0].find("a.png"), std::string::npos);
  EXPECT_NE(log.messages[1].find("b.ktx2: the KTX2 is cut off"), std::string::npos);
  EXPECT_TRUE(scene.textures().empty());
  EXPECT_EQ(scene.get(scene.materials()[0]).emission, Color{});
}

TEST(Gltf, AnotherToolsExtrasDoNotStopIt) {
  GltfSample sample;
  sample.members["nodes"] = R"([{"mesh": 0, "extras": {"cast_shadows": "TwoSided"}}, {"extras": [1]}])";
  const WarningLog log;
  EXPECT_TRUE(sample.load().bounds());
  EXPECT_NE(log.messages.at(0).find("nodes[0].extras.cast_shadows: unknown value"), std::string::npos);
}

TEST(Gltf, EachKindOfThingThatIsSkippedGetsOneWarning) {
  GltfSample sample;
  sample.members["extensionsUsed"] = R"(["VENDOR_fur", "KHR_materials_ior"])";
  sample.primitive(R"("attributes": {"NORMAL": 0}}, {"attributes": {"COLOR_0": 0})");
  const WarningLog log;
  EXPECT_FALSE(sample.load().bounds());
  ASSERT_EQ(log.messages.size(), 2u);
  EXPECT_TRUE(log.messages[0].ends_with("sample.gltf: skipped the extension VENDOR_fur"));
  EXPECT_NE(log.messages[1].find("no positions"), std::string::npos);
}

}  // namespace
}  // namespace rushlight
