// A Surface as the frame stores it. Colours are kept as square roots, which spends the bits where the eye needs them.
#ifndef RUSHLIGHT_REALTIME_SURFACES_PACKED_SURFACE_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_PACKED_SURFACE_GLSL

#include "gpu_scene/packing.h"
#include "realtime/surfaces/surface.glsl"

// The depth where there is no surface. An orthographic camera can see depths of 0 and below.
const float NO_SURFACE = 3e38;

const uint HAS_CLEARCOAT = 1u, IS_CURVED = 2u;  // In the last word of the material.
const vec3 COLOR_STEPS = vec3(2047.0, 2047.0, 1023.0);

uvec4 pack_material(Surface surface) {
  Reflectance r = surface.reflectance;
  uvec3 color = uvec3(sqrt(clamp(r.base_color, 0.0, 1.0)) * COLOR_STEPS + 0.5);
  uint roughness = packUnorm2x16(vec2(r.roughness, 0.0)) & ~(HAS_CLEARCOAT | IS_CURVED);
  return uvec4(pack_direction(surface.normal), color.r | color.g << 11u | color.b << 22u,
               packUnorm4x8(vec4(sqrt(r.dielectric_f0), r.specular)),
               packUnorm4x8(vec4(0.0, 0.0, r.metallic, surface.occlusion)) | roughness |
                   (surface.clearcoat_share > 0.0 ? HAS_CLEARCOAT : 0u) | (surface.is_curved ? IS_CURVED : 0u));
}

uvec2 pack_clearcoat(Surface surface) {
  return uvec2(pack_direction(surface.clearcoat_normal),
               packUnorm2x16(vec2(surface.clearcoat_share, surface.clearcoat_roughness)));
}

// It leaves the position and direction to the caller.
Surface unpack_surface(uvec4 material, uint face_normal, uvec2 clearcoat) {
  vec3 color = vec3(uvec3(material.y) >> uvec3(0u, 11u, 22u) & 2047u) / COLOR_STEPS;
  vec4 specular = unpackUnorm4x8(material.z);
  vec4 shares = unpackUnorm4x8(material.w);
  vec2 coat = unpackUnorm2x16(clearcoat.y);
  Surface surface;
  surface.face_normal = unpack_direction(face_normal);
  surface.normal = unpack_direction(material.x);
  surface.is_curved = (material.w & IS_CURVED) != 0u;
  surface.reflectance =
      Reflectance(color * color, shares.z, specular.rgb * specular.rgb, specular.a, unpackUnorm2x16(material.w).x, 0.0);
  surface.occlusion = shares.w;
  surface.clearcoat_share = coat.x;
  surface.clearcoat_roughness = coat.y;
  surface.clearcoat_normal = unpack_direction(clearcoat.x);
  return surface;
}

#endif
