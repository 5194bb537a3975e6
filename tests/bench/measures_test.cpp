// Light, flicker and lag, on pictures whose answers are known.
#include "error/measures.hpp"

#include <cmath>
#include <functional>

#include <gtest/gtest.h>

namespace rushlight::bench {
namespace {

Image painted(Size size, int channels, const std::function<float(int, int)>& value) {
  Image image(size, channels, PixelType::float32);
  for (int at = 0; at < size.width * size.height * channels; ++at)
    image.values<float>()[at] = value(at / channels % size.width, at / channels / size.width);
  return image;
}

/// Each block goes from `before` to `after`, keeping a share of the difference in each frame.
Response fading(const Blocks& before, const Blocks& after, double kept, int frames) {
  Response response{before, after};
  for (int frame = 1; frame <= frames; ++frame) {
    Blocks& blocks = response.frames.emplace_back();
    for (std::size_t block = 0; block < before.size(); ++block)
      blocks.push_back(std::lerp(after[block], before[block], std::pow(kept, frame)));
  }
  return response;
}

TEST(Blocks, AreExposedMeansOfThoseThatShowSurfaces) {
  const Size size{20, 16};
  const BlockMeter meter(painted(size, 1, [](int, int y) { return y < 11 ? 2.0f : 0.0f; }), 0.5f);
  const Blocks blocks = meter.read(painted(size, 4, [](int x, int y) { return static_cast<float>(x + 10 * y); }));
  ASSERT_EQ(blocks.size(), 3u);
  EXPECT_NEAR(blocks[0], (3.5 + 35) / 2, 1e-4);
  EXPECT_NEAR(blocks[1], (11.5 + 35) / 2, 1e-4);
  EXPECT_NEAR(blocks[2], (17.5 + 35) / 2, 1e-4) << "the last is four pixels wide";
}

TEST(LightRatio, IsNotHiddenByAWindowOrByBlack) {
  EXPECT_NEAR(*light_ratio({900, 0.07, 0.14, 0.21, 0, 0, 0, 0, 0}, {900, 0.1, 0.2, 0.3, 0, 0, 0, 1e-9, 1e-9}), 0.7,
              1e-9);
  EXPECT_NEAR(*light_ratio({1, 4, 2, 3}, {1, 1, 1, 1}), 2.5, 1e-9);
  EXPECT_FALSE(light_ratio({1, 1}, {0, 0}));
}

TEST(Flicker, IsTheRootMeanSquareOfRelativeChanges) {
  // One of four lit blocks swings by 4% of its mean, whether it is the brightest or the darkest.
  EXPECT_NEAR(*flicker(std::vector<Blocks>{{98, 1, 1, 1, 0}, {102, 1, 1, 1, 1e-6}, {98, 1, 1, 1, 0}}), 0.02, 1e-9);
  EXPECT_NEAR(*flicker(std::vector<Blocks>{{0.098, 1, 1, 50}, {0.102, 1, 1, 50}}), 0.02, 1e-9);
  EXPECT_EQ(*flicker(std::vector<Blocks>{{1, 2}, {1, 2}}), 0);
  EXPECT_FALSE(flicker(std::vector<Blocks>{{0}, {0}}));
}

TEST(Lag, OfAnExponentialHistoryIsItsClosedForm) {
  for (const double kept : {0.05, 0.5, 0.8, 0.9}) {
    const int expected = static_cast<int>(std::ceil(std::log(0.1) / std::log(kept)));
    EXPECT_EQ(fading({1, 0.2, 5}, {3, 0.3, 5}, kept, 40).lag(), expected);
    EXPECT_EQ(fading({3, 0.3, 5}, {1, 0, 5}, kept, 40).lag(), expected);
  }
  EXPECT_FALSE(fading({1}, {2}, 0.9, 21).lag());
}

TEST(Lag, IsNotDecidedByTheBrightSpotBesideALamp) {
  const Response response{{0, 0, 0, 0}, {1000, 1, 1, 1}, {{1000, 0, 0, 0}, {1000, 1, 1, 1}}};
  EXPECT_NEAR(response.progress(response.frames[0]), 0.25, 1e-9);
  EXPECT_EQ(response.lag(), 2);
}

TEST(Lag, OfBounceLightShowsOncePromptDirectLightIsTakenAway) {
  // A lamp adds 8 of direct light at once and 1 of bounce light that keeps 0.8 a frame, to 1 that was there.
  Response all = fading({9}, {10}, 0.8, 30);
  all.before = {1};
  const Response direct = fading({0.5}, {8.5}, 0, 1);
  EXPECT_EQ(all.lag(), 1);
  EXPECT_EQ(all.without(direct).lag(), 11);
  EXPECT_NEAR(all.without(direct).size(), 0.5, 1e-9);
}

}  // namespace
}  // namespace rushlight::bench
