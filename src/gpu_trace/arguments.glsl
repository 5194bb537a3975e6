// The arguments of a ray tracer's pass: see FrameScene. A shader may first define MORE_BUFFERS and MORE_CONSTANTS, and
// TRACES_RAYS if it needs the trees.
#ifndef RUSHLIGHT_GPU_TRACE_ARGUMENTS_GLSL
#define RUSHLIGHT_GPU_TRACE_ARGUMENTS_GLSL

#include "gpu_scene/billboards/billboards.glsl"
#include "gpu_scene/fog/records.h"
#include "gpu_scene/lights/records.h"
#include "gpu_scene/rays/ray.glsl"
#include "gpu_trace/records.h"

#ifdef TRACES_RAYS
#include "gpu_scene/rays/trace.glsl"
#endif

VARIANT(1) uint features = EVERY_FEATURE;
#define HAS(feature) ((features & HAS_##feature) != 0u)

BUFFER(Sources, Lamp, 16);
BUFFER(LightNodes, LightNode, 16);
BUFFER(FogVolumes, Medium, 4);

struct LightBuffers {
  SourcesIn sources;      // The lights that are no objects.
  PairsIn glowing;        // The others: an instance, and a triangle's number or ABSENT for an ellipsoid.
  WordsIn first_glowing;  // For each instance that glows, the light of its first triangle.
  LightNodesIn nodes;
  WordsIn leaves;
  LightNodesIn lamp_nodes;
  WordsIn patterns;
};

struct SkyBuffers {
  VectorsIn map;
  VectorsIn irradiance;
  FloatsIn row_shares;
  FloatsIn cell_shares;
};

struct BillboardBuffers {
  Billboards all;
  VectorsIn boxes;  // For each node, its lowest corner and its count, and then its highest corner.
  WordsIn numbers;  // Of the leaves' billboards.
};
BUFFER(BillboardEvents, BillboardEvent, 4);

ARGUMENTS {
  World world;
  LightBuffers lights;
  SkyBuffers sky;
  FogVolumesIn fog_volumes;
  VectorsIn fog_faces;
  BillboardBuffers billboards;
#ifdef TRACES_RAYS
  Trees trees;
#endif
#ifdef MORE_BUFFERS
  MORE_BUFFERS;
#endif
  Setup setup;
#ifdef TRACES_RAYS
  TreeTops tops;
#endif
#ifdef MORE_CONSTANTS
  MORE_CONSTANTS;
#endif
};

// Of a light or the camera. It is a constant 0 where nothing has a mask.
uint if_masked(uint unseen_layers) {
  return HAS(MASKS) ? unseen_layers : 0u;
}

// It stands for a ray with no end.
const float ENDLESS = 1e30;
// Half of the gap between 1 and the next float.
const float ROUNDING = 5.96e-8;

#endif
