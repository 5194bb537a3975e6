// Lays decals over a material. Each surface is unfolded into the decal's plane, about the line where the two meet, so a
// decal keeps its lengths round a corner. On a ball that is the stereographic projection.
#ifndef RUSHLIGHT_GPU_SCENE_DECALS_DECALS_GLSL
#define RUSHLIGHT_GPU_SCENE_DECALS_DECALS_GLSL

#include "gpu_scene/assets/material_sample.glsl"

VARIANT(10) bool has_decals = false;

// A decal fades out on faces that are turned from it by between these cosines: past a right angle.
const vec2 DECAL_FADE_COSINES = vec2(-0.2, -0.5);
const uint DECAL_MAPS = 1u << MAP_BASE_COLOR | 1u << MAP_METALLIC_ROUGHNESS | 1u << MAP_NORMAL;

struct DecalPoint {
  vec3 offset;  // From its instance's position.
  vec3 normal;  // Of its front.
  vec3 dx;      // The steps to the next pixels.
  vec3 dy;
};

// Both are in the decal's space.
vec2 unfolded(vec3 point, vec3 normal) {
  return point.xy - normal.xy * (point.z / (1.0 + normal.z));
}

// The share of a decal that a point takes, for its place and its slope alone.
float decal_fade(vec3 point, vec3 normal, vec3 half_size) {
  // A steep face that would unfold towards the centre lies beyond a wall or across a gap.
  float height = dot(point, normal);
  float astray = point.z * height > 0.0 ? min(abs(point.z), abs(height)) / max(half_size.x, half_size.y) : 0.0;
  return (1.0 - smoothstep(0.75, 1.0, abs(point.z) / half_size.z)) *
         smoothstep(DECAL_FADE_COSINES.y, DECAL_FADE_COSINES.x, normal.z) *
         (1.0 - smoothstep(0.02, 0.1, astray) * (1.0 - smoothstep(0.3, 0.6, normal.z)));
}

void apply_decal(World world, PlacedDecal decal, Instance instance, DecalPoint at, inout MaterialSample surface) {
  vec3 point = (relative_to(instance.position, decal.position) + at.offset) * decal.axes;
  if (any(greaterThan(abs(point), decal.half_size)) || overlooks(decal.unseen_layers, layers_of(instance.flags)))
    return;
  vec3 normal = at.normal * decal.axes;
  float side = (instance.flags & DOUBLE_SIDED) != 0u && normal.z < DECAL_FADE_COSINES.x ? -1.0 : 1.0;
  normal *= side;
  float share = decal_fade(point, normal, decal.half_size);
  if (share == 0.0) return;
  vec2 to_uv = vec2(0.5, -0.5) / decal.half_size.xy;
  vec2 uv = unfolded(point, normal) * to_uv;
  if (max(abs(uv.x), abs(uv.y)) > 0.5) return;

  MaterialSample own = make_material_sample(world.materials.at[decal.material].factors);
  vec2 dx = unfolded(at.dx * decal.axes, normal) * to_uv, dy = unfolded(at.dy * decal.axes, normal) * to_uv;
  for (uint maps = own.factors.flags & DECAL_MAPS; maps != 0u; maps &= maps - 1u) {
    uint index = uint(findLSB(maps));
    Map map = map_on_triangle(world.tiles, world.materials.at[decal.material].maps[index], mat3x2(0, 0, 1, 0, 0, 1));
    apply_map(own, index,
              read_texture(world.tiles, map.image, map_coordinates(map, vec3(uv + 0.5, 1.0)),
                           map_coordinates(map, vec3(dx, 0.0)), map_coordinates(map, vec3(dy, 0.0))));
  }
  float alpha = own.factors.base_color.a;
  share *= (own.factors.flags & MATERIAL_MASKED) != 0u ? float(alpha >= own.factors.alpha_cutoff) : alpha;

  surface.factors.base_color.rgb = mix(surface.factors.base_color.rgb, own.factors.base_color.rgb, share);
  surface.factors.metallic = mix(surface.factors.metallic, own.factors.metallic, share);
  surface.factors.roughness = mix(surface.factors.roughness, own.factors.roughness, share);
  surface.factors.specular = mix(surface.factors.specular, own.factors.specular, share);
  surface.factors.transmission *= 1.0 - share;
  if (!has_map(own.factors, MAP_NORMAL)) return;
  // Its slope is folded back with it.
  vec3 mapped = own.tangent_normals.of[BASE_NORMAL];
  vec3 slope = vec3(mapped.xy / max(mapped.z, 0.1), 0.0);
  slope -= (normal + vec3(0.0, 0.0, 1.0)) * (dot(slope, normal) / (1.0 + normal.z));
  surface.bump = mix(surface.bump, decal.axes * slope * side, share);
  surface.tangent_normals.of[BASE_NORMAL] = mix(surface.tangent_normals.of[BASE_NORMAL], vec3(0.0, 0.0, 1.0), share);
}

// Only where `has_decals`.
void apply_decals(World world, Instance instance, DecalPoint at, inout MaterialSample surface) {
  vec3 point = relative_to(instance.position, world.decals.header.origin) + at.offset;
  if (any(greaterThan(abs(point), world.decals.header.half_size))) return;
  uvec2 node = world.decal_tree.at[0];
  while (node.x % 4u != DECAL_LEAF) {
    float along = node.x % 4u == 0u ? point.x : node.x % 4u == 1u ? point.y : point.z;
    node = world.decal_tree.at[node.x / 4u + uint(along > uintBitsToFloat(node.y))];
  }
  for (uint entry = 0u; entry < node.y; ++entry)
    apply_decal(world, world.decals.at[world.decal_tree.at[node.x / 4u + entry].x], instance, at, surface);
}

// A layer's unit normal, of the front, under the decals' normal maps.
vec3 with_decal_bump(vec3 normal, uint layer, MaterialSample surface) {
  return has_decals && layer == BASE_NORMAL && surface.bump != vec3(0.0) ? normalize_or(normal + surface.bump, normal)
                                                                         : normal;
}

#endif
