// What a ray found, as trace/world/surface.cpp makes it.
#ifndef RUSHLIGHT_GPU_TRACE_WORLD_SURFACE_GLSL
#define RUSHLIGHT_GPU_TRACE_WORLD_SURFACE_GLSL

#include "gpu_scene/decals/decals.glsl"
#include "gpu_scene/packing.h"
#include "gpu_scene/rays/sphere.glsl"
#include "gpu_trace/arguments.glsl"
#include "optics/absorption.h"
#include "optics/transport.h"

// Placing a vertex, placing the ray, taking it to a mesh's space and shearing one by the other each round once or
// twice.
const float SURFACE_ROUNDING = 6.0 * ROUNDING;
// Rays find the real occlusion and thickness.
const uint TRACED_MAPS = ALL_MAPS & ~(1u << MAP_OCCLUSION | 1u << MAP_THICKNESS);

struct Hit {
  uint instance;  // ABSENT for a miss.
  uint triangle_id;
  vec2 uv;         // On a triangle. On a sphere, the ray's t is in both.
  bool has_decal;  // Whether the ray has just passed a blended face in the same plane.
};

const Hit MISS = Hit(ABSENT, ABSENT, vec2(0.0), false);

bool is_sphere(uint instance_flags) {
  return HAS(SPHERES) && (instance_flags & SPHERE) != 0u;
}

Hit hit_of(RayHit found) {
  if (found.triangle_id >= UNFINISHED) return MISS;
  return Hit(found.instance, found.triangle_id,
             is_sphere(world.instances.at[found.instance].flags) ? vec2(found.t) : found.uv, false);
}

// Its normals are unit, and on the side that the ray came from.
struct Surface {
  vec3 position;
  float t;
  float clearance;  // How far rounding may have moved the traced surface from `position`.
  uint instance;
  uint triangle_id;  // ABSENT on a sphere.
  bool front;
  vec3 geometric_normal;
  vec3 area_normal;  // Of a triangle: as long as its area.
  // To the smooth surface that the triangle's normals describe, if that lies outside it. Shadow rays that graze it
  // start there (Hanika 2021, "Hacking the Shadow Terminator").
  vec3 bulge;

  uint material;
  bool is_unlit;
  bool bounds_volume;
  Bsdf bsdf;
  float alpha;    // Below 1 only if it is blended, or 0 in a hole.
  vec3 emission;  // Towards the eye.
};

float largest_size(vec3 v) {
  return max_component(abs(v));
}

// For a vector of any length that a float can hold.
vec3 direction_or(vec3 v, vec3 fallback) {
  float size = largest_size(v);
  return size > 1e-37 ? normalize(v / size) : fallback;
}

// A point of a triangle or of a sphere. Its normals face the front.
struct HitPoint {
  Triangle triangle;
  bool is_on_sphere;
  vec3 weights;  // Of the corners, or else the point of the unit sphere.
  vec3 position;
  mat2x3 edges;
  vec3 face_normal;
  mat3 normal_matrix;
  float clearance;
};

HitPoint hit_point(Ray ray, Hit hit) {
  HitPoint point;
  point.triangle =
      triangle_of(world, hit.instance, hit.triangle_id - world.instances.at[hit.instance].first_id * MESHLET_SIZE);
  Instance instance = point.triangle.instance;
  point.is_on_sphere = is_sphere(instance.flags);
  point.normal_matrix = cofactors(instance.linear / instance.scale) * ((instance.flags & MIRRORED) != 0u ? -1.0 : 1.0);
  vec3 origin = relative_to(instance.position, setup.origin);
  vec3 local, normal;
  float extent;
  if (point.is_on_sphere) {
    point.weights =
        direction_or((ray.origin - origin + ray.direction * hit.uv.x) * point.normal_matrix, -normalize(ray.direction));
    point.edges = mat2x3(0.0);
    local = point.weights * sphere_radius(instance);
    normal = point.weights;
    extent = 2.0 * instance.sphere.w;
  } else {
    mat3 corners = read_positions(world, point.triangle.mesh.positions, point.triangle.vertices);
    mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
    float size = max(max(largest_size(edges[0]), largest_size(edges[1])), 1e-37);
    point.weights = vec3(1.0 - hit.uv.x - hit.uv.y, hit.uv);
    point.edges = instance.linear * edges;
    local = corners[0] + edges * hit.uv;
    normal = cross(edges[0] / size, edges[1] / size);
    extent = size * instance.scale;
  }
  point.position = origin + instance.linear * local;
  point.face_normal = direction_or(point.normal_matrix * normal, -normalize(ray.direction));
  point.clearance = SURFACE_ROUNDING * (extent + largest_size(local) * instance.scale + largest_size(point.position));
  return point;
}

vec2 mesh_uv(HitPoint point, Map map) {
  if (point.is_on_sphere) return uses_second_uvs(map) ? vec2(0.0) : sphere_uv(point.weights);
  mat3x2 corners = uvs_for(world, point.triangle, map);
  return corners[0] + (corners[1] - corners[0]) * point.weights.y + (corners[2] - corners[0]) * point.weights.z;
}

// The tracers filter by taking many samples in a pixel, so maps are read at full resolution.
MaterialSample material_at(HitPoint point, uint wanted_maps) {
  uint material = point.triangle.instance.material;
  MaterialSample sampled = make_material_sample(world.materials.at[material].factors);
  if (!point.is_on_sphere) sampled.factors.base_color *= vertex_color(world, point.triangle, point.weights);
  sampled.factors.base_color.rgb *= tint_of(world, point.triangle);
#ifdef CODED_SURFACES
  if (sampled.factors.code != 0u) wanted_maps = TRACED_MAPS;
#endif
  for (uint maps = sampled.factors.flags & wanted_maps; maps != 0u; maps &= maps - 1u) {
    uint index = uint(findLSB(maps));
    Map map = world.materials.at[material].maps[index];
    vec2 uv = mesh_uv(point, map);
    if (is_grid(map.image))
      map = map_on_triangle(world.tiles, map,
                            point.is_on_sphere ? mat3x2(uv, uv, uv) : uvs_for(world, point.triangle, map));
    vec4 texel = read_sharp_texture(world.tiles, map.image, map_coordinates(map, vec3(uv, 1.0)));
    apply_map(sampled, index, with_straight_alpha(map.image, texel));
  }
#ifdef CODED_SURFACES
  run_surface_code(world, point.triangle, mat3(point.weights, vec3(0.0), vec3(0.0)), sampled);
#endif
  if (!HAS(EXTRA_LAYERS)) drop_extra_layers(sampled.factors);
  if (!HAS(GLASS) || (sampled.factors.flags & MATERIAL_UNLIT) != 0u) sampled.factors.transmission = 0.0;
  return sampled;
}

float coverage_of(MaterialFactors factors) {
  if ((factors.flags & MATERIAL_BLENDED) != 0u) return factors.base_color.a;
  return (factors.flags & MATERIAL_MASKED) != 0u && factors.base_color.a * 1.00001 < factors.alpha_cutoff ? 0.0 : 1.0;
}

bool bounds_volume(uint material) {
  MaterialFactors factors = world.materials.at[material].factors;
  return HAS(GLASS) && is_volume(factors) && (factors.flags & MATERIAL_UNLIT) == 0u;
}

vec4 tangent_at(HitPoint point, uint map_index, vec3 normal) {
  Map map = world.materials.at[point.triangle.instance.material].maps[map_index];
  if (!point.is_on_sphere) return triangle_tangent(world, point.triangle, point.weights, point.edges, map, normal);
  return tangent_in_world(point.triangle.instance, vec4(point.weights.z, 0.0, -point.weights.x, 1.0), map, normal);
}

// Returns the smooth normal, which faces the front, and sets the bulge.
vec3 bend_normal(HitPoint point, inout Surface surface) {
  surface.bulge = vec3(0.0);
  if (point.is_on_sphere || point.triangle.mesh.normals == ABSENT) return point.face_normal;
  uvec3 words = corner_words(world, point.triangle, point.triangle.mesh.normals);
  mat3 normals =
      point.normal_matrix * mat3(unpack_direction(words.x), unpack_direction(words.y), unpack_direction(words.z));
  if (HAS(PUNCTUAL_LIGHTS) && words.xy != words.yz) {
    vec3 from_first = point.edges * point.weights.yz;
    mat3 to_corners = mat3(-from_first, point.edges[0] - from_first, point.edges[1] - from_first);
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
      vec3 normal = normalize_or(normals[corner], vec3(0.0)) * (surface.front ? 1.0 : -1.0);
      surface.bulge += normal * (point.weights[corner] * max(dot(to_corners[corner], normal), 0.0));
    }
    if (!(dot(surface.bulge, surface.geometric_normal) > 0.0)) surface.bulge = vec3(0.0);
  }
  return direction_or(normals * point.weights, point.face_normal);
}

// With only some of its maps.
Surface surface_with(Ray ray, Hit hit, HitPoint point, uint wanted_maps, bool takes_decals) {
  Instance instance = point.triangle.instance;
  vec3 to_eye = -normalize(ray.direction);
  Surface surface;
  surface.position = point.position;
  surface.t = max(dot(point.position - ray.origin, ray.direction) / dot(ray.direction, ray.direction), ray.start);
  surface.instance = hit.instance;
  surface.triangle_id = point.is_on_sphere ? ABSENT : hit.triangle_id;
  surface.clearance = point.clearance;
  // A decal and its wall may lie either way round by rounding, and neither is to shadow the other.
  if ((instance.flags & (MASKED | BLENDED)) != 0u || hit.has_decal)
    surface.clearance += LAST_COPLANAR_RANK * COPLANAR_SHARE * surface.t * abs(dot(point.face_normal, ray.direction));
  surface.front = dot(point.face_normal, to_eye) >= 0.0;
  float side = surface.front ? 1.0 : -1.0;
  surface.geometric_normal = point.face_normal * side;
  surface.area_normal = 0.5 * cross(point.edges[0], point.edges[1]);

  vec3 unmapped = bend_normal(point, surface);
  MaterialSample sampled = material_at(point, wanted_maps);
  if (has_decals && takes_decals) {
    vec3 offset = point.position - relative_to(instance.position, setup.origin);
    apply_decals(world, instance, DecalPoint(offset, unmapped, vec3(0.0), vec3(0.0)), sampled);
  }
  LayerNormals normals;
  [[unroll]] for (uint layer = 0u; layer < NORMAL_COUNT; ++layer) {
    uint map = normal_map_of(layer);
    vec3 normal = unmapped;
    if ((wanted_maps & 1u << map) != 0u && needs_tangent(sampled.factors, layer))
      normal = apply_normal_map(normal, tangent_at(point, map, normal), sampled.tangent_normals.of[layer]);
    normals.of[layer] = with_decal_bump(normal, layer, sampled) * side;
  }
#ifdef CODED_SURFACES
  if (sampled.coded_normal != vec3(0.0)) normals.of[BASE_NORMAL] = sampled.coded_normal * side;
#endif
  // The normals of a flat mesh are packed, which must not bend it.
  const float packing_error = 1e-4;
  vec3 normal = normals.of[BASE_NORMAL];
  normal = largest_size(normal - surface.geometric_normal) < packing_error ? surface.geometric_normal
                                                                           : face_the_eye(normal, to_eye);

  surface.material = instance.material;
  surface.is_unlit = (instance.flags & UNLIT) != 0u;
  surface.bounds_volume = (instance.flags & TRANSLUCENT) != 0u && bounds_volume(instance.material);
  surface.bsdf =
      make_bsdf(reflectance_of(sampled.factors), extra_layers_of(sampled.factors, normals, to_eye), normal, to_eye);
  surface.alpha = coverage_of(sampled.factors);
  bool glows = HAS(GLOWING_OBJECTS) && !surface.is_unlit && (surface.front || (instance.flags & DOUBLE_SIDED) != 0u);
  surface.emission =
      glows ? sampled.factors.emission * (setup.lights.emission_scale * clearcoat_transmittance(surface.bsdf.layers))
            : vec3(0.0);
  return surface;
}

Surface surface_at(Ray ray, Hit hit) {
  Surface surface = surface_with(ray, hit, hit_point(ray, hit), TRACED_MAPS, true);
  // The ray has found that this is no hole.
  if (!HAS(BLENDS) || (world.instances.at[hit.instance].flags & BLENDED) == 0u) surface.alpha = 1.0;
  return surface;
}

// A matte surface that faces any way by chance scatters evenly in all directions, as a billboard does.
Surface billboard_surface(Ray ray, float t, vec3 color, vec2 u) {
  vec3 normal = sample_cone(u, 2.0);
  Bsdf bsdf = make_bsdf(Reflectance(color, 0.0, vec3(0.0), 0.0, 1.0, 0.0), no_extra_layers(), normal, normal);
  return Surface(ray.origin + ray.direction * t, t, 0.0, ABSENT, ABSENT, true, normal, vec3(0.0), vec3(0.0), 0u, false,
                 false, bsdf, 1.0, vec3(0.0));
}

bool is_overlooked(Surface surface, uint unseen_layers) {
  return if_masked(unseen_layers) != 0u && surface.instance != ABSENT &&
         overlooks(unseen_layers, layers_of(world.instances.at[surface.instance].flags));
}

// A ray that cannot hit the surface where it starts, on whichever side `direction` is.
Ray ray_towards(Surface surface, vec3 direction) {
  float side = dot(direction, surface.geometric_normal) < 0.0 ? -surface.clearance : surface.clearance;
  return Ray(surface.position + surface.geometric_normal * side, direction, ENDLESS, 0.0, surface.triangle_id, 0u);
}

// The start of shadow rays from a surface towards a unit direction. Returns false if the surface itself is in the way.
bool start_shadow_ray(Surface surface, vec3 direction, out Ray ray) {
  float sine = dot(direction, surface.geometric_normal);
  bool is_behind = dot(direction, surface.bsdf.normal) < 0.0;
  ray = ray_towards(surface, is_behind ? direction : surface.geometric_normal);
  ray.direction = direction;
  if (is_behind) return sine < 0.0;
  ray.origin += surface.bulge * saturate(1.0 - sine / GRAZING_SINE);
  if (sine <= 0.0) ray.leaving = ABSENT;
  return sine > 0.0 || surface.bulge != vec3(0.0);
}

#endif
