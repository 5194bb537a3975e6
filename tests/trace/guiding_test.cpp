// Guided samples against closed forms. A tiny picture has a guide only from a late sample on, so these start there.
#include <atomic>

#include "core/math.hpp"
#include "support/scratch_folder.hpp"
#include "trace/tracers.hpp"

namespace rushlight {
namespace {

constexpr Size picture{16, 16};
/// The first that has a guide, at that size.
constexpr int guided_sample = 256;

Image light_of(Stage& stage, int first_sample, int samples = 64) {
  stage.shot.size = picture;
  stage.shot.film.first_sample = first_sample;
  stage.shot.samples = samples;
  return stage.render(path_tracer).image("light");
}

double mean_square_error(const Image& light, double expected) {
  double sum = 0;
  for (int y = 0; y < light.height(); ++y) {
    for (int x = 0; x < light.width(); ++x) sum += std::pow(color_at(light, x, y).g - expected, 2);
  }
  return sum / (light.width() * light.height());
}

/// The middle of a grey floor, in a nearly black room with a skylight of 1 m² that is 4 m above it.
Stage room_with_skylight() {
  Stage stage = Stage::matte_floor(0.5f);
  stage.settings().set("environment.color", "1,1,1");
  const Material wall = matte(0.0001f);
  for (const double side : {-1.0, 1.0}) {
    stage.place(Box{{1, 4, 6}}, wall, {{3 * side, 2, 0}});
    stage.place(Box{{6, 4, 1}}, wall, {{0, 2, 3 * side}});
    stage.place(Quad{{3, 7}}, wall, {{2 * side, 4, 0}});
    stage.place(Quad{{1, 3}}, wall, {{0, 4, 2 * side}});
  }
  stage.shot.camera = Camera::looking_at({0, 1, 1}, {}, Orthographic{0.02f});
  return stage;
}

/// Half the form factor of a square, seen from under its middle.
const double skylit_floor = 0.5 * 4 / pi / std::sqrt(65) * std::atan(1 / std::sqrt(65));

TEST(Guiding, FindsASkylightAndKeepsItsLight) {
  Stage stage = room_with_skylight();
  const Image plain = light_of(stage, 0, 256), guided = light_of(stage, guided_sample, 256);
  EXPECT_NEAR(mean_color(guided).g / skylit_floor, 1, 0.015);
  EXPECT_LT(mean_square_error(guided, skylit_floor), mean_square_error(plain, skylit_floor) / 2);
}

TEST(Guiding, KeepsTheLightOfAGlazedSkylight) {
  Stage stage = room_with_skylight();
  stage.place(Quad{{2, 2}}, {.base_color = {1, 0.5f, 1}, .roughness = 0, .transmission = 1}, {{0, 4.1, 0}});
  EXPECT_NEAR(mean_color(light_of(stage, guided_sample, 256)).g / skylit_floor, 0.5, 0.01);
}

/// Every point of a sphere sends as much light to every other, so what has bounced is the same all over it. This one
/// has a point of pi candela near its wall, and the camera sees the far side.
Stage integrating_sphere() {
  Stage stage;
  stage.place(Sphere{1}, {.base_color = {0.5f, 0.5f, 0.5f}, .double_sided = true, .specular = 0});
  stage.add(PointLight{.position = {0, 0, 0.8}, .intensity = pi});
  stage.shot.camera = Camera::looking_at({0, 0.3, 0}, {0, 0, -1}, Orthographic{0.02f});
  stage.shot.bounces = 20;
  return stage;
}

TEST(Guiding, FindsTheBrightSpotInAnIntegratingSphereAndKeepsItsLight) {
  const double expected = 0.5 * (1 / (1.8 * 1.8) + 1);
  Stage stage = integrating_sphere();
  const Image plain = light_of(stage, 0), guided = light_of(stage, guided_sample);
  EXPECT_NEAR(mean_color(guided).g / expected, 1, 0.015);
  EXPECT_LT(mean_square_error(guided, expected), mean_square_error(plain, expected) / 1.5);
}

TEST(Guiding, EachBounceInAGlowingRoomStillAddsATermOfTheSeries) {
  Stage stage;
  stage.place(Box{{8, 8, 8}},
              {.base_color = {0.5f, 0.5f, 0.5f}, .emission = {1, 1, 1}, .double_sided = true, .specular = 0});
  stage.shot.camera = Camera::looking_at({0, 0, 1}, {});
  stage.shot.bounces = 30;
  EXPECT_NEAR(mean_color(light_of(stage, guided_sample)).g, 2, 0.01);
}

TEST(Guiding, NoThreadCountOrPauseChangesABit) {
  // The guide comes in the middle of a pass.
  constexpr int first = guided_sample - 3, samples = 9;
  Stage stage = integrating_sphere();
  const auto render = [&](int threads, FilmOptions film) {
    Shot shot = stage.shot;
    shot.size = picture, shot.samples = samples, shot.threads = threads, shot.buffers = {"light"};
    shot.film = std::move(film);
    shot.film.first_sample = first;
    return Renderer(RendererKind::path).render_still(stage, shot);
  };
  stage.settings().set("tracer.backend", tested_backend);
  const Image whole = render(1, {}).image("light");
  const ScratchFolder folder;
  // On either back end, this stops it while it trains, or just before.
  std::atomic<int> asked = 0;
  const int questions = std::string_view(tested_backend) == "cpu" ? 20 : 4;
  const Frame stopped = render(2, {.checkpoint = folder / "part", .stop = [&] { return asked++ >= questions; }});
  EXPECT_EQ(stopped.stats().samples, 3);
  EXPECT_TRUE(same_bits(render(2, {.start_from = {folder / "part"}}).image("light"), whole));
}

}  // namespace
}  // namespace rushlight
