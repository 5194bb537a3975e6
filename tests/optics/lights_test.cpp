// The shared light record's sampling, against intersection, closed forms and sums over its area.
#include "optics/projected_solid_angle.h"
#include "optics/random_inputs.hpp"
#include "support/chi_square.hpp"
#include "support/geometry.hpp"

namespace rushlight::optics {
namespace {

/// From a point that a light's front faces, and that may be inside a sphere.
vec3 random_offset(Random& random, const LightSource& light) {
  const vec3 away = basis_around(light.direction) * random_direction(random, 0.5f);
  return away * -random.between(0.8f, 1.6f);
}

TEST(LightSampling, SamplesFollowThePdfOfTheRaysThatHit) {
  Random random(1);
  for (int trial = 0; trial < 10; ++trial) {
    LightSource light = random_light(random, trial % 2 == 0 ? LIGHT_SPHERE : LIGHT_RECTANGLE);
    light.radius = trial % 2 == 0 ? 1 : 0;
    const vec3 offset = random_offset(random, light);
    const auto pdf = [&](vec3 way) {
      const float t = intersect_area_light(light, offset, way).y;
      return t > 0 && t < INFINITE_FLOAT ? area_light_pdf(light, offset, way * t) : 0;
    };
    EXPECT_TRUE(samples_follow([&](vec2 u) { return sample_area_light(light, offset, u).direction; }, pdf)) << trial;
  }
}

TEST(LightSampling, SamplesEndOnTheLightAndSumToItsProjectedSolidAngle) {
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const LightSource light = random_light(random, trial % 2 == 0 ? LIGHT_SPHERE : LIGHT_RECTANGLE);
    const vec3 offset = random_offset(random, light), normal = random_direction(random);
    constexpr int count = 4181;
    double sum = 0;
    for (int index = 0; index < count; ++index) {
      const AreaLightSample sample = sample_area_light(light, offset, lattice_point(index, count, vec2(0.5f)));
      const vec3 end = sample.direction * sample.distance - offset;
      ASSERT_NEAR(light.kind == LIGHT_SPHERE ? length(end) : dot(end, light.direction), light.radius, 1e-4);
      sum += max(dot(sample.direction, normal), 0.0f) / sample.pdf / count;
    }
    ASSERT_NEAR(projected_solid_angle(light, offset, normal), sum, 0.003 * sum + 2e-4) << trial;
  }
}

TEST(LightSampling, ARectangleIsDarkFromBehind) {
  const LightSource light{.direction = z_axis, .half_size = {1, 1}, .kind = LIGHT_RECTANGLE, .up = {0, 1, 0}};
  EXPECT_EQ(sample_area_light(light, z_axis, vec2(0.5f)).pdf, 0);
  EXPECT_EQ(intersect_area_light(light, z_axis, z_axis).x, INFINITE_FLOAT);
  EXPECT_EQ(projected_solid_angle(light, z_axis, z_axis), 0);
  // From the front it is a face of a cube about the point, whose form factor is 4 atan(1 / √2) / (π √2).
  EXPECT_NEAR(projected_solid_angle(light, -z_axis, -z_axis), 4 * std::atan(std::sqrt(0.5)) * std::sqrt(0.5), 1e-5);
}

TEST(LightSampling, ASpotFallsOffAsKhrLightsPunctualSays) {
  const LightSource spot{.direction = -z_axis,
                         .cos_outer = 0.7f,
                         .cone_scale = cone_scale(0.9f, 0.7f),
                         .strength = vec3(100),
                         .kind = LIGHT_SPOT,
                         .inverse_range_squared = 1 / 100.0f};
  // At 5 m, half of its range, and half way between the cosines of its cones.
  const IncidentLight incident = incident_light(spot, {3, 0, 4});
  EXPECT_TRUE(is_near(incident.direction, {0.6, 0, 0.8}));
  EXPECT_NEAR(incident.lux.g, 100.0 / 25 * (1 - std::pow(0.5, 4)) * 0.25, 1e-5);
}

TEST(LightSampling, ShadowRaysEndJustShortOfAPointLightsSphere) {
  const LightSource light{.radius = 0.5f, .kind = LIGHT_POINT};
  const vec3 offset(1, 2, 2);
  Random random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const vec4 ray = shadow_disc_ray(shadow_disc(light, offset, z_axis), sample_disc(random_square(random)));
    const float gap = length(vec3(ray) * ray.w - offset) - light.radius;
    ASSERT_TRUE(gap > 0 && gap < 1e-3f) << gap;
  }
}

}  // namespace
}  // namespace rushlight::optics
