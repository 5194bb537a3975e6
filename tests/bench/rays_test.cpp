// The rays that `bench rays` times.
#include <map>

#include "benchmarks.hpp"
#include "realtime/rig.hpp"

namespace rushlight::bench {
namespace {

TEST(BenchRays, HitACanopyAsOftenAsItsFormFactorSays) {
  const auto make_scene = [] {
    Stage stage = Stage::matte_floor(0.5f);
    stage.place(Quad{{2, 2}}, chequered_mask(stage), {{0, 1, 0}});
    stage.add(PointLight{.position = {0.2, 0.5, 0}});
    return Demo{std::move(stage)};
  };
  std::map<std::string, double> figures;
  rays({.model = make_scene,
        .camera = Camera::looking_at({0, 0.5, 0.1}, {}, Orthographic{0.01f}),
        .size = Size{101, 99}},
       [&](const Case& result) {
         for (const auto& [name, value] : result.figures) figures[result.name + " " + name] = value;
       });

  // From a point to a square that is twice as wide as it is high above it. Its holes count as solid.
  const double form_factor = 4 / (pi * std::sqrt(2.0)) * std::atan(1 / std::sqrt(2.0));
  EXPECT_EQ(figures.at("rays/camera mrays"), 101 * 99 / 1e6);
  EXPECT_EQ(figures.at("rays/camera hit_percent"), 100);
  EXPECT_NEAR(figures.at("rays/diffuse-1 hit_percent"), 100 * form_factor, 1.5);
  EXPECT_NEAR(figures.at("rays/diffuse-2 mrays") / figures.at("rays/camera mrays"), form_factor, 0.015);
  EXPECT_NEAR(figures.at("rays/shadow-1 hit_percent"), 50 * form_factor, 1.5) << "half go to the lamp";
  for (const auto& [name, value] : figures) EXPECT_TRUE(!name.ends_with("disagree_percent") || value < 0.05) << name;
}

}  // namespace
}  // namespace rushlight::bench
