// What all of the C API shares. Fields mean what those of the same name in the C++ headers do.
//
// Errors: a function returns RUSH_OK, or a code with a message in rush_last_error(). After an error the scene is as
//   it was. No exception crosses this API.
// Handles: all zeros is null. One that is null, stale or from another scene gives RUSH_INVALID_ID.
// Descriptors: set `struct_size` to the struct's sizeof, then fill it with its _defaults or _get function. A later
//   library takes the defaults for fields that it has added. Nothing that they point to is kept.
// Threads: any function may be called from any thread. Renders and queries of one scene run side by side, and an edit
//   waits for them. Calls on one renderer and its frames take turns.
// Text and paths are UTF-8. Where a function gives out a new handle, its pointer may be NULL if the thing lives in a
//   scene.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "rushlight/export.hpp"

#ifdef __cplusplus
#define RUSH_API extern "C" RUSHLIGHT_API
#else
#define RUSH_API RUSHLIGHT_API
#endif

#define RUSH_HANDLE(name) \
  typedef struct name {   \
    uint64_t id;          \
  } name

typedef int32_t rush_result;
enum {
  RUSH_OK,
  RUSH_INVALID_ARGUMENT,
  RUSH_INVALID_ID,
  RUSH_IN_USE,
  RUSH_FILE,
  RUSH_FORMAT,
  RUSH_LIMIT,
  RUSH_NO_DEVICE,
  RUSH_OUT_OF_MEMORY,
  RUSH_DEVICE,
  RUSH_CANCELLED,
  RUSH_INTERNAL
};

/// What a file that is loaded may reach: see LoadOptions in rushlight/load.hpp. Its defaults are all zero.
typedef struct rush_load_options {
  uint32_t struct_size;
  bool confined;
  const char** allowed;  ///< More folders, as `--allow` gives them.
  size_t allowed_count;
  bool trust_code;  ///< Lets a confined file name shaders.
} rush_load_options;

/// The message of this thread's last failed call. It lasts until the next one.
RUSH_API const char* rush_last_error(void);
RUSH_API const char* rush_version(void);

/// It is called from any thread, one call at a time, and must not call this API.
typedef void (*rush_warning_handler)(void* user, const char* message);
/// NULL, the default, prints warnings to stderr.
RUSH_API rush_result rush_set_warning_handler(rush_warning_handler handler, void* user);

typedef int32_t rush_pixel_type;
enum { RUSH_UINT8, RUSH_UINT32, RUSH_FLOAT32 };

/// Pixels in rows from the top, with no padding.
typedef struct rush_image {
  const void* data;
  int32_t size[2];
  int32_t channels;
  rush_pixel_type type;
} rush_image;

/// The caller's own pixels, four bytes each.
typedef struct rush_pixels {
  void* data;
  int32_t size[2];
  size_t stride;  ///< Bytes from one row to the next. 0 is four times the width.
  bool bgra;
} rush_pixels;

/// Writes a uint8 image as .png or .jpg, and any other as .exr or .pfm.
RUSH_API rush_result rush_write_image(const char* path, const rush_image* image);
/// Writes one float channel of metres as a 16-bit grey .png, with `scale` units to a metre: 1000 for millimetres.
/// 0 means no reading: background, or, with a warning, what is beyond 65,535 units.
RUSH_API rush_result rush_write_depth_png(const char* path, const rush_image* metres, double scale);
