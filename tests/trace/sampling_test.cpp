// Each sampler against the pdf that it claims, by Pearson's chi-square test.
#include "optics/phase.h"
#include "support/chi_square.hpp"
#include "support/geometry.hpp"
#include "trace/guiding/direction_table.hpp"
#include "trace/integrators/direct_light.hpp"
#include "trace/tracers.hpp"

namespace rushlight::trace {
namespace {

TEST(Sampling, HenyeyGreenstein) {
  for (const float g : {-0.4f, 0.0f, 1e-5f, 0.7f}) {
    EXPECT_TRUE(samples_follow([&](vec2 u) { return optics::sample_henyey_greenstein(u, g); },
                               [&](vec3 way) { return optics::henyey_greenstein(way.z, g); }))
        << g;
  }
}

TEST(Sampling, EnvironmentMap) {
  Sky sky;
  sky.update({.scale = vec3(1), .map = studio_map()});
  EXPECT_TRUE(samples_follow([&](vec2 u) { return sky.sample(vec3(0), u).direction; },
                             [&](vec3 way) { return sky.pdf(vec3(0), way); }));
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
    Lights lights;
    lights.update(SceneData::of(stage), {}, values_of(stage.settings()), Lights::Points::sampled);
    const Emitter& emitter = lights.sampled(0);
    const auto pdf = [&](vec3 way) {
      const Ray ray{dvec3(0), way};
      const float t = emitter.is_lamp() ? intersect_lamp(emitter, ray).value_or(infinity) : first_surface(world, ray).t;
      return t < infinity ? emitter_pdf(world, emitter, ray.origin, way * t) : 0;
    };
    EXPECT_TRUE(samples_follow([&](vec2 u) { return sample_emitter(world, emitter, dvec3(0), u).direction; }, pdf))
        << "kind " << emitter.kind;
  }
}

TEST(Sampling, AnEvenGlowGivesTheSamplesThatItsSurfaceWould) {
  Random random(3);
  int lit = 0, dark = 0;
  for (const bool double_sided : {false, true}) {
    for (const float mirror : {1.0f, -1.0f}) {
      Stage stage;
      Material material = glowing(3);
      material.double_sided = double_sided;
      const MeshId triangle = stage.add(Mesh{{{-2, -1, 1}, {2, -1, 2}, {0, -1, -2}}});
      stage.add(Object{triangle, stage.add(material), {{0.3, 2, 0}, {}, {mirror, 2, 0.5f}}});
      World world;
      world.update(SceneData::of(stage), 1, true);
      Lights lights;
      lights.update(SceneData::of(stage), {}, values_of(stage.settings()), Lights::Points::sampled);
      for (const dvec3 from : {dvec3(0.5, 3, 1), dvec3(-1, -2, 0.2)}) {
        const vec2 u(random.between(0.1f, 0.9f), random.between(0.1f, 0.9f));
        const LightSample sample = sample_emitter(world, lights.sampled(0), from, u);
        const Ray ray{
            from,
            glm::normalize(point_on(world, lights.sampled(0).primitive, optics::sample_triangle(u)).position - from)};
        const Hit hit = first_surface(world, ray);
        ASSERT_TRUE(hit);
        const Surface surface = surface_at(world, ray, hit);
        EXPECT_EQ(sample.radiance, surface.emission);
        ++(surface.emission == vec3(0) ? dark : lit);
        if (surface.emission == vec3(0)) continue;
        EXPECT_NEAR(sample.pdf / emitter_pdf(world, lights.sampled(0), from, surface.position), 1, 1e-5);
        EXPECT_LT(glm::distance(*sample.target, surface.position), 1e-4);
        EXPECT_GT(glm::dot(vec3(*sample.target - surface.position), surface.geometric_normal), surface.clearance);
      }
    }
  }
  EXPECT_EQ(lit, 6);
  EXPECT_EQ(dark, 2);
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

/// The words of one cell, whose tables favour different random bins.
std::vector<std::uint32_t> random_guide_words() {
  Random random(7);
  std::vector<std::uint32_t> words(optics::GUIDE_BINS);
  for (const std::uint32_t table : {optics::GUIDE_SKY, optics::GUIDE_BOUNCE}) {
    DirectionTable directions;
    for (float& odds : directions.odds) odds = std::pow(random.between(0, 1), 4.0f);
    directions.deal_slots(table, words);
  }
  return words;
}

TEST(Sampling, GuideTables) {
  const std::vector<std::uint32_t> words = random_guide_words();
  for (const int table : {0, 1}) {
    EXPECT_TRUE(samples_follow([&](vec2 u) { return optics::sample_guide({words.data()}, 0, table, u); },
                               [&](vec3 way) { return optics::guide_pdfs({words.data()}, 0, way)[table]; }));
  }
}

TEST(Sampling, GuidedBouncesFollowTheirPdfAndCarryTheLobesValue) {
  const std::vector<std::uint32_t> storage = random_guide_words();
  const optics::GuideWords words{storage.data()};
  const vec3 normal(0, 0, 1);
  const optics::Bsdf bsdf =
      make_bsdf({vec3(0.6f), 0.5f, vec3(0.04f), 1, 0.8f, 0}, optics::no_extra_layers(), normal, {0.6f, 0, 0.8f});
  const LobeProbabilities lobes = lobe_probabilities(bsdf);
  optics::Guidance guidance = optics::no_guidance();
  guidance.known.shares.y = 0.4f;
  for (const Lobe lobe : {LOBE_DIFFUSE, optics::LOBE_SPECULAR}) {
    const auto pdf = [&](vec3 way) {
      const float mixed = 0.6f * evaluate_lobe(bsdf, lobe, way).pdf + 0.4f * guide_pdfs(words, 0, way).y;
      return way.z > 0 ? lobes.of[lobe] * mixed : 0;
    };
    const auto draw = [&](vec2 u) -> std::optional<vec3> {
      const optics::Bounce bounce = sample_bounce(bsdf, lobes, normal, words, guidance, false, u);
      if (bounce.lobe != lobe || bounce.ray.weight == vec3(0)) return std::nullopt;
      const vec3 way = bounce.ray.direction;
      EXPECT_NEAR(bounce.ray.pdf / pdf(way), 1, 1e-3);
      EXPECT_NEAR(bounce.ray.weight.g * pdf(way) / evaluate_lobe(bsdf, lobe, way).value.g, 1, 1e-3);
      return way;
    };
    EXPECT_TRUE(samples_follow(draw, pdf)) << "lobe " << lobe;
  }
}

TEST(Sampling, SobolPointsFillEveryElementaryInterval) {
  for (int columns = 1; columns <= 256; columns *= 2) {
    std::vector<int> counts(256);
    for (std::uint32_t index = 0; index < 256; ++index) {
      Sampler sampler = make_sampler(columns, index);
      start_vertex(sampler, 3);
      const ivec2 cell(draw_square(sampler) * vec2(columns, 256 / columns));
      ++counts[cell.y * columns + cell.x];
    }
    EXPECT_EQ(std::ranges::count(counts, 1), 256) << columns << " columns";
  }
}

TEST(Sampling, SuccessiveDrawsAreIndependent) {
  std::vector<double> seen(256), expected(256, 64);
  for (std::uint32_t index = 0; index < 256 * 64; ++index) {
    Sampler sampler = make_sampler(mix_bits(index / 16), index % 16);
    const int first = static_cast<int>(draw_line(sampler) * 16);
    ++seen[first * 16 + static_cast<int>(draw_square(sampler).x * 16)];
  }
  EXPECT_TRUE(counts_fit(seen, expected));
}

}  // namespace
}  // namespace rushlight::trace
