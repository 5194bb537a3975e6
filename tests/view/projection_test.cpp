#include "view/projection.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "rushlight/picker.hpp"
#include "rushlight/renderer.hpp"
#include "scene/scene_data.hpp"
#include "support/errors.hpp"
#include "support/geometry.hpp"

namespace rushlight {
namespace {

Projection projection_of(const Camera& camera, Size size = {200, 100}) {
  return make_projection(SceneData::of(Scene()), camera, size);
}

Matrix as_matrix(const glm::dmat4& matrix) {
  return std::bit_cast<Matrix>(matrix);
}

TEST(Projection, TheFieldOfViewSpansThePicturesHeight) {
  const Projection view = projection_of(Camera::looking_at({1e7, 0, 0}, {1e7 + 1, 0, 0}, Perspective{pi / 2}));
  EXPECT_TRUE(is_near(view.project({1e7 + 3, 3, 0}), {100, 0, 3}, 1e-4));
  EXPECT_TRUE(is_near(view.project({1e7 + 3, 0, 6}), {200, 50, 3}, 1e-4));
}

TEST(Projection, AnOrthographicViewIsAsHighAtAnyDepth) {
  const Projection view = projection_of({.lens = Orthographic{4}});
  for (const double depth : {1, 100}) EXPECT_TRUE(is_near(view.project({-4, -2, -depth}), {0, 100, depth}));
}

TEST(Projection, ACalibratedCameraFollowsOpenCvAtAnySize) {
  const Camera camera{.lens = Calibrated{500, 400, 310, 250, {640, 480}}};
  const dvec2 opencv(500 * 0.2 / 2 + 310, 400 * -0.1 / 2 + 250);
  EXPECT_TRUE(is_near(projection_of(camera, {640, 480}).project({0.2, 0.1, -2}), {opencv + 0.5, 2}));
  EXPECT_TRUE(is_near(projection_of(camera, {320, 240}).project({0.2, 0.1, -2}), {(opencv + 0.5) / 2.0, 2}));
}

TEST(Projection, APickGoesThroughAWideLens) {
  Scene scene;
  const MaterialId walls = scene.add(Material{.double_sided = true});
  scene.add(Object{.mesh = scene.add(Box{{4, 4, 4}}), .material = walls});
  Picker picker;
  const auto pick = [&](const Lens& lens, Vec2 pixel) { return picker.pick(scene, {.lens = lens}, {360, 180}, pixel); };
  const dvec3 behind_to_the_right(2, 0, 2 * std::tan(pi / 6));
  EXPECT_TRUE(is_near(to_glm(pick(Equirectangular{}, {180 + 120, 90}).value().position), behind_to_the_right, 1e-4));
  const Calibrated fisheye{.fx = 90 / pi, .fy = 90 / pi, .cx = 179.5, .cy = 89.5, .fisheye = true};
  EXPECT_TRUE(is_near(to_glm(pick(fisheye, {180 + 60, 90}).value().position), behind_to_the_right, 1e-4));
  EXPECT_FALSE(pick(fisheye, {180 + 91, 90}));
}

TEST(Projection, AHostsMatricesPutPointsWhereTheHostWould) {
  const glm::dmat4 right = glm::lookAtRH(dvec3(1, 2, 9), dvec3(0), dvec3(0.2, 1, 0));
  const glm::dmat4 left = glm::lookAtLH(dvec3(1, 2, 9), dvec3(0), dvec3(0.2, 1, 0));
  const glm::dmat4 flip = glm::scale(glm::dmat4(1), {1, -1, 1});
  const std::vector<std::tuple<glm::dmat4, glm::dmat4, DepthRange, bool>> hosts{
      {right, glm::frustumRH_NO(-0.1, 0.3, -0.2, 0.1, 0.5, 50.0), DepthRange::minus_one_to_one, false},
      {left, glm::perspectiveLH_ZO(1.0, 2.0, 0.5, 50.0), DepthRange::zero_to_one, false},
      {right, flip * glm::perspectiveRH_ZO(1.0, 2.0, 50.0, 0.5), DepthRange::one_to_zero, true},
      {right, glm::orthoRH_NO(-1.0, 3.0, -2.0, 1.0, 0.5, 50.0), DepthRange::minus_one_to_one, false},
      {left, glm::orthoLH_ZO(-1.0, 3.0, -2.0, 1.0, 0.5, 50.0), DepthRange::zero_to_one, true}};
  Random random(1);
  for (const auto& [to_eye, to_clip, depths, y_down] : hosts) {
    const Projection view =
        projection_of({.lens = HostMatrices{as_matrix(to_eye), as_matrix(to_clip), depths, y_down}});
    EXPECT_NEAR(view.near_plane, 0.5, 1e-9);
    for (int i = 0; i < 10; ++i) {
      const dvec3 point = random_point(random, -2, 2);
      const dvec4 eye = to_eye * dvec4(point, 1), clip = to_clip * eye;
      const dvec2 pixel = dvec2(100, 50) + dvec2(100, y_down ? 50 : -50) * dvec2(clip) / clip.w;
      EXPECT_TRUE(is_near(view.project(point), {pixel, std::abs(eye.z)}));
      const auto [origin, direction, exists] = view.ray_through(pixel);
      EXPECT_TRUE(is_near(origin + direction * std::abs(eye.z), point));
    }
  }
}

TEST(Projection, MatricesInAnotherConventionAreRefused) {
  const glm::dmat4 usual = glm::perspectiveRH_ZO(1.0, 2.0, 0.5, 50.0);
  EXPECT_TRUE(fails_with("where depth_range says", [&] {
    projection_of({.lens = HostMatrices{.projection = as_matrix(usual), .depth_range = DepthRange::one_to_zero}});
  }));
  const glm::dmat4 by_rows = glm::transpose(glm::translate(glm::dmat4(1), {1, 2, 3}));
  EXPECT_TRUE(fails_with("row by row", [&] {
    projection_of({.lens = HostMatrices{as_matrix(by_rows), as_matrix(usual)}});
  }));
}

TEST(Projection, ACameraRidesItsParentAndIgnoresItsScale) {
  Scene scene;
  const ObjectId rig = scene.add(Object{.transform = {{0, 5, 0}, Rotation::about({0, 1, 0}, pi), {7, 2, 3}}});
  const Projection view =
      make_projection(SceneData::of(scene), {.lens = Perspective{pi / 2}, .parent = rig}, {100, 100});
  EXPECT_TRUE(is_near(view.project({1, 6, 2}), {25, 25, 2}, 1e-4));
}

TEST(Framing, AModelOfAnySizeFillsThePictureAndFitsInIt) {
  for (const float side : {1e-3f, 1.0f, 5e3f}) {
    for (const Size size : {Size{200, 100}, Size{100, 300}}) {
      Scene scene;
      scene.add(Object{scene.add(Shape(Box{{side, 2 * side, side}})), {}, {{1e4, 0, 0}}});
      const Projection view = projection_of(framing_camera(scene, size), size);
      Aabb seen;
      for (const Vec3 corner : scene.get(scene.meshes()[0]).positions) {
        seen.grow(view.project(dvec3(to_glm(corner)) + dvec3(1e4, 0, 0)) / dvec3(size.width, size.height, 1));
      }
      EXPECT_GT(std::min(seen.min.x, seen.min.y), 0);
      EXPECT_LT(std::max(seen.max.x, seen.max.y), 1);
      EXPECT_GT(std::max(seen.half_size().x, seen.half_size().y), 0.42);
      EXPECT_GT(seen.min.z, view.near_plane);
    }
  }
}

}  // namespace
}  // namespace rushlight
