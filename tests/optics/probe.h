// Calls everything in the BSDF and the lights once. shader_test.cpp runs it as C++, and as GLSL through probe.comp.
#ifndef RUSHLIGHT_TESTS_OPTICS_PROBE_H
#define RUSHLIGHT_TESTS_OPTICS_PROBE_H

#include "optics/bsdf_albedo.h"
#include "optics/bsdf_sampling.h"
#include "optics/light_sampling.h"
#include "optics/material_sample.h"
#include "optics/projected_solid_angle.h"

SHARED_BEGIN

struct ProbeInput {
  MaterialFactors material;
  vec4 texels[MAP_COUNT];
  vec3 normal;  // The triangle's.
  vec3 to_eye;
  vec3 to_light;
  float eta;  // 0 for a thin sheet.
  vec2 u;
  LightSource light;
  vec3 offset;
};

struct LobeProbe {
  vec4 value_and_pdf;
  vec4 sample_direction;
  vec4 sample_weight_and_pdf;
  vec4 albedo_and_probability;
};

struct BsdfProbe {
  LobeProbe lobes[MOST_LOBES];
  vec4 value_and_pdf;
  vec4 picked_lobe;
};

struct LightProbe {
  vec4 direction_and_distance;
  vec4 light_and_pdf;
  vec4 shadow_ray_or_crossings;
  vec4 pattern_or_solid_angle;
};

SHARED BsdfProbe probe_bsdf(ProbeInput given) {
  MaterialSample material = make_material_sample(given.material);
  for (uint map = 0u; map < MAP_COUNT; ++map) {
    if (has_map(given.material, map)) apply_map(material, map, given.texels[map]);
  }
  vec4 tangent = vec4(basis_around(given.normal)[0], 1.0f);
  LayerNormals normals;
  for (uint layer = 0u; layer < NORMAL_COUNT; ++layer)
    normals.of[layer] = apply_normal_map(given.normal, tangent, material.tangent_normals.of[layer]);
  Bsdf bsdf = make_bsdf(reflectance_of(material.factors), extra_layers_of(material.factors, normals, given.to_eye),
                        face_the_eye(normals.of[BASE_NORMAL], given.to_eye), given.to_eye);
  if (given.eta > 0.0f) set_volume_boundary(bsdf, given.eta, material.factors.ior);

  LobeProbabilities probabilities = lobe_probabilities(bsdf);
  LobeIntegrals integrals = integrate_lobes(dot(bsdf.normal, bsdf.to_eye), bsdf.base.roughness);
  BsdfProbe probe;
  for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    LobeProbe found = {vec4(0.0f), vec4(0.0f), vec4(0.0f), vec4(0.0f)};
    if (has_lobe(bsdf, lobe)) {
      LobeValue value = evaluate_lobe(bsdf, lobe, given.to_light);
      LobeSample drawn = sample_lobe(bsdf, lobe, given.u, given.normal);
      found.value_and_pdf = vec4(value.value, value.pdf);
      found.sample_direction = vec4(drawn.direction, 0.0f);
      found.sample_weight_and_pdf = vec4(drawn.weight, drawn.pdf);
      found.albedo_and_probability = vec4(lobe_albedo(bsdf, lobe, integrals), probabilities.of[lobe]);
    }
    probe.lobes[lobe] = found;
  }
  probe.value_and_pdf = vec4(evaluate_bsdf(bsdf, given.to_light), bsdf_pdf(bsdf, probabilities, given.to_light));
  float u = given.u.x;
  uint picked = pick_lobe(probabilities, u);
  probe.picked_lobe = vec4(float(picked), u, 0.0f, 0.0f);
  return probe;
}

SHARED LightProbe probe_light(ProbeInput given) {
  LightSource light = given.light;
  LightProbe probe;
  if (has_area(light.kind)) {
    AreaLightSample drawn = sample_area_light(light, given.offset, given.u);
    probe.direction_and_distance = vec4(drawn.direction, drawn.distance);
    probe.light_and_pdf = vec4(area_light_radiance(light, given.offset), drawn.pdf);
    probe.shadow_ray_or_crossings = vec4(intersect_area_light(light, given.offset, given.to_light), 0.0f, 0.0f);
    probe.pattern_or_solid_angle =
        vec4(projected_solid_angle(light, given.offset, given.normal), projected_area(light, given.to_light),
             area_light_pdf(light, given.offset, given.offset), 0.0f);
  } else {
    IncidentLight incident = incident_light(light, given.offset);
    probe.direction_and_distance = vec4(incident.direction, incident.distance);
    probe.light_and_pdf = vec4(incident.lux, 0.0f);
    probe.shadow_ray_or_crossings =
        shadow_disc_ray(shadow_disc(light, given.offset, given.normal), sample_disc(given.u));
    probe.pattern_or_solid_angle = vec4(pattern_uv(light, given.to_light), 0.0f, 0.0f);
  }
  return probe;
}

SHARED_END
#endif
