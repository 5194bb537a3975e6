#include "formats/polygons/points_and_lines.hpp"

#include "formats/polygons/point_spacing.hpp"
#include "model_sample.hpp"

namespace rushlight {
namespace {

class PointsAndLines : public ModelSample {
 protected:
  /// The colours of the triangles that a line along Z through this point meets.
  std::vector<Vec4> colors_behind(glm::dvec2 point) const {
    std::vector<Vec4> colors;
    for (const ObjectId id : scene.objects()) {
      if (!scene.get(id).mesh) continue;
      const Mesh& drawn = scene.get(scene.get(id).mesh);
      const Affine to_world = to_affine(scene.world_matrix(id));
      for (std::size_t first = 0; first < drawn.indices.size(); first += 3) {
        const auto corner = [&](int at) {
          return glm::dvec2(to_world * dvec3(to_glm(drawn.positions[drawn.indices[first + at % 3]]))) - point;
        };
        // Only those that face +Z count.
        const auto turns_left = [&](int at) {
          return corner(at).x * corner(at + 1).y > corner(at).y * corner(at + 1).x;
        };
        if (!turns_left(0) || !turns_left(1) || !turns_left(2)) continue;
        colors.push_back(drawn.colors.empty() ? Vec4{1, 1, 1, 1} : drawn.colors[drawn.indices[first]]);
      }
    }
    return colors;
  }

  /// A little off the point, so as to miss the edges between triangles.
  bool shows(double x, double y) const { return !colors_behind({x + 1.3e-4, y + 0.7e-4}).empty(); }

  void load_cloud(std::string_view properties, const std::vector<std::string>& rows) {
    std::string text = fmt::format("ply\nformat ascii 1.0\nelement vertex {}\n", rows.size());
    for (const char* name : {"x", "y", "z"}) text += fmt::format("property double {}\n", name);
    text += fmt::format("{}end_header\n", properties);
    for (const std::string& row : rows) text += row + "\n";
    load("a.ply", text);
  }

  static constexpr std::string_view rgb = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
};

TEST(PointSpacing, FollowsTheDensityAndIgnoresStraysAndRepeats) {
  std::vector<vec3> points;
  for (const float step : {1.0f, 3.0f}) {
    for (int row = 0; row < 40; ++row) {
      for (int column = 0; column < 40; ++column) points.emplace_back(vec3(column, row, 500) * step);
    }
  }
  points.insert(points.end(), {points[0], points[0], vec3(900, 900, 500), vec3(-900, 0, 1500)});
  const std::vector<float> spacings = measure_spacing(points);
  EXPECT_TRUE(spacings[0] == 1 && spacings[820] == 1 && spacings[1600 + 820] == 3);
  EXPECT_LE(spacings.back(), 2 * 3);
}

TEST_F(PointsAndLines, AScanIsClosedAndKeepsItsColoursAndItsOutline) {
  Random random(1);
  std::vector<std::string> rows{"nan nan nan 0 0 0"};
  for (int point = 0; point < 6000; ++point) {
    const float x = random.between(0, 1), y = random.between(0, 1);
    rows.push_back(fmt::format("{} {} 0 {}", 5e6 + x, y, x < 0.5f ? "255 0 0" : "0 0 255"));
  }
  load_cloud(rgb, rows);
  EXPECT_TRUE(log.messages.empty() && material().unlit && material().base_color == (Color{1, 1, 1}));
  int hidden = 0;
  for (int ray = 0; ray < 60; ++ray) {
    const double x = ray % 2 == 0 ? random.between(0.05f, 0.45f) : random.between(0.55f, 0.95f);
    const std::vector<Vec4> colors = colors_behind({5e6 + x, random.between(0.05f, 0.95f)});
    hidden += !colors.empty();
    for (const Vec4 color : colors) EXPECT_NEAR(ray % 2 == 0 ? color.x : color.z, 1, 1e-6);
  }
  EXPECT_GE(hidden, 55);
  EXPECT_NEAR(scene.bounds()->max.y, 1, 0.02);
}

TEST_F(PointsAndLines, PointsWithNormalsAreLitSquaresAcrossThem) {
  load_cloud("property float nx\nproperty float ny\nproperty float nz\n" + std::string(rgb),
             {"0 0 0 0 0 2 9 9 9", "3 4 0 0 0 2 9 9 9"});
  EXPECT_TRUE(!material().unlit && material().double_sided && shows(3, 4) && !shows(2.9, 4));
  for (const dvec3 corner : corners()) EXPECT_EQ(corner.z, 0);
  load_cloud("", {"1 2 3"});
  EXPECT_TRUE(!material().unlit && shows(1, 2)) << "with no colours, only light shows a shape";
}

TEST_F(PointsAndLines, APlysEdgesHaveTheirOwnColours) {
  scene = load_scene(PROJECT_FOLDER "/tests/formats/samples/wires.ply");
  EXPECT_NEAR(colors_behind({0.5, 1e-4}).at(0).x, 1, 1e-6);
  EXPECT_EQ(colors_behind({1.0001, 1}).at(0).x, 0);
  EXPECT_TRUE(!shows(0.5, 1) && !shows(0.5, 0.01) && log.messages.empty());
}

TEST_F(PointsAndLines, AnObjHasThemBesideItsFaces) {
  const std::string vertices = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nv 3 0 0\nv 3 1 0\nv 4 0 0\nv 4 1 0\n";
  load("a.obj", vertices + "f 1 2 3 4\nl 5 6 7\np -2 -1\n");
  EXPECT_TRUE(shows(0.2, 0.5) && shows(2.5, 0) && shows(3, 0.5) && shows(4, 0) && shows(4, 1));
  EXPECT_TRUE(!shows(2.5, 0.5) && !shows(2.8, 0.2) && !shows(4, 0.5) && log.messages.empty());
  load("a.obj", vertices + "f 1 2 3 4\nl 5 6\n");
  EXPECT_TRUE(shows(0.2, 0.5) && shows(2.5, 0) && !shows(4, 0)) << "six corners are not always two triangles";
  load("a.obj", vertices);
  EXPECT_TRUE(shows(0, 0) && shows(4, 1) && !shows(0.2, 0.5));
  EXPECT_TRUE(fails_with("line 10: index 10 is out of range", [&] { load("a.obj", vertices + "l 1 10\n"); }));
}

TEST_F(PointsAndLines, EachGltfModeJoinsItsOwnVertices) {
  GltfSample sample;
  sample.floats("VEC3", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0});
  sample.members["materials"] = R"([{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 0, 1]},
                                     "emissiveFactor": [0.25, 1, 0]}])";
  // Which sides of the square show, for POINTS, LINES, LINE_LOOP and LINE_STRIP.
  for (int mode = 0; const std::array<bool, 4> sides : std::vector<std::array<bool, 4>>{{false, false, false, false},
                                                                                        {true, false, true, false},
                                                                                        {true, true, true, true},
                                                                                        {true, true, true, false}}) {
    sample.primitive(fmt::format(R"("attributes": {{"POSITION": 1}}, "material": 0, "mode": {})", mode));
    scene = sample.load();
    EXPECT_EQ((std::array{shows(0.5, 0), shows(1, 0.5), shows(0.5, 1), shows(0, 0.5)}), sides) << mode;
    EXPECT_TRUE(shows(0.999, 1) && !shows(0.3, 0.5)) << mode;
    EXPECT_TRUE(material().unlit && material().base_color == (Color{0.75f, 1, 0}));
    ++mode;
  }
  EXPECT_TRUE(log.messages.empty());
}

TEST_F(PointsAndLines, TheyFollowMorphTargets) {
  GltfSample sample;
  sample.members["nodes"] = R"([{"mesh": 0, "weights": [2]}])";
  for (const int mode : {0, 3}) {
    sample.primitive(
        fmt::format(R"("attributes": {{"POSITION": 0}}, "targets": [{{"POSITION": 0}}], "mode": {})", mode));
    EXPECT_NEAR(sample.load().bounds()->max.x, 3, 0.02);
  }
}

TEST_F(PointsAndLines, PastTheirLimitsPointsAreThinnedAndLinesRefused) {
  Primitives row;
  for (std::uint32_t point = 0; point < 1000; ++point) {
    row.mesh.positions.push_back({static_cast<float>(point), 0, 0});
    row.points.push_back(point);
  }
  const Extent file{.diagonal = 1000, .points = 4 * most_drawn_points};
  const Mesh drawn = mesh_of_points(row, file);
  ASSERT_EQ(drawn.positions.size(), 250u * 4);
  EXPECT_GT(drawn.positions.back().x, 980);
  check_points_and_lines(file, "a.ply");
  EXPECT_TRUE(warned_of("a.ply: thinned its 16777216 points to the limit of 4194304"));

  GltfSample sample;
  sample.append("accessors", R"({"componentType": 5126, "type": "VEC3", "count": 3000000})");
  sample.primitive(R"("attributes": {"POSITION": 1}, "mode": 2)");
  EXPECT_TRUE(fails_with("3000000 segments of lines; the limit is 2097152", [&] { sample.load(); }));
}

}  // namespace
}  // namespace rushlight
