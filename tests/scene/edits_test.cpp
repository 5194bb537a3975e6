// Edits of many objects, and of a part of a texture.
#include <algorithm>

#include "scene/scene_data.hpp"
#include "support/errors.hpp"

namespace rushlight {
namespace {

Image filled_image(Size size, std::uint8_t value) {
  Image image(size, 4, PixelType::uint8);
  std::ranges::fill(image.values<std::uint8_t>(), value);
  return image;
}

TEST(TransformArrays, MoveAHierarchyInAnyOrderAndLogOnlyWhatChanged) {
  Scene scene;
  const ObjectId parent = scene.add(Object{.transform = {.scale = {2, 2, 2}}});
  const ObjectId child = scene.add(Object{.parent = parent}), still = scene.add(Object{});
  const auto& objects = SceneData::of(scene).objects;
  const ChangeCursor before = objects.now();
  const std::vector<Point> positions{{1, 0, 0}, {9, 9, 9}, {}, {0, 0, 1e7}};
  const Rotation quarter = Rotation::about({0, 0, 1}, pi / 2);
  scene.set_transforms(std::array{child, parent, still, parent},
                       {.positions = positions, .rotations = std::array{Rotation{}, Rotation{}, Rotation{}, quarter}});
  const Matrix world = scene.world_matrix(child);
  EXPECT_NEAR(world[12], 0, 1e-6);
  EXPECT_NEAR(world[13], 2, 1e-6);
  EXPECT_EQ(world[14], 1e7);
  EXPECT_TRUE(objects.changed_in_slot(child.index, before));
  EXPECT_FALSE(objects.changed_in_slot(still.index, before));
}

TEST(TransformArrays, ChangeNothingIfAnyValueIsWrong) {
  Scene scene;
  const std::vector ids{scene.add(Object{}), scene.add(Object{})};
  const std::vector<Point> positions{{1, 2, 3}, {4, 5, 6}};
  EXPECT_TRUE(fails_with("rotations[1]: ", [&] {
    scene.set_transforms(ids, {positions, std::array{Rotation{}, Rotation{0, 0, 0, 0}}});
  }));
  EXPECT_TRUE(fails_with("scales: has 1 values for 2 objects", [&] {
    scene.set_transforms(ids, {positions, {}, std::array{Vec3{}}});
  }));
  scene.remove(ids[1]);
  EXPECT_TRUE(fails_with("objects[1]: object 1 was removed", [&] { scene.set_transforms(ids, {positions}); }));
  EXPECT_EQ(scene.get(ids[0]).transform, Transform{});
}

TEST(Texels, AreReplacedInPlaceUnlessASnapshotHasThem) {
  Scene scene;
  const TextureId id = scene.add(Texture{filled_image({3, 2}, 0)});
  const auto reds = [&](const Scene& of) {
    std::vector<int> values;
    for (int texel = 0; texel < 6; ++texel) values.push_back(of.get(id).image.values<std::uint8_t>()[4 * texel]);
    return values;
  };
  const Material lamp{.emission = {1, 1, 1}, .emission_map = {id}};
  const void* storage = scene.get(id).image.bytes().data();
  scene.set_texels(id, 1, 1, filled_image({2, 1}, 7));
  EXPECT_EQ(scene.get(id).image.bytes().data(), storage);
  EXPECT_TRUE(SceneData::of(scene).glows(lamp));
  const std::shared_ptr<const Scene> snapshot = scene.snapshot();
  scene.set_texels(id, 1, 0, filled_image({1, 2}, 0));
  EXPECT_EQ(reds(*snapshot), (std::vector{0, 0, 0, 0, 7, 7}));
  EXPECT_EQ(reds(scene), (std::vector{0, 0, 0, 0, 0, 7}));
  EXPECT_TRUE(SceneData::of(scene).glows(lamp));
  scene.set_texels(id, 2, 1, filled_image({1, 1}, 0));
  EXPECT_FALSE(SceneData::of(scene).glows(lamp));
}

TEST(Texels, MustFitAndTilesMustDivideTheImage) {
  Scene scene;
  const TextureId id = scene.add(Texture{filled_image({6, 4}, 0)});
  for (const int x : {-1, 5, std::numeric_limits<int>::max()})
    EXPECT_TRUE(fails_with("do not fit in a texture of 6x4", [&] {
      scene.set_texels(id, x, 0, filled_image({2, 2}, 1));
    }));
  EXPECT_TRUE(fails_with("four uint8", [&] { scene.set_texels(id, 0, 0, Image({1, 1}, 4, PixelType::float32)); }));
  EXPECT_TRUE(fails_with("tiles: 4 by 2 do not divide", [&] {
    scene.add(Texture{.image = scene.get(id).image, .tiles = {4, 2}});
  }));
  EXPECT_TRUE(fails_with("tiles: must be", [&] { scene.add(Texture{.image = scene.get(id).image, .tiles = {0, 1}}); }));
}

}  // namespace
}  // namespace rushlight
