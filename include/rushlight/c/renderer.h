// The real-time renderer and the ray tracers in C.
#pragma once

#include "rushlight/c/scene.h"

RUSH_HANDLE(rush_renderer);
RUSH_HANDLE(rush_frame);
RUSH_HANDLE(rush_frames);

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
  double exposure;  ///< An EV100, as the `exposure` setting takes it.
  double resolution_scale;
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

// Many cameras at once: see rushlight/views.hpp.

typedef struct rush_view_desc {
  uint32_t struct_size;
  const rush_camera_desc* camera;
  const rush_camera_desc* next_camera;
  int32_t size[2];        ///< With zeros, the shot's.
  const char** settings;  ///< Each is "KEY=VALUE", over the scene's.
  size_t settings_count;
  int32_t exposure_from;  ///< The place of an earlier view, whose exposure this one takes; or -1.
  bool has_view;          ///< Whether it names its sequence.
  uint64_t view;
} rush_view_desc;

/// Its defaults are all zero.
typedef struct rush_views_options {
  uint32_t struct_size;
  bool are_frames;  ///< The next of their sequences. If not, they are stills.
  float elapsed_seconds;
  bool on_gpu;  ///< Leaves the buffers in the GPU's memory, for CUDA.
} rush_views_options;

/// One buffer of all views: their rows follow one another with no padding.
typedef struct rush_image_stack {
  rush_image first;
  size_t views;
  int32_t cuda_device;  ///< Whose memory it is in; -1 for the host's.
} rush_image_stack;

RUSH_API rush_result rush_view_defaults(rush_view_desc* desc);
/// The shot's own camera is not used.
RUSH_API rush_result rush_render_views(rush_renderer renderer, rush_scene scene, const rush_shot_desc* shot,
                                       const rush_view_desc* views, size_t count, const rush_views_options* options,
                                       rush_frames* frames);
/// Its pixels last as long as the frames. The views must have one size.
RUSH_API rush_result rush_frames_stack(rush_frames frames, const char* buffer, rush_image_stack* stack);
/// The same as a DLManagedTensor, which lasts until the caller calls its deleter.
RUSH_API rush_result rush_frames_dlpack(rush_frames frames, const char* buffer, void** tensor);
/// Calls the deleter of such a tensor.
RUSH_API rush_result rush_dlpack_destroy(void* tensor);
/// A copy of one view's buffers, to be destroyed like any frame.
RUSH_API rush_result rush_frames_view(rush_frames frames, size_t view, rush_frame* frame);
/// Each view's, as in rush_frame_stats.
RUSH_API rush_result rush_frames_get_exposures(rush_frames frames, double* exposures, size_t capacity, size_t* count);
/// Of the whole batch.
RUSH_API rush_result rush_frames_get_stats(rush_frames frames, rush_frame_stats* stats);
RUSH_API rush_result rush_frames_destroy(rush_frames frames);
