// Each sampler against the density that it claims, by Pearson's chi-square test.
#include "optics/phase.h"
#include "support/geometry.hpp"
#include "trace/integrators/direct_light.hpp"
#include "trace/tracers.hpp"

namespace rushlight::trace {
namespace {

using Draw = std::function<std::optional<vec3>(vec2)>;

/// Chi-square is within five standard deviations of its mean, over the cells that expect at least 10.
testing::AssertionResult counts_fit(std::span<const double> seen, std::span<const double> expected) {
  double chi_square = 0, cells = 0, rare_seen = 0, rare_expected = 0;
  for (std::size_t cell = 0; cell < seen.size(); ++cell) {
    if (expected[cell] < 10) {
      rare_seen += seen[cell];
      rare_expected += expected[cell];
    } else {
      chi_square += std::pow(seen[cell] - expected[cell], 2) / expected[cell];
      ++cells;
    }
  }
  chi_square += std::pow(rare_seen - rare_expected, 2) / std::max(rare_expected, 10.0);
  return testing::AssertionResult(cells > 4 && chi_square < cells + 5 * std::sqrt(2 * cells))
         << "chi-square is " << chi_square << " over " << cells << " cells";
}

/// The cells are equal parts of the sphere. A draw may be lost, if the density leaves room for that.
testing::AssertionResult follows(const Draw& draw, const std::function<float(vec3)>& density) {
  constexpr int side = 12, fine = 24, draws = 12'000;
  std::vector<double> seen(std::size_t{side} * side), expected(seen.size());
  for (int row = 0; row < side * fine; ++row) {
    const float z = 2 * (static_cast<float>(row) + 0.5f) / (side * fine) - 1, level = std::sqrt(1 - z * z);
    for (int column = 0; column < side * fine; ++column) {
      const float angle = 2 * pi * (static_cast<float>(column) + 0.5f) / (side * fine) - pi;
      expected[row / fine * side + column / fine] +=
          density({level * std::cos(angle), level * std::sin(angle), z}) * draws * 4 * pi / (side * fine * side * fine);
    }
  }
  Random random(3);
  for (int index = 0; index < draws; ++index) {
    const std::optional<vec3> way = draw({random.between(0, 1), random.between(0, 1)});
    if (!way) continue;
    const ivec2 cell =
        glm::clamp(ivec2(vec2(std::atan2(way->y, way->x) / pi + 1, way->z + 1) * (side / 2.0f)), 0, side - 1);
    ++seen[cell.y * side + cell.x];
  }
  return counts_fit(seen, expected);
}

TEST(Sampling, TheTestRejectsAWrongDensity) {
  EXPECT_FALSE(follows(sample_cosine, [](vec3 way) { return way.z > 0 ? 1.25f * std::pow(way.z, 1.5f) / pi : 0; }));
}

TEST(Sampling, CosineAndCone) {
  EXPECT_TRUE(follows(sample_cosine, [](vec3 way) { return std::max(way.z, 0.0f) / pi; }));
  EXPECT_TRUE(follows([](vec2 u) { return sample_cone(u, 0.5f); }, [](vec3 way) { return way.z > 0.5f ? 1 / pi : 0; }));
}

TEST(Sampling, HenyeyGreenstein) {
  for (const float g : {-0.4f, 0.0f, 1e-5f, 0.7f}) {
    EXPECT_TRUE(follows([&](vec2 u) { return sample_henyey_greenstein(u, g); },
                        [&](vec3 way) { return optics::henyey_greenstein(way.z, g); }))
        << g;
  }
}

TEST(Sampling, EachRoughLobe) {
  const Material material = solid_glass();
  for (const auto& [lobe, eta] : {std::pair{Lobe::diffuse, 1.0f},
                                  {Lobe::specular, 1.0f},
                                  {Lobe::clearcoat, 1.0f},
                                  {Lobe::transmission, 1.0f},
                                  {Lobe::transmission, 1.5f},
                                  {Lobe::transmission, 1 / 1.5f}}) {
    const PreparedMaterial finish{.source = &material, .bounds_volume = eta != 1};
    const vec3 up(0, 0, 1);
    const Surface surface{.to_eye = {0.8f, 0, 0.6f},
                          .geometric_normal = up,
                          .normal = up,
                          .clearcoat_normal = up,
                          .material = &finish,
                          .reflectance = {vec3(0.8f), 0, vec3(0.04f), 1, 0.8f, 0.5f},
                          .clearcoat = 1,
                          .clearcoat_roughness = 0.6f};
    const Bsdf bsdf(surface, eta);
    const auto draw = [&, lobe = lobe](vec2 u) {
      const Bsdf::Sample sample = bsdf.sample(lobe, u);
      return sample.density > 0 ? std::optional(sample.direction) : std::nullopt;
    };
    EXPECT_TRUE(follows(draw, [&, lobe = lobe](vec3 way) { return bsdf.evaluate(lobe, way).density; }))
        << "lobe " << static_cast<int>(lobe) << ", eta " << eta;
  }
}

TEST(Sampling, EnvironmentMap) {
  Sky sky;
  sky.update({.scale = vec3(1), .map = studio_map()});
  EXPECT_TRUE(follows([&](vec2 u) { return sky.sample(vec3(0), u).direction; },
                      [&](vec3 way) { return sky.density(vec3(0), way); }));
}

TEST(Sampling, EachShapeOfEmitter) {
  const std::function<void(Stage&)> shapes[] = {
      [](Stage& stage) {
        stage.add(SphereLight{{1, 0.2, 0.3}, 0.8f});
      },
      [](Stage& stage) {
        stage.add(RectangleLight{.position = {0.2, 1, 0}, .size = {3, 2}});
      },
      [](Stage& stage) {
        stage.place(Sphere{}, glowing(1), {{1, 0.2, 0.3}, {}, {1, 3, 2}});
      },
      [](Stage& stage) {
        stage.add(Object{stage.add(Mesh{{{-2, -1, 1}, {2, -1, 2}, {0, -1, -2}}}), stage.add(glowing(1))});
      }};
  for (const auto& add_shape : shapes) {
    Stage stage;
    add_shape(stage);
    World world;
    world.update(SceneData::of(stage), 1, true);
    const Lights lights(SceneData::of(stage), {}, world, 1, Lights::Points::sampled);
    const Emitter& emitter = lights.sampled(0);
    const auto density = [&](vec3 way) {
      const Ray ray{dvec3(0), way};
      const float t = emitter.is_lamp() ? intersect_lamp(emitter, ray).value_or(infinity) : first_surface(world, ray).t;
      return t < infinity ? emitter_pdf(world, emitter, ray.origin, way * t) : 0;
    };
    EXPECT_TRUE(follows([&](vec2 u) { return sample_emitter(world, emitter, dvec3(0), u).direction; }, density))
        << "kind " << static_cast<int>(emitter.kind);
  }
}

TEST(Sampling, LightTree) {
  Random random(5);
  std::vector<LightBounds> lights;
  for (int light = 0; light < 100; ++light) {
    const dvec3 place = random_point(random, -5, 5);
    lights.push_back(
        {{place, place}, random.between(1, 9), glm::normalize(random_point(random, -1, 1)), light % 2 ? 1.0f : -1});
  }
  const LightTree tree(lights);
  const Receiver receiver{{1, -2, 0}, {0, 1, 0}};
  constexpr int draws = 50'000;
  std::vector<double> seen(lights.size()), expected;
  for (int index = 0; index < draws; ++index) {
    if (const LightTree::Choice choice = tree.pick(receiver, random.between(0, 1)); choice.probability > 0)
      ++seen[choice.light];
  }
  for (std::uint32_t light = 0; light < lights.size(); ++light)
    expected.push_back(draws * tree.probability_of(light, receiver));
  EXPECT_TRUE(counts_fit(seen, expected));
}

TEST(Sampling, SobolPointsFillEveryElementaryInterval) {
  for (int columns = 1; columns <= 256; columns *= 2) {
    std::vector<int> counts(256);
    for (std::uint32_t index = 0; index < 256; ++index) {
      Sampler sampler(columns, index);
      sampler.start_vertex(3);
      const ivec2 cell(sampler.square() * vec2(columns, 256 / columns));
      ++counts[cell.y * columns + cell.x];
    }
    EXPECT_EQ(std::ranges::count(counts, 1), 256) << columns << " columns";
  }
}

TEST(Sampling, SuccessiveDrawsAreIndependent) {
  std::vector<double> seen(256), expected(256, 64);
  for (std::uint32_t index = 0; index < 256 * 64; ++index) {
    Sampler sampler(mix_bits(index / 16), index % 16);
    const int first = static_cast<int>(sampler.line() * 16);
    ++seen[first * 16 + static_cast<int>(sampler.square().x * 16)];
  }
  EXPECT_TRUE(counts_fit(seen, expected));
}

}  // namespace
}  // namespace rushlight::trace
