#include "formats/polygons/tangents.hpp"

#include "model_sample.hpp"

namespace rushlight {
namespace {

/// Triangles in the plane z = 0 that face +Z. A vertex is x, y, u and v.
Mesh flat_mesh(const std::vector<Vec4>& vertices, std::vector<std::uint32_t> indices) {
  Mesh mesh{.indices = std::move(indices)};
  for (const auto [x, y, u, v] : vertices) {
    mesh.positions.push_back({x, y, 0});
    mesh.normals.push_back({0, 0, 1});
    mesh.uvs[0].push_back({u, v});
  }
  return mesh;
}

testing::AssertionResult has_tangent(const Mesh& mesh, std::size_t corner, dvec3 along, float handedness) {
  const vec4 tangent = to_glm(mesh.tangents.at(mesh.indices.at(corner)));
  if (tangent.w != handedness) return testing::AssertionFailure() << "w is " << tangent.w;
  return is_near(vec3(tangent), glm::normalize(along));
}

TEST(Tangents, OnACylinderTheyAreThoseOfTheTrueCircle) {
  constexpr std::uint32_t sides = 8;
  Mesh mesh;
  for (std::uint32_t side = 0; side <= sides; ++side) {
    const float u = static_cast<float>(side) / sides, x = std::sin(2 * pi * u), z = std::cos(2 * pi * u);
    mesh.positions.insert(mesh.positions.end(), {{x, 1, z}, {x, 0, z}});
    mesh.normals.insert(mesh.normals.end(), 2, {x, 0, z});
    mesh.uvs[0].insert(mesh.uvs[0].end(), {{u, 0}, {u, 1}});
    if (const std::uint32_t a = 2 * side; side < sides)
      mesh.indices.insert(mesh.indices.end(), {a, a + 1, a + 3, a, a + 3, a + 2});
  }
  add_tangents(mesh, 0);
  EXPECT_EQ(mesh.positions.size(), 2 * sides + 2);
  for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
    const Vec3 at = mesh.positions[mesh.indices[corner]];
    EXPECT_TRUE(has_tangent(mesh, corner, {at.z, 0, -at.x}, 1));
  }
}

TEST(Tangents, TrianglesCountByTheirAnglesHoweverTheyAreIndexed) {
  // At the origin, u runs along (1, 0) over 90°, and along (1, 1) over the next 45°.
  const std::vector<Vec4> vertices{{0, 0, 0, 0}, {5, 0, 5, 0}, {0, 1, 0, -1}, {-1, 1, -1, -2}};
  const dvec3 mean = 2.0 * dvec3(1, 0, 0) + glm::normalize(dvec3(1, 1, 0));
  Mesh shared = flat_mesh(vertices, {0, 1, 2, 0, 2, 3});
  Mesh apart =
      flat_mesh({vertices[0], vertices[1], vertices[2], vertices[0], vertices[2], vertices[3]}, {0, 1, 2, 3, 4, 5});
  for (Mesh* mesh : {&shared, &apart}) {
    add_tangents(*mesh, 0);
    EXPECT_TRUE(has_tangent(*mesh, 0, mean, 1));
    EXPECT_TRUE(has_tangent(*mesh, 3, mean, 1));
    EXPECT_TRUE(has_tangent(*mesh, 5, {1, 1, 0}, 1));
  }
}

TEST(Tangents, AMirrorsSeamIsSplitWithAllItsAttributes) {
  Mesh mesh = flat_mesh({{0, 0, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, -1}, {-1, 0, 1, 0}}, {0, 1, 2, 0, 2, 3});
  mesh.joints = {0, 1, 2, 3, 4, 5, 6, 7};
  mesh.weights.resize(8, 0.5f);
  add_tangents(mesh, 0);
  ASSERT_EQ(mesh.positions.size(), 6u);
  for (std::size_t corner = 0; corner < 6; ++corner) {
    const float side = corner < 3 ? 1 : -1;
    EXPECT_TRUE(has_tangent(mesh, corner, {side, 0, 0}, side));
  }
  EXPECT_EQ(mesh.joints.at(2 * mesh.indices[4] + 1), 5);
}

TEST(Tangents, ATriangleWithNoAreaInTheTextureTakesItsNeighbours) {
  Mesh mesh = flat_mesh({{0, 0, 0, 0}, {1, 0, 0, 1}, {0, 1, 1, 0}, {-1, 0, 0, 0}}, {0, 2, 3, 0, 1, 2});
  add_tangents(mesh, 0);
  EXPECT_TRUE(has_tangent(mesh, 0, {0, 1, 0}, 1));
  EXPECT_EQ(mesh.tangents.at(3), (Vec4{0, 0, 0, 1}));
}

TEST(Tangents, AMorphTargetTurnsThem) {
  Mesh mesh = flat_mesh({{0, 0, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, -1}}, {0, 1, 2});
  mesh.morph_targets = {{.positions = {{0, 0, 0}, {-1, 1, 0}, {-1, -1, 0}}}};  // A quarter turn about Z.
  add_tangents(mesh, 0);
  EXPECT_TRUE(is_near(to_glm(mesh.morph_targets[0].tangents.at(0)), {-1, 1, 0}));
}

using TangentsOfModels = ModelSample;

TEST_F(TangentsOfModels, AGltfGetsThemForTheUvSetThatItsMaterialNeeds) {
  GltfSample sample;
  sample.floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
  sample.floats("VEC2", {0, 0, 1, 0, 0, -1});
  sample.floats("VEC2", {0, 0, 0, 1, 1, 0});
  write_image(sample.folder / "a.png", Image({1, 1}, 4, PixelType::uint8));
  sample.members["images"] = R"([{"uri": "a.png"}])";
  sample.members["textures"] = R"([{"source": 0}])";
  sample.primitive(R"("attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "TEXCOORD_1": 3}, "material": 0)");
  sample.members["materials"] = R"([{"normalTexture": {"index": 0, "texCoord": 1}}])";
  EXPECT_TRUE(has_tangent(sample.mesh(), 0, {0, 1, 0}, 1));
  sample.members["materials"] = R"([{"extensions": {"KHR_materials_anisotropy": {"anisotropyStrength": 0.5}}}])";
  EXPECT_TRUE(has_tangent(sample.mesh(), 0, {1, 0, 0}, 1));
  sample.members["materials"] = R"([{"occlusionTexture": {"index": 0}}])";
  EXPECT_TRUE(sample.mesh().tangents.empty());
  sample.members["materials"] = R"([{"normalTexture": {"index": 0, "texCoord": 1},
      "extensions": {"KHR_materials_clearcoat": {"clearcoatNormalTexture": {"index": 0}}}}])";
  EXPECT_TRUE(sample.mesh().tangents.empty()) << "each map must follow its own set";
}

TEST_F(TangentsOfModels, AnObjGetsThemEvenIfItIsWoundAgainstItsNormals) {
  write_png("n.png", {{128, 128, 255, 255}});
  folder.write("a.mtl", "newmtl m\nnorm n.png\n");
  for (const std::string face : {"f 1/1/1 2/2/1 3/3/1", "f 3/3/1 2/2/1 1/1/1"}) {
    load("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nvn 0 0 1\n" + face);
    EXPECT_TRUE(has_tangent(mesh(), 0, {1, 0, 0}, 1));
  }
}

}  // namespace
}  // namespace rushlight
