#version 460
// A group finds one cell's cut, with a thread for each entry. It starts from the root, and splits first what may give
// the most light, going by what the last frame's samples found there.
#include "realtime/sampled_light/cuts.glsl"
#include "realtime/sampled_light/receivers.glsl"

layout(local_size_x = CUT_SIZE) in;

ARGUMENTS {
  Lights lights;
  LightTree tree;
  CutsIn past_cuts;
  WordsIn past_tallies;
  CutsOut cuts;
  View view;
  uint has_past;
  uint has_moved;
};

IMAGE texture2D motions;

// Entries that matter this much less than the first wait, since the first's children may need the room.
const float SPLIT_TOGETHER = 1.0 / 8.0;
const uint PLENTY_OF_ROOM = 3u * CUT_SIZE / 4u;
const int MOST_ROUNDS = 64;
// A light that so many samples in a row have missed counts as hidden.
const float SAMPLES_TO_HIDE = 4.0;
// All hidden lights together, however bright, get this many samples for each that the others get.
const float HIDDEN_SHARE = 0.12;
const float MOST_HIDDEN_CHANCE = 0.25;

shared CutEntry past[CUT_SIZE];
// A bit for each of those: that is a node; that a sample has seen; and, for each depth and side, whose path
// does not turn the other way there.
shared uint past_nodes, past_seen;
shared uvec2 past_turns[CUT_SIZE];
// Those of its four blocks. A group hides a light from most samples, so what one sample or one cut has seen, all are
// told.
shared uvec4 finds;

// An entry, while the cut is being found.
struct Candidate {
  uint node;
  uint path;
  uint children;  // ABSENT if it has none.
  uint related;   // A bit for each past entry that is above or below it in the tree.
  float importance;
};

const Candidate NO_CANDIDATE = Candidate(ABSENT, 0u, ABSENT, 0u, 0.0);

void recall_past(ivec2 cell) {
  uint thread = gl_LocalInvocationIndex;
  ivec2 pixel = min(cell * int(BLOCK_SIDE), view.size - 1);
  if (has_moved != 0u) cell -= ivec2(round(texelFetch(motions, pixel, 0).xy / float(BLOCK_SIDE)));
  cell = clamp(cell, ivec2(0), block_count(view));
  CutEntry entry = past_cuts.at[first_of_cut(view, cell) + thread];
  vec2 found = vec2(0.0);
  [[unroll]] for (uint corner = 0u; corner < 4u; ++corner) {
    ivec2 block = cell - corner_offset(corner);
    if (any(greaterThanEqual(uvec2(block), uvec2(block_count(view))))) continue;
    found += unpack_tally(past_tallies.at[first_of_tallies(view, block) + corner * CUT_SIZE + thread]);
    if (thread == 0u) finds[corner] = past_tallies.at[first_of_tallies(view, block) + TALLIES_IN_BLOCK];
  }
  // The more samples a frame brings, the less need there is of older ones.
  float kept = entry.tested * min(0.85, 1.0 / (1.0 + found.x / float(BLOCK_PIXELS)));
  // What is hidden stays so until a sample says otherwise, or a bright light would take them all again and again.
  kept = max(kept, min(entry.tested, SAMPLES_TO_HIDE));
  float sum = entry.yield * kept + found.y;
  entry.tested = kept + found.x;
  entry.yield = sum > 0.05 ? sum / entry.tested : 0.0;
  past[thread] = entry;
  if (entry.node < SUN_ENTRY) atomicOr(past_nodes, 1u << thread);
  if (entry.yield > 0.0) atomicOr(past_seen, 1u << thread);
  barrier();

  // Each thread takes one depth.
  uvec2 turns = uvec2(~0u);
  [[unroll]] for (uint other = 0u; other < CUT_SIZE; ++other) {
    int deeper = findMSB(past[other].path) - int(thread);
    bool takes_second = (past[other].path >> max(deeper, 0) & 1u) != 0u;
    if (deeper >= 0) turns &= ~(takes_second ? uvec2(1u << other, 0u) : uvec2(0u, 1u << other));
  }
  past_turns[thread] = turns;
}

// `related` are those of its parent.
Candidate candidate_of(uint index, uint path, uint related) {
  EmitterNode node = read_emitter_node(tree, index);
  float importance = importance_for_receivers(node);
  if (!(importance > 0.0)) return NO_CANDIDATE;
  if (related != 0u) related &= past_turns[findMSB(path)][path & 1u];
  return Candidate(index, path, node.kind == INNER_EMITTER_NODE ? node.link : ABSENT, node.is_new ? 0u : related,
                   importance);
}

Candidate candidate_of_suns(uint first) {
  Candidate candidate = NO_CANDIDATE;
  for (uint index = first; index < lights.suns.count; index += MOST_SUN_ENTRIES)
    candidate.importance += importance_for_receivers(lights.suns.at[index].source);
  if (!(candidate.importance > 0.0)) return NO_CANDIDATE;
  candidate.node = SUN_ENTRY | first;
  // A sun's entry is always in its own place.
  if (has_past != 0u && past[first].node == candidate.node) candidate.related = 1u << first;
  return candidate;
}

bool holds_a_find(Candidate candidate) {
  ivec4 deeper = max(findMSB(finds) - findMSB(candidate.path), 0);
  return candidate.path != 0u && any(equal(finds >> deeper, uvec4(candidate.path)));
}

// Its yield, and how many samples that rests on, from the past entries that it is related to. Those of a group say
// little of one part of it.
vec2 recall(Candidate candidate) {
  vec3 sums = vec3(0.0);
  float most_inherited = candidate.children == ABSENT && holds_a_find(candidate) ? 0.0 : 2.0 * SAMPLES_TO_HIDE;
  for (uint bits = candidate.related; bits != 0u; bits &= bits - 1u) {
    CutEntry entry = past[findLSB(bits)];
    if (entry.path < candidate.path) entry.tested = min(entry.tested, most_inherited);
    sums += entry.importance * vec3(entry.yield, entry.tested, 1.0);
  }
  return sums.xy / max(sums.z, 1e-37);
}

// What is untested is taken to be visible.
float expected_yield(vec2 recalled) {
  float doubt = max(1.0 - recalled.y / SAMPLES_TO_HIDE, 0.0);
  return (recalled.x * recalled.y + doubt) / (recalled.y + doubt);
}

// Lights that no sample has seen are split last, or faint ones that are seldom tried would fill the cut. Those that are
// partly hidden are not put off, since splitting them sets the hidden apart.
float priority_of(Candidate candidate) {
  const float hidden_priority = 1e-12;
  if (candidate.children == ABSENT) return 0.0;
  bool is_hidden = candidate.related != 0u && (candidate.related & past_seen) == 0u && !holds_a_find(candidate);
  return max(candidate.importance * (is_hidden ? hidden_priority : 1.0), 1e-37);
}

shared Candidate handed_on[CUT_SIZE];
shared float priorities[CUT_SIZE];
shared uint highest_priority, free_places, splitting, unopened;

// Returns this thread's entry.
Candidate refine(Candidate own) {
  uint thread = gl_LocalInvocationIndex;
  uint before = (1u << thread) - 1u;
  Candidate first = NO_CANDIDATE;
  Candidate second = NO_CANDIDATE;
  for (int round = 0; round < MOST_ROUNDS; ++round) {
    if (thread == 0u) highest_priority = free_places = splitting = unopened = 0u;
    barrier();
    // A node with only one child in reach needs no more room.
    if (own.children != ABSENT && first.node == ABSENT) {
      first = candidate_of(own.children, own.path << 1u, own.related);
      second = candidate_of(own.children + 1u, own.path << 1u | 1u, own.related);
      if (first.node == ABSENT || second.node == ABSENT) {
        own = second;
        if (first.node != ABSENT) own = first;
        first = second = NO_CANDIDATE;
      }
    }
    float priority = priority_of(own);
    priorities[thread] = priority;
    if (priority > 0.0) atomicMax(highest_priority, floatBitsToUint(priority));
    if (own.node == ABSENT) atomicOr(free_places, 1u << thread);
    if (own.children != ABSENT && first.node == ABSENT) atomicOr(unopened, 1u << thread);
    barrier();
    uint room = uint(bitCount(free_places));
    if (highest_priority == 0u || (room == 0u && unopened == 0u)) break;
    bool splits = first.node != ABSENT &&
                  priority >= (room > PLENTY_OF_ROOM ? 1e-6 : SPLIT_TOGETHER) * uintBitsToFloat(highest_priority);
    if (splits) atomicOr(splitting, 1u << thread);
    barrier();
    uint count = uint(bitCount(splitting));
    uint rank = uint(bitCount(splitting & before));
    if (splits && count > room) {
      rank = 0u;
      for (uint bits = splitting; bits != 0u; bits &= bits - 1u) {
        uint other = uint(findLSB(bits));
        rank += uint(priorities[other] > priority || (priorities[other] == priority && other < thread));
      }
    }
    uint place = own.node == ABSENT ? uint(bitCount(free_places & before)) : ABSENT;
    if (splits && rank < room) {
      handed_on[rank] = second;
      own = first;
      first = second = NO_CANDIDATE;
    }
    barrier();
    if (place < count) own = handed_on[place];
  }
  return own;
}

shared vec2 weights[CUT_SIZE];

// Hidden entries are still tried now and then, each as often, so that the brightest does not take the others' turns.
float least_chance(Candidate own, float chance) {
  weights[gl_LocalInvocationIndex] = vec2(own.importance, chance);
  barrier();
  float seen = 0.0;
  float faintest = 3e38;
  float hidden = 0.0;
  for (uint other = 0u; other < CUT_SIZE; ++other) {
    vec2 weight = weights[other];
    if (weight.x == 0.0) continue;
    seen += weight.x * weight.y;
    faintest = min(faintest, weight.x);
    hidden += float(weight.y < MOST_HIDDEN_CHANCE);
  }
  float each = seen > 0.0 ? HIDDEN_SHARE * seen / max(hidden, 1.0) : MOST_HIDDEN_CHANCE * faintest;
  return clamp(each / max(own.importance, 1e-37), 1e-15, MOST_HIDDEN_CHANCE);
}

void main() {
  ivec2 cell = ivec2(gl_WorkGroupID.xy);
  uint thread = gl_LocalInvocationIndex;
  if (thread == 0u) {
    past_nodes = past_seen = 0u;
    finds = uvec4(0u);
  }
  bound_receivers(view, cell);
  if (has_past != 0u) recall_past(cell);
  barrier();

  Candidate own = NO_CANDIDATE;
  if (thread < MOST_SUN_ENTRIES) own = candidate_of_suns(thread);
  if (thread == CUT_SIZE - 1u) own = candidate_of(0u, 1u, past_nodes);
  own = refine(own);

  // An entry's noise goes with the root of its yield, and so should its samples. Both figures stop at 1 while the light
  // is still partly hidden, since they would otherwise waver with the estimate.
  vec2 recalled = recall(own);
  float yield = expected_yield(recalled);
  float chance = min(2.0 * sqrt(yield), 1.0);
  chance = max(chance, least_chance(own, chance));
  float guide = min(2.0 * yield, 1.0);
  cuts.at[first_of_cut(view, cell) + thread] =
      CutEntry(own.node, own.path, own.importance, chance, recalled.x, recalled.y, guide, 0u);
}
