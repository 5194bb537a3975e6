// The real-time renderer and the ray tracers in C.
#pragma once

#include "rushlight/c/scene.h"

RUSH_HANDLE(rush_renderer);
RUSH_HANDLE(rush_frame);

typedef int32_t rush_renderer_kind;
enum { RUSH_RENDERER_REALTIME, RUSH_RENDERER_WHITTED, RUSH_RENDERER_PATH };

typedef struct rush_shot_desc {
  uint32_t struct_size;
  int32_t size[2];
  const rush_camera_desc* camera;  ///< With none, the scene's first; if it has none, one that frames it.
  const char* buffers;             ///< Those to keep, such as "picture,depth".
  int32_t samples;                 ///< -1 is the ray tracer's default.
  int32_t bounces;                 ///< Likewise.
  uint32_t seed;
  int32_t threads;
  bool denoise;
  uint64_t view;  ///< Which sequence the frame belongs to: any number below 2^32.
  // The next moment: where `flow` leads, and what things move towards while the camera's shutter is open.
  rush_scene next_scene;  ///< This scene or a snapshot of it. With none, the scene with its clock on by `next_seconds`.
  double next_seconds;    ///< With 0, the difference between the clocks of the two scenes.
  const rush_camera_desc* next_camera;  ///< With none, the same camera, which follows its parent.
} rush_shot_desc;

/// The values of the `occlusion` buffer: what has become of a pixel's point at the next moment.
enum { RUSH_OCCLUSION_VISIBLE, RUSH_OCCLUSION_HIDDEN, RUSH_OCCLUSION_OUT_OF_VIEW, RUSH_OCCLUSION_GONE };

typedef struct rush_frame_stats {
  uint32_t struct_size;
  const char* device;  ///< It lasts as long as the frame.
  double cpu_ms;
  double gpu_ms;
  uint64_t gpu_bytes;
  int32_t shadow_faces_static;
  int32_t shadow_faces_dynamic;
} rush_frame_stats;

RUSH_API rush_result rush_renderer_create(rush_renderer_kind kind, rush_renderer* renderer);
RUSH_API rush_result rush_renderer_destroy(rush_renderer renderer);
/// From another thread, without waiting: the share of a ray tracer's render that is done.
RUSH_API rush_result rush_renderer_progress(rush_renderer renderer, double* share);
/// From another thread, without waiting: makes the render that a ray tracer is at return RUSH_CANCELLED.
RUSH_API rush_result rush_renderer_cancel(rush_renderer renderer);

RUSH_API rush_result rush_shot_defaults(rush_shot_desc* desc);
/// The settled picture, whatever was rendered before it.
RUSH_API rush_result rush_render_still(rush_renderer renderer, rush_scene scene, const rush_shot_desc* shot,
                                       rush_frame* frame);
/// The next frame of a sequence, as a game would show it.
RUSH_API rush_result rush_render_frame(rush_renderer renderer, rush_scene scene, const rush_shot_desc* shot,
                                       float elapsed_seconds, rush_frame* frame);

// The GPU may still be at work on a frame, and these wait for it: start the next one first, to overlap the two.

/// A buffer that the shot asked for. Its pixels last as long as the frame.
RUSH_API rush_result rush_frame_image(rush_frame frame, const char* buffer, rush_image* image);
/// Any such buffer in colours made for looking at, into pixels of the frame's size.
RUSH_API rush_result rush_frame_copy_picture(rush_frame frame, const char* buffer, const rush_pixels* target,
                                             bool bottom_up);
/// Floats from 0 to 1, as a depth buffer would hold them under the `projection` and `depth_range` of `host`.
RUSH_API rush_result rush_frame_copy_depth(rush_frame frame, const rush_camera_desc* host, const rush_pixels* target,
                                           bool bottom_up);
/// Writes a buffer's real values to .exr or .pfm, or its picture to .png or .jpg. NULL or "" is `light` or `picture`.
/// Unlike rush_write_image(), it refuses to replace a file that the scene was read from.
RUSH_API rush_result rush_frame_save(rush_frame frame, const char* path, const char* buffer);
RUSH_API rush_result rush_frame_get_stats(rush_frame frame, rush_frame_stats* stats);
/// A frame may outlive its renderer and its scene.
RUSH_API rush_result rush_frame_destroy(rush_frame frame);
