// Where a ray comes out of a volume, guessed from its front face alone: from its thickness and how it curves there.
#ifndef RUSHLIGHT_REALTIME_TRANSLUCENT_REFRACTION_GLSL
#define RUSHLIGHT_REALTIME_TRANSLUCENT_REFRACTION_GLSL

#include "realtime/environment/sky.glsl"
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

// The way on to the opaque surfaces, as the glass so far has bent and spread it.
struct RefractedRay {
  vec3 origin;
  vec3 direction;
  float spread;  // Radians.
  bool is_bent;
  float entry_depth;  // Of the glass that bent it.
};

// Returns what it lets through.
vec3 pass_through(World world, Hit hit, Surface surface, MaterialFactors factors, inout RefractedRay refracted) {
  vec3 glass = lobe_albedo(surface.bsdf, LOBE_TRANSMISSION);
  if (glass != vec3(0.0)) {
    float spread = square(surface.bsdf.base.roughness) * saturate(2.0 * factors.ior - 2.0) * factors.base_color.a;
    if (spread > refracted.spread && !refracted.is_bent) refracted.origin = surface.position;
    refracted.spread = length(vec2(refracted.spread, spread));
    if (factors.thickness > 0.0) {
      Crossing crossing = cross_volume(world, hit, surface, factors);
      glass *= exp(-factors.absorption * crossing.metres);
      // Light is also reflected where it leaves.
      glass *= 1.0 - max_component(specular_fresnel(surface.bsdf.base,
                                                    schlick_weight(dot(surface.bsdf.normal, surface.bsdf.to_eye))));
      if (!refracted.is_bent)
        refracted = RefractedRay(crossing.exit, crossing.direction, refracted.spread, true, hit.depth);
    }
  }
  return mix(vec3(1.0), glass, factors.base_color.a);
}

#endif
