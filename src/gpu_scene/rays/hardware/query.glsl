// search_trees() by ray queries. The driver proposes hits, and the rules of ray.glsl decide among them.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_HARDWARE_QUERY_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_HARDWARE_QUERY_GLSL

#extension GL_EXT_ray_query : require

#include "gpu_scene/rays/hardware/records.h"
#include "gpu_scene/rays/sphere.glsl"

BUFFER(Top, TopStructure, 16);
BUFFER(Bottoms, BottomStructure, 4);
BUFFER(Indices, uvec3, 4);

struct Trees {
  TopIn top;
  BottomsIn bottoms;
  IndicesIn indices;
  WordsIn numbers;
};

// The kinds of query. A search takes them in this order, and skips those that it does not need.
const int QUICK = 0;     // The driver finds a hit by itself, and asks only about cut-outs and spheres.
const int CAREFUL = 1;   // It asks about every hit, since the one that it would find does not count.
const int COPLANAR = 2;  // It lists the hits as far as the best, of which one may rank before it.
const int SEARCHED = 3;

// The driver's distances and ours differ by rounding: in the distance, and in the place that the ray starts from.
const float DISTANCE_SLACK = 2.0 * MOST_ORDER_SHARE;
const float ORIGIN_SLACK = 1e-6;
const float LONGEST_QUERY = 1e38;

struct Proposal {
  uint instance;
  uint primitive;
  vec2 uv;
};

// Takes the proposal in place of `hit` if it is better. The distance comes from the triangle's plane: a driver's may be
// too coarse for a ray that starts just above a large floor.
void judge(World world, Trees trees, TreeTops tops, Ray ray, uint mask, RayHit passed, Proposal proposal,
           inout RayHit hit) {
  Instance instance = world.instances.at[proposal.instance];
  mat3 turned = cofactors(instance.linear);
  float determinant = dot(turned[0], instance.linear[0]);
  vec3 origin = (ray.origin - relative_to(instance.position, tops.origin)) * turned / determinant;
  vec3 direction = ray.direction * turned / determinant;
  uint first = trees.bottoms.at[proposal.instance].first_triangle;
  if ((ray_features & TREES_HAVE_SPHERES) != 0u && first == ABSENT) {
    test_sphere(world, proposal.instance, origin, direction, ray, mask, passed, hit);
    return;
  }
  uint number = trees.numbers.at[first + proposal.primitive];
  mat3 corners =
      read_positions(world, world.meshes.at[instance.mesh].positions, trees.indices.at[first + proposal.primitive]);
  vec2 found = distance_and_facing(corners, origin, direction);
  RayHit candidate = candidate_hit(instance.first_id * MESHLET_SIZE + number, found.x, proposal.uv, found.y < 0.0,
                                   proposal.instance, instance.flags);
  if (!is_better_hit(candidate, instance.flags, ray, mask, passed, hit)) return;
  if ((instance.flags & MASKED) == 0u || !is_hole(world, proposal.instance, number, proposal.uv)) hit = candidate;
}

#define PROPOSAL_OF(query, committed)                                             \
  Proposal(uint(rayQueryGetIntersectionInstanceCustomIndexEXT(query, committed)), \
           uint(rayQueryGetIntersectionPrimitiveIndexEXT(query, committed)), vec2(0.0))

// A step is one proposal.
RayHit query_structures(World world, Trees trees, TreeTops tops, Ray ray, uint mask, bool any_hit, RayHit passed,
                        inout int steps) {
  RayHit hit = miss_of(ray);
  TopStructure top = trees.top.at[0];
  vec3 origin = ray.origin + relative_to(tops.origin, top.origin);
  float slack = ORIGIN_SLACK * length(origin) / length(ray.direction);
  vec2 bounds = vec2(max(ray.start, passed.t), min(ray.reach, LONGEST_QUERY));
  // Vulkan leaves any other ray undefined.
  bool is_valid = slack < LONGEST_QUERY && length(ray.direction) < LONGEST_QUERY &&
                  bounds.x <= bounds.y * (1.0 + DISTANCE_SLACK) && bounds.y >= 0.0;
  int stage = !is_valid ? SEARCHED : passed.triangle_id == ABSENT ? QUICK : CAREFUL;
  while (stage != SEARCHED) {
    vec2 span = max(bounds * (1.0 + vec2(-DISTANCE_SLACK, DISTANCE_SLACK)) + vec2(-slack, slack), 0.0);
    uint flags = (stage == QUICK ? 0u : gl_RayFlagsNoOpaqueEXT) | (any_hit ? gl_RayFlagsTerminateOnFirstHitEXT : 0u);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(top.address), flags, mask & MASK_FLAGS, origin, span.x,
                          ray.direction, span.y);
    bool is_refused = false;  // The hit that the driver settled on.
    for (bool goes_on = true; goes_on;) {
      goes_on = rayQueryProceedEXT(query);
      uint committed = rayQueryGetIntersectionTypeEXT(query, true);
      bool is_triangle = committed == gl_RayQueryCommittedIntersectionTriangleEXT;
      Proposal proposal;
      if (goes_on) {
        proposal = PROPOSAL_OF(query, false);
        is_triangle = rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT;
        if (is_triangle) proposal.uv = rayQueryGetIntersectionBarycentricsEXT(query, false);
      } else {
        if (stage != QUICK || !is_triangle) break;
        proposal = PROPOSAL_OF(query, true);
        proposal.uv = rayQueryGetIntersectionBarycentricsEXT(query, true);
        // A cut-out has been judged already.
        if ((world.instances.at[proposal.instance].flags & MASKED) != 0u) break;
      }
      if (steps <= 0) {
        hit.triangle_id = UNFINISHED;
        return hit;
      }
      --steps;
      RayHit before = hit;
      judge(world, trees, tops, ray, mask, passed, proposal, hit);
      bool is_taken = hit.triangle_id != before.triangle_id || hit.order != before.order;
      if (is_taken && any_hit) return hit;
      is_refused = !goes_on && !is_taken;
      if (!goes_on || !is_taken || stage == COPLANAR) continue;
      if (committed != gl_RayQueryCommittedIntersectionNoneEXT) span.y = rayQueryGetIntersectionTEXT(query, true);
      if (is_triangle) {
        rayQueryConfirmIntersectionEXT(query);
      } else if (hit.t < span.y) {
        rayQueryGenerateIntersectionEXT(query, max(hit.t, span.x));
      }
    }
    stage = is_refused ? CAREFUL : stage != COPLANAR && hit.triangle_id != ABSENT ? COPLANAR : SEARCHED;
    if (stage == COPLANAR) bounds = vec2(hit.t);
  }
  return hit;
}

// With `any_hit` it finds a translucent surface only if no opaque one is in the way.
RayHit search_trees(World world, Trees trees, TreeTops tops, Ray ray, uint mask, bool any_hit, RayHit passed,
                    inout int steps) {
  uvec2 masks = any_hit ? mask & ~uvec2(RAY_TRANSLUCENT | RAY_TRANSLUCENT_CASTERS, RAY_OPAQUE | RAY_OPAQUE_CASTERS)
                        : uvec2(mask, 0u);
  RayHit hit = miss_of(ray);
  [[dont_unroll]] for (int turn = 0; turn < 2 && hit.triangle_id == ABSENT; ++turn) {
    if ((masks[turn] & MASK_FLAGS) != 0u)
      hit = query_structures(world, trees, tops, ray, masks[turn], any_hit, passed, steps);
  }
  return hit;
}

#endif
