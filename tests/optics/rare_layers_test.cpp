// Sheen, iridescence, anisotropy, diffuse transmission and dispersion, against the formulas of their specifications;
// and the light that multiple scattering restores.
#include <functional>

#include "optics/bsdf_sampling.h"
#include "optics/random_inputs.hpp"
#include "support/geometry.hpp"

namespace rushlight::optics {
namespace {

dvec3 value_of(const MaterialFactors& material, vec3 to_eye, vec3 to_light) {
  return evaluate_bsdf(flat_bsdf(material, to_eye), to_light);
}

/// KHR_materials_sheen's white lobe, times the cosine at the light.
double charlie(double roughness, dvec3 v, dvec3 l) {
  const double alpha = roughness * roughness, t = std::pow(1 - alpha, 2);
  const auto curve = [&](double x) {
    return std::lerp(21.5473, 25.3245, t) /
               (1 + std::lerp(3.82987, 3.32435, t) * std::pow(x, std::lerp(0.19823, 0.16801, t))) +
           std::lerp(-1.97760, -1.27393, t) * x + std::lerp(-4.32054, -4.85967, t);
  };
  const auto lambda = [&](double x) { return std::exp(x < 0.5 ? curve(x) : 2 * curve(0.5) - curve(1 - x)); };
  const double distribution = (2 + 1 / alpha) * std::pow(std::sin(std::acos(normalize(v + l).z)), 1 / alpha) / (2 * pi);
  return distribution / ((1 + lambda(v.z) + lambda(l.z)) * 4 * v.z);
}

TEST(Sheen, IsCharliesLobeOverABaseThatIsDimmedByItsAlbedo) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    MaterialFactors cloth = plastic({0, 0, 0.5f}, 1);
    cloth.specular = 0;
    cloth.sheen_color = {0.8f, 0.4f, 0};
    cloth.sheen_roughness = random.between(0.2f, 1);
    const vec3 to_eye = random_direction(random, 0.1f), to_light = random_direction(random, 0.05f);
    constexpr int count = 987;
    double albedo = 0;
    for (int index = 0; index < count; ++index)
      albedo += charlie(cloth.sheen_roughness, to_eye, sample_cone(lattice_point(index, count, vec2(0.5f)), 1)) * 2 *
                pi / count;
    const dvec3 value = value_of(cloth, to_eye, to_light);
    const double lobe = charlie(cloth.sheen_roughness, to_eye, to_light);
    ASSERT_NEAR(value.r, 0.8 * lobe, 1e-3 * lobe + 1e-7) << trial;
    ASSERT_NEAR(value.g, 0.4 * lobe, 1e-3 * lobe + 1e-7) << trial;
    ASSERT_NEAR(value.b / (0.5 * to_light.z / pi), 1 - 0.8 * albedo, 0.02) << trial;
  }
}

/// KHR_materials_iridescence's Fresnel term.
dvec3 iridescent_fresnel(double film, dvec3 f0, double nanometres, double cosine) {
  const auto schlick = [](double a, double b, double c) {
    return std::lerp(std::pow((a - b) / (a + b), 2), 1.0, std::pow(1 - c, 5));
  };
  const double inner = std::cos(std::asin(std::sin(std::acos(cosine)) / film)), r12 = schlick(film, 1, cosine);
  const glm::dmat3 to_rgb(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560,
                          1.0572252);
  dvec3 result;
  for (int channel = 0; channel < 3; ++channel) {
    const double base = (1 + std::sqrt(f0[channel])) / (1 - std::sqrt(f0[channel])), r23 = schlick(base, film, inner);
    const double within = std::pow(1 - r12, 2) * r23 / (1 - r12 * r23);
    result[channel] = r12 + within;
    for (const int order : {1, 2}) {
      const double phase = 2 * pi * order * (2e-9 * film * nanometres * inner),
                   shift = order * (base < film ? 2 : 1) * pi;
      const auto band = [&](double height, double place, double variance) {
        return height * std::sqrt(2 * pi * variance) * std::cos(place * phase + shift) *
               std::exp(-phase * phase * variance) / 1.0685e-7;
      };
      const dvec3 xyz(band(5.4856e-13, 1.6810e6, 4.3278e9) + band(9.7470e-14, 2.2399e6, 4.5282e9),
                      band(4.4201e-13, 1.7953e6, 9.3046e9), band(5.2481e-13, 2.2084e6, 6.6121e9));
      result[channel] += 2 * (within - (1 - r12)) * std::pow(r12 * r23, 0.5 * order) * (to_rgb * xyz)[channel];
    }
  }
  return clamp(result, 0.0, 1.0);
}

MaterialFactors filmed(vec3 color, float ior, float nanometres) {
  MaterialFactors material = plastic(color, 0);
  material.iridescence = 1;
  material.iridescence_ior = ior;
  material.iridescence_thickness_max = nanometres;
  return material;
}

TEST(Iridescence, IsTheSpecificationsFilmOverPlasticAndMetal) {
  Random random(2);
  for (int trial = 0; trial < 1000; ++trial) {
    MaterialFactors material = filmed(0.05f + 0.9f * random_color(random), random.between(1.1f, 2.2f), 0);
    material.iridescence_thickness_max = random.between(0, 1200);
    material.metallic = static_cast<float>(trial % 2);
    const vec3 color(material.base_color), to_eye = random_direction(random, 0.1f);
    const dvec3 wanted = iridescent_fresnel(material.iridescence_ior, trial % 2 ? color : vec3(0.04f),
                                            material.iridescence_thickness_max, to_eye.z);
    const Bsdf bsdf = flat_bsdf(material, to_eye);
    ASSERT_TRUE(is_near(sample_lobe(bsdf, LOBE_SPECULAR, vec2(0), z_axis).weight, wanted, 1e-3)) << trial;
    const vec3 under = color * (1 - max_component(wanted)) * (1 - material.metallic);
    ASSERT_TRUE(is_near(sample_lobe(bsdf, LOBE_DIFFUSE, vec2(0.5f), z_axis).weight, under, 1e-3)) << trial;
  }
}

TEST(Iridescence, AQuarterWaveOfTheMeanIndexHidesGlassInGreen) {
  const float ior = std::sqrt(1.5f);
  const auto green = [&](float waves) {
    return lobe_color(flat_bsdf(filmed(vec3(1), ior, waves * 540 / ior), z_axis), LOBE_SPECULAR, 1).g;
  };
  EXPECT_LT(green(0.25f), 0.002);
  EXPECT_NEAR(green(0.5f), 0.04, 0.003);
}

TEST(Iridescence, FilmOnGlassReflectsAlikeFromBothSides) {
  MaterialFactors glass = filmed(vec3(1), 1.8f, 400);
  glass.transmission = 1;
  const float outside = 0.6f, inside = std::sqrt(1 - square(0.8f / 1.5f));
  EXPECT_TRUE(is_near(lobe_color(flat_bsdf(glass, at_cosine(inside), 1 / 1.5f), LOBE_SPECULAR, inside),
                      iridescent_fresnel(1.8, dvec3(0.04), 400, outside), 1e-3));
  EXPECT_TRUE(is_near(lobe_color(flat_bsdf(glass, at_cosine(0.3f), 1 / 1.5f), LOBE_SPECULAR, 0.3f), dvec3(1), 1e-5));
}

TEST(Anisotropy, IsGgxThatIsRougherAlongTheTurnedTangent) {
  Random random(3);
  for (int trial = 0; trial < 1000; ++trial) {
    MaterialFactors material = plastic(vec3(0), random.between(0.1f, 1));
    material.anisotropy = random.between(0.01f, 1);
    material.anisotropy_rotation = random.between(-7, 7);
    const dvec3 v = random_direction(random, 0.1f), l = random_direction(random, 0.1f), h = normalize(v + l);
    const dvec3 t(std::cos(material.anisotropy_rotation), std::sin(material.anisotropy_rotation), 0), b(-t.y, t.x, 0);
    const double ab = square(material.roughness), at = std::lerp(ab, 1.0, double{square(material.anisotropy)});
    const double d =
        1 / (pi * at * ab * std::pow(std::pow(dot(h, t) / at, 2) + std::pow(dot(h, b) / ab, 2) + h.z * h.z, 2));
    const auto lambda = [&](dvec3 w) { return (std::hypot(at * dot(w, t), ab * dot(w, b), w.z) / w.z - 1) / 2; };
    const double wanted = (0.04 + 0.96 * std::pow(1 - dot(v, h), 5)) * d / (4 * v.z * (1 + lambda(v) + lambda(l)));
    ASSERT_NEAR(value_of(material, v, l).g, wanted, 2e-3 * wanted) << trial;
  }
}

TEST(DiffuseTransmission, TakesItsShareOfTheDiffuseLightToTheFarSide) {
  MaterialFactors leaf = plastic({0.2f, 0.6f, 0.1f}, 0.5f);
  leaf.diffuse_transmission = 0.25f;
  leaf.diffuse_transmission_color = {0.8f, 0.4f, 0};
  EXPECT_TRUE(is_near(value_of(leaf, z_axis, -z_axis), dvec3(0.8, 0.4, 0) * (0.25 * 0.96 / pi), 1e-6));
  EXPECT_TRUE(is_near(evaluate_lobe(flat_bsdf(leaf, z_axis), LOBE_DIFFUSE, z_axis).value,
                      dvec3(0.2, 0.6, 0.1) * (0.75 * 0.96 / pi), 1e-6));
  // Transmission overrides it.
  leaf.transmission = 1;
  EXPECT_EQ(evaluate_lobe(flat_bsdf(leaf, z_axis), LOBE_DIFFUSE_TRANSMISSION, -z_axis).value, vec3(0));
}

TEST(Dispersion, GivesTheIndicesOfSchottsBk7) {
  MaterialFactors glass = plastic(vec3(1), 0);
  glass.ior = 1.5168f;
  glass.dispersion = 20 / 64.17f;
  EXPECT_NEAR(ior_at(glass, 486.1f), 1.52238, 1e-4);
  EXPECT_NEAR(ior_at(glass, 587.6f), 1.51680, 1e-5);
  EXPECT_NEAR(ior_at(glass, 656.3f), 1.51432, 1e-4);
}

TEST(Dispersion, WavelengthsAddUpToWhiteAndEachChannelCentresOnItsOwn) {
  constexpr int count = 30'000;
  dvec3 sum(0), moment(0);
  for (int index = 0; index < count; ++index) {
    const float wavelength = sample_wavelength((static_cast<float>(index) + 0.5f) / count);
    sum += wavelength_weight(wavelength);
    moment += wavelength_weight(wavelength) * wavelength;
  }
  EXPECT_TRUE(is_near(sum / double{count}, dvec3(1), 1e-3));
  EXPECT_TRUE(is_near(moment / sum, dvec3(610, 545, 465), 0.1));
}

TEST(RareLayers, EachMapHasTheChannelThatItsSpecificationNames) {
  MaterialFactors factors = plastic(vec3(1), 1);
  factors.sheen_color = factors.diffuse_transmission_color = vec3(1);
  factors.sheen_roughness = factors.iridescence = factors.anisotropy = factors.diffuse_transmission = 1;
  factors.iridescence_thickness_min = 100;
  factors.iridescence_thickness_max = 500;
  factors.anisotropy_rotation = PI / 2;
  MaterialSample sample = make_material_sample(factors);
  for (uint map = MAP_SHEEN_COLOR; map < MAP_COUNT; ++map) apply_map(sample, map, {0.875f, 0.75f, 0.5f, 0.25f});
  EXPECT_EQ(sample.factors.sheen_color, vec3(0.875f, 0.75f, 0.5f));
  EXPECT_EQ(sample.factors.sheen_roughness, 0.25f);
  EXPECT_EQ(sample.factors.iridescence, 0.875f);
  EXPECT_EQ(sample.factors.iridescence_thickness_max, 400);
  EXPECT_EQ(sample.factors.anisotropy, 0.5f);
  EXPECT_TRUE(is_near(sample.tangent_normals.of[ANISOTROPY_DIRECTION], dvec3(-0.5, 0.75, 0), 1e-5));
  EXPECT_EQ(sample.factors.diffuse_transmission, 0.25f);
  EXPECT_EQ(sample.factors.diffuse_transmission_color, vec3(0.875f, 0.75f, 0.5f));
}

/// The least that a white material returns in a furnace, over its roughness and the eye's direction.
float least_albedo(const std::function<Bsdf(Random&, MaterialFactors, vec3)>& make) {
  Random random(4);
  float least = 1;
  for (int trial = 0; trial < 300; ++trial) {
    const MaterialFactors white = plastic(vec3(1), random_factor(random));
    least = std::min(least, sampled_albedo(make(random, white, random_direction(random, 0.02f))).g);
  }
  return least;
}

TEST(MultipleScattering, WhiteMetalOfAnyRoughnessReturnsItsLight) {
  for (const bool is_brushed : {false, true}) {
    const auto metal = [&](Random& random, MaterialFactors material, vec3 to_eye) {
      material.metallic = 1;
      material.anisotropy = is_brushed ? random_factor(random) : 0;
      return flat_bsdf(material, to_eye);
    };
    EXPECT_GT(least_albedo(metal), is_brushed ? 0.97 : 0.98);
  }
}

TEST(MultipleScattering, SoDoesRoughGlassAsASheetAndFromEitherSideOfAVolume) {
  for (const float eta : {0.0f, 1.5f, 1 / 1.5f}) {
    const auto glass = [&](Random&, MaterialFactors material, vec3 to_eye) {
      material.transmission = 1;
      return flat_bsdf(material, to_eye, eta);
    };
    EXPECT_GT(least_albedo(glass), eta == 0 ? 0.98 : 0.94) << eta;
  }
}

}  // namespace
}  // namespace rushlight::optics
