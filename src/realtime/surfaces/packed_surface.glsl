// A Surface as the frame stores it. Colours are kept as square roots, which spends the bits where the eye needs them.
// The G-buffer holds the layers that every material has. The rest are in a side image, which only the pixels that are
// flagged HAS_EXTRA_LAYERS write and read. It has as many array layers as they need.
#ifndef RUSHLIGHT_REALTIME_SURFACES_PACKED_SURFACE_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_PACKED_SURFACE_GLSL

#include "gpu_scene/packing.h"
#include "realtime/surfaces/records.h"
#include "realtime/surfaces/surface.glsl"

// The depth where there is no surface. An orthographic camera can see depths of 0 and below.
const float NO_SURFACE = 3e38;

const uint HAS_EXTRA_LAYERS = 1u, IS_CURVED = 2u;  // In the last word of the material.
const vec3 COLOR_STEPS = vec3(2047.0, 2047.0, 1023.0);

const int EXTRA_LAYER_TEXELS = WITH_RARE_LAYERS ? RARE_LAYER_TEXELS : 1;

uint pack_reflectance(vec3 color) {
  uvec3 steps = uvec3(sqrt(clamp(color, 0.0, 1.0)) * COLOR_STEPS + 0.5);
  return steps.r | steps.g << 11u | steps.b << 22u;
}

vec3 unpack_reflectance(uint word) {
  vec3 root = vec3(uvec3(word) >> uvec3(0u, 11u, 22u) & 2047u) / COLOR_STEPS;
  return root * root;
}

uvec4 pack_material(Surface surface) {
  Reflectance r = surface.bsdf.base;
  uint roughness = packUnorm2x16(vec2(r.roughness, 0.0)) & ~(HAS_EXTRA_LAYERS | IS_CURVED);
  return uvec4(pack_direction(surface.bsdf.normal), pack_reflectance(r.base_color),
               packUnorm4x8(vec4(sqrt(r.dielectric_f0), r.specular)),
               packUnorm4x8(vec4(0.0, 0.0, r.metallic, surface.occlusion)) | roughness |
                   (has_extra_layers(surface.bsdf.layers) ? HAS_EXTRA_LAYERS : 0u) |
                   (surface.is_curved ? IS_CURVED : 0u));
}

struct PackedLayers {
  uvec2 texels[RARE_LAYER_TEXELS];
};

uvec2 layer_texel(uint word, float first, float second) {
  return uvec2(word, packUnorm2x16(vec2(first, second)));
}

PackedLayers pack_extra_layers(ExtraLayers layers) {
  PackedLayers words;
  words.texels[0] =
      layer_texel(pack_direction(layers.clearcoat_normal), layers.clearcoat_share, layers.clearcoat_roughness);
  words.texels[1] = layer_texel(pack_reflectance(layers.sheen_color), layers.sheen_share, layers.sheen_roughness);
  words.texels[2] =
      layer_texel(pack_reflectance(layers.film_reflectance), layers.iridescence, layers.film_transmittance);
  words.texels[3] = layer_texel(pack_direction(layers.anisotropy_direction), layers.anisotropy, 0.0);
  words.texels[4] = layer_texel(pack_reflectance(layers.diffuse_transmission_color), layers.diffuse_transmission, 0.0);
  return words;
}

ExtraLayers unpack_extra_layers(PackedLayers words) {
  ExtraLayers layers = no_extra_layers();
  vec2 coat = unpackUnorm2x16(words.texels[0].y);
  layers.clearcoat_normal = unpack_direction(words.texels[0].x);
  layers.clearcoat_share = coat.x;
  layers.clearcoat_roughness = coat.y;
  if (!WITH_RARE_LAYERS) return layers;
  vec2 sheen = unpackUnorm2x16(words.texels[1].y), film = unpackUnorm2x16(words.texels[2].y);
  layers.sheen_color = unpack_reflectance(words.texels[1].x);
  layers.sheen_share = sheen.x;
  layers.sheen_roughness = sheen.y;
  layers.film_reflectance = unpack_reflectance(words.texels[2].x);
  layers.iridescence = film.x;
  layers.film_transmittance = film.y;
  layers.anisotropy_direction = unpack_direction(words.texels[3].x);
  layers.anisotropy = unpackUnorm2x16(words.texels[3].y).x;
  layers.diffuse_transmission_color = unpack_reflectance(words.texels[4].x);
  layers.diffuse_transmission = unpackUnorm2x16(words.texels[4].y).x;
  return layers;
}

Surface unpack_surface(uvec4 material, uint face_normal, ExtraLayers layers, vec3 position, vec3 to_eye) {
  vec4 specular = unpackUnorm4x8(material.z);
  vec4 shares = unpackUnorm4x8(material.w);
  Reflectance base = Reflectance(unpack_reflectance(material.y), shares.z, specular.rgb * specular.rgb, specular.a,
                                 unpackUnorm2x16(material.w).x, 0.0);
  return Surface(position, unpack_direction(face_normal), (material.w & IS_CURVED) != 0u, shares.w,
                 make_bsdf(base, layers, unpack_direction(material.x), to_eye), SEEN_BY_ALL);
}

#endif
