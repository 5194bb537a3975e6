// Our own filter, on pictures whose light is known, with noise that is drawn here.
#include "trace/film/denoise.hpp"

#include <functional>
#include <random>

#include <tbb/task_arena.h>

#include "core/math.hpp"
#include "support/stage.hpp"
#include "trace/denoise/guided_filter.hpp"

namespace rushlight::trace {
namespace {

/// What a pixel shows.
struct Patch {
  float light = 1;  ///< The true mean.
  float albedo = 0.5f;
  vec3 normal{0, 0, 1};
  float alpha = 1;
  /// Each sample finds the light with this chance, and is otherwise black.
  float chance = 0.25f;
};

using Painter = std::function<Patch(int x, int y)>;

struct Noisy {
  Noisy(Size size, int samples, const Painter& paint)
      : light(size, 4, PixelType::float32), errors(size, 1, PixelType::float32), guides(size), painter(paint) {
    std::mt19937 random(7);
    for (int at = 0; at < size.width * size.height; ++at) {
      const Patch patch = paint(at % size.width, at / size.width);
      const auto count = static_cast<float>(samples);
      const float found = static_cast<float>(std::binomial_distribution(samples, patch.chance)(random)) / count;
      const float each = patch.light / patch.chance;
      errors.values<float>()[at] = samples > 1 ? each * std::sqrt(found * (1 - found) / (count - 1)) : each * found;
      for (int channel = 0; channel < 3; ++channel) {
        light.values<float>()[at * 4 + channel] = each * found;
        guides.albedo.values<float>()[at * 3 + channel] = patch.albedo * patch.alpha;
        guides.normal.values<float>()[at * 3 + channel] = patch.normal[channel] * patch.alpha;
      }
      light.values<float>()[at * 4 + 3] = patch.alpha;
      guides.depth.values<float>()[at] = 2 * patch.alpha;
    }
  }

  Image filtered() const {
    Image result = light;
    guided_filter(result, guides, errors);
    return result;
  }

  /// The root mean square of the relative error, over the columns from `left` to before `right`.
  double error(const Image& image, int left = 0, int right = Image::max_side) const {
    double squares = 0, count = 0;
    for (int y = 0; y < image.height(); ++y) {
      for (int x = left; x < std::min(right, image.width()); ++x, ++count)
        squares += std::pow(color_at(image, x, y).g / painter(x, y).light - 1, 2);
    }
    return std::sqrt(squares / count);
  }

  Image light, errors;
  Guides guides;
  Painter painter;
};

constexpr Size square{64, 64};

TEST(GuidedFilter, TakesAwayNoiseAndKeepsTexture) {
  const Noisy noisy(square, 8, [](int x, int y) {
    const float albedo = 0.3f + 0.05f * static_cast<float>((x * 7 + y * 13) % 11);
    return Patch{.light = 3 * albedo, .albedo = albedo};
  });
  EXPECT_GT(noisy.error(noisy.light), 0.55);
  EXPECT_LT(noisy.error(noisy.filtered()), 0.06) << "the texture itself varies by 0.29";
}

TEST(GuidedFilter, DoesNotPrintATextureIntoLightThatIgnoresIt) {
  const Noisy veiled(square, 64, [](int x, int y) { return Patch{.albedo = (x / 2 + y / 2) % 2 == 0 ? 0.4f : 0.6f}; });
  EXPECT_LT(veiled.error(veiled.filtered()), 0.04) << "the texture varies by 0.2";
}

TEST(GuidedFilter, KeepsTheFacesOfACornerApart) {
  const Noisy noisy(square, 16, [](int x, int) { return x < 32 ? Patch{} : Patch{.light = 2, .normal = {1, 0, 0}}; });
  EXPECT_LT(noisy.error(noisy.filtered(), 31, 33), 0.1);
}

TEST(GuidedFilter, SpreadsFirefliesAndKeepsTheirLight) {
  const Noisy noisy(square, 4, [](int, int) { return Patch{.chance = 0.01f}; });
  const Image filtered = noisy.filtered();
  EXPECT_NEAR(mean_color(filtered).g / mean_color(noisy.light).g, 1, 0.02);
  EXPECT_GT(noisy.error(noisy.light), 4);
  EXPECT_LT(noisy.error(filtered), 0.35);
}

TEST(GuidedFilter, GivesALampThatNoGuideShowsNoHalo) {
  // Column 32 is the lamp's edge, which a quarter of the samples meet.
  const Noisy noisy(square, 16, [](int x, int) {
    return x < 32 ? Patch{.chance = 0.5f} : x == 32 ? Patch{.light = 250} : Patch{.light = 1000, .chance = 1};
  });
  const Image filtered = noisy.filtered();
  EXPECT_LT(noisy.error(filtered, 0, 32), 0.1);
  EXPECT_LT(noisy.error(filtered, 33), 0.001);
}

TEST(GuidedFilter, ConvergesOnDetailThatNoGuideShows) {
  const auto stripes = [](int x, int) { return Patch{.light = x / 2 % 2 == 0 ? 1.0f : 1.2f}; };
  double last = 1;
  for (const int samples : {16, 1024, 65536, 1 << 22}) {
    const Noisy noisy({32, 32}, samples, stripes);
    const double error = noisy.error(noisy.filtered());
    EXPECT_LT(error, noisy.error(noisy.light)) << samples;
    EXPECT_LT(error, last / 2) << samples;
    last = error;
  }
}

TEST(GuidedFilter, LeavesAlphaAndLightsNothingThatIsClear) {
  const Noisy noisy(square, 8, [](int x, int) {
    const float alpha = x < 32 ? 1 : x == 32 ? 0.25f : 0;
    return Patch{.light = alpha, .alpha = alpha};
  });
  const Image filtered = noisy.filtered();
  for (int at = 0; at < square.width * square.height; ++at) {
    ASSERT_EQ(filtered.values<float>()[at * 4 + 3], noisy.light.values<float>()[at * 4 + 3]);
    ASSERT_EQ(filtered.values<float>()[at * 4] > 0, at % square.width <= 32);
  }
  EXPECT_LT(noisy.error(filtered, 31, 33), 0.15);
}

TEST(GuidedFilter, IsFiniteAtAnySizeAndBrightness) {
  for (const Size size : {Size{1, 1}, Size{1, 37}, Size{37, 2}}) {
    for (const float light : {0.0f, 1e-30f, 1e29f}) {
      Noisy noisy(size, 1, [&](int x, int y) { return Patch{.light = (x + y) % 5 == 4 ? 1 : light, .albedo = 0}; });
      for (const bool knows_errors : {true, false}) {
        if (!knows_errors) noisy.errors = {};
        const Image filtered = noisy.filtered();
        for (const float value : filtered.values<float>()) ASSERT_TRUE(std::isfinite(value) && value >= 0) << light;
      }
    }
  }
}

TEST(GuidedFilter, IsTheSameInAnyUnitAndAtAnyThreadCount) {
  const auto scaled = [](float unit) {
    return Noisy({45, 27}, 4,
                 [=](int x, int) { return Patch{.light = unit * (1 + std::floor(static_cast<float>(x) / 20))}; });
  };
  Image alone, together;
  tbb::task_arena(1).execute([&] { alone = scaled(1).filtered(); });
  tbb::task_arena(4).execute([&] { together = scaled(1).filtered(); });
  EXPECT_TRUE(std::ranges::equal(alone.bytes(), together.bytes()));
  for (const float unit : {1e-9f, 1e12f})
    EXPECT_NEAR(color_at(scaled(unit).filtered(), 20, 9).g / unit, color_at(alone, 20, 9).g, 0.02);
}

}  // namespace
}  // namespace rushlight::trace
