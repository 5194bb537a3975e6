// What the host tells the shaders of the ray tracers.
#ifndef RUSHLIGHT_GPU_TRACE_RECORDS_H
#define RUSHLIGHT_GPU_TRACE_RECORDS_H

#include "gpu_scene/billboards/records.h"
#include "optics/lens.h"
#include "optics/light_tree.h"
#include "optics/sky_discs.h"

#ifdef __cplusplus
namespace rushlight::gpu_trace {
using namespace gpu_scene;
#endif

// What a scene has. Shaders are compiled without the code for the rest.
SHARED_CONSTANT uint HAS_FOG = 1u;
SHARED_CONSTANT uint HAS_GLASS = 2u;
SHARED_CONSTANT uint HAS_DIMMED_SHADOWS = 4u;  // Anything that lets a shadow ray through, but for holes.
SHARED_CONSTANT uint HAS_EXTRA_LAYERS = 8u;
SHARED_CONSTANT uint HAS_SPHERES = 16u;
SHARED_CONSTANT uint HAS_PUNCTUAL_LIGHTS = 32u;
SHARED_CONSTANT uint HAS_LAMPS = 64u;  // Sphere and rectangle lights.
SHARED_CONSTANT uint HAS_GLOWING_OBJECTS = 128u;
SHARED_CONSTANT uint HAS_SKY_MAP = 256u;
SHARED_CONSTANT uint HAS_BLENDS = 512u;
SHARED_CONSTANT uint HAS_RARE_LAYERS = 1024u;
SHARED_CONSTANT uint HAS_MASKS = 2048u;  // A light or the camera does not see all layers.
SHARED_CONSTANT uint HAS_BILLBOARDS = 4096u;
SHARED_CONSTANT uint EVERY_FEATURE = 8191u;
SHARED_CONSTANT uint HAS_SOFT_FOG = 8192u;  // Only ever with HAS_FOG.

// Places count from the origin of the rays. See Projection.
struct CameraSetup {
  vec3 origin;
  mat3 axes;
  LensModel lens;
  float start;        // Of its rays' t,
  float reach;        // and the end.
  float first_depth;  // At a t of 0.
  ivec2 size;
  uint unseen_layers;
};

// Lights are numbered as trace::Lights has them: those that are sampled, with the lamps first and the glowing objects
// last, and then those that are listed.
struct LightsSetup {
  vec3 tree_origin;
  vec3 lamp_tree_origin;
  uint lamp_count;
  uint first_glowing;
  uint sampled_count;
  uint listed_count;
  uint choice_count;  // How many of the sampled ones a point takes.
  uint lamp_node_count;
  float emission_scale;
};

struct SkySetup {
  vec4 backdrop;
  uint has_backdrop;
  uint is_cut_out;
  vec3 scale;
  ivec2 map_size;  // Zero if it is uniform.
  ivec2 cells;
  ivec2 irradiance_size;
  uint is_metered;
  SkyDiscs discs;
};

struct FogSetup {
  vec3 albedo;
  float density;
  float anisotropy;
  float height;
  float falloff;
  vec3 eye;
  float reach;  // From the eye.
  uint volume_count;
};

// See BillboardTree.
struct BillboardsSetup {
  BillboardEye eye;
  vec3 tree_origin;
  uint leaf_count;  // 0 if there are none.
  uint has_additive;
};
SHARED_CONSTANT uint BILLBOARDS_IN_LEAF = 4u;

// What billboards do to a path's ray.
struct BillboardEvent {
  vec3 glow;
  float transparency;  // To add to the picture's.
  float weight;        // For all but those two.
  vec3 color;          // Of the one at which it scatters,
  float t;             // which is here. It is negative if there is none.
  uint is_additive;    // Then the path stands for that one's light alone, and `weight` has the fog before it.
};

struct Setup {
  FarPoint origin;
  CameraSetup camera;
  LightsSetup lights;
  SkySetup sky;
  FogSetup fog;
  BillboardsSetup billboards;
  uint seed;
  uint samples;
  int bounces;
  uint two;  // See check_loops().
};

SHARED_CONSTANT uint TILE_SIDE = 8u;
SHARED_CONSTANT uint TILE_AREA = 64u;

// The samples that are traced together: the next few of each tile in a range. They are numbered by tile, then by
// sample, then by pixel.
struct Wave {
  uint first_tile;
  uint tile_count;
  uint samples;       // For each pixel,
  uint most_samples;  // but none past this many in all.
  uint film_start;    // The index of the film's first sample.
  uint size;
};

// See optics/path_guide.h.
struct GuideSetup {
  uint has_cells;
  float dark_light;
  // A training path has a group of sums for each of its records, after one for what comes before them. A group starts
  // with a sum for each of the record's shadow rays, and the rest are for the light that is found after it.
  uint record_sums;  // 0 if the paths do not train.
  uint group_sums;
};

// A pixel's sums. Each is a pair of floats whose own sum is exactly a double.
struct FilmPixel {
  vec4 light_high;
  vec4 light_low;
  vec2 squares;  // Of luminance.
};
SHARED_SIZE(FilmPixel, 40)

// The bits of a tile's word in the `kinds` of trace_unlit.comp.
SHARED_CONSTANT uint SOME_UNLIT = 1u;
SHARED_CONSTANT uint SOME_LIT = 2u;

SHARED_END

#endif
