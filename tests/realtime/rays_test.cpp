// The trees that rays walk on the GPU.
#include <functional>

#include "realtime/rig.hpp"

namespace rushlight {
namespace {

TEST(Rays, MeetWhatTheTracerDoesAsTheSceneChanges) {
  Stage stage;
  Random random(8);
  std::vector<ObjectId> objects = scatter_shapes(stage, random, 150, 5);
  stage.add(DirectionalLight{});
  apply(with({{"indirect", "on"}}), stage);
  Shot shot{{64, 48}, Camera::looking_at({1, 2, 12}, {}), {"rays"}};
  stage.shot = shot;
  stage.shot.samples = 1;
  Renderer& renderer = shared_renderer(compute);
  for (int frame = 0; frame < 4; ++frame) {
    // The tracer's camera does not see back faces, which these rays do.
    for (const MaterialId id : stage.materials()) {
      Material material = stage.get(id);
      material.double_sided = true;
      stage.set(id, material);
    }
    const Image depths = renderer.render_frame(stage, shot).image("rays");
    EXPECT_GT(mean_color(depths).r, 2);
    // Its spheres are exact, too.
    EXPECT_LT(share_differing<float>(depths, stage.render(whitted, {"depth"}).image("depth"), 0.05), 0.005) << frame;
    for (int edit = 0; edit < 20; ++edit) {
      stage.set_transform(objects[random.below(150)], {random_point(random, 5), random_rotation(random)});
      stage.remove(std::exchange(objects[random.below(150)], scatter_shapes(stage, random, 1, 5)[0]));
    }
  }
}

TEST(Rays, PassThroughAPaneUntilItTurnsOpaque) {
  Stage stage;
  stage.add(DirectionalLight{});
  Material pane{.alpha_mode = AlphaMode::blend};
  pane.alpha = 0.5f;
  const MaterialId material = stage.add(pane);
  stage.add(Object{.mesh = stage.add(Quad{{9, 9}}), .material = material, .transform = {{0, 0, -2}, upright}});
  stage.place(Quad{{9, 9}}, matte(0.5f), {{0, 0, -3}, upright});
  apply(with({{"indirect", "on"}}), stage);
  Renderer& renderer = shared_renderer(compute);
  const auto depth = [&] {
    return red_at(renderer.render_frame(stage, {{8, 8}, Camera{}, {"rays"}}).image("rays"), 4, 4);
  };
  EXPECT_NEAR(depth(), 3, 1e-4);
  stage.set(material, matte(0.5f));
  EXPECT_NEAR(depth(), 2, 1e-4);
  stage.set(material, pane);
  EXPECT_NEAR(depth(), 3, 1e-4);
}

TEST(Rays, AMirrorShowsWhatIsOffScreenUnderALoneFlashlight) {
  // The beam is wide enough to light a wall beside the camera, which shows only in a mirror that is turned by 45°.
  Stage stage;
  stage.place(Quad{{0.4f, 0.4f}}, {.base_color = {1, 1, 1}, .metallic = 1, .roughness = 0},
              {{0, 0, -2}, Rotation::about({0, 1, 0}, pi / 4) * upright});
  stage.place(Box{{0.1f, 0.4f, 0.4f}}, matte(0.5f), {{2.05, 0, -2}});
  stage.add(SpotLight{.intensity = 100, .inner_angle = 1.2f, .outer_angle = 1.3f, .on_camera = true});
  apply(with({{"indirect", "on"}, {"reflections", "on"}}), stage);
  const Image light = shared_renderer(compute).render_still(stage, {{17, 17}, Camera{}, {"light"}}).image("light");
  const float wall = 0.5f / pi * 100 * std::sqrt(0.5f) / 8;
  // The wall is also given the little bounce light that the mirror has.
  EXPECT_NEAR(red_at(light, 8, 8), wall, 0.04f * wall);
}

/// Rings of one size but for their tubes, round a cut-out box and a ball, all with one transform.
struct NestedParts {
  Stage stage;
  MaterialId paint = stage.add(Material{.double_sided = true});
  ObjectId whole = stage.add(Object{.transform = {{}, Rotation::about({1, 0, 0}, 1)}});
  std::vector<ObjectId> parts;

  NestedParts() {
    add(Torus{2.6f, 0.2f, 24}, paint);
    add(Box{{2.5f, 2.5f, 2.5f}}, stage.add(chequered_mask(stage)));
    add(Sphere{1, 48}, stage.add(Material{.double_sided = true}));
    for (const float radius : {2.0f, 3.1f}) add(Torus{radius, 0.2f, 24}, paint);
    add(Box{{4, 2, 0.2f}}, paint);
    add(Box{{0.2f, 2.2f, 6.5f}}, paint);
    add(Cone{3.3f, 2.4f, 5}, stage.add(chequered_mask(stage)));
    add(Cone{3, 3, 3}, paint);
    add(Cone{2.9f, 3, 4}, stage.add(chequered_mask(stage)));
    stage.add(DirectionalLight{.direction = {-0.3f, -0.5f, -0.8f}});
    apply(with({{"indirect", "on"}}), stage);
    stage.shot = {.size = {64, 48}, .camera = Camera::looking_at({1, 2, 9}, {}), .buffers = {"rays"}, .samples = 1};
  }

  void add(const Shape& shape, MaterialId material) {
    parts.push_back(stage.add(Object{.mesh = stage.add(shape), .material = material, .parent = whole}));
  }
};

TEST(Rays, FollowThePartsOfAModelAsTheyMoveTogetherAndApart) {
  NestedParts model;
  Stage& stage = model.stage;
  const std::function<void()> edits[] = {
      [] {},
      [&] {
        stage.set_transform(model.whole, {{1, 0, 0}, Rotation::about({1, 1, 0}, 0.8f)});
      },
      [&] {
        stage.set_transform(model.parts[0], {{-4, 0, 0}});
      },
      [&] { stage.remove(model.parts[4]); },
      [&] {
        model.add(Box{{0.5f, 6, 0.5f}}, model.paint);
      },
      [&] {
        stage.set(stage.get(model.parts[5]).mesh, Box{{7, 0.5f, 0.5f}});
      },
      [&] { stage.set(stage.get(model.parts[7]).material, Material{.double_sided = true}); },
      [&] { stage.remove(model.parts[7]); },
      [&] { stage.remove(model.parts[2]); },
      [&] { stage.remove(model.parts[3]); },
  };
  const Shot shot = stage.shot;
  Renderer renderer;
  for (const auto& edit : edits) {
    edit();
    const Image depths = renderer.render_frame(stage, shot).image("rays");
    EXPECT_GT(mean_color(depths).r, 1);
    EXPECT_LT(share_differing<float>(depths, stage.render(whitted, {"depth"}).image("depth"), 0.05), 0.003)
        << &edit - edits;
  }
}

TEST(Rays, AStillIsTheSameWhetherPartsCameTogetherOrOneByOne) {
  const auto light = [](bool one_by_one) {
    NestedParts model;
    model.stage.shot.buffers = {"light"};
    Renderer renderer;
    // These lie in the same planes, so every ray that meets one meets all.
    for (const Color color : {Color{1, 0, 0}, Color{0, 1, 0}, Color{0, 0, 1}}) {
      if (one_by_one) renderer.render_frame(model.stage, model.stage.shot);
      model.add(Box{{3, 2.8f, 3}}, model.stage.add(Material{.base_color = color, .double_sided = true}));
    }
    return renderer.render_still(model.stage, model.stage.shot).image("light");
  };
  EXPECT_EQ(share_differing<float>(light(true), light(false)), 0);
}

}  // namespace
}  // namespace rushlight
