#include "model_sample.hpp"

namespace rushlight {
namespace {

class Ply : public ModelSample {
 protected:
  /// A square of two faces, each with more properties after its indices.
  void load_square(std::string_view properties, std::string_view first, std::string_view second,
                   std::string_view last_rows = "") {
    load("a.ply",
         fmt::format("ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
                     "property float z\nelement face 2\nproperty list uchar int vertex_indices\n{}\nend_header\n"
                     "0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 {}\n3 0 2 3 {}\n{}",
                     properties, first, second, last_rows));
  }

  template <class Value>
  std::vector<Value> by_corner(const std::vector<Value>& values) const {
    std::vector<Value> all;
    for (const std::uint32_t index : mesh().indices) all.push_back(values.at(index));
    return all;
  }
};

TEST_F(Ply, FacesThatShareAVertexKeepTheirOwnUvs) {
  load_square("property list uchar float texcoord", "6 0 0 0.25 0 0.25 0.25", "6 0.5 0.5 1 1 0.5 1");
  EXPECT_EQ(by_corner(mesh().uvs[0]),
            (std::vector<Vec2>{{0, 1}, {0.25f, 1}, {0.25f, 0.75f}, {0.5f, 0.5f}, {1, 0}, {0.5f, 0}}));
}

TEST_F(Ply, FacesHaveColoursAndNormalsOfTheirOwn) {
  const Vec4 red{1, 0, 0, 1}, blue{0, 0, 1, 1};
  load_square(
      "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n"
      "property float nx\nproperty float ny\nproperty float nz",
      "255 0 0 255 0 0 1", "0 0 255 255 0 1 0");
  for (std::size_t at = 0; at < 6; ++at) {
    EXPECT_LT(glm::distance(to_glm(by_corner(mesh().colors)[at]), to_glm(at < 3 ? red : blue)), 1e-6);
    EXPECT_EQ(by_corner(mesh().normals)[at], (at < 3 ? Vec3{0, 0, 1} : Vec3{0, 1, 0}));
  }
  EXPECT_TRUE(log.messages.empty());
  load_square("property list uchar float color", "9 1 0 0 0 0 0 0 0 0", "9 0 0 0 0 0 0 0 0.5 0");
  EXPECT_NEAR(by_corner(mesh().colors)[5].y, 0.214, 0.001);
}

TEST_F(Ply, WhiteFacesDoNotHideTheVerticesColours) {
  const std::string rgb = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
  load("a.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" +
                    rgb + "element face 1\nproperty list uchar int vertex_indices\n" + rgb +
                    "end_header\n0 0 0 0 188 0\n1 0 0 0 188 0\n0 1 0 0 188 0\n3 0 1 2 255 255 255\n");
  EXPECT_NEAR(mesh().colors.at(0).y, 0.503, 0.001);
}

TEST_F(Ply, EachFacePicksItsTextureAndItsMaterial) {
  write_png("one.png", {{1, 1, 1, 255}});
  write_png("tw\xC3\xB6 b.png", {{2, 2, 2, 255}});
  load_square(
      "comment TextureFile one.png \ncomment TextureFile tw\xF6 b.png\nproperty list uchar float texcoord\n"
      "property int texnumber",
      "6 0 0 0 0 0 0 1", "6 0 0 0 0 0 0 0");
  EXPECT_EQ(texel_at(0)[0], 1);
  EXPECT_EQ(mesh(0).positions.at(2), (Vec3{0, 1, 0}));
  EXPECT_EQ(scene.get(material(1).base_color_map.texture).image.values<std::uint8_t>()[0], 2);
  load_square(
      "property int material_index\nelement material 2\nproperty uchar diffuse_red\nproperty uchar diffuse_green\n"
      "property uchar diffuse_blue",
      "0", "1", "255 0 0\n0 0 255\n");
  EXPECT_TRUE(material(0).base_color == (Color{1, 0, 0}) && material(1).base_color == (Color{0, 0, 1}));
}

TEST_F(Ply, SurveyCoordinatesKeepTheirDecimalsInEveryFormat) {
  const std::vector<dvec3> survey{
      {500000.001, 5400000.002, 120.5}, {500001.127, 5400000.003, 120.5}, {500000.004, 5400002.375, -121.7}};
  for (const std::string format : {"ascii", "binary_little_endian", "binary_big_endian"}) {
    std::string text = "ply\r\nformat " + format +
                       " 1.0\r\nelement face 1\r\nproperty list uint8 int16 vertex_index\r\nelement vertex 3\r\n"
                       "property double x\r\nproperty double y\r\nproperty double z\r\nend_header\r\n";
    const auto put = [&](auto value, char after = ' ') {
      auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
      if ((format == "binary_big_endian") != (std::endian::native == std::endian::big)) std::ranges::reverse(bytes);
      text += format == "ascii" ? fmt::format("{}{}", +value, after) : std::string(bytes.data(), bytes.size());
    };
    put(std::uint8_t{3});
    for (const std::int16_t index : {0, 1, 2}) put(index, index == 2 ? '\n' : ' ');
    for (int at = 0; at < 9; ++at) put(survey[at / 3][at % 3], at % 3 == 2 ? '\n' : ' ');
    load("a.ply", text);
    for (std::size_t at = 0; at < 3; ++at) EXPECT_LT(glm::distance(corners().at(at), survey[at]), 1e-5) << format;
    text.resize(text.size() - 8);
    EXPECT_TRUE(fails_with("vertex 2: the file is cut off", [&] { load("a.ply", text); })) << format;
  }
}

TEST_F(Ply, AStripsTrianglesAllFaceOneWay) {
  load("a.ply",
       "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
       "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
       "0 0 0\n1 0 0\n0 1 0\n1 1 0\n8 0 1 2 3 -1 0 1 3\n");
  const std::vector<dvec3> all = corners();
  ASSERT_EQ(all.size(), 9u);
  for (std::size_t at = 0; at < 9; at += 3) EXPECT_EQ(glm::cross(all[at + 1] - all[at], all[at + 2] - all[at]).z, 1);
}

TEST_F(Ply, WhatIsSkippedIsNamed) {
  load_square(
      "comment TextureFile a.png\nproperty float gloss\nproperty uchar alpha\nelement edge 1\nproperty int vertex1\n"
      "element camera 1\nproperty list uchar float view",
      "1 128", "1 255 7", "0\n2 0.5 0.5\n");
  for (const char* part :
       {"face properties: gloss", "alpha", "edges that have no vertex1", "elements: camera", "a.png", "not declare"}) {
    EXPECT_TRUE(warned_of(part));
  }
}

TEST_F(Ply, AFaultIsNamedWithItsPlace) {
  const std::string_view uvs = "property list uchar float texcoord";
  EXPECT_TRUE(fails_with("a.ply: line 16: face 1: \"x\" is not a number", [&] { load_square(uvs, "0", "x"); }));
  EXPECT_TRUE(fails_with("face 0: texcoord has 2 values for 3 corners", [&] { load_square(uvs, "2 0 0", "0"); }));
  EXPECT_TRUE(fails_with("face 0: has fewer values", [&] { load_square(uvs, "99999999999 0", "0"); }));
  EXPECT_TRUE(fails_with("cannot have -1 values", [&] { load_square(uvs, "-1", "0"); }));
  EXPECT_TRUE(fails_with("line 9: \"half\" is no type", [&] { load_square("property half a", "0", "0"); }));
  EXPECT_TRUE(fails_with("not PLY", [&] { load("a.ply", " \n"); }));
}

}  // namespace
}  // namespace rushlight
