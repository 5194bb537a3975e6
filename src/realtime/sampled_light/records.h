// The picture is cut into square blocks. A cell stands on each of their corners, and serves the four blocks round it.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_RECORDS_H
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_RECORDS_H

#include "realtime/shared.h"

REALTIME_BEGIN

SHARED_CONSTANT uint BLOCK_SIDE = 16u;
SHARED_CONSTANT uint BLOCK_PIXELS = BLOCK_SIDE * BLOCK_SIDE;

// A cell has a cut through the light tree: nodes that hold each light in its reach exactly once (Walter et al. 2005).
// It is a mask's bits.
SHARED_CONSTANT uint CUT_SIZE = 32u;

// An entry with this bit is no node, but the suns whose numbers are the rest of it, modulo MOST_SUN_ENTRIES.
SHARED_CONSTANT uint SUN_ENTRY = 1u << 31u;
SHARED_CONSTANT uint MOST_SUN_ENTRIES = 16u;

struct CutEntry {
  uint node;         // ABSENT in an empty place.
  uint path;         // A one, and then a bit for each turn from the root.
  float importance;  // About the most lux that it could give the cell.
  float chance;      // From 0 to 1: what that counts for when a pixel chooses.
  float yield;       // The share of its unshadowed light that samples have found.
  float tested;      // How many samples that rests on.
  float guide;       // From 0 to 1: the share of its unshadowed light that is expected.
  uint padding;
};
SHARED_SIZE(CutEntry, 32)

// Each block keeps a word for each entry of its four cells: the samples taken, and above them what they found.
SHARED_CONSTANT uint TALLIES_IN_BLOCK = 4u * CUT_SIZE;
// After them comes its find: the path of the brightest light that it saw and that one of those cuts lacks, or 0.
SHARED_CONSTANT uint WORDS_IN_TALLIES = TALLIES_IN_BLOCK + 1u;

// A pixel has one sample, or two where one light outshines the rest and may be hidden. Each takes this many uvec4s.
SHARED_CONSTANT uint STRATA = 2u;
SHARED_CONSTANT uint QUADS_IN_SAMPLE = 3u;
// Where there is one, the second's place is for a near lamp: see recall_near_lamps.comp.
SHARED_CONSTANT uint NEAR_STRATUM = 1u;

// Which light a sample took.
struct Pick {
  uint lamp;  // The slot of a point or spot light that is near, or with FAR_LAMP of one that is not. Else ABSENT.
  uint path;  // 0 if it is an entry of all four cuts.
};
SHARED_SIZE(Pick, 8)
SHARED_CONSTANT uint FAR_LAMP = 1u << 31u;

// A block's list of lights, in uvec4s: see block_lights.glsl.
SHARED_CONSTANT uint QUADS_IN_BLOCK_LIGHT = 7u;
SHARED_CONSTANT uint QUADS_IN_LIST = 1u + TALLIES_IN_BLOCK * QUADS_IN_BLOCK_LIGHT;

SHARED_CONSTANT uint EMITTER_SAMPLES_IN_GROUP = 64u;

struct SampleRules {
  int first_row;  // Of blocks, in this band.
  uint sequence;  // It counts the view's rounds of samples.
  uint has_shadows;
  uint has_reflections;
  uint is_sequence;
};

SHARED_END
#endif
