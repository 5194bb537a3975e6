// What a rasteriser draws from, and where to: the camera, or one face of a shadow.
#ifndef RUSHLIGHT_REALTIME_RASTER_RASTER_VIEW_H
#define RUSHLIGHT_REALTIME_RASTER_RASTER_VIEW_H

#include "realtime/shared.h"

REALTIME_BEGIN

SHARED_CONSTANT uint VIEW_ORTHOGRAPHIC = 1u;
SHARED_CONSTANT uint VIEW_MIRRORED = 2u;
SHARED_CONSTANT uint VIEW_SEES_BACKS = 4u;
SHARED_CONSTANT uint UNSEEN_LAYERS_SHIFT = 24u;  // The top byte of its flags: see optics/layer_masks.h.

SHARED_CONSTANT uint MAX_RASTER_VIEWS = 4096u;

// Positions count from `origin`. The rows take one to (x, y, z, w): the pixel is xy / w, counted from `corner`, and
// the depth is z / w, which falls from 1 at the near plane towards 0.
struct RasterView {
  vec4 rows[4];
  vec4 planes[6];  // Of the frustum, with unit normals that face inwards.
  FarPoint origin;
  float reach;  // Nothing farther from the origin needs drawing.
  uint draws;   // The instances that have any of these flags.
  ivec2 corner;
  ivec2 size;
  vec3 forward;
  uint flags;
};
SHARED_SIZE(RasterView, 224)

// Culling goes by instances, then by chunks of this many meshlets.
SHARED_CONSTANT uint CHUNK_SIZE = 16u;

// Two-phase occlusion culling (Haar and Aaltonen 2015). The early phase draws what was seen in the last frame. The
// late one tests everything against the depth of that, and draws what it missed.
SHARED_CONSTANT uint PHASE_ONLY = 0u;
SHARED_CONSTANT uint PHASE_EARLY = 1u;
SHARED_CONSTANT uint PHASE_LATE = 2u;

// The depth pyramid's texels are 4 to 64 pixels wide.
SHARED_CONSTANT uint PYRAMID_LEVELS = 5u;
SHARED_CONSTANT uint PYRAMID_TILE = 64u;

// Where a level starts, for a picture of this many tiles.
SHARED uint pyramid_level_start(uint tiles, uint level) {
  return tiles * (1024u - (1024u >> 2u * level)) / 3u;
}

SHARED_END
#endif
