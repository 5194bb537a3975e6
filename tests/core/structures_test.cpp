#include <map>
#include <set>

#include "core/aabb_tree.hpp"
#include "core/convex.hpp"
#include "core/decompose.hpp"
#include "core/slots.hpp"
#include "rushlight/ids.hpp"
#include "support/errors.hpp"
#include "support/geometry.hpp"
#include "support/scratch_folder.hpp"

namespace rushlight {
namespace {

Aabb cube_at(dvec3 center, double half_size) {
  return {center - half_size, center + half_size};
}

TEST(AabbTree, FindsWhatALoopFindsAfterAnyEdits) {
  Random random(1);
  AabbTree tree;
  std::vector<Aabb> boxes(200);
  std::size_t hits = 0;
  for (int step = 0; step < 4000; ++step) {
    const std::uint32_t item = random.below(200);
    Aabb& box = boxes[item];
    const dvec3 nudge = random_point(random, -0.3f, 0.3f);
    box = random.chance(0.15f)                  ? Aabb{}
          : random.chance(0.6f) && !box.empty() ? Aabb{box.min + nudge, box.max + nudge}
                                                : cube_at(random_point(random, -20, 20), random.below(4));
    tree.set(item, box);
    const Aabb query = cube_at(random_point(random, -20, 20), 6);
    std::multiset<std::uint32_t> found, wanted;
    tree.for_each([&](const Aabb& node) { return overlap(node, query); }, [&](std::uint32_t i) { found.insert(i); });
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
      const dvec3 shared = glm::min(boxes[i].max, query.max) - glm::max(boxes[i].min, query.min);
      if (std::min({shared.x, shared.y, shared.z}) >= 0) wanted.insert(i);
    }
    ASSERT_EQ(found, wanted) << "step " << step;
    hits += found.size();
  }
  EXPECT_GT(hits, 4000u);
}

TEST(AabbTree, AQueryTestsFewBoxesEvenIfTheyCameInOrderOnAHugeFloor) {
  AabbTree tree;
  tree.set(0, {{-1000, -1, -1000}, {1000, 1, 1000}});
  for (int i = 0; i < 10'000; ++i) tree.set(i + 1, cube_at(ivec3(i % 100, 0, i / 100) * 2, 0.5));
  int tests = 0;
  for (int i = 0; i < 100; ++i) {
    const Aabb query = cube_at({2 * i, 0, 2 * (i * 37 % 100)}, 0.1);
    tree.for_each([&](const Aabb& node) { return ++tests, overlap(node, query); }, [](std::uint32_t) {});
  }
  EXPECT_LT(tests / 100, 60);  // A perfect tree takes twice log2 of the count: 27.
}

TEST(AabbTree, EqualOrNestedBoxesFormNoChain) {
  for (const double growth : {0.0, 1e-3, -1e-4}) {
    AabbTree tree;
    for (int i = 0; i < 5000; ++i) tree.set(i, cube_at({0.1, 0.2, 0.3}, 1 + growth * i));
    EXPECT_LT(tree.height(), growth == 0 ? 20u : 100u) << growth;
  }
}

TEST(Convex, ABoxTouchesOnlyThePyramidsThatItLiesIn) {
  const dvec3 apex(1e4, 2, 3);
  const Pyramid down = pyramid(apex, axes_facing({0, 1, 0}, {0, 0, 1}), 1);
  EXPECT_TRUE(may_touch(down, cube_at(apex + dvec3(0, -3, 0), 0.5)));
  EXPECT_TRUE(may_touch(down, cube_at(apex + dvec3(3.9, -3, 0), 0.5)));
  EXPECT_FALSE(may_touch(down, cube_at(apex + dvec3(4.1, -3, 0), 0.5)));
  EXPECT_FALSE(may_touch(down, cube_at(apex + dvec3(0, -3, -4.1), 0.5)));
  EXPECT_FALSE(may_touch(down, {apex + dvec3(-50, 1, -50), apex + dvec3(50, 2, 50)}));
  EXPECT_FALSE(may_touch(down, Aabb{}));
}

// The separating axis theorem: two boxes are apart if and only if one of fifteen axes shows it.
bool boxes_overlap(const Affine& a, const Affine& b) {
  const std::array edges{a.linear[0], a.linear[1], a.linear[2], b.linear[0], b.linear[1], b.linear[2]};
  for (std::size_t i = 0; i < edges.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const dvec3 axis = glm::cross(edges[i], edges[j]);
      double reach = 0;
      for (const dvec3 edge : edges) reach += std::abs(glm::dot(edge, axis));
      if (std::abs(glm::dot(a.translation - b.translation, axis)) > reach) return false;
    }
  }
  return true;
}

TEST(Convex, OverlapAgreesWithClosedForms) {
  Random random(2);
  const auto placement = [&](bool turned) {
    return to_affine(Transform{to_point(random_point(random, -2, 2) + 1e4),
                               turned ? random_rotation(random) : Rotation{}, to_vec3(random_point(random, 0.01f, 2))});
  };
  for (int trial = 0; trial < 3000; ++trial) {
    const Affine a = placement(true), b = placement(true), level = placement(false);
    ASSERT_EQ(overlap(Solid{Solid::Kind::cube, a}, Solid{Solid::Kind::cube, b}), boxes_overlap(a, b)) << trial;
    const double radius = random.between(0.01f, 2);
    ASSERT_EQ(overlap(Solid{Solid::Kind::sector, {dmat3(radius), a.translation}}, Solid{Solid::Kind::cube, level}),
              within_reach(a.translation, radius, level * cube_at(dvec3(0), 1)))
        << trial;
  }
}

TEST(Convex, TheHullOfACubesCornersAndInnerPointsHasSixFaces) {
  std::vector<dvec3> points{{0, 0, 0}, {1, 0, 0}};
  for (int i = 0; i < 8; ++i) points.push_back(dvec3(i & 1, i >> 1 & 1, i >> 2) * 2.0 - 1.0);
  const std::vector<HalfSpace> faces = hull_faces(points);
  ASSERT_EQ(faces.size(), 6u);
  for (const HalfSpace& face : faces) EXPECT_NEAR(face.offset, 1, 1e-12);
  EXPECT_TRUE(hull_faces(std::span(points).last(4)).empty());
}

TEST(Decompose, GivesBackAnyMatrixEvenShearedMirroredOrFlat) {
  Random random(3);
  for (int trial = 0; trial < 300; ++trial) {
    Affine wanted{{random_point(random, -2, 2), random_point(random, -2, 2), random_point(random, -2, 2)}, {1, 2, 3}};
    if (trial % 3 == 0) wanted.linear = to_affine(Transform{{}, random_rotation(random), {2, -1, 3}}).linear;
    if (trial % 5 == 0) wanted.linear[1] = dvec3(0);
    const auto [outer, inner] = decompose(wanted);
    const Affine got = to_affine(outer) * to_affine(Transform{.rotation = inner.value_or(Rotation{})});
    for (int axis = 0; axis < 3; ++axis) ASSERT_TRUE(is_near(got * dmat3(1)[axis], wanted * dmat3(1)[axis])) << trial;
    ASSERT_EQ(inner.has_value(), trial % 3 != 0);
  }
}

TEST(Slots, AReaderThatFollowsTheLogHoldsACopyHoweverFarItFallsBehind) {
  Random random(4);
  Slots<MeshId, int> slots("number");
  std::map<std::uint32_t, int> copy;
  ChangeCursor cursor;
  for (int round = 0; round < 60; ++round) {
    const int edits = round % 10 == 9 ? 2000 : 3;
    for (int edit = 0; edit < edits; ++edit) {
      const std::vector<MeshId> ids = slots.ids();
      const int value = static_cast<int>(random.below(1000));
      if (ids.size() < 20) {
        slots.add(value);
      } else if (const MeshId id = ids[random.below(20)]; random.chance(0.3f)) {
        slots.remove(id);
      } else {
        slots.edit(id) = value;
      }
    }
    int heard = 0;
    slots.for_each_change(cursor, [&](std::uint32_t index, const int* value) {
      ++heard;
      copy.erase(index);
      if (value) copy[index] = *value;
    });
    EXPECT_LE(heard, edits);
    ASSERT_EQ(copy.size(), slots.size());
    slots.for_each([&](MeshId id, int value) { EXPECT_EQ(copy[id.index], value); });
  }
}

TEST(Files, AFailedWriteLeavesNothingBehind) {
  const ScratchFolder folder;
  folder.write("taken/inner", "x");
  EXPECT_TRUE(fails_with("taken: cannot write", [&] { folder.write("taken", "text"); }));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  EXPECT_TRUE(fails_with("taken: cannot read", [&] { read_file(folder / "taken"); }));
  EXPECT_EQ(as_text(read_file(folder.write("é + ü.txt", "kept"))), "kept");
}

}  // namespace
}  // namespace rushlight
