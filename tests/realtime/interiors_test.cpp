// Small moving frames of whole rooms, with default settings, against stored pictures of the path tracer's.
// RUSHLIGHT_TRACE_REFERENCES=1 traces those anew, which a change to one of the scenes calls for.
#include <cstdlib>

#include "core/settings.hpp"
#include "demos/demos.hpp"
#include "image/flip.hpp"
#include "realtime/rig.hpp"
#include "support/options.hpp"
#include "view/develop.hpp"

namespace rushlight {
namespace {

struct Interior {
  const char* name;
  Demo (*make)();
  Camera camera;
  double most_flip, most_still_flip;
  double most_lost = 0.02;  ///< Or gained, as a share of the light.
};

void PrintTo(const Interior& interior, std::ostream* out) {
  *out << interior.name;
}

Demo room_lit_by_a_cube() {
  Demo demo = demos::emitter_room();
  demo.scene.settings().set("indirect", "on");
  return demo;
}

/// The file has it times this, so that sunlight fits in half floats.
constexpr float stored_scale = 1.0f / 16;

Image scaled(Image light, float factor) {
  const std::span<float> values = light.values<float>();
  for (std::size_t index = 0; index < values.size(); ++index) values[index] *= index % 4 < 3 ? factor : 1;
  return light;
}

Image reference_for(const Interior& interior, const Scene& scene, Shot shot) {
  const std::filesystem::path path =
      std::filesystem::path(PROJECT_FOLDER) / "tests/realtime/references" / (std::string(interior.name) + ".exr");
  if (std::getenv("RUSHLIGHT_TRACE_REFERENCES")) {
    shot.samples = 4096;
    write_image(path, scaled(Renderer(RendererKind::path).render_still(scene, shot).image("light"), stored_scale));
  }
  return scaled(read_image(path), 1 / stored_scale);
}

/// Over blocks of 6 pixels, so that a bright window cannot hide the rest.
double median_share(const Image& light, const Image& reference) {
  constexpr int side = 6;
  std::vector<double> shares;
  for (int y = 0; y + side <= light.height(); y += side) {
    for (int x = 0; x + side <= light.width(); x += side)
      shares.push_back(mean_red(light, {x, y}, {x + side, y + side}) /
                       mean_red(reference, {x, y}, {x + side, y + side}));
  }
  std::ranges::sort(shares);
  return shares[shares.size() / 2];
}

class Interiors : public testing::TestWithParam<Interior> {};
INSTANTIATE_TEST_SUITE_P(
    , Interiors,
    testing::Values(Interior{"room", demos::room,
                             Camera::looking_at({-0.2, 1.45, 2.5}, {0, 1.1, -1.5}, Perspective{0.96f}), 0.14, 0.11,
                             0.05},
                    Interior{"cube", room_lit_by_a_cube,
                             Camera::looking_at({-0.4, 1.55, 2.6}, {0, 0.85, -0.6}, Perspective{0.96f}), 0.068, 0.052},
                    Interior{"under_the_table", room_lit_by_a_cube,
                             Camera::looking_at({1.8, 0.5, 1.5}, {-1, 0.3, -1}, Perspective{0.8f}), 0.065, 0.047}),
    testing::PrintToStringParamName());

TEST_P(Interiors, AreCloseToThePathTracersStillAndMoving) {
  SKIP_WITHOUT(RUSHLIGHT_OPENEXR);
  const Interior& interior = GetParam();
  const Scene scene = interior.make().scene;
  Shot shot{{96, 54}, interior.camera, {"light"}};
  const Image reference = reference_for(interior, scene, shot);
  const SettingValues settings = values_of(scene.settings());
  const float exposure = meter(reference);
  const auto check = [&](const Image& light, double most_flip) {
    EXPECT_NEAR(median_share(light, reference), 1, interior.most_lost);
    EXPECT_LT(compare_images(develop(light, exposure, settings), develop(reference, exposure, settings)).flip,
              most_flip);
  };
  Renderer& renderer = shared_renderer(compute);
  check(renderer.render_still(scene, shot).image("light"), interior.most_still_flip);

  // A cut to a view that is turned aside, and from there a walk to the goal.
  constexpr int frames = 40;
  Image light;
  for (int left = frames; left >= 0; --left) {
    shot.camera = interior.camera;
    shot.camera->position.x += 0.008 * left;
    shot.camera->rotation = Rotation::about({0, 1, 0}, 0.006f * static_cast<float>(left)) * interior.camera.rotation;
    light = renderer.render_frame(scene, shot).image("light");
  }
  check(light, interior.most_flip);
}

}  // namespace
}  // namespace rushlight
