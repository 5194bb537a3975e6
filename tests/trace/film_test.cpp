// Pictures made in parts: ranges of samples, checkpoints and limits.
#include <atomic>

#include "rushlight/demos.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"
#include "trace/tracers.hpp"

namespace rushlight {
namespace {

class Films : public testing::Test {
 protected:
  Frame render(int samples, FilmOptions film = {}) {
    shot.samples = samples;
    shot.film = std::move(film);
    return shared_renderer(path_tracer).render_still(scene, shot);
  }
  testing::AssertionResult refuses(const char* name, std::string_view cause) {
    return fails_with(cause, [&] { render(4, {.start_from = {folder / name}}); });
  }

  Scene scene = on_tested_backend(make_demo("cornell").scene);
  Shot shot{.size = {20, 13}, .buffers = {"light", "error"}};
  ScratchFolder folder;
};

TEST_F(Films, RangesOfSamplesMergeIntoOneRunsPicture) {
  render(7, {.keep = folder / "a"});
  render(20, {.first_sample = 7, .keep = folder / "b"});
  const Frame whole = render(40), merged = render(40, {.start_from = {folder / "b", folder / "a"}});
  for (const char* buffer : {"light", "error"}) {
    const auto ours = merged.image(buffer).values<float>(), theirs = whole.image(buffer).values<float>();
    for (std::size_t index = 0; index < ours.size(); ++index)
      ASSERT_NEAR(ours[index], theirs[index], 1e-6f * (1 + theirs[index]));
  }
  EXPECT_EQ(render(1, {.start_from = {folder / "a", folder / "b"}}).stats().samples, 27);
  EXPECT_TRUE(refuses("b", "no film has all of samples 0 to 6"));
  EXPECT_TRUE(fails_with("in another film", [&] { render(4, {.start_from = {folder / "a", folder / "a"}}); }));
}

TEST_F(Films, ARenderStoppedAnywhereGoesOnToTheSameBits) {
  const Frame whole = render(37);
  // A GPU would take so small a picture in one wave. A limit that is never met makes it take passes, and it asks in
  // each.
  scene.settings().set("limit.noise", 1e-6);
  for (const int questions :
       tested_backend == std::string("cpu") ? std::array{0, 3, 11, 26, 40} : std::array{0, 2, 5, 8, 14}) {
    std::atomic<int> asked = 0;
    const Frame stopped = render(37, {.checkpoint = folder / "part", .stop = [&] { return asked++ >= questions; }});
    EXPECT_LT(stopped.stats().samples, 37);
    EXPECT_TRUE(same_bits(render(37, {.start_from = {folder / "part"}}).image("light"), whole.image("light")));
  }
}

TEST_F(Films, AStillThatAsksForMoreSamplesGoesOnToTheSameBitsUnlessTheSceneHasChanged) {
  Renderer& renderer = shared_renderer(path_tracer);
  double first_share = 0;
  const auto more = [&](int samples) {
    Shot longer = shot;
    longer.samples = samples;
    first_share = 0;
    longer.progress = [&](double share) { first_share = first_share > 0 ? first_share : share; };
    return renderer.render_still(scene, longer).image("light");
  };
  const Frame afresh = render(10);
  more(9);
  EXPECT_TRUE(same_bits(more(10), afresh.image("light")));
  EXPECT_GE(first_share, 0.9);
  scene.add(Object{.mesh = scene.add(Quad{}), .transform = {{0, 0.5, 0}}});
  const Image changed = more(11);
  EXPECT_TRUE(same_bits(changed, render(11).image("light")));
}

TEST_F(Films, AFilmOfAnotherPictureIsRefusedByName) {
  const std::pair<const char*, std::function<void()>> changes[] = {
      {"size is 20x13, not 21x13", [&] { shot.size.width = 21; }},
      {"camera",
       [&] {
         shot.camera = Camera::looking_at({0, 1, 9}, {});
       }},
      {"seed", [&] { shot.seed = 5; }},
      {"bounces", [&] { shot.bounces = 2; }},
      {"geometry",
       [&] {
         scene.set_transform(scene.objects()[0], {{0, 0.001, 0.002}});
       }},
      {"materials", [&] { scene.set(scene.materials()[0], matte(0.123f)); }},
      {"lights", [&] { scene.add(PointLight{}); }},
      {"environment", [&] { scene.settings().set("environment.color", "1,2,3"); }},
      {"fog", [&] { scene.settings().set("fog.density", 0.1); }}};
  for (const auto& [cause, change] : changes) {
    render(1, {.keep = folder / "a"});
    change();
    EXPECT_TRUE(refuses("a", cause));
  }
  render(1, {.keep = folder / "a"});
  scene.settings().set("tonemap", "agx");
  EXPECT_EQ(render(2, {.start_from = {folder / "a"}}).stats().samples, 2);
}

TEST_F(Films, ADamagedFilmIsRefusedByName) {
  render(1, {.keep = folder / "a"});
  const std::string good(as_text(read_file(folder / "a")));
  const auto with = [&](std::size_t place, char byte) { return std::string(good).replace(place, 1, 1, byte); };
  for (const auto& [bytes, cause] :
       {std::pair{with(5000, static_cast<char>(good[5000] ^ 1)), "bad: the film is damaged"},
        {good.substr(0, good.size() - 1), "damaged or cut short"},
        {good.substr(0, 20), "damaged or cut short"},
        {with(8, 9), "format is version 9"},
        {with(0, 'X'), "not a film"},
        {"", "empty"}}) {
    folder.write("bad", bytes);
    EXPECT_TRUE(refuses("bad", cause));
  }
}

TEST_F(Films, TheErrorIsTheStandardErrorOfTheMean) {
  // A glowing sheet that stops a quarter of the rays: each sample is 0 or 8.
  Stage stage;
  Material sheet = glowing(8);
  sheet.alpha = 0.25f;
  sheet.alpha_mode = AlphaMode::blend;
  stage.place(Quad{{90, 90}}, sheet);
  scene = std::move(stage);
  shot.camera = Camera::looking_at({0, 1, 0}, {});
  const Frame frame = render(256);
  const double error = 8 * std::sqrt(0.25 * 0.75 / 255);
  EXPECT_NEAR(mean_color(frame.image("error")).r, error, 1e-4);
  EXPECT_NEAR(frame.stats().noise, error / 2.2, 1e-4);

  // That noise is 0.15 at 111 samples, and passes end at multiples of 16.
  scene.settings().set("limit.noise", 0.15);
  EXPECT_EQ(render(1000).stats().samples, 112);
}

TEST_F(Films, ATimeLimitStillGivesEveryPixelASample) {
  scene.settings().set("limit.seconds", 1e-9);
  const Frame limited = render(1000);
  EXPECT_EQ(limited.stats().samples, 1);
  EXPECT_TRUE(same_bits(limited.image("light"), render(1).image("light")));
}

}  // namespace
}  // namespace rushlight
