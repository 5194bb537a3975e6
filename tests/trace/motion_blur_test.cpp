// What an open shutter does in the ray tracers. tests/python/test_motion.py has the labels of motion, and real time.
#include "rushlight/demos.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"
#include "trace/tracers.hpp"

namespace rushlight {
namespace {

TEST_P(BothTracers, AStreakIsAsLongAsTheWayGoneAndKeepsItsLight) {
  // A pixel is 0.1 m. The bar is 4 wide, and passes 12 in the half of the step for which the shutter is open.
  Stage stage;
  const ObjectId bar = stage.place(Box{{0.4f, 9, 0.1f}}, glowing(1));
  stage.shot.camera = stage.shot.next_camera = Camera::looking_at({0, 0, 4}, {0, 0, 0}, Orthographic{.height = 2.4f});
  stage.shot.camera->shutter = 0.05;
  stage.shot.next_seconds = 0.1;
  stage.set_transform(bar, {.position = {1.6, 0, 0}});
  const auto next = stage.snapshot();
  stage.set_transform(bar, {});
  stage.shot.next_scene = next.get();
  stage.shot.next_camera->position.x = -0.8;

  const Frame frame = stage.render(GetParam(), {"light", "id"});
  float sum = 0;
  for (int x = 0; x < 32; ++x) {
    const float away = std::abs(static_cast<float>(x) - 15.5f);
    float column = 0;
    for (int y = 0; y < 24; ++y) column += color_at(frame.image("light"), x, y).r / 24;
    EXPECT_NEAR(column, std::clamp(8 - away, 0.0f, 4.0f) / 12, 0.03) << x;
    EXPECT_EQ(frame.image("id").values<std::uint32_t>()[x] != 0, away < 2) << x;
    sum += column;
  }
  EXPECT_NEAR(sum, 4, 0.04);
}

TEST(BlurredFilms, TheyResumeAndMergeToOneRunsPictureButNotUnderAnotherShutter) {
  Scene scene = on_tested_backend(make_demo("cornell").scene);
  const ScratchFolder folder;
  Shot shot{.size = {20, 13}, .buffers = {"light", "error"}, .next_seconds = 0.1};
  shot.camera = shot.next_camera = framing_camera(scene, shot.size);
  shot.camera->shutter = 0.1;
  shot.next_camera->position.x += 0.5;
  const auto render = [&](int samples, FilmOptions film) {
    shot.samples = samples;
    shot.film = std::move(film);
    return shared_renderer(path_tracer).render_still(scene, shot).image("light");
  };
  const Image whole = render(12, {});
  render(5, {.keep = folder / "a"});
  render(7, {.first_sample = 5, .keep = folder / "b"});
  for (const Image& joined :
       {render(12, {.start_from = {folder / "a"}}), render(12, {.start_from = {folder / "a", folder / "b"}})}) {
    for (std::size_t at = 0; at < whole.values<float>().size(); ++at)
      ASSERT_NEAR(joined.values<float>()[at], whole.values<float>()[at], 1e-4f * whole.values<float>()[at]);
  }
  for (const double shutter : {0.0, 0.05}) {
    shot.camera->shutter = shutter;
    EXPECT_TRUE(fails_with("camera", [&] { render(12, {.start_from = {folder / "a"}}); }));
  }
}

}  // namespace
}  // namespace rushlight
