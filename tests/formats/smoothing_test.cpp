#include <numbers>

#include "model_sample.hpp"

namespace rushlight {
namespace {

class Stl : public ModelSample {
 protected:
  /// Turns an outline of radii and heights round Z. The last side ends a rounding error from where the first starts.
  void load_turned(const std::vector<glm::dvec2>& outline, int sides) {
    std::string text = "solid a\n";
    const auto add_facet = [&](const std::array<dvec3, 3>& corners) {
      if (glm::cross(corners[1] - corners[0], corners[2] - corners[0]) == dvec3(0)) return;
      text += "facet normal 0 0 1\nouter loop\n";
      for (const dvec3 p : corners) text += fmt::format("vertex {:e} {:e} {:e}\n", p.x, p.y, p.z);
      text += "endloop\nendfacet\n";
    };
    const auto at = [&](std::size_t step, int side) {
      const double angle = 2 * std::numbers::pi * side / sides;
      return dvec3(outline[step].x * std::cos(angle), outline[step].x * std::sin(angle), outline[step].y);
    };
    for (std::size_t step = 1; step < outline.size(); ++step) {
      for (int side = 0; side < sides; ++side) {
        add_facet({at(step - 1, side), at(step - 1, side + 1), at(step, side + 1)});
        add_facet({at(step - 1, side), at(step, side + 1), at(step, side)});
      }
    }
    load("a.stl", text + "endsolid a\n");
  }

  dvec3 position(std::size_t corner) const { return to_glm(mesh().positions[mesh().indices[corner]]); }
  dvec3 normal(std::size_t corner) const { return to_glm(mesh().normals.at(mesh().indices[corner])); }
  dvec3 face(std::size_t corner) const {
    const std::size_t first = corner / 3 * 3;
    return glm::normalize(glm::cross(position(first + 1) - position(first), position(first + 2) - position(first)));
  }
};

TEST_F(Stl, ACylinderIsRoundAndItsLidsAreFlat) {
  load_turned({{0, 0}, {1, 0}, {1, 3}, {0, 3}}, 12);
  ASSERT_EQ(mesh().indices.size(), 12u * 4 * 3);
  for (std::size_t corner = 0; corner < mesh().indices.size(); ++corner) {
    const bool on_a_lid = std::abs(face(corner).z) > 0.5;
    EXPECT_TRUE(is_near(normal(corner), on_a_lid ? face(corner) : position(corner) * dvec3(1, 1, 0)));
  }
}

TEST_F(Stl, AnOctagonalNutKeepsItsFlats) {
  load_turned({{0, 0}, {1, 0}, {1, 3}, {0, 3}}, 8);
  for (std::size_t corner = 0; corner < mesh().indices.size(); ++corner)
    EXPECT_TRUE(is_near(normal(corner), face(corner)));
}

TEST_F(Stl, AConeIsRoundUpToItsTip) {
  load_turned({{1, 0}, {0, 2}}, 32);
  for (std::size_t corner = 0; corner < mesh().indices.size(); ++corner) {
    const dvec3 wanted =
        position(corner).z > 1 ? face(corner) : glm::normalize(2.0 * position(corner) + dvec3(0, 0, 1));
    EXPECT_TRUE(is_near(normal(corner), wanted, 0.005));
  }
}

TEST_F(Stl, AWideFaceStaysFlatBesideANarrowBevel) {
  load_turned({{10.1, -0.04}, {10, 0}, {0, 0}}, 32);  // The bevel leans by 22°, or 0.38 radians.
  for (std::size_t corner = 0; corner < mesh().indices.size(); ++corner) {
    if (position(corner).z < 0) continue;
    EXPECT_TRUE(is_near(normal(corner), {0, 0, 1}, 0.01));
  }
}

}  // namespace
}  // namespace rushlight
