// From a hit and its material to a surface.
#ifndef RUSHLIGHT_REALTIME_SURFACES_RESOLVE_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_RESOLVE_GLSL

#include "gpu_scene/decals/decals.glsl"
#include "gpu_scene/packing.h"
#include "realtime/surfaces/hit.glsl"
#include "realtime/surfaces/surface.glsl"

// Jittered frames are samples within the pixel, so each should filter textures less.
Hit as_jittered(Hit hit) {
  const float footprint = 0.6;
  hit.weights_dx *= footprint;
  hit.weights_dy *= footprint;
  return hit;
}

vec3 smooth_normal(World world, Hit hit) {
  if (hit.triangle.mesh.normals == ABSENT) return hit.face_normal;
  uvec3 words = corner_words(world, hit.triangle, hit.triangle.mesh.normals);
  vec3 local = mat3(unpack_direction(words.x), unpack_direction(words.y), unpack_direction(words.z)) * hit.weights;
  Instance instance = hit.triangle.instance;
  return unit_or(cofactors(instance.linear) * local * handedness_of(instance), hit.face_normal);
}

MaterialSample material_at(World world, Hit hit) {
  MaterialSample sampled = sample_material(world, hit.triangle, mat3(hit.weights, hit.weights_dx, hit.weights_dy));
  if (!has_decals) return sampled;
  Triangle triangle = hit.triangle;
  mat2x3 edges = mat2x3(hit.edge1, hit.edge2);
  vec3 first = triangle.instance.linear * read_position(world, triangle.mesh.positions, triangle.vertices.x);
  apply_decals(world, triangle.instance,
               DecalPoint(first + edges * hit.weights.yz, smooth_normal(world, hit), edges * hit.weights_dx.yz,
                          edges * hit.weights_dy.yz),
               sampled);
  return sampled;
}

bool is_curved(World world, Hit hit) {
  if (hit.triangle.mesh.normals == ABSENT) return false;
  uvec3 words = corner_words(world, hit.triangle, hit.triangle.mesh.normals);
  return words.xy != words.yz;
}

vec4 tangent_for(World world, Hit hit, uint map_index, vec3 normal) {
  Map map = world.materials.at[hit.triangle.instance.material].maps[map_index];
  return triangle_tangent(world, hit.triangle, hit.weights, mat2x3(hit.edge1, hit.edge2), map, normal);
}

bool is_unlit(MaterialSample sampled) {
  return (sampled.factors.flags & MATERIAL_UNLIT) != 0u;
}

Surface resolve_surface(World world, View view, Hit hit, MaterialSample sampled) {
  vec3 to_eye = direction_to_eye(view, hit.position);
  // A single-sided triangle that was drawn is seen from the front, however nearly edge-on.
  bool from_behind = (hit.triangle.instance.flags & DOUBLE_SIDED) != 0u && dot(hit.face_normal, to_eye) < 0.0;
  float side = from_behind ? -1.0 : 1.0;
  vec3 unmapped = smooth_normal(world, hit);
  LayerNormals normals;
  [[unroll]] for (uint layer = 0u; layer < NORMAL_COUNT; ++layer) {
    uint map = normal_map_of(layer);
    vec3 normal = unmapped;
    if (needs_tangent(sampled.factors, layer))
      normal = apply_normal_map(normal, tangent_for(world, hit, map, normal), sampled.tangent_normals.of[layer]);
    normals.of[layer] = with_decal_bump(normal, layer, sampled) * side;
  }
#ifdef CODED_SURFACES
  if (sampled.coded_normal != vec3(0.0)) normals.of[BASE_NORMAL] = sampled.coded_normal * side;
#endif

  Reflectance base = reflectance_of(sampled.factors);
  ExtraLayers layers = extra_layers_of(sampled.factors, normals, to_eye);
  if (is_unlit(sampled)) {
    base = Reflectance(vec3(0.0), 0.0, vec3(0.0), 0.0, 1.0, 0.0);
    layers = no_extra_layers();
  }
  return Surface(hit.position, hit.face_normal * side, is_curved(world, hit), sampled.occlusion,
                 make_bsdf(base, layers, face_the_eye(normals.of[BASE_NORMAL], to_eye), to_eye),
                 layers_of(hit.triangle.instance.flags));
}

// What the surface gives off by itself.
vec3 emitted_light(MaterialSample sampled, Surface surface, float emission_scale) {
  if (is_unlit(sampled)) return sampled.factors.base_color.rgb;
  return sampled.factors.emission * (emission_scale * clearcoat_transmittance(surface.bsdf.layers));
}

#endif
