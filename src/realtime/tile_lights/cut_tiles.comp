#version 460
// A group makes one tile's cut (Walter et al. 2005, "Lightcuts"), with a thread for each entry. It opens the nodes that
// give most until it is full, and then prefers the entries whose shadow rays have lately got through.
#include "realtime/tile_lights/segments.glsl"
#include "realtime/tile_lights/spans.glsl"
#include "realtime/tile_lights/tiles.glsl"

layout(local_size_x = TILE_ENTRIES) in;

ARGUMENTS {
  LightTree tree;
  Fog fog;
  WordsIn spans;
  LightTilesIn past_tiles;
  LightTilesOut tiles;
  View view;
  View before;
  vec2 common_span;  // If it is not empty, it stands for `spans`.
  uint has_past;
};

// A round opens the nodes that give at least this share of what the best one does.
const float OPENED_SHARE = 0.25;
const int MOST_ROUNDS = 48;
// A node whose radius is less than this share of its distance from the eye counts as one lamp.
const float COMPACT_ANGLE = 0.01;
// This share of the choices goes by unshadowed light alone, so that a light is noticed when it comes into view.
const float EXPLORING_SHARE = 0.1;
const float KEPT_RAYS = 0.8;  // From one frame to the next.
// A node may differ from its parent, so it takes no more than this many of its rays for its own.
const float INHERITED_RAYS = 2.0;

struct Candidate {
  uint node;
  uint path;
  uint children;  // 0 if it counts as one lamp.
  float light;
};

const uint WANTS = 0u, HAS_FIRST = 1u, HAS_SECOND = 2u;
shared uint votes[3][TILE_ENTRIES / 32u];
shared uint span_words[2];
shared uint best_light;
shared Candidate candidates[TILE_ENTRIES];
shared uint past_paths[TILE_ENTRIES];
shared vec2 past_rays[TILE_ENTRIES];
shared float weights[TILE_ENTRIES];

void vote(uint question, bool answer) {
  if (answer) atomicOr(votes[question][gl_LocalInvocationIndex / 32u], 1u << gl_LocalInvocationIndex % 32u);
}

uint votes_before(uint question, uint thread) {
  uint sum = 0u;
  [[unroll]] for (uint word = 0u; word < TILE_ENTRIES / 32u; ++word) {
    int bits = clamp(int(thread) - 32 * int(word), 0, 32);
    sum += uint(bitCount(votes[question][word] & (bits == 32 ? ~0u : (1u << bits) - 1u)));
  }
  return sum;
}

vec2 span_of(ivec2 tile) {
  const int side = BLOCKS_IN_TILE + 2;
  int thread = int(gl_LocalInvocationIndex);
  if (thread < 2) span_words[thread] = 0u;
  barrier();
  if (common_span.x >= common_span.y && thread < side * side) {
    ivec2 block = BLOCKS_IN_TILE * tile + ivec2(thread % side, thread / side) - 1;
    uint place = 2u * block_index(view.size, clamp(block, ivec2(0), BLOCKS_IN_TILE * tile_counts(view.size) - 1));
    atomicMax(span_words[0], spans.at[place]);
    atomicMax(span_words[1], spans.at[place + 1u]);
  }
  barrier();
  return span_words[1] == 0u ? common_span : vec2(-ordered_value(span_words[0]), ordered_value(span_words[1]));
}

Candidate candidate_of(uint index, uint path, Segment segment) {
  EmitterNode node = read_emitter_node(tree, index);
  bool is_one =
      node.kind != INNER_EMITTER_NODE || distance(node.low, node.high) < 2.0 * COMPACT_ANGLE * length(node.center);
  return Candidate(index, path, is_one ? 0u : node.link, segment_importance(node, segment));
}

// Leaves it in `candidates`, and returns its length.
uint make_cut(Segment segment) {
  uint thread = gl_LocalInvocationIndex;
  const Candidate none = Candidate(0u, 0u, 0u, 0.0);
  Candidate held = none;
  if (thread == 0u) held = candidate_of(0u, 1u, segment);
  uint count = 1u;
  for (int turn = 0; turn < MOST_ROUNDS; ++turn) {
    if (thread == 0u) best_light = 0u;
    if (thread < 3u * TILE_ENTRIES / 32u) votes[thread % 3u][thread / 3u] = 0u;
    barrier();
    if (held.children != 0u) atomicMax(best_light, floatBitsToUint(held.light));
    barrier();
    float best = uintBitsToFloat(best_light);
    bool wants = held.children != 0u && held.light > OPENED_SHARE * best;
    vote(WANTS, wants);
    barrier();
    Candidate second = none;
    if (wants && count + votes_before(WANTS, thread) < TILE_ENTRIES) {
      second = candidate_of(held.children + 1u, 2u * held.path + 1u, segment);
      held = candidate_of(held.children, 2u * held.path, segment);
    }
    vote(HAS_FIRST, held.light > 0.0);
    vote(HAS_SECOND, second.light > 0.0);
    barrier();
    uint place = votes_before(HAS_FIRST, thread) + votes_before(HAS_SECOND, thread);
    if (held.light > 0.0) candidates[place++] = held;
    if (second.light > 0.0) candidates[place] = second;
    count = votes_before(HAS_FIRST, TILE_ENTRIES) + votes_before(HAS_SECOND, TILE_ENTRIES);
    barrier();
    held = none;
    if (thread < count) held = candidates[thread];
    if (best == 0.0 || count == TILE_ENTRIES) break;
  }
  return count;
}

// What is known of the rays to a node, from the tile that held the segment before.
vec2 earlier_rays_to(uint path, Segment segment) {
  uint thread = gl_LocalInvocationIndex;
  vec3 middle = segment.origin + segment.direction * (0.5 * (segment.span.x + segment.span.y));
  vec3 then = project(before, middle + relative_to(view.origin, before.origin));
  bool is_known = has_past != 0u && (then.z > 0.0 || before.orthographic != 0u);
  uint tile = is_known ? tile_at(view, ivec2(clamp(then.xy, vec2(0.0), vec2(view.size))), vec2(0.5)) : 0u;
  uint count = is_known ? past_tiles.at[tile].count : 0u;
  if (thread < count) {
    TileEntry entry = past_tiles.at[tile].entries[thread];
    past_paths[thread] = entry.path;
    past_rays[thread] = KEPT_RAYS * entry.earlier_rays + vec2(entry.rays);
  }
  barrier();
  vec2 sum = vec2(0.0);
  for (uint other = 0u; other < (path != 0u ? count : 0u); ++other) {
    int deeper = findMSB(path) - findMSB(past_paths[other]);
    if (path >> max(deeper, 0) != past_paths[other] >> max(-deeper, 0)) continue;
    vec2 rays = past_rays[other];
    sum += deeper > 0 ? rays * (INHERITED_RAYS / max(rays.x + rays.y, INHERITED_RAYS)) : rays;
  }
  return sum;
}

// Choices have least noise if they go by the root of the visibility. A light counts as visible until it has been tried.
float preference_for(vec2 rays) {
  return sqrt((rays.y + exp(-rays.x)) / (rays.x + rays.y + 1.0));
}

void main() {
  uint thread = gl_LocalInvocationIndex;
  ivec2 counts = tile_counts(view.size);
  ivec2 place = ivec2(gl_WorkGroupID.xy);
  uint tile = uint(place.y * counts.x + place.x);
  vec2 span = span_of(place);
  if (span.x >= span.y) {
    if (thread == 0u) tiles.at[tile].listed = tiles.at[tile].count = 0u;
    return;
  }
  float side = float(BLOCKS_IN_TILE * block_side(view.size));
  Segment segment = segment_through(fog, view, (vec2(place) + 0.5) * side,
                                    sqrt(2.0) * (0.5 * side + float(block_side(view.size)) + 1.0), span);
  uint count = make_cut(segment);
  Candidate held = Candidate(0u, 0u, 0u, 0.0);
  if (thread < count) held = candidates[thread];
  vec2 rays = earlier_rays_to(held.path, segment);
  if (thread < count && read_emitter_node(tree, held.node).is_new) rays = vec2(0.0);

  float preference = preference_for(rays);
  weights[thread] = held.light * preference;
  barrier();
  vec2 sums = vec2(0.0);
  for (uint other = 0u; other < count; ++other) sums += vec2(weights[other], candidates[other].light);
  preference += EXPLORING_SHARE * max(sums.x / max(sums.y, 1e-30), 1e-9);
  float weight = held.light * preference;
  if (thread < TILE_ENTRIES / 32u) votes[WANTS][thread] = 0u;
  barrier();
  weights[thread] = weight;
  barrier();
  uint rank = 0u;
  for (uint other = 0u; other < count; ++other) {
    rank += uint(candidates[other].children == 0u &&
                 (weights[other] > weight || (weights[other] == weight && other < thread)));
  }
  bool is_listed = thread < count && held.children == 0u && rank < MOST_LISTED;
  vote(WANTS, is_listed);
  barrier();

  // Both parts stay in the tree's order, so that stratified numbers choose lights that lie apart.
  vec2 totals = vec2(0.0);  // Of the unlisted up to this one, and of all of them.
  for (uint other = 0u; other < count; ++other) {
    float unlisted = (votes[WANTS][other / 32u] >> other % 32u & 1u) == 0u ? weights[other] : 0.0;
    totals += vec2(other <= thread ? unlisted : 0.0, unlisted);
  }
  uint listed = votes_before(WANTS, TILE_ENTRIES);
  uint listed_before = votes_before(WANTS, thread);
  if (thread < count) {
    tiles.at[tile].entries[is_listed ? listed_before : listed + thread - listed_before] =
        TileEntry(held.node, held.path, preference, totals.x / max(totals.y, 1e-36), rays, uvec2(0u));
  }
  if (thread > 0u) return;
  tiles.at[tile].listed = listed;
  tiles.at[tile].count = count;
}
