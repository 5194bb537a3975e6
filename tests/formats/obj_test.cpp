#include "model_sample.hpp"

namespace rushlight {
namespace {

const std::string three_vertices = "v 0 0 0\nv 1.5 0 0\nv 0 2 0\n";

class Obj : public ModelSample {
 protected:
  /// Whether the triangles of a polygon in the XZ plane add up to its area, and none is turned over.
  testing::AssertionResult covers(const std::vector<dvec2>& outline) {
    std::string vertices, face = "f";
    double area = 0, covered = 0;
    for (std::size_t at = 0; at < outline.size(); ++at) {
      const dvec2 here = outline[at], next = outline[(at + 1) % outline.size()];
      vertices += fmt::format("v {} 3 {}\n", here.x, here.y);
      face += fmt::format(" {}", at + 1);
      area += (here.y * next.x - here.x * next.y) / 2;
    }
    load("a.obj", vertices + face);
    const std::vector<dvec3> all = corners();
    for (std::size_t at = 0; at < all.size(); at += 3) {
      const double own = glm::cross(all[at + 1] - all[at], all[at + 2] - all[at]).y / 2;
      if (own * area < 0) return testing::AssertionFailure() << "triangle " << at / 3 << " is turned over";
      covered += own;
    }
    return testing::AssertionResult(covered == area) << covered << " of " << area;
  }
};

TEST_F(Obj, EverySpellingOfATriangleGivesIt) {
  const std::vector<std::string> spellings{
      "v 0 0 0\rv 1.5 0 0\rv 0 2 0\rf 1 2 3",
      "v 0 0 0 \r\n\r\n\tv\t15e-1  0 0 # note\r\nv +0 2. .0#x\r\nf 1 2 3 # 4\r\n\x1a",
      "# C:\\\nv 0 0 0\nv 1.5 \\\r\n0 0\nv 0 2 0\nf 1\\\n2 \\ \n3\\",
      "v 0 0 0\nv 1,5 0,0 0\nv 0, 2, 0\nf 1 2 3",
      "v 0 0 0 1\nv 3 0 0 2\nv 0 2 0\nv nan nan nan\nf 1 2 3",
      three_vertices + "vn -1.#IND 0 0\nf -3//-1 -2//1 -1//1\nv 9 9 9",
      "f 1 2 3\n" + three_vertices};
  for (const std::string& text : spellings) {
    load("a.obj", text);
    EXPECT_EQ(corners(), (std::vector<dvec3>{{0, 0, 0}, {1.5, 0, 0}, {0, 2, 0}})) << text;
    EXPECT_TRUE(log.messages.empty()) << text;
  }
}

TEST_F(Obj, CornersShareAVertexOnlyIfAllTheyHaveIsEqual) {
  load("a.obj", three_vertices + "v 0 2 0\nvt 0 0\nvt 1 1\nvn 0 0 1\nf 1/1 2/1 3/1\nf 1/2 2/1/1 4/1\n");
  EXPECT_EQ(mesh().indices, (std::vector<std::uint32_t>{0, 1, 2, 3, 4, 2}));
  EXPECT_EQ(mesh().uvs[0].at(3), (Vec2{1, 0}));
  EXPECT_EQ(mesh().normals, (std::vector<Vec3>{{}, {}, {}, {}, {0, 0, 1}}));
}

TEST_F(Obj, AConcavePolygonIsCoveredFromAnyCornerInEitherDirection) {
  const std::vector<std::vector<dvec2>> outlines{
      {{0, 0}, {4, 2}, {0, 4}, {1, 2}},
      {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}, {0, 0}},
      {{0, 0}, {5, 0}, {5, 5}, {0, 5}, {0, 2}, {3, 2}, {3, 3}, {1, 3}, {1, 4}, {4, 4}, {4, 1}, {0, 1}},
      {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}};
  for (std::vector<dvec2> outline : outlines) {
    for (std::size_t start = 0; start < outline.size() * 2; ++start) {
      EXPECT_TRUE(covers(outline)) << outline.size() << " corners, from " << start;
      std::rotate(outline.begin(), outline.begin() + 1, outline.end());
      if (start + 1 == outline.size()) std::ranges::reverse(outline);
    }
  }
  std::vector<dvec2> comb{{1000, -1}, {0, -1}};
  for (int tooth = 0; tooth <= 1000; ++tooth) comb.emplace_back(tooth, tooth % 2 * 5);
  EXPECT_TRUE(covers(comb));
}

TEST_F(Obj, SurveyCoordinatesKeepTheirDecimalsAndTheirPlace) {
  const std::vector<dvec3> survey{
      {500000.001, 120.5, 5400000.002}, {500001.127, 120.5, 5400000.003}, {500000.004, 121.7, 5400002.375}};
  std::string text;
  for (const dvec3 p : survey) text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
  text += "o site\nf 1 2 3\n";
  for (const char* more : {"", "o marker\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 4 5 6\n"}) {
    load("a.obj", text + more);
    for (std::size_t at = 0; at < 3; ++at) EXPECT_LT(glm::distance(corners()[at], survey[at]), 1e-6);
    EXPECT_EQ(place_of(scene, scene.find("site")), dvec3(0));
  }
  load("a.obj", "v 100 0 0\nv 101 0 0\nv 100 1 0\nf 1 2 3\n");
  EXPECT_EQ(mesh().positions.at(0), (Vec3{100, 0, 0}));
}

// The nodes are as release 0.1.0 gives them. The object that holds them takes the first automatic id.
TEST_F(Obj, NodesKeepTheirOrderNamesAndIds) {
  load("a.obj", three_vertices +
                    "f 1 2 3\no lid 2\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nusemtl b\nf 1 2 3\no empty\n"
                    "g left arm\nl 1 2\ng left arm\nusemtl a\nf 1 2 3\no lid\nusemtl b\nf 1 2 3\n");
  std::string nodes;
  for (const ObjectId id : scene.objects()) nodes += fmt::format("{}:{} ", scene.get(id).id, scene.get(id).name);
  EXPECT_EQ(nodes, "1000000: 1:a.obj 2:defaultobject 2: 3:lid 3: 3: 3: 4:empty 5:left arm 5: 5: ");
}

TEST_F(Obj, WhatIsSkippedIsNamed) {
  load("a.obj", three_vertices + "s 1\nf 1/4 2/4 3/4\ncstype bezier\ncurv 0 1 1 2 3\nlod 5\n#MRGB ff000000\n");
  for (const char* part : {"curves", "smoothing", "lod", "polypaint", "the file lacks: line 5"}) {
    EXPECT_TRUE(warned_of(part));
  }
}

TEST_F(Obj, AFaultIsNamedWithItsLine) {
  const std::map<std::string, std::string> faults{{"f 1 2 9", "a.obj: line 4: index 9 is out of range"},
                                                  {"f 0 1 2", "line 4: index 0"},
                                                  {"\r\nf -1 -2 -4", "line 5: index -4"},
                                                  {"f 1 2 4294967299", "line 4: \"4294967299\""},
                                                  {"f 1 2 x", "line 4: \"x\""},
                                                  {"v 1 2\nf 1 2 4", "line 4: a vertex must be three numbers"},
                                                  {"v 1 2 nan\nf 1 2 4", "line 4: a vertex"},
                                                  {"v 1 2 1e999\nf 1 2 4", "line 4: a vertex"}};
  for (const auto& fault : faults) {
    EXPECT_TRUE(fails_with(fault.second, [&] { load("a.obj", three_vertices + fault.first); }));
  }
  EXPECT_TRUE(fails_with("holds no mesh", [&] { load("a.obj", "<html>"); }));
  EXPECT_TRUE(fails_with("Git LFS", [&] { load("a.obj", "version https://git-lfs"); }));
  EXPECT_TRUE(fails_with("b.obj: cannot read", [&] { load_scene(folder / "b.obj"); }));
}

}  // namespace
}  // namespace rushlight
