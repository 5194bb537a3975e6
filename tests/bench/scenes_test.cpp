// The scenes of the benchmarks of many lights are what they claim to be.
#include <map>

#include "demos/chequerboard.hpp"
#include "demos/demos.hpp"
#include "frames.hpp"
#include "support/stage.hpp"

namespace rushlight::bench {
namespace {

TEST(City, HasAHundredThousandLightsThatCastShadows) {
  const Demo demo = make_demo("city");
  const Scene& scene = demo.scene;
  std::size_t lamps = 0, glowing_triangles = 0;
  for (const LightId id : scene.lights())
    lamps += std::visit([](const auto& light) { return light.cast_shadows ? 1 : 0; }, scene.get(id));
  for (const ObjectId id : scene.objects()) {
    const Object& object = scene.get(id);
    if (object.cast_shadows != CastShadows::disabled && scene.get(object.material).emission != Color{})
      glowing_triangles += scene.get(object.mesh).indices.size() / 3;
  }
  RecordProperty("lamps", std::to_string(lamps));
  RecordProperty("panels", std::to_string(glowing_triangles / 2));
  EXPECT_GE(lamps + glowing_triangles / 2, 100'000u) << "a window of two triangles is one light";
}

TEST(City, IsFlownFromTheStreetToAboveTheRoofsWhileNoCarsMeet) {
  Demo demo = make_demo("city");
  EXPECT_LT(camera_of(demo.scene, {}).position.y, 2);
  std::vector<ObjectId> vehicles;
  for (const ObjectId id : demo.scene.objects()) {
    const Object& object = demo.scene.get(id);
    if (object.cast_shadows == CastShadows::dynamic_caster && !object.parent) vehicles.push_back(id);
  }
  ASSERT_GT(vehicles.size(), 200u);
  constexpr int steps_in_second = 8;
  for (int step = 0; step <= demos::city_flight_seconds * steps_in_second; ++step) {
    go_to(demo, static_cast<double>(step) / steps_in_second);
    std::vector<dvec3> places{to_glm(camera_of(demo.scene, {}).position)};
    for (const ObjectId id : vehicles) {
      const dvec3 place = to_glm(demo.scene.get(id).transform.position);
      const auto is_near = [&](dvec3 other) { return glm::distance(place, other) < 2.2; };
      ASSERT_TRUE(std::ranges::none_of(places, is_near)) << "at step " << step;
      places.push_back(place);
    }
  }
  EXPECT_GT(camera_of(demo.scene, {}).position.y, 100);
}

TEST(Chequerboard, KnowsWhichFloorARayReaches) {
  const demos::Chequerboard board{4};
  EXPECT_EQ(board.build().lights().size(), 8u);
  EXPECT_EQ(board.floor_reached({-6, 10, 2}, {0, -1, 0}), ivec2(0, 2));
  EXPECT_FALSE(board.floor_reached({0.05, 10, 2}, {0, -1, 0})) << "the top of a wall";
  EXPECT_FALSE(board.floor_reached({-8, 10, 2}, {1, -1, 0})) << "it meets a wall 2 m up";
  EXPECT_FALSE(board.floor_reached({10, 10, 2}, {0, -1, 0})) << "off the board";
}

TEST(Chequerboard, FindsTheLeakOfLampsWithoutShadows) {
  std::map<std::string, double> figures;
  const Options options{
      .size = Size{64, 36}, .frames = 1, .apply_settings = turn_effects_off, .only_case = "128/close", .samples = 16};
  int cases = 0;
  chequerboard(options, [&](const Case& result) {
    ++cases;
    for (const auto& [name, value] : result.figures) figures[name] = value;
  });
  ASSERT_EQ(cases, 1);
  // Without shadows, a lamp at height h gives a floor h / r³ for each candela. Here is its sum over the board, on the
  // middle 2.4 m of two rooms' floors.
  const demos::Chequerboard board;
  const auto light_in = [&](ivec2 room, bool own_lamp_only) {
    double sum = 0;
    for (int point = 0; point < 25; ++point) {
      const dvec3 floor = board.middle_of(room) + 0.48 * dvec3(ivec3(point % 5 - 2, 0, point / 5 - 2));
      for (int index = 0; index < board.side * board.side; ++index) {
        const ivec2 other(index % board.side, index / board.side);
        if (!demos::Chequerboard::is_lit(other) || (own_lamp_only && other != room)) continue;
        sum += 2.2 / std::pow(glm::distance(floor, board.middle_of(other) + dvec3(0, 2.2, 0)), 3);
      }
    }
    return sum;
  };
  const double lit = light_in({8, 8}, false);
  for (const std::string prefix : {"", "still_"}) {
    EXPECT_NEAR(figures.at(prefix + "leak_percent"), 100 * light_in({8, 7}, false) / lit, 4);
    EXPECT_NEAR(figures.at(prefix + "lit_percent"), 100 * lit / light_in({8, 8}, true), 8);
  }
}

}  // namespace
}  // namespace rushlight::bench
