// 2D scenes and their renderer in C. Lengths are pixels, y runs down, and angles are radians. Colours in bytes are
// sRGB with straight alpha.
//
// A _list function gives the number that there are in `count`, and writes at most `capacity` of them. What a _get or
// a _list function points to lasts until the scene is next edited, unless it says otherwise.
#pragma once

#include "rushlight/c/base.h"

RUSH_HANDLE(rush_flat_scene);
RUSH_HANDLE(rush_flat_renderer);
RUSH_HANDLE(rush_flat_sheet);
RUSH_HANDLE(rush_flat_tile);
RUSH_HANDLE(rush_flat_layer);
RUSH_HANDLE(rush_flat_sprite);
RUSH_HANDLE(rush_flat_light);
RUSH_HANDLE(rush_flat_occluder);

typedef struct rush_flat_view {
  uint32_t struct_size;
  int32_t size[2];
  float position[2];
  double time;
  bool parallax;
  int32_t threads;
} rush_flat_view;

RUSH_API rush_result rush_flat_view_defaults(rush_flat_view* view);

RUSH_API rush_result rush_flat_scene_create(rush_flat_scene* scene);
/// The demo `dungeon`.
RUSH_API rush_result rush_flat_scene_create_dungeon(rush_flat_scene* scene);
RUSH_API rush_result rush_flat_scene_destroy(rush_flat_scene scene);
/// The file's own view, or else the whole map; for a new scene, the default.
RUSH_API rush_result rush_flat_scene_view(rush_flat_scene scene, rush_flat_view* view);
/// Puts a demo's creatures and lights where they are at that time. It does nothing to other scenes.
RUSH_API rush_result rush_flat_scene_animate(rush_flat_scene scene, double seconds);

// The look

typedef int32_t rush_flat_dither;
enum { RUSH_DITHER_NONE, RUSH_DITHER_ORDERED, RUSH_DITHER_BLUE_NOISE };
typedef int32_t rush_flat_tonemap;
enum { RUSH_TONEMAP_NEUTRAL, RUSH_TONEMAP_AGX, RUSH_TONEMAP_ACES, RUSH_TONEMAP_NONE };

typedef struct rush_flat_look_desc {
  uint32_t struct_size;
  float ambient[3];
  uint8_t background[4];
  bool shadows;
  float wall_depth;
  float light_scale;
  float emission_scale;
  float bounce;
  float emission_glow;
  float bounce_distance;
  float exposure;
  rush_flat_tonemap tonemap;
  int32_t bands;
  rush_flat_dither dither;
  const uint8_t* palette;  ///< Four bytes for each colour.
  size_t palette_count;
  int32_t upscale;
  float scanlines;
  bool smooth_scroll;
  bool automatic_ambient;  ///< An `ambient` of 1 then turns to 0 with the scene's first light.
} rush_flat_look_desc;

RUSH_API rush_result rush_flat_look_defaults(rush_flat_look_desc* desc);
RUSH_API rush_result rush_flat_look_get(rush_flat_scene scene, rush_flat_look_desc* desc);
RUSH_API rush_result rush_flat_look_set(rush_flat_scene scene, const rush_flat_look_desc* desc);
/// The same fields as text, written as on the command line.
RUSH_API rush_result rush_flat_setting_set(rush_flat_scene scene, const char* key, const char* value);
/// The value lasts until this thread next calls this function.
RUSH_API rush_result rush_flat_setting_get(rush_flat_scene scene, const char* key, const char** value);
/// The keys in turn, then NULL.
RUSH_API const char* rush_flat_setting_key(size_t index);

// What the parts below share

typedef int32_t rush_flat_property_type;
enum { RUSH_PROPERTY_FLAG, RUSH_PROPERTY_NUMBER, RUSH_PROPERTY_TEXT };

/// The game's own data, from a map editor. `type` says which of the last three fields holds it.
typedef struct rush_flat_property {
  const char* name;
  rush_flat_property_type type;
  bool flag;
  double number;
  const char* text;
} rush_flat_property;

typedef struct rush_flat_outline {
  const float* points;  ///< Two numbers for each.
  size_t point_count;
  bool closed;
} rush_flat_outline;

// Art

typedef struct rush_flat_sheet_desc {
  uint32_t struct_size;
  rush_image color;   ///< Four uint8 channels.
  rush_image normal;  ///< Optional, as is the next.
  rush_image emission;
  bool green_down;
  bool red_left;
  float bevel;
} rush_flat_sheet_desc;

RUSH_API rush_result rush_flat_sheet_defaults(rush_flat_sheet_desc* desc);
RUSH_API rush_result rush_flat_sheet_add(rush_flat_scene scene, const rush_flat_sheet_desc* desc,
                                         rush_flat_sheet* sheet);
RUSH_API rush_result rush_flat_sheet_remove(rush_flat_scene scene, rush_flat_sheet sheet);
RUSH_API rush_result rush_flat_sheet_list(rush_flat_scene scene, rush_flat_sheet* sheets, size_t capacity,
                                          size_t* count);

typedef struct rush_flat_animation_step {
  rush_flat_tile tile;
  float seconds;
} rush_flat_animation_step;

typedef struct rush_flat_tile_desc {
  uint32_t struct_size;
  rush_flat_sheet sheet;
  int32_t area[4];  ///< x, y, width and height. All 0 is the whole sheet.
  float offset[2];
  float scale[2];
  const rush_flat_outline* shapes;
  size_t shape_count;
  const rush_flat_animation_step* animation;
  size_t animation_count;
  const rush_flat_property* properties;
  size_t property_count;
} rush_flat_tile_desc;

RUSH_API rush_result rush_flat_tile_defaults(rush_flat_tile_desc* desc);
/// `area` is x, y, width and height; NULL is the whole sheet.
RUSH_API rush_result rush_flat_tile_add(rush_flat_scene scene, rush_flat_sheet sheet, const int32_t area[4],
                                        rush_flat_tile* tile);
RUSH_API rush_result rush_flat_tile_add_with(rush_flat_scene scene, const rush_flat_tile_desc* desc,
                                             rush_flat_tile* tile);
/// Its arrays last until the scene is next edited, or this thread next calls this function.
RUSH_API rush_result rush_flat_tile_get(rush_flat_scene scene, rush_flat_tile tile, rush_flat_tile_desc* desc);
RUSH_API rush_result rush_flat_tile_remove(rush_flat_scene scene, rush_flat_tile tile);
RUSH_API rush_result rush_flat_tile_list(rush_flat_scene scene, rush_flat_tile* tiles, size_t capacity, size_t* count);

typedef int32_t rush_flat_casts;
enum { RUSH_CASTS_AUTOMATIC, RUSH_CASTS_NONE, RUSH_CASTS_BOX, RUSH_CASTS_SHAPES, RUSH_CASTS_ALPHA };
typedef int32_t rush_flat_draw_order;
enum { RUSH_ORDER_RIGHT_DOWN, RUSH_ORDER_RIGHT_UP, RUSH_ORDER_LEFT_DOWN, RUSH_ORDER_LEFT_UP, RUSH_ORDER_BY_Y };

typedef struct rush_flat_blocking {
  float transmission[3];
  float height;
  uint32_t mask;
} rush_flat_blocking;

typedef struct rush_flat_flip {
  bool horizontal;
  bool vertical;
  bool diagonal;
} rush_flat_flip;

typedef int32_t rush_flat_orientation;
enum { RUSH_GRID_ORTHOGONAL, RUSH_GRID_ISOMETRIC, RUSH_GRID_STAGGERED, RUSH_GRID_HEXAGONAL };

typedef struct rush_flat_grid {
  rush_flat_orientation orientation;
  float origin[2];
  bool stagger_columns;
  bool stagger_even;
  int32_t hex_side;
} rush_flat_grid;

typedef struct rush_flat_layer_desc {
  uint32_t struct_size;
  const char* name;
  int32_t order;
  int32_t cell_size[2];
  rush_flat_draw_order draw_order;
  float offset[2];
  float parallax[2];
  float parallax_origin[2];
  float repeat[2];
  uint8_t tint[4];
  bool visible;
  bool lit;
  uint32_t mask;
  rush_flat_casts casts;
  rush_flat_blocking blocking;
  const char* level;
  rush_flat_grid grid;
} rush_flat_layer_desc;

RUSH_API rush_result rush_flat_layer_defaults(rush_flat_layer_desc* desc);
RUSH_API rush_result rush_flat_layer_add(rush_flat_scene scene, const rush_flat_layer_desc* desc,
                                         rush_flat_layer* layer);
RUSH_API rush_result rush_flat_layer_get(rush_flat_scene scene, rush_flat_layer layer, rush_flat_layer_desc* desc);
RUSH_API rush_result rush_flat_layer_set(rush_flat_scene scene, rush_flat_layer layer,
                                         const rush_flat_layer_desc* desc);
RUSH_API rush_result rush_flat_layer_remove(rush_flat_scene scene, rush_flat_layer layer);
/// From back to front.
RUSH_API rush_result rush_flat_layer_list(rush_flat_scene scene, rush_flat_layer* layers, size_t capacity,
                                          size_t* count);
/// By its name, or as "LEVEL/NAME" where several levels have one.
RUSH_API rush_result rush_flat_layer_find(rush_flat_scene scene, const char* name, rush_flat_layer* layer);
RUSH_API rush_result rush_flat_layer_property_list(rush_flat_scene scene, rush_flat_layer layer,
                                                   rush_flat_property* properties, size_t capacity, size_t* count);
/// Replaces them all.
RUSH_API rush_result rush_flat_layer_set_properties(rush_flat_scene scene, rush_flat_layer layer,
                                                    const rush_flat_property* properties, size_t count);
/// A null tile is an empty cell. `flip` may be NULL.
RUSH_API rush_result rush_flat_cell_get(rush_flat_scene scene, rush_flat_layer layer, int32_t column, int32_t row,
                                        rush_flat_tile* tile, rush_flat_flip* flip);
RUSH_API rush_result rush_flat_cell_set(rush_flat_scene scene, rush_flat_layer layer, int32_t column, int32_t row,
                                        rush_flat_tile tile, const rush_flat_flip* flip);

typedef struct rush_flat_cell {
  rush_flat_tile tile;
  rush_flat_flip flip;
  int32_t turns;
} rush_flat_cell;

RUSH_API rush_result rush_flat_cell_get_with(rush_flat_scene scene, rush_flat_layer layer, int32_t column, int32_t row,
                                             rush_flat_cell* cell);
RUSH_API rush_result rush_flat_cell_set_with(rush_flat_scene scene, rush_flat_layer layer, int32_t column, int32_t row,
                                             const rush_flat_cell* cell);
/// The column and the row at a point of the world.
RUSH_API rush_result rush_flat_cell_at(rush_flat_scene scene, rush_flat_layer layer, float x, float y,
                                       int32_t index[2]);
RUSH_API rush_result rush_flat_cell_center(rush_flat_scene scene, rush_flat_layer layer, int32_t column, int32_t row,
                                           float point[2]);

typedef struct rush_flat_sprite_desc {
  uint32_t struct_size;
  rush_flat_tile tile;
  rush_flat_layer layer;
  float position[2];
  float pivot[2];
  float scale[2];
  float rotation;
  rush_flat_flip flip;
  uint8_t tint[4];
  int32_t order;
  bool visible;
  double animation_start;
  bool upright;
  float footprint[2];
  rush_flat_casts casts;
  rush_flat_blocking blocking;
} rush_flat_sprite_desc;

RUSH_API rush_result rush_flat_sprite_defaults(rush_flat_sprite_desc* desc);
RUSH_API rush_result rush_flat_sprite_add(rush_flat_scene scene, const rush_flat_sprite_desc* desc,
                                          rush_flat_sprite* sprite);
RUSH_API rush_result rush_flat_sprite_get(rush_flat_scene scene, rush_flat_sprite sprite, rush_flat_sprite_desc* desc);
RUSH_API rush_result rush_flat_sprite_set(rush_flat_scene scene, rush_flat_sprite sprite,
                                          const rush_flat_sprite_desc* desc);
RUSH_API rush_result rush_flat_sprite_remove(rush_flat_scene scene, rush_flat_sprite sprite);
RUSH_API rush_result rush_flat_sprite_list(rush_flat_scene scene, rush_flat_sprite* sprites, size_t capacity,
                                           size_t* count);

// Light

typedef int32_t rush_flat_light_type;
enum { RUSH_FLAT_POINT, RUSH_FLAT_CONE, RUSH_FLAT_DIRECTIONAL };

typedef struct rush_flat_light_desc {
  uint32_t struct_size;
  rush_flat_light_type type;
  float position[2];
  float radius;
  float color[3];
  float intensity;
  float radial_falloff;
  float height;
  float normal_strength;
  float angle;
  float spread;
  float cone_softness;
  float softness;
  float glow;
  bool cast_shadows;
  uint32_t mask;
  float flicker;
  float flicker_speed;
} rush_flat_light_desc;

RUSH_API rush_result rush_flat_light_defaults(rush_flat_light_desc* desc);
RUSH_API rush_result rush_flat_light_add(rush_flat_scene scene, const rush_flat_light_desc* desc,
                                         rush_flat_light* light);
RUSH_API rush_result rush_flat_light_get(rush_flat_scene scene, rush_flat_light light, rush_flat_light_desc* desc);
RUSH_API rush_result rush_flat_light_set(rush_flat_scene scene, rush_flat_light light,
                                         const rush_flat_light_desc* desc);
RUSH_API rush_result rush_flat_light_remove(rush_flat_scene scene, rush_flat_light light);
RUSH_API rush_result rush_flat_light_list(rush_flat_scene scene, rush_flat_light* lights, size_t capacity,
                                          size_t* count);

typedef struct rush_flat_occluder_desc {
  uint32_t struct_size;
  const float* points;  ///< Two numbers for each.
  size_t point_count;
  bool closed;
  float position[2];
  rush_flat_blocking blocking;
} rush_flat_occluder_desc;

RUSH_API rush_result rush_flat_occluder_defaults(rush_flat_occluder_desc* desc);
RUSH_API rush_result rush_flat_occluder_add(rush_flat_scene scene, const rush_flat_occluder_desc* desc,
                                            rush_flat_occluder* occluder);
RUSH_API rush_result rush_flat_occluder_get(rush_flat_scene scene, rush_flat_occluder occluder,
                                            rush_flat_occluder_desc* desc);
RUSH_API rush_result rush_flat_occluder_set(rush_flat_scene scene, rush_flat_occluder occluder,
                                            const rush_flat_occluder_desc* desc);
RUSH_API rush_result rush_flat_occluder_remove(rush_flat_scene scene, rush_flat_occluder occluder);
RUSH_API rush_result rush_flat_occluder_list(rush_flat_scene scene, rush_flat_occluder* occluders, size_t capacity,
                                             size_t* count);

/// The light on flat ground at a point, in linear RGB. The shadow of `ignoring`, which may be null, does not count.
RUSH_API rush_result rush_flat_light_at(rush_flat_scene scene, float x, float y, rush_flat_sprite ignoring,
                                        float color[3]);

typedef struct rush_flat_probe {
  uint32_t struct_size;
  float position[2];
  uint32_t mask;
  rush_flat_sprite ignoring;
  double time;
} rush_flat_probe;

RUSH_API rush_result rush_flat_probe_defaults(rush_flat_probe* probe);
RUSH_API rush_result rush_flat_light_at_probe(rush_flat_scene scene, const rush_flat_probe* probe, float color[3]);

// Rendering

RUSH_API rush_result rush_flat_renderer_create(rush_flat_renderer* renderer);
RUSH_API rush_result rush_flat_renderer_destroy(rush_flat_renderer renderer);
/// The size that a target must have: the `upscale` setting times the view's.
RUSH_API rush_result rush_flat_output_size(rush_flat_scene scene, const rush_flat_view* view, int32_t size[2]);
RUSH_API rush_result rush_flat_render(rush_flat_renderer renderer, rush_flat_scene scene, const rush_flat_view* view,
                                      const rush_pixels* target);
/// Lights a frame that the game drew itself. With no `color` it gives a light map; `normal` may be NULL too.
RUSH_API rush_result rush_flat_relight(rush_flat_renderer renderer, rush_flat_scene scene, const rush_flat_view* view,
                                       const rush_pixels* color, const rush_pixels* normal, const rush_pixels* target);

typedef struct rush_flat_surfaces {
  uint32_t struct_size;
  rush_pixels color;  ///< Either may have no `data`.
  rush_pixels normal;
  bool green_down;
  bool red_left;
} rush_flat_surfaces;

RUSH_API rush_result rush_flat_relight_with(rush_flat_renderer renderer, rush_flat_scene scene,
                                            const rush_flat_view* view, const rush_flat_surfaces* surfaces,
                                            const rush_pixels* target);

/// The caller's own floats, four for each pixel.
typedef struct rush_flat_linear_pixels {
  float* data;
  int32_t size[2];
  size_t stride;  ///< Bytes from one row to the next. 0 is sixteen times the width.
} rush_flat_linear_pixels;

/// Linear light that goes above 1, at the view's own size. `surfaces` may be NULL, and must have no `color`.
RUSH_API rush_result rush_flat_light_map(rush_flat_renderer renderer, rush_flat_scene scene, const rush_flat_view* view,
                                         const rush_flat_surfaces* surfaces, const rush_flat_linear_pixels* target);

/// The buffers' names in turn, then NULL.
RUSH_API const char* rush_flat_buffer_name(size_t index);
/// Renders a buffer, with its real values. The pixels last until the renderer's next image or picture.
RUSH_API rush_result rush_flat_render_image(rush_flat_renderer renderer, rush_flat_scene scene,
                                            const rush_flat_view* view, const char* buffer, rush_image* image);
/// The same buffer in colours made for looking at, as four uint8 channels.
RUSH_API rush_result rush_flat_render_picture(rush_flat_renderer renderer, rush_flat_scene scene,
                                              const rush_flat_view* view, const char* buffer, rush_image* image);

typedef struct rush_flat_stats {
  uint32_t struct_size;
  double frame_ms;
  double compose_ms;
  double light_ms;
  double bounce_ms;
  double finish_ms;
  int32_t lights;
  int32_t edges;
  int32_t rows_composed;
} rush_flat_stats;

/// Of the last frame.
RUSH_API rush_result rush_flat_renderer_stats(rush_flat_renderer renderer, rush_flat_stats* stats);

// What a map's file said. Its text and its points last as long as the scene.

/// An object of a Tiled map, or an entity of an LDtk project, in short.
typedef struct rush_flat_map_object {
  const char* name;
  const char* type;
  float position[2];
  float size[2];
  rush_flat_sprite sprite;  ///< What was made of it, if anything.
  rush_flat_light light;
  rush_flat_occluder occluder;
} rush_flat_map_object;

/// All of it.
typedef struct rush_flat_map_object_desc {
  uint32_t struct_size;
  const char* id;
  const char* name;
  const char* type;
  rush_flat_layer layer;
  float position[2];
  float size[2];
  float rotation;
  rush_flat_outline outline;
  rush_flat_sprite sprite;
  rush_flat_light light;
  rush_flat_occluder occluder;
} rush_flat_map_object_desc;

typedef struct rush_flat_numbered_tile {
  int32_t number;  ///< The editor's.
  rush_flat_tile tile;
} rush_flat_numbered_tile;

/// A level of an LDtk project.
typedef struct rush_flat_level {
  const char* name;
  const char* id;
  const char* world;
  float position[2];
  int32_t size[2];
  int32_t depth;
} rush_flat_level;

/// Those that are in the scene.
RUSH_API rush_result rush_flat_level_list(rush_flat_scene scene, rush_flat_level* levels, size_t capacity,
                                          size_t* count);
RUSH_API rush_result rush_flat_map_property_list(rush_flat_scene scene, rush_flat_property* properties, size_t capacity,
                                                 size_t* count);
RUSH_API rush_result rush_flat_map_object_list(rush_flat_scene scene, rush_flat_map_object* objects, size_t capacity,
                                               size_t* count);
/// `index` is a place in that list.
RUSH_API rush_result rush_flat_map_object_get(rush_flat_scene scene, size_t index, rush_flat_map_object_desc* desc);
RUSH_API rush_result rush_flat_map_object_property_list(rush_flat_scene scene, size_t index,
                                                        rush_flat_property* properties, size_t capacity, size_t* count);
RUSH_API rush_result rush_flat_tileset_list(rush_flat_scene scene, const char** names, size_t capacity, size_t* count);
/// `index` is a place in that list.
RUSH_API rush_result rush_flat_tileset_tile_list(rush_flat_scene scene, size_t index, rush_flat_numbered_tile* tiles,
                                                 size_t capacity, size_t* count);

// Files. Only these functions need the readers and the codecs.

/// Reads a Tiled map, an LDtk project or a 2D scene file; or makes "demo:dungeon".
RUSH_API rush_result rush_flat_scene_load(const char* path, bool confined, rush_flat_scene* scene);
RUSH_API rush_result rush_flat_scene_load_with(const char* path, const rush_load_options* options,
                                               rush_flat_scene* scene);
/// One level or world of an LDtk project, by its name or id. NULL or "" chooses none.
RUSH_API rush_result rush_flat_scene_load_level(const char* path, const rush_load_options* options, const char* level,
                                                rush_flat_scene* scene);
/// All the levels of an LDtk project. Their text lasts until this thread next calls this function.
RUSH_API rush_result rush_flat_file_level_list(const char* path, rush_flat_level* levels, size_t capacity,
                                               size_t* count);
RUSH_API rush_result rush_flat_is_level(const char* path, bool* is_level);
/// The scene's own file and all that it names, to watch for changes.
RUSH_API rush_result rush_flat_file_list(rush_flat_scene scene, const char** paths, size_t capacity, size_t* count);
/// Writes a 2D scene file that is `source` with the lights and settings of `scene`, which was loaded from it.
/// `level` is the one that was chosen then, or NULL.
RUSH_API rush_result rush_flat_lighting_save(rush_flat_scene scene, const char* source, const char* path,
                                             const char* level);
/// Reads an image, with the normal map and the emission that lie beside it.
RUSH_API rush_result rush_flat_sheet_load(rush_flat_scene scene, const char* path, rush_flat_sheet* sheet);
/// The same, with all of `desc` but its images.
RUSH_API rush_result rush_flat_sheet_load_with(rush_flat_scene scene, const char* path,
                                               const rush_flat_sheet_desc* desc, rush_flat_sheet* sheet);
