// The BSDF against glTF's formulas, its own samples, and the laws that any BSDF obeys.
#include "optics/bsdf_albedo.h"
#include "optics/bsdf_sampling.h"
#include "optics/random_inputs.hpp"
#include "support/chi_square.hpp"
#include "support/geometry.hpp"

namespace rushlight::optics {
namespace {

/// Appendix B of glTF 2.0 and KHR_materials_clearcoat, as they are written there, times the cosine at the light.
dvec3 gltf_formula(const MaterialFactors& material, dvec3 v, dvec3 l) {
  const dvec3 h = normalize(v + l), base(material.base_color);
  const auto specular_brdf = [&](double roughness) {
    const double a2 = std::pow(roughness, 4), d = a2 / (pi * std::pow(h.z * h.z * (a2 - 1) + 1, 2));
    const auto lambda = [&](dvec3 w) { return (std::sqrt(1 + a2 * (1 / (w.z * w.z) - 1)) - 1) / 2; };
    return d / (1 + lambda(v) + lambda(l)) / (4 * v.z * l.z);
  };
  const double rise = std::pow(1 - dot(v, h), 5), specular = specular_brdf(material.roughness);
  const dvec3 dielectric = mix(base / double{pi}, dvec3(specular), 0.04 + 0.96 * rise);
  const dvec3 uncoated = mix(dielectric, specular * (base + (1.0 - base) * rise), double{material.metallic});
  const double coat = material.clearcoat * (0.04 + 0.96 * std::pow(1 - v.z, 5));
  return mix(uncoated, dvec3(specular_brdf(material.clearcoat_roughness)), coat) * l.z;
}

/// glTF's formulas are for light that meets one facet.
Bsdf scattering_once(Bsdf bsdf) {
  bsdf.metal_gain = bsdf.glass_gain = 0;
  return bsdf;
}

TEST(Bsdf, IsGltfs) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    MaterialFactors material = plastic(0.8f * random_color(random), 0);
    material.roughness = random.between(0.1f, 1);
    material.metallic = random_factor(random);
    material.clearcoat = random_factor(random);
    material.clearcoat_roughness = random.between(0.1f, 1);
    const vec3 to_eye = random_direction(random, 0.3f), to_light = random_direction(random, 0.3f);
    const dvec3 wanted = gltf_formula(material, to_eye, to_light);
    ASSERT_TRUE(
        is_near(evaluate_bsdf(scattering_once(flat_bsdf(material, to_eye)), to_light), wanted, 1e-3 * length(wanted)))
        << trial;
  }
}

TEST(Bsdf, EachLobesSamplesFollowItsPdf) {
  MaterialFactors material = plastic(vec3(0.8f), 0.8f);
  material.transmission = 0.5f;
  material.clearcoat = 1;
  material.clearcoat_roughness = 0.6f;
  material.sheen_color = material.diffuse_transmission_color = vec3(1);
  material.diffuse_transmission = 0.5f;
  material.anisotropy_rotation = 1;
  for (const float eta : {0.0f, 1.5f, 1 / 1.5f}) {
    for (const float cosine : {0.2f, 0.6f, 1.0f}) {
      material.anisotropy = eta == 0 ? 0.9f : 0;
      const Bsdf bsdf = flat_bsdf(material, at_cosine(cosine), eta);
      for (uint lobe = 0; lobe < LOBE_COUNT; ++lobe) {
        const auto draw = [&](vec2 u) {
          const LobeSample sample = sample_lobe(bsdf, lobe, u, z_axis);
          return sample.pdf > 0 ? std::optional(sample.direction) : std::nullopt;
        };
        EXPECT_TRUE(samples_follow(draw, [&](vec3 way) { return evaluate_lobe(bsdf, lobe, way).pdf; }))
            << "lobe " << lobe << ", eta " << eta << ", cosine " << cosine;
      }
    }
  }
}

TEST(Bsdf, RoughMetalSeenHeadOnLosesNoSample) {
  // Of all the normals that the eye sees, a share of alpha² / (1 + alpha²) would reflect it into the surface.
  for (const float roughness : {0.5f, 0.75f, 1.0f}) {
    MaterialFactors material = plastic(vec3(0.8f), roughness);
    material.metallic = 1;
    const Bsdf bsdf = flat_bsdf(material, z_axis, 0);
    for (int index = 0; index < 100; ++index)
      EXPECT_GT(sample_lobe(bsdf, LOBE_SPECULAR, lattice_point(index, 100, vec2(0.5f)), z_axis).weight.g, 0);
  }
}

TEST(Bsdf, SamplesOfAllLobesFollowItsPdf) {
  Random random(2);
  for (int trial = 0; trial < 20; ++trial) {
    // Narrower lobes than these would slip between the points at which the test sums the pdf.
    MaterialFactors material = random_material(random);
    material.roughness = random.between(0.6f, 1);
    material.clearcoat_roughness = random.between(0.5f, 1);
    material.ior = random.between(1.4f, 2.5f);
    const float eta = random_eta(random, material);
    const Bsdf bsdf = flat_bsdf(material, random_direction(random, 0.2f), eta);
    const LobeProbabilities lobes = lobe_probabilities(bsdf);
    ASSERT_TRUE(lobes.scatters);
    const auto draw = [&](vec2 u) {
      const uint lobe = pick_lobe(lobes, u.x);
      const LobeSample sample = sample_lobe(bsdf, lobe, u, z_axis);
      return sample.pdf > 0 ? std::optional(sample.direction) : std::nullopt;
    };
    EXPECT_TRUE(samples_follow(draw, [&](vec3 way) { return bsdf_pdf(bsdf, lobes, way); })) << trial;
  }
}

TEST(Bsdf, ASamplesWeightIsItsValueOverItsPdfAndEveryLobeWithLightIsSampled) {
  Random random(3);
  for (int trial = 0; trial < 5000; ++trial) {
    const MaterialFactors material = random_material(random);
    const float eta = random_eta(random, material);
    const Bsdf bsdf = flat_bsdf(material, random_direction(random, 0.02f), eta);
    const uint lobe = random.below(LOBE_COUNT);
    if (!has_lobe(bsdf, lobe)) continue;
    const LobeSample sample = sample_lobe(bsdf, lobe, random_square(random), z_axis);
    ASSERT_TRUE(sample.weight == vec3(0) || lobe_probabilities(bsdf).of[lobe] > 0) << trial;
    if (sample.pdf == 0) continue;
    const vec3 value = evaluate_lobe(bsdf, lobe, sample.direction).value;
    ASSERT_TRUE(is_near(sample.weight * sample.pdf, value, 1e-4 * length(dvec3(value)))) << trial;
  }
}

TEST(Bsdf, BaseLobesAreReciprocal) {
  // The clearcoat, the sheen, the film and multiple scattering are not: each is weighed at the eye alone.
  Random random(4);
  int lit[FIRST_EXTRA_LOBE] = {};
  for (int trial = 0; trial < 10'000; ++trial) {
    MaterialFactors material = random_material(random);
    material.clearcoat = material.iridescence = 0;
    material.sheen_color = vec3(0);
    material.roughness = std::max(material.roughness, 0.1f);
    material.ior = std::max(material.ior, 1.1f);
    const float eta = random_eta(random, material);
    const vec3 one = random_direction(random, 0.02f), other = random_direction(random, 0.02f);
    for (uint lobe = 0; lobe < FIRST_EXTRA_LOBE; ++lobe) {
      // Seen from its other side, a surface is turned over. Across it, radiance scales with the index squared.
      const bool crosses = lobe == LOBE_TRANSMISSION, refracts = crosses && eta > 0;
      const vec3 turn(1, 1, crosses ? -1 : 1);
      const vec3 there =
          evaluate_lobe(scattering_once(flat_bsdf(material, one, eta)), lobe, other * turn).value / other.z;
      const vec3 back =
          evaluate_lobe(scattering_once(flat_bsdf(material, other, refracts ? 1 / eta : eta)), lobe, one * turn).value *
          ((refracts ? eta * eta : 1) / one.z);
      ASSERT_TRUE(is_near(there, back, 2e-3 * length(there) + 1e-6)) << "trial " << trial << ", lobe " << lobe;
      lit[lobe] += there != vec3(0);
    }
  }
  for (const int count : lit) EXPECT_GT(count, 1000);
}

TEST(Bsdf, LambertianShortcutChangesNoValue) {
  MaterialFactors material = plastic({0.2f, 0.5f, 1}, 0.5f);
  material.specular = 0;
  const Bsdf quick = flat_bsdf(material, at_cosine(0.1f));
  ASSERT_TRUE(quick.is_lambertian);
  Bsdf plain = quick;
  plain.is_lambertian = false;
  for (const Bsdf& bsdf : {quick, plain}) {
    EXPECT_TRUE(is_near(evaluate_bsdf(bsdf, at_cosine(0.05f, 3)), dvec3(0.2, 0.5, 1) * (0.05 / pi), 1e-7));
    EXPECT_EQ(lobe_probabilities(bsdf).of[LOBE_DIFFUSE], 1);
  }
}

TEST(Bsdf, EachReflectedLobesAlbedoIsTheMeanWeightOfItsSamples) {
  Random random(5);
  for (int trial = 0; trial < 300; ++trial) {
    const MaterialFactors material = random_material(random);
    const Bsdf bsdf = flat_bsdf(material, random_direction(random, 0.1f));
    for (uint lobe = 0; lobe < LOBE_COUNT; ++lobe) {
      if (lobe == LOBE_TRANSMISSION || !has_lobe(bsdf, lobe)) continue;
      const vec3 albedo = lobe_albedo(bsdf, lobe, integrate_lobes(bsdf.to_eye.z, table_roughness(bsdf, lobe)));
      // A drawn-out lobe has a fit in place of the table.
      const double tolerance = is_anisotropic(bsdf, lobe) ? 0.03 : 0.015;
      ASSERT_LT(max_component(abs(albedo - sampled_albedo(bsdf, lobe))), tolerance) << trial << ", lobe " << lobe;
    }
  }
}

TEST(Bsdf, ClearGlassPassesWhatItDoesNotReflectHeadOn) {
  MaterialFactors material = plastic(vec3(1), 0);
  material.transmission = 1;
  const Bsdf bsdf = flat_bsdf(material, z_axis);
  EXPECT_NEAR(sampled_albedo(bsdf, LOBE_TRANSMISSION).g, 0.96, 1e-5);
  EXPECT_NEAR(lobe_albedo(bsdf, LOBE_TRANSMISSION, integrate_lobes(1, 0)).g, 0.96, 1e-3);
}

TEST(Bsdf, PlasticKeepsItsHueWhereItsDiffuseLobeIsLimited) {
  const vec3 wood(0.9f, 0.6f, 0.2f);
  const Bsdf bsdf = flat_bsdf(plastic(wood, 0.1f), at_cosine(0.1f));
  const vec3 share = diffuse_color(bsdf, LOBE_DIFFUSE, vec3(0, 0, 1)) / wood;
  EXPECT_LT(share.r, 0.5);
  EXPECT_NEAR(share.g, share.r, 1e-6);
  EXPECT_NEAR(share.b, share.r, 1e-6);
}

TEST(Bsdf, NoMaterialGainsEnergy) {
  Random random(6);
  float most = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    const MaterialFactors material = random_material(random);
    const float eta = random_eta(random, material);
    // Mostly near grazing, where a specular layer reflects most.
    const Bsdf bsdf = flat_bsdf(material, at_cosine(square(random.between(0.03f, 1))), eta);
    const vec3 sum = sampled_albedo(bsdf);
    ASSERT_LT(max_component(sum), 1.001) << "trial " << trial << ", eta " << eta << ", cosine " << bsdf.to_eye.z
                                         << ", roughness " << material.roughness;
    most = std::max(most, max_component(sum));
  }
  EXPECT_GT(most, 0.999);
}

}  // namespace
}  // namespace rushlight::optics
