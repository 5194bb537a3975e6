// From a material and the texels of its maps to the BSDF's inputs. Each renderer reads textures and finds tangents in
// its own way; what the channels mean is said here.
#ifndef RUSHLIGHT_OPTICS_MATERIAL_SAMPLE_H
#define RUSHLIGHT_OPTICS_MATERIAL_SAMPLE_H

#include "optics/bsdf.h"
#include "optics/dispersion.h"
#include "optics/normals.h"

SHARED_BEGIN

// The directions that a material gives in tangent space: the layers' normals, and the way along which it is rougher.
SHARED_CONSTANT uint BASE_NORMAL = 0u;
SHARED_CONSTANT uint CLEARCOAT_NORMAL = 1u;
SHARED_CONSTANT uint ANISOTROPY_DIRECTION = 2u;
SHARED_CONSTANT uint MOST_NORMALS = 3u;
SHARED_CONSTANT uint NORMAL_COUNT = WITH_RARE_LAYERS ? MOST_NORMALS : ANISOTROPY_DIRECTION;

// Whose coordinates give the tangent.
SHARED uint normal_map_of(uint layer) {
  return layer == ANISOTROPY_DIRECTION ? MAP_ANISOTROPY : layer == CLEARCOAT_NORMAL ? MAP_CLEARCOAT_NORMAL : MAP_NORMAL;
}

// If not, the mesh's normal serves for it.
SHARED bool needs_tangent(SHARED_IN(MaterialFactors) factors, uint layer) {
  return layer == ANISOTROPY_DIRECTION ? factors.anisotropy > 0.0f : has_map(factors, normal_map_of(layer));
}

struct LayerNormals {
  vec3 of[MOST_NORMALS];
};

// A material at one point.
struct MaterialSample {
  MaterialFactors factors;       // Times their maps.
  LayerNormals tangent_normals;  // In tangent space, and of any length.
  float occlusion;
#ifdef CODED_SURFACES
  vec3 coded_normal;  // In the world, out of the front. Zero unless its shader has bent it.
  float coded_alpha;  // In any alpha mode.
#endif
  vec3 bump;  // What decals add to the unit normal of its front, in the world.
};

// Before any map.
SHARED MaterialSample make_material_sample(SHARED_IN(MaterialFactors) factors) {
  MaterialSample material;
  material.factors = factors;
  material.tangent_normals.of[BASE_NORMAL] = vec3(0.0f, 0.0f, 1.0f);
  material.tangent_normals.of[CLEARCOAT_NORMAL] = vec3(0.0f, 0.0f, 1.0f);
  material.tangent_normals.of[ANISOTROPY_DIRECTION] = vec3(0.0f);
  if (WITH_RARE_LAYERS && factors.anisotropy > 0.0f)
    material.tangent_normals.of[ANISOTROPY_DIRECTION] =
        vec3(on_circle(fract(factors.anisotropy_rotation / (2.0f * PI))), 0.0f);
  material.occlusion = 1.0f;
#ifdef CODED_SURFACES
  material.coded_normal = vec3(0.0f);
  material.coded_alpha = 1.0f;
#endif
  material.bump = vec3(0.0f);
  return material;
}

SHARED void apply_rare_map(SHARED_INOUT(MaterialSample) material, uint map, vec4 texel) {
  switch (map) {
    case MAP_SHEEN_COLOR: material.factors.sheen_color *= vec3(texel); break;
    case MAP_SHEEN_ROUGHNESS: material.factors.sheen_roughness *= texel.a; break;
    case MAP_IRIDESCENCE: material.factors.iridescence *= texel.r; break;
    case MAP_IRIDESCENCE_THICKNESS:
      material.factors.iridescence_thickness_max =
          mix(material.factors.iridescence_thickness_min, material.factors.iridescence_thickness_max, texel.g);
      break;
    case MAP_ANISOTROPY: {
      vec3 rotation = material.tangent_normals.of[ANISOTROPY_DIRECTION];
      material.tangent_normals.of[ANISOTROPY_DIRECTION] =
          rotation * (2.0f * texel.r - 1.0f) + vec3(-rotation.y, rotation.x, 0.0f) * (2.0f * texel.g - 1.0f);
      material.factors.anisotropy *= texel.b;
      break;
    }
    case MAP_DIFFUSE_TRANSMISSION: material.factors.diffuse_transmission *= texel.a; break;
    case MAP_DIFFUSE_TRANSMISSION_COLOR: material.factors.diffuse_transmission_color *= vec3(texel); break;
  }
}

// `texel` is linear, from 0 to 1.
SHARED void apply_map(SHARED_INOUT(MaterialSample) material, uint map, vec4 texel) {
  if (WITH_RARE_LAYERS) apply_rare_map(material, map, texel);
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

SHARED bool has_rare_layers(SHARED_IN(MaterialFactors) factors) {
  return WITH_RARE_LAYERS &&
         (factors.sheen_color != vec3(0.0f) || factors.iridescence > 0.0f || factors.anisotropy > 0.0f ||
          factors.diffuse_transmission > 0.0f || is_dispersive(factors));
}

SHARED bool has_extra_layers(SHARED_IN(MaterialFactors) factors) {
  return factors.clearcoat > 0.0f || has_rare_layers(factors);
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
  if (!WITH_RARE_LAYERS) return layers;
  vec3 normal = normals.of[BASE_NORMAL];
  float n_dot_v = max(dot(normal, to_eye), 0.0f);
  if (factors.sheen_color != vec3(0.0f)) {
    float albedo = sheen_albedo(n_dot_v, factors.sheen_roughness);
    layers.sheen_color = factors.sheen_color / max(albedo, 1.0f);
    layers.sheen_roughness = factors.sheen_roughness;
    layers.sheen_share = max_component(factors.sheen_color) * min(albedo, 1.0f);
  }
  if (factors.iridescence > 0.0f) {
    layers.iridescence = factors.iridescence;
    layers.film_ior = factors.iridescence_ior;
    layers.film_thickness = factors.iridescence_thickness_max;
    reflect_off_film(layers, reflectance_of(factors), n_dot_v);
  }
  layers.anisotropy = factors.anisotropy;
  layers.anisotropy_direction = normals.of[ANISOTROPY_DIRECTION];
  layers.diffuse_transmission = factors.diffuse_transmission;
  if (factors.diffuse_transmission > 0.0f) layers.diffuse_transmission_color = factors.diffuse_transmission_color;
  return layers;
}

SHARED_END
#endif
