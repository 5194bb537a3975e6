// Finds the lights that a polished surface mirrors. A random walk would seldom hit on them, so the light tree is
// searched along the mirror direction, as a tree of triangles is for a ray.
#ifndef RUSHLIGHT_REALTIME_TRANSLUCENT_HIGHLIGHTS_GLSL
#define RUSHLIGHT_REALTIME_TRANSLUCENT_HIGHLIGHTS_GLSL

#include "gpu_scene/lights/light_tree.glsl"
#include "optics/projected_solid_angle.h"
#include "realtime/shading/area_lights.glsl"
#include "realtime/tile_lights/ways.glsl"

// A glossy lobe up to this rough is polished.
const float POLISHED_ROUGHNESS = 0.2;
// The search is this many times as wide as a lobe's alpha, which leaves out about 4% of the lobe,
const float SEARCHED_ALPHAS = 12.0;
// or wide enough to hold about this many of the tree's lights. With no more than that, it finds them all.
const float SEARCHED_LIGHTS = 8.0;
// Nearer nodes come first, so those that these limits leave out are mostly hidden.
const int MOST_SEARCH_STEPS = 128, STEPS_FOR_LEAF = 4;

// A bit for each.
uint polished_lobes(Bsdf bsdf) {
  uint lobes = glossy_lobes(bsdf);
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (lobe_roughness(bsdf, lobe) > POLISHED_ROUGHNESS) lobes &= ~(1u << lobe);
  }
  return lobes;
}

struct MirrorCone {
  vec3 origin;
  vec3 axis;
  float alpha;  // Of the widest lobe.
  float slope;  // From 1 up it stands for all directions.
  float reach;
};

MirrorCone mirror_cone(LightTree tree, vec3 position, Bsdf bsdf, uint lobes) {
  MirrorCone cone = MirrorCone(position, reflect(-bsdf.to_eye, lobe_normal(bsdf, uint(findMSB(lobes)))), 0.0,
                               2.0 * sqrt(SEARCHED_LIGHTS / float(max(read_emitter_node(tree, 0u).count, 1u))), 1e18);
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if ((lobes >> lobe & 1u) == 0u) continue;
    cone.alpha = max(cone.alpha, ggx_alpha(lobe_roughness(bsdf, lobe)));
    cone.slope = max(
        cone.slope, SEARCHED_ALPHAS * cone.alpha + distance(reflect(-bsdf.to_eye, lobe_normal(bsdf, lobe)), cone.axis));
  }
  return cone;
}

// How far along the axis a node's lights begin. It is negative if none of them is in the cone and in range.
float cone_entry(MirrorCone cone, EmitterNode node) {
  vec3 low = node.low - cone.origin, high = node.high - cone.origin;
  vec3 gap = max(max(low, -high), 0.0);
  if (node.power == 0.0 || dot(gap, gap) > square(node.range)) return -1.0;
  if (cone.slope >= 1.0) return length(gap);
  float farthest = sum_of(max(low * cone.axis, high * cone.axis));
  vec3 inverse = 1.0 / mix(cone.axis, vec3(1e-12), lessThan(abs(cone.axis), vec3(1e-12)));
  vec3 one = (low - cone.slope * farthest) * inverse, other = (high + cone.slope * farthest) * inverse;
  float entry = max(max_component(min(one, other)), 0.0);
  return farthest > 0.0 && entry <= -max_component(-max(one, other)) ? length(gap) : -1.0;
}

// Fades a highlight out at the cone's side, where it would otherwise end in an edge.
float cone_window(MirrorCone cone, vec3 direction) {
  return cone.slope >= 1.0
             ? 1.0
             : smoothstep(1.0, 1.4,
                          cone.slope * dot(direction, cone.axis) / max(length(cross(direction, cone.axis)), 1e-9));
}

uint search_stack[32];
int search_depth, search_steps;

void start_search(bool is_needed) {
  search_stack[0] = 0u;
  search_depth = int(is_needed);
  search_steps = 0;
}

// Its probability is 0 when there are no more.
PickedEmitter next_mirrored(LightTree tree, MirrorCone cone) {
  while (search_depth > 0 && search_steps++ < MOST_SEARCH_STEPS) {
    uint index = search_stack[--search_depth];
    EmitterNode node = read_emitter_node(tree, index);
    if (node.power == 0.0 || distance(cone.origin, clamp(cone.origin, node.low, node.high)) > cone.reach) continue;
    if (node.kind != INNER_EMITTER_NODE) {
      search_steps += STEPS_FOR_LEAF - 1;
      return PickedEmitter(index, node.kind, node.link, 1.0);
    }
    vec2 entries = vec2(cone_entry(cone, read_emitter_node(tree, node.link)),
                        cone_entry(cone, read_emitter_node(tree, node.link + 1u)));
    uint farther = uint(entries.y > entries.x);
    if (max(entries.x, entries.y) >= 0.0) search_stack[search_depth++] = node.link + farther;
    if (min(entries.x, entries.y) >= 0.0) search_stack[search_depth++] = node.link + 1u - farther;
  }
  search_depth = 0;
  return PickedEmitter(0u, LIGHT_POINT, 0u, 0.0);
}

// Where the axis passes a plane, in multiples of two edges from a corner. If it runs away from it, where the point is.
vec2 mirrored_place(MirrorCone cone, vec3 corner, mat2x3 edges) {
  vec3 normal = normalize_or(cross(edges[0], edges[1]), cone.axis);
  float slope = dot(cone.axis, normal);
  float t = clamp(dot(corner - cone.origin, normal) / (abs(slope) > 1e-6 ? slope : 1e-6), 0.0, 1e9);
  vec3 inside = cone.origin + cone.axis * t - corner;
  return vec2(dot(cross(inside, edges[1]), normal), dot(cross(edges[0], inside), normal)) /
         max(length(cross(edges[0], edges[1])), 1e-30);
}

// The weights of the point of a triangle that is nearest to that place. They keep clear of its edges, which touch
// whatever frames it.
vec2 mirrored_point(MirrorCone cone, mat3 corners) {
  const float inset = 0.01;
  mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
  vec2 at = mirrored_place(cone, corners[0], edges);
  vec2 best = at;
  float least = min(at.x, at.y) >= 0.0 && at.x + at.y <= 1.0 ? 0.0 : 3e38;
  [[unroll]] for (int side = 0; side < 3; ++side) {
    vec2 from = vec2(side == 1, side == 2);
    vec2 step = vec2(side == 0, side == 1) - from;
    vec3 edge = edges * step;
    vec2 nearest = from + step * saturate(dot(edges * (at - from), edge) / max(dot(edge, edge), 1e-30));
    float apart = length(edges * (at - nearest));
    best = apart < least ? nearest : best;
    least = min(least, apart);
  }
  return mix(best, vec2(1.0 / 3.0), inset);
}

// As glossy_share(), for a triangle whose corners count from the surface. What lies behind the lobe's horizon is not
// cut off, since a polished lobe squeezes it to next to nothing.
float triangle_lobe_share(mat3 corners, vec3 normal, vec3 to_eye, float roughness) {
  const float small_angle = 0.05;  // Below it the edges' terms would cancel, and a point serves.
  mat3 squeezed = transpose(lobe_squeeze(normal, to_eye, roughness)) * corners;
  vec3 middle = squeezed * vec3(1.0 / 3.0);
  float scale = 1.0 / max(length(middle), 1e-18);
  squeezed *= scale;
  middle *= scale;
  if (max(squeezed[0].z, max(squeezed[1].z, squeezed[2].z)) <= 0.0) return 0.0;
  mat3 edges = mat3(squeezed[1], squeezed[2], squeezed[0]) - squeezed;
  if (max(length(edges[0]), length(edges[1])) < small_angle)
    return 0.5 * abs(dot(cross(edges[0], edges[1]), middle)) * max(middle.z, 0.0) / PI;
  float sum = 0.0;
  [[unroll]] for (int side = 0; side < 3; ++side) sum +=
      edge_integral(squeezed[side], edges[side], vec3(0.0, 0.0, 1.0));
  return saturate(0.5 / PI * sum * sign(dot(cross(edges[0], edges[1]), squeezed[0])));
}

#endif
