// FLIP against the formulas of Andersson et al. 2020, worked by hand for pictures that its filters leave alone.
#include "image/flip.hpp"

#include <cmath>

#include "support/errors.hpp"

namespace rushlight {
namespace {

Image flat_picture(std::array<std::uint8_t, 3> color) {
  Image image({40, 40}, 3, PixelType::uint8);
  int channel = 0;
  for (std::uint8_t& value : image.values<std::uint8_t>()) value = color[channel++ % 3];
  return image;
}

TEST(Flip, IsZeroForTheSamePictureAndOneForGreenAgainstBlue) {
  EXPECT_EQ(compare_images(flat_picture({9, 99, 199}), flat_picture({9, 99, 199})).flip, 0);
  EXPECT_NEAR(compare_images(flat_picture({0, 255, 0}), flat_picture({0, 0, 255})).flip, 1, 1e-3);
}

TEST(Flip, GreysDifferByTheirLightness) {
  // In CIELAB, green is (87.73, -86.18, 83.18) and blue (32.30, 79.19, -107.86). Hunt's effect scales a and b by L /
  // 100.
  const double most =
      std::pow(55.43 + std::hypot(86.18 * 0.8773 + 79.19 * 0.323, 83.18 * 0.8773 + 107.86 * 0.323), 0.7);
  // sRGB's 119 and 145 have a lightness of 50.03 and 60.17.
  EXPECT_NEAR(compare_images(flat_picture({119, 119, 119}), flat_picture({145, 145, 145})).flip,
              std::pow(10.14, 0.7) * 0.95 / (0.4 * most), 2e-3);
  EXPECT_NEAR(compare_images(flat_picture({0, 0, 0}), flat_picture({255, 255, 255})).flip,
              0.95 + 0.05 * (std::pow(100, 0.7) - 0.4 * most) / (0.6 * most), 2e-3);
}

TEST(Flip, ForgivesAPatternTooFineToSeeButNotAnEdge) {
  const Image grey = flat_picture({188, 188, 188});  // Half as bright as white.
  Image fine = grey, halves = grey;
  for (int index = 0; index < 40 * 40 * 3; ++index) {
    fine.values<std::uint8_t>()[index] = (index / 3 + index / 120) % 2 * 255;
    halves.values<std::uint8_t>()[index] = index % 120 < 60 ? 0 : 255;
  }
  const Comparison unseen = compare_images(fine, grey), seen = compare_images(halves, grey);
  EXPECT_NEAR(unseen.rmse, seen.rmse, 1e-6);
  EXPECT_LT(unseen.errors.values<float>()[20 * 40 + 20], 0.05);
  EXPECT_GT(seen.flip, 0.6);
}

TEST(Flip, LightIsJudgedTheSameAtAnyScale) {
  const auto compare_at = [](float scale) {
    Image reference({40, 40}, 3, PixelType::float32), image = reference;
    for (int index = 0; index < 40 * 40 * 3; ++index) {
      reference.values<float>()[index] = scale * std::exp2(static_cast<float>(index % 120) / 12);
      image.values<float>()[index] = 1.2f * reference.values<float>()[index];
    }
    return compare_images(image, reference);
  };
  EXPECT_GT(compare_at(1).flip, 0.1);
  EXPECT_NEAR(compare_at(1).flip, compare_at(1000).flip, 1e-3);
  EXPECT_NEAR(compare_at(1).mean / compare_at(1).reference_mean, 1.2, 1e-5);
}

TEST(Flip, RefusesImagesOfTwoSizes) {
  EXPECT_TRUE(fails_with("40x40", [] { compare_images(flat_picture({}), Image({9, 9}, 3, PixelType::uint8)); }));
}

}  // namespace
}  // namespace rushlight
