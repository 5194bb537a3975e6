// From a material and the texels of its maps to the BSDF's inputs. Each renderer reads textures and finds tangents in
// its own way; what the channels mean is said here.
#ifndef RUSHLIGHT_OPTICS_MATERIAL_SAMPLE_H
#define RUSHLIGHT_OPTICS_MATERIAL_SAMPLE_H

#include "optics/bsdf.h"
#include "optics/material.h"
#include "optics/normals.h"

SHARED_BEGIN

// The layers that have a shading normal of their own.
SHARED_CONSTANT uint BASE_NORMAL = 0u;
SHARED_CONSTANT uint CLEARCOAT_NORMAL = 1u;
SHARED_CONSTANT uint NORMAL_COUNT = 2u;

SHARED uint normal_map_of(uint layer) {
  return layer == CLEARCOAT_NORMAL ? MAP_CLEARCOAT_NORMAL : MAP_NORMAL;
}

struct LayerNormals {
  vec3 of[NORMAL_COUNT];
};

// A material at one point.
struct MaterialSample {
  MaterialFactors factors;       // Times their maps.
  LayerNormals tangent_normals;  // In tangent space, and of any length.
  float occlusion;
};

// Before any map.
SHARED MaterialSample make_material_sample(SHARED_IN(MaterialFactors) factors) {
  MaterialSample material;
  material.factors = factors;
  SHARED_UNROLL for (uint layer = 0u; layer < NORMAL_COUNT; ++layer) {
    material.tangent_normals.of[layer] = vec3(0.0f, 0.0f, 1.0f);
  }
  material.occlusion = 1.0f;
  return material;
}

// `texel` is linear, from 0 to 1.
SHARED void apply_map(SHARED_INOUT(MaterialSample) material, uint map, vec4 texel) {
  switch (map) {
    case MAP_BASE_COLOR: material.factors.base_color *= texel; break;
    case MAP_METALLIC_ROUGHNESS:
      material.factors.roughness *= texel.g;
      material.factors.metallic *= texel.b;
      break;
    case MAP_NORMAL:
      material.tangent_normals.of[BASE_NORMAL] = decode_normal(vec3(texel), material.factors.normal_scale);
      break;
    case MAP_OCCLUSION: material.occlusion = mix(1.0f, texel.r, material.factors.occlusion_strength); break;
    case MAP_EMISSION: material.factors.emission *= vec3(texel); break;
    case MAP_SPECULAR: material.factors.specular *= texel.a; break;
    case MAP_SPECULAR_COLOR: material.factors.specular_color *= vec3(texel); break;
    case MAP_TRANSMISSION: material.factors.transmission *= texel.r; break;
    case MAP_THICKNESS: material.factors.thickness *= texel.g; break;
    case MAP_CLEARCOAT: material.factors.clearcoat *= texel.r; break;
    case MAP_CLEARCOAT_ROUGHNESS: material.factors.clearcoat_roughness *= texel.g; break;
    case MAP_CLEARCOAT_NORMAL:
      material.tangent_normals.of[CLEARCOAT_NORMAL] =
          decode_normal(vec3(texel), material.factors.clearcoat_normal_scale);
      break;
  }
}

SHARED Reflectance reflectance_of(SHARED_IN(MaterialFactors) factors) {
  vec3 f0 = min(fresnel_f0(factors.ior) * factors.specular_color, vec3(1.0f));
  Reflectance base = {vec3(factors.base_color), factors.metallic,  f0,
                      factors.specular,         factors.roughness, factors.transmission};
  return base;
}

SHARED bool has_extra_layers(SHARED_IN(MaterialFactors) factors) {
  return factors.clearcoat > 0.0f;
}

// For a shader that knows there to be none, so that their code is compiled out.
SHARED void drop_extra_layers(SHARED_INOUT(MaterialFactors) factors) {
  factors.clearcoat = 0.0f;
}

// `normals` are in the world, with their maps applied, on the side from which the surface is seen.
SHARED ExtraLayers extra_layers_of(SHARED_IN(MaterialFactors) factors, SHARED_IN(LayerNormals) normals, vec3 to_eye) {
  ExtraLayers layers = no_extra_layers();
  if (factors.clearcoat > 0.0f) {
    layers.clearcoat_normal = face_the_eye(normals.of[CLEARCOAT_NORMAL], to_eye);
    layers.clearcoat_roughness = factors.clearcoat_roughness;
    layers.clearcoat_share =
        factors.clearcoat * mix(COMMON_DIELECTRIC_F0, 1.0f, schlick_weight(dot(layers.clearcoat_normal, to_eye)));
  }
  return layers;
}

SHARED_END
#endif
