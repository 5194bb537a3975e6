// Where a ray comes out of a volume, guessed from its front face alone: from its thickness and how it curves there.
#ifndef RUSHLIGHT_REALTIME_TRANSLUCENT_REFRACTION_GLSL
#define RUSHLIGHT_REALTIME_TRANSLUCENT_REFRACTION_GLSL

#include "realtime/surfaces/resolve.glsl"

// One over the radius, from how the vertex normals spread.
float curvature_at(World world, Hit hit) {
  if (hit.triangle.mesh.normals == ABSENT) return 0.0;
  uvec3 words = corner_words(world, hit.triangle, hit.triangle.mesh.normals);
  mat3 turn = cofactors(hit.triangle.instance.linear) * handedness_of(hit.triangle.instance);
  vec3 first = unit_or(turn * unpack_direction(words.x), hit.face_normal);
  float spread = dot(unit_or(turn * unpack_direction(words.y), first) - first, hit.edge1) +
                 dot(unit_or(turn * unpack_direction(words.z), first) - first, hit.edge2);
  return spread / max(dot(hit.edge1, hit.edge1) + dot(hit.edge2, hit.edge2), 1e-30);
}

struct Crossing {
  vec3 exit;
  vec3 direction;
  float metres;  // Inside.
};

// Exact for a slab, and for a ball whose thickness is given as its radius or more.
Crossing cross_volume(World world, Hit hit, Surface surface, MaterialFactors factors) {
  float thickness = factors.thickness * hit.triangle.instance.scale;
  float ior = max(factors.ior, 1.0);
  vec3 inside = refract(-surface.bsdf.to_eye, surface.bsdf.normal, 1.0 / ior);
  float cosine = max(-dot(inside, surface.bsdf.normal), 0.05);
  float curvature = curvature_at(world, hit);
  float roundness = smoothstep(0.3, 0.9, curvature * thickness);
  float metres = mix(thickness / cosine, min(2.0 / max(curvature, 1e-20), 2.0 * thickness) * cosine, roundness);
  vec3 inwards =
      normalize_or(mix(surface.bsdf.normal, -reflect(surface.bsdf.normal, inside), roundness), surface.bsdf.normal);
  return Crossing(surface.position + inside * metres, normalize_or(refract(inside, inwards, ior), inside), metres);
}

#endif
