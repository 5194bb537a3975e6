// Drawing fewer pixels than the picture has.
#include "realtime/rig.hpp"
#include "realtime/upscaling/resolution.hpp"
#include "rushlight/views.hpp"

namespace rushlight {
namespace {

const RendererChoice halved = with({{"antialiasing", "taa"}, {"resolution.scale", "0.5"}, {"exposure", "0"}});

/// With no shadow it lights nothing, which spares the shaders of sampled light.
ObjectId place_sign(Stage& stage, const Quad& quad, const Material& material, const Transform& transform) {
  return stage.add(Object{.mesh = stage.add(quad),
                          .material = stage.add(material),
                          .transform = transform,
                          .cast_shadows = CastShadows::disabled});
}

/// A wall of upright stripes of 0 and 1, two pixels wide, from the picture's left edge to a quarter into pixel 24.
struct StripedWall : Stage {
  explicit StripedWall(bool is_unlit = false) {
    Image stripes({64, 64}, 4, PixelType::uint8);
    for (int i = 0; i < 4 * 64 * 64; ++i) stripes.values<std::uint8_t>()[i] = i % 4 == 3 || i / 16 % 2 == 0 ? 255 : 0;
    const TextureId texture = add(Texture{.image = stripes});
    Material material = is_unlit ? Material{.base_color = {1, 1, 1}, .unlit = true} : glowing({1, 1, 1});
    (is_unlit ? material.base_color_map : material.emission_map).texture = texture;
    place_sign(*this, Quad{{32, 32}}, material, {{}, upright});
    cover = place(Quad{{16, 32}}, glowing({}), {{16.25, 0, 1}, upright});
    apply(halved, *this);
    shot = {{32, 16}, Camera::looking_at({0, 0, 5}, {}, Orthographic{16}), {"light"}};
  }

  /// The bright stripes' light less the dark ones', where stripes begin at `first`.
  static float contrast(const Frame& frame, int first = 0) {
    float sum = 0;
    for (int x = 4; x < 20; ++x)
      sum += mean_red(frame.image("light"), {x, 4}, {x + 1, 12}) * ((x - first) % 4 < 2 ? 1 : -1);
    return sum / 8;
  }

  ObjectId cover;
};

TEST(Scale, AStillShowsWhatIsFinerThanTheDrawnPixels) {
  for (const bool is_unlit : {false, true}) {
    StripedWall wall(is_unlit);
    const Frame still = shared_renderer(halved).render_still(wall, wall.shot);
    EXPECT_EQ(still.stats().resolution_scale, 0.5);
    // A box of one drawn pixel would leave a half on average, and a texture filtered for that pixel less.
    EXPECT_GT(wall.contrast(still), 0.7f);
    EXPECT_NEAR(mean_red(still.image("light"), {4, 4}, {20, 12}), 0.5f, 0.01f);
    EXPECT_NEAR(red_at(still.image("light"), 24, 8), 0.25f, 0.08f);
    EXPECT_LT(red_at(still.image("light"), 25, 8), 0.01f);
  }
}

TEST(Scale, ASequenceGathersDetailThatFollowsTheCameraAndLeavesNoTrail) {
  StripedWall wall;
  Renderer& renderer = shared_renderer(halved);
  wall.shot.view = 25;
  for (int frame = 0; frame < 24; ++frame) renderer.render_frame(wall, wall.shot);
  EXPECT_GT(wall.contrast(renderer.render_frame(wall, wall.shot)), 0.65f);
  wall.shot.camera->position.x -= 1;
  EXPECT_GT(wall.contrast(renderer.render_frame(wall, wall.shot), 1), 0.55f);
  wall.set_transform(wall.cover, {{0, 0, 1}, upright});
  EXPECT_LT(mean_red(renderer.render_frame(wall, wall.shot).image("light"), {13, 0}, {21, 16}), 0.01f);
}

TEST(Scale, LabelsAndBackdropsAreThoseOfThePictureAtFullSize) {
  Stage stage;
  Random random(5);
  scatter_shapes(stage, random, 4, 1);
  apply(halved, stage);
  stage.settings().set("background.picture", "#336699");
  const Shot shot{{33, 23}, Camera::looking_at({0, 1, 9}, {}), {"picture", "depth", "id"}};
  const Frame scaled = shared_renderer(halved).render_still(stage, shot);
  stage.settings().set("resolution.scale", 1);
  const Frame whole = shared_renderer(halved).render_still(stage, shot);
  ASSERT_EQ(scaled.image().size(), shot.size);
  EXPECT_EQ(share_differing<float>(scaled.image("depth"), whole.image("depth")), 0);
  EXPECT_EQ(share_differing<std::uint32_t>(scaled.image("id"), whole.image("id")), 0);
  EXPECT_TRUE(std::ranges::equal(scaled.image().values<std::uint8_t>().first(4), std::array{0x33, 0x66, 0x99, 0xff}));
}

TEST(Scale, LensesAndBatchesKeepTheirLightInPlace) {
  Stage stage;
  place_sign(stage, Quad{{1000, 1000}}, glowing({2, 2, 2}), {{0, -1, 0}});
  apply(halved, stage);
  const std::array views{Viewpoint{.camera = {.lens = Equirectangular{}}}, Viewpoint{}, Viewpoint{}};
  const Frames frames = shared_renderer(halved).render_views(stage, {{32, 16}, {}, {"light"}}, views, {0.01f});
  for (std::size_t view = 0; view < views.size(); ++view) {
    const Frame frame = frames[view];
    EXPECT_EQ(frame.stats().resolution_scale, 0.5);
    EXPECT_NEAR(mean_red(frame.image("light"), {0, 12}, {32, 16}), 2, 0.01) << view;
    EXPECT_NEAR(mean_red(frame.image("light"), {0, 0}, {32, 4}), 0, 0.01) << view;
  }
}

TEST(Scale, ATargetThatNoGpuCanMeetHalvesItAndKeepsTheDetail) {
  StripedWall wall;
  wall.settings().set("resolution.scale", 1);
  wall.settings().set("resolution.target_ms", 1e-6);
  Renderer& renderer = shared_renderer(halved);
  Frame frame = renderer.render_still(wall, wall.shot);
  EXPECT_EQ(frame.stats().resolution_scale, 1);
  for (int count = 0; count < 12 && frame.stats().resolution_scale == 1; ++count)
    frame = renderer.render_frame(wall, wall.shot);
  EXPECT_EQ(frame.stats().resolution_scale, 0.5);
  EXPECT_GT(wall.contrast(frame), 0.65f);
  wall.settings().set("resolution.target_ms", 0);
  EXPECT_EQ(renderer.render_frame(wall, wall.shot).stats().resolution_scale, 1);
}

TEST(Scale, ItsStepsSettleUnderTheTargetAndComeBack) {
  realtime::ResolutionSteps steps;
  Random random(1);
  // A frame takes 2 ms and some for its pixels, give or take 3%, and every twentieth hitches.
  const auto count_moves = [&](double pixel_ms) {
    int moves = 0;
    for (int frame = 0; frame < 600; ++frame) {
      const double share = steps.share();
      steps.add_time(frame % 20 == 0 ? 100 : (2 + pixel_ms * share * share) * random.between(0.97f, 1.03f), 10);
      moves += steps.share() != share;
    }
    return moves;
  };
  EXPECT_LE(count_moves(20), 3);
  EXPECT_LE(steps.share(), std::sqrt(8.0 / 20));
  EXPECT_GT(steps.share(), 0.85 * std::sqrt(8.0 / 20));
  EXPECT_EQ(count_moves(20), 0);
  EXPECT_LE(count_moves(4), 3);
  EXPECT_EQ(steps.share(), 1);
}

}  // namespace
}  // namespace rushlight
