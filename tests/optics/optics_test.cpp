// The functions that every renderer shares, against values found another way.
#include <functional>

#include <gtest/gtest.h>

#include "optics/color.h"
#include "optics/microfacet.h"
#include "optics/phase.h"
#include "support/chi_square.hpp"

namespace rushlight::optics {
namespace {

const vec3 up(0, 1, 0);

vec3 at_elevation(float degrees) {
  return {std::cos(radians(degrees)), std::sin(radians(degrees)), 0};
}

double over_sphere(const std::function<float(vec3)>& function) {
  constexpr int rings = 400, spokes = 100;
  double sum = 0;
  for (int ring = 0; ring < rings; ++ring) {
    const float polar = PI * (static_cast<float>(ring) + 0.5f) / rings;
    for (int spoke = 0; spoke < spokes; ++spoke) {
      const float azimuth = 2 * PI * (static_cast<float>(spoke) + 0.5f) / spokes;
      sum += function({sin(polar) * cos(azimuth), cos(polar), sin(polar) * sin(azimuth)}) * sin(polar);
    }
  }
  return sum * 2 * PI * PI / (rings * spokes);
}

TEST(Sampling, TheTestRejectsAWrongPdf) {
  EXPECT_FALSE(
      samples_follow(sample_cosine, [](vec3 way) { return way.z > 0 ? 1.25f * std::pow(way.z, 1.5f) / pi : 0; }));
}

TEST(Sampling, CosineAndCone) {
  EXPECT_TRUE(samples_follow(sample_cosine, [](vec3 way) { return std::max(way.z, 0.0f) / pi; }));
  EXPECT_TRUE(
      samples_follow([](vec2 u) { return sample_cone(u, 0.5f); }, [](vec3 way) { return way.z > 0.5f ? 1 / pi : 0; }));
}

TEST(Optics, GgxFacetsProjectToTheSurfacesArea) {
  for (const float alpha : {0.1f, 0.5f, 1.0f}) {
    EXPECT_NEAR(over_sphere([&](vec3 facet) { return ggx_distribution(up, facet, alpha) * max(facet.y, 0.0f); }), 1,
                0.003);
  }
}

TEST(Optics, UnmaskedFacetsProjectToTheAreaThatTheEyeSees) {
  // Heitz 2014, equation 14. With the light straight above, the visibility is the masking over 4 cos.
  const vec3 to_eye = at_elevation(20);
  const auto facing = [&](vec3 facet) {
    return facet.y > 0 ? ggx_distribution(up, facet, 0.5f) * max(dot(facet, to_eye), 0.0f) : 0;
  };
  EXPECT_NEAR(over_sphere(facing) * 4 * smith_visibility(to_eye.y, 1, 0.5f), 1, 0.003);
}

TEST(Optics, PhaseFunctionsSumToOneAndHaveTheirMeanCosine) {
  EXPECT_NEAR(over_sphere([](vec3 way) { return rayleigh_phase(way.y); }), 1, 0.001);
  for (const float g : {-0.5f, 0.0f, 0.8f}) {
    EXPECT_NEAR(over_sphere([&](vec3 way) { return henyey_greenstein(way.y, g); }), 1, 0.002);
    EXPECT_NEAR(over_sphere([&](vec3 way) { return henyey_greenstein(way.y, g) * way.y; }), g, 0.002);
  }
}

}  // namespace
}  // namespace rushlight::optics
