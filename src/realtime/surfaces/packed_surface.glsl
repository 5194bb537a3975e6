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

uvec4 pack_material(Surface surface) {
  Reflectance r = surface.bsdf.base;
  uvec3 color = uvec3(sqrt(clamp(r.base_color, 0.0, 1.0)) * COLOR_STEPS + 0.5);
  uint roughness = packUnorm2x16(vec2(r.roughness, 0.0)) & ~(HAS_EXTRA_LAYERS | IS_CURVED);
  return uvec4(pack_direction(surface.bsdf.normal), color.r | color.g << 11u | color.b << 22u,
               packUnorm4x8(vec4(sqrt(r.dielectric_f0), r.specular)),
               packUnorm4x8(vec4(0.0, 0.0, r.metallic, surface.occlusion)) | roughness |
                   (has_extra_layers(surface.bsdf.layers) ? HAS_EXTRA_LAYERS : 0u) |
                   (surface.is_curved ? IS_CURVED : 0u));
}

struct PackedLayers {
  uvec2 texels[EXTRA_LAYER_TEXELS];
};

PackedLayers pack_extra_layers(ExtraLayers layers) {
  PackedLayers words;
  words.texels[0] = uvec2(pack_direction(layers.clearcoat_normal),
                          packUnorm2x16(vec2(layers.clearcoat_share, layers.clearcoat_roughness)));
  return words;
}

ExtraLayers unpack_extra_layers(PackedLayers words) {
  vec2 coat = unpackUnorm2x16(words.texels[0].y);
  return ExtraLayers(coat.x, coat.y, unpack_direction(words.texels[0].x));
}

Surface unpack_surface(uvec4 material, uint face_normal, ExtraLayers layers, vec3 position, vec3 to_eye) {
  vec3 color = vec3(uvec3(material.y) >> uvec3(0u, 11u, 22u) & 2047u) / COLOR_STEPS;
  vec4 specular = unpackUnorm4x8(material.z);
  vec4 shares = unpackUnorm4x8(material.w);
  Reflectance base =
      Reflectance(color * color, shares.z, specular.rgb * specular.rgb, specular.a, unpackUnorm2x16(material.w).x, 0.0);
  return Surface(position, unpack_direction(face_normal), (material.w & IS_CURVED) != 0u, shares.w,
                 make_bsdf(base, layers, unpack_direction(material.x), to_eye));
}

#endif
