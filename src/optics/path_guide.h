// Path guiding (after Müller, Gross and Novák 2017, "Practical Path Guiding"). Surfaces are divided into cells, and
// each knows where its light comes from and how much there is. trace/guiding learns that from a few paths. It only
// steers samples, so a poor guide makes noise and never bias.
#ifndef RUSHLIGHT_OPTICS_PATH_GUIDE_H
#define RUSHLIGHT_OPTICS_PATH_GUIDE_H

#include "optics/octahedral.h"
#include "optics/sampling.h"

SHARED_BEGIN

// A node of a k-d tree over positions and normals.
struct GuideNode {
  float split;
  uint link;  // Three bits of axis, under the index of its two children or of its cell. The second child is above
              // `split`.
};
SHARED_SIZE(GuideNode, 8)
SHARED_CONSTANT uint GUIDE_LEAF = 6u;  // In place of an axis.

// A cell has a table of directions for the sky's shadow ray, and one for the ray that goes on.
SHARED_CONSTANT uint GUIDE_SKY = 0u, GUIDE_BOUNCE = 1u;
// The kinds of shadow ray are the sky's and these.
SHARED_CONSTANT uint GUIDE_SUNS = 1u, GUIDE_LIGHTS = 2u;

// Light is here the sum of three channels, as a white matte surface would reflect it.
struct GuideCell {
  vec2 shares;         // By table: of the samples that follow it.
  float bounce_light;  // What a ray that goes on brings, and more where that varies much.
  float soft_light;    // All but that straight from suns and lights, whose shadows a cell is too coarse for.
  vec3 visibility;     // By kind of shadow ray: the root of the share of their light that gets through.
  float all_light;
};
SHARED_SIZE(GuideCell, 32)

// Directions fall in the bins of an octahedral map. A table deals out equally likely slots to the bins, so neither a
// sample nor a pdf needs a search. A cell has a word for each bin, with two bytes for each table: the bin of the slot
// that has this number, and how many slots this bin has.
SHARED_CONSTANT uint GUIDE_SIDE = 16u;
SHARED_CONSTANT uint GUIDE_BINS = GUIDE_SIDE * GUIDE_SIDE;
SHARED_CONSTANT uint GUIDE_SLOTS = 255u;

#ifdef __cplusplus
struct GuideWords {
  const uint* at;
};
#else
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer GuideWords {
  uint at[];
};
#endif

struct GuideBin {
  uint index;
  float density;  // The pdf of a direction, were this the only bin.
};

SHARED GuideBin guide_bin(vec3 direction) {
  float scale = 1.0f / sum_of(abs(direction));
  vec2 point = vec2(direction.x, direction.z) * scale;
  if (direction.y < 0.0f) point = fold_octahedron(point);
  point = min((point + 1.0f) * (0.5f * float(GUIDE_SIDE)), float(GUIDE_SIDE - 1u));
  GuideBin bin = {uint(int(point.y) * int(GUIDE_SIDE) + int(point.x)) & (GUIDE_BINS - 1u),
                  scale * scale * scale * (0.25f * float(GUIDE_BINS))};
  return bin;
}

// `u` is the point within the bin.
SHARED vec3 guide_bin_direction(uint bin, vec2 u) {
  // Rounding must not take it into the next bin, whose pdf is another.
  u = u * 0.9999f + 0.00005f;
  vec2 point = (vec2(uvec2(bin % GUIDE_SIDE, bin / GUIDE_SIDE)) + u) * (2.0f / float(GUIDE_SIDE)) - 1.0f;
  float height = 1.0f - abs(point.x) - abs(point.y);
  if (height < 0.0f) point = fold_octahedron(point);
  return normalize(vec3(point.x, height, point.y));
}

SHARED vec3 sample_guide(GuideWords words, uint cell, uint table, vec2 u) {
  float place = min(u.x, ONE_MINUS_EPSILON) * float(GUIDE_SLOTS);
  uint slot = min(uint(int(place)), GUIDE_SLOTS - 1u);
  uint bin = (words.at[cell * GUIDE_BINS + slot] >> (16u * table)) & 255u;
  return guide_bin_direction(bin, vec2(place - float(slot), u.y));
}

// By table.
SHARED vec2 guide_pdfs(GuideWords words, uint cell, vec3 direction) {
  GuideBin bin = guide_bin(direction);
  uint word = words.at[cell * GUIDE_BINS + bin.index];
  return vec2(float((word >> 8u) & 255u), float(word >> 24u)) * (bin.density * (1.0f / float(GUIDE_SLOTS)));
}

// One ray of a training path.
struct GuideRay {
  uint bin;         // GUIDE_BINS if there was no ray that a table could have aimed.
  float density;    // Its pdf over its bin's.
  float advantage;  // Its pdf over what that would have been with no guide.
};

SHARED GuideRay no_guide_ray() {
  GuideRay none = {GUIDE_BINS, 0.0f, 0.0f};
  return none;
}

SHARED GuideRay guide_ray(vec3 direction, float pdf, float advantage) {
  GuideBin bin = guide_bin(direction);
  GuideRay ray = {bin.index, pdf / bin.density, advantage};
  return ray;
}

// A training path ends at this many records. Its last surfaces serve to judge the rays of the first.
SHARED_CONSTANT uint GUIDE_PATH_RECORDS = 5u;

// A rough surface on a training path. Light is as it would reach the eye.
struct GuideRecord {
  vec3 position;
  float weight;  // The path's throughput times the albedo. 0 if there is no record.
  vec3 normal;
  float found;   // The light that the path met after this surface, up to the next record's.
  vec3 offered;  // By kind of shadow ray: the light that they would have brought with nothing in their way,
  vec3 arrived;  // and what they brought.
  GuideRay sky, bounce;
};
SHARED_SIZE(GuideRecord, 80)

SHARED GuideRecord new_guide_record(vec3 position, vec3 normal, float weight) {
  GuideRecord record = {position, weight, normal, 0.0f, vec3(0.0f), vec3(0.0f), no_guide_ray(), no_guide_ray()};
  return record;
}

SHARED_END
#endif
