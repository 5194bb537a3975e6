// 3D scenes in C. Metres and radians; Y is up; rotations are quaternions x, y, z, w; matrices go column by column.
//
// Pointers from a _get function last until the scene's next edit. A _list function gives the number that there are in
// `count`, and writes at most `capacity` of them.
#pragma once

#include "rushlight/c/base.h"

RUSH_HANDLE(rush_scene);
RUSH_HANDLE(rush_mesh);
RUSH_HANDLE(rush_texture);
RUSH_HANDLE(rush_material);
RUSH_HANDLE(rush_shader);
RUSH_HANDLE(rush_object);
RUSH_HANDLE(rush_light);
RUSH_HANDLE(rush_profile);
RUSH_HANDLE(rush_fog);
RUSH_HANDLE(rush_decal);
RUSH_HANDLE(rush_billboards);
RUSH_HANDLE(rush_camera);
RUSH_HANDLE(rush_model);

RUSH_API rush_result rush_scene_create(rush_scene* scene);
/// Reads a scene file or a model, or makes "demo:NAME". `confined` refuses references that leave the file's folder.
RUSH_API rush_result rush_scene_load(const char* path, bool confined, rush_scene* scene);
RUSH_API rush_result rush_scene_load_with(const char* path, const rush_load_options* options, rush_scene* scene);
/// The scene as it stands now, with the same handles in it. It can be read and rendered, but not edited. Destroy it as
/// any scene.
RUSH_API rush_result rush_scene_snapshot(rush_scene scene, rush_scene* snapshot);
RUSH_API rush_result rush_scene_destroy(rush_scene scene);
/// Values are written as on the command line.
RUSH_API rush_result rush_setting_set(rush_scene scene, const char* key, const char* value);
RUSH_API rush_result rush_setting_get(rush_scene scene, const char* key, const char** value);
/// The keys in turn, then NULL.
RUSH_API const char* rush_setting_key(size_t index);
/// Poses every animation.
RUSH_API rush_result rush_scene_set_time(rush_scene scene, double seconds);
RUSH_API rush_result rush_scene_time(rush_scene scene, double* seconds);
/// Round every visible mesh. If there is none, `low` is above `high`.
RUSH_API rush_result rush_scene_bounds(rush_scene scene, double low[3], double high[3]);
/// The rotation that turns -Z to `forward`, with +Y as close to `up` as it can be.
RUSH_API rush_result rush_rotation_facing(const float forward[3], const float up[3], float rotation[4]);

// Meshes

typedef struct rush_mesh_desc {
  uint32_t struct_size;
  size_t vertex_count;
  size_t index_count;
  const uint32_t* indices;  ///< Three a triangle. With none, the positions are taken in threes.
  const float* positions;   ///< Three a vertex. Those below may be NULL.
  const float* normals;     ///< Three.
  const float* tangents;    ///< Four.
  const float* uvs;         ///< Two.
  const float* second_uvs;  ///< Two.
  const float* colors;      ///< Four.
} rush_mesh_desc;

typedef int32_t rush_shape;
enum { RUSH_SHAPE_SPHERE, RUSH_SHAPE_QUAD, RUSH_SHAPE_BOX, RUSH_SHAPE_CYLINDER, RUSH_SHAPE_CONE, RUSH_SHAPE_TORUS };

typedef struct rush_shape_desc {
  uint32_t struct_size;
  rush_shape type;
  float size[3];  ///< A quad takes the first two, as X and Z.
  float radius;
  float height;
  float tube_radius;
  int32_t segments;
} rush_shape_desc;

RUSH_API rush_result rush_mesh_defaults(rush_mesh_desc* desc);
RUSH_API rush_result rush_mesh_add(rush_scene scene, const rush_mesh_desc* desc, rush_mesh* mesh);
RUSH_API rush_result rush_mesh_get(rush_scene scene, rush_mesh mesh, rush_mesh_desc* desc);
/// A model's mesh keeps its joints and morph targets if it keeps its number of vertices.
RUSH_API rush_result rush_mesh_set(rush_scene scene, rush_mesh mesh, const rush_mesh_desc* desc);
RUSH_API rush_result rush_mesh_remove(rush_scene scene, rush_mesh mesh);
RUSH_API rush_result rush_mesh_list(rush_scene scene, rush_mesh* meshes, size_t capacity, size_t* count);
RUSH_API rush_result rush_shape_defaults(rush_shape type, rush_shape_desc* desc);
RUSH_API rush_result rush_shape_add(rush_scene scene, const rush_shape_desc* desc, rush_mesh* mesh);

// Textures and materials

typedef int32_t rush_wrap;
enum { RUSH_WRAP_REPEAT, RUSH_WRAP_CLAMP, RUSH_WRAP_MIRROR };
typedef int32_t rush_filter;
enum { RUSH_FILTER_LINEAR, RUSH_FILTER_NEAREST };

typedef struct rush_texture_desc {
  uint32_t struct_size;
  rush_image image;  ///< Four uint8 channels.
  rush_wrap wrap_u;
  rush_wrap wrap_v;
  rush_filter filter;
  bool mipmaps;
  int32_t tiles[2];  ///< The columns and rows of an atlas.
} rush_texture_desc;

RUSH_API rush_result rush_texture_defaults(rush_texture_desc* desc);
RUSH_API rush_result rush_texture_add(rush_scene scene, const rush_texture_desc* desc, rush_texture* texture);
RUSH_API rush_result rush_texture_load(rush_scene scene, const char* path, rush_texture* texture);
/// The built-in cookie of a torch.
RUSH_API rush_result rush_texture_add_lens(rush_scene scene, rush_texture* texture);
RUSH_API rush_result rush_texture_get(rush_scene scene, rush_texture texture, rush_texture_desc* desc);
RUSH_API rush_result rush_texture_set(rush_scene scene, rush_texture texture, const rush_texture_desc* desc);
/// Replaces the part whose top left texel is (x, y).
RUSH_API rush_result rush_texture_set_texels(rush_scene scene, rush_texture texture, int32_t x, int32_t y,
                                             const rush_image* part);
RUSH_API rush_result rush_texture_remove(rush_scene scene, rush_texture texture);
RUSH_API rush_result rush_texture_list(rush_scene scene, rush_texture* textures, size_t capacity, size_t* count);

typedef struct rush_map {
  rush_texture texture;
  int32_t uv_set;
  float offset[2];
  float rotation;
  float scale[2];
} rush_map;

typedef int32_t rush_alpha_mode;
enum { RUSH_ALPHA_OPAQUE, RUSH_ALPHA_MASK, RUSH_ALPHA_BLEND };

typedef struct rush_material_desc {
  uint32_t struct_size;
  float base_color[3];
  float metallic;
  float roughness;
  float emission[3];
  float alpha;
  rush_alpha_mode alpha_mode;
  float alpha_cutoff;
  bool double_sided;
  bool unlit;
  float specular;
  float specular_color[3];
  float ior;
  float transmission;
  float thickness;
  float attenuation_color[3];
  float attenuation_distance;
  float clearcoat;
  float clearcoat_roughness;
  float normal_scale;
  float clearcoat_normal_scale;
  float occlusion_strength;
  rush_map base_color_map;
  rush_map metallic_roughness_map;
  rush_map normal_map;
  rush_map occlusion_map;
  rush_map emission_map;
  rush_map specular_map;
  rush_map specular_color_map;
  rush_map transmission_map;
  rush_map thickness_map;
  rush_map clearcoat_map;
  rush_map clearcoat_roughness_map;
  rush_map clearcoat_normal_map;
  const char* name;
  float sheen_color[3];
  float sheen_roughness;
  float iridescence;
  float iridescence_ior;
  float iridescence_thickness_min;
  float iridescence_thickness_max;
  float anisotropy;
  float anisotropy_rotation;
  float diffuse_transmission;
  float diffuse_transmission_color[3];
  float dispersion;
  rush_map sheen_color_map;
  rush_map sheen_roughness_map;
  rush_map iridescence_map;
  rush_map iridescence_thickness_map;
  rush_map anisotropy_map;
  rush_map diffuse_transmission_map;
  rush_map diffuse_transmission_color_map;
  rush_shader shader;
  float max_displacement;
} rush_material_desc;

RUSH_API rush_result rush_material_defaults(rush_material_desc* desc);
RUSH_API rush_result rush_material_add(rush_scene scene, const rush_material_desc* desc, rush_material* material);
RUSH_API rush_result rush_material_get(rush_scene scene, rush_material material, rush_material_desc* desc);
RUSH_API rush_result rush_material_set(rush_scene scene, rush_material material, const rush_material_desc* desc);
RUSH_API rush_result rush_material_remove(rush_scene scene, rush_material material);
RUSH_API rush_result rush_material_list(rush_scene scene, rush_material* materials, size_t capacity, size_t* count);

// Shaders: your own GLSL for materials

typedef struct rush_shader_desc {
  uint32_t struct_size;
  const char* source;
  const char* name;  ///< Its file, as errors give it.
} rush_shader_desc;

/// The value of one of a shader's uniforms.
typedef struct rush_parameter {
  const char* name;
  float values[4];
  uint32_t count;
} rush_parameter;

RUSH_API rush_result rush_shader_defaults(rush_shader_desc* desc);
RUSH_API rush_result rush_shader_add(rush_scene scene, const rush_shader_desc* desc, rush_shader* shader);
/// Reads a file, with all that it includes. `options` may be NULL.
RUSH_API rush_result rush_shader_load(rush_scene scene, const char* path, const rush_load_options* options,
                                      rush_shader* shader);
/// The same in place of a shader's code, from the file that its `name` gives.
RUSH_API rush_result rush_shader_reload(rush_scene scene, rush_shader shader, const rush_load_options* options);
RUSH_API rush_result rush_shader_get(rush_scene scene, rush_shader shader, rush_shader_desc* desc);
RUSH_API rush_result rush_shader_set(rush_scene scene, rush_shader shader, const rush_shader_desc* desc);
RUSH_API rush_result rush_shader_remove(rush_scene scene, rush_shader shader);
RUSH_API rush_result rush_shader_list(rush_scene scene, rush_shader* shaders, size_t capacity, size_t* count);
/// Replaces all of a material's parameters. rush_material_set keeps them, unless it changes the shader.
RUSH_API rush_result rush_material_set_parameters(rush_scene scene, rush_material material,
                                                  const rush_parameter* parameters, size_t count);
RUSH_API rush_result rush_parameter_list(rush_scene scene, rush_material material, rush_parameter* parameters,
                                         size_t capacity, size_t* count);

// Objects and models

typedef int32_t rush_cast_shadows;
enum { RUSH_SHADOWS_DISABLED, RUSH_SHADOWS_STATIC, RUSH_SHADOWS_DYNAMIC };

typedef struct rush_object_desc {
  uint32_t struct_size;
  rush_mesh mesh;
  rush_material material;
  double position[3];
  float rotation[4];
  float scale[3];
  rush_object parent;
  bool visible;
  rush_cast_shadows cast_shadows;
  uint32_t id;
  const char* name;
  float tint[3];
  uint32_t layers;  ///< Eight bits. With 0 it is in its parent's layers, or else in the first.
} rush_object_desc;

/// New transforms for many objects. An array that is NULL leaves that field as it is.
typedef struct rush_transform_arrays {
  uint32_t struct_size;
  const double* positions;  ///< Three an object.
  const float* rotations;   ///< Four.
  const float* scales;      ///< Three.
} rush_transform_arrays;

RUSH_API rush_result rush_object_defaults(rush_object_desc* desc);
RUSH_API rush_result rush_object_add(rush_scene scene, const rush_object_desc* desc, rush_object* object);
RUSH_API rush_result rush_object_get(rush_scene scene, rush_object object, rush_object_desc* desc);
RUSH_API rush_result rush_object_set(rush_scene scene, rush_object object, const rush_object_desc* desc);
RUSH_API rush_result rush_object_set_transforms(rush_scene scene, const rush_object* objects, size_t count,
                                                const rush_transform_arrays* values);
/// Also removes all that hangs from it.
RUSH_API rush_result rush_object_remove(rush_scene scene, rush_object object);
RUSH_API rush_result rush_object_list(rush_scene scene, rush_object* objects, size_t capacity, size_t* count);
/// By name: the nearest one under `below`, unless that is null.
RUSH_API rush_result rush_object_find(rush_scene scene, const char* name, rush_object below, rush_object* object);
RUSH_API rush_result rush_object_world_matrix(rush_scene scene, rush_object object, double matrix[16]);
/// Tight round an object and what is visible below it, as posed, in the world. With no mesh, `low` is above `high`.
RUSH_API rush_result rush_object_bounds(rush_scene scene, rush_object object, double low[3], double high[3]);
/// The posed vertices of the same meshes, as a list. `capacity` and `count` are of vertices, each three numbers.
RUSH_API rush_result rush_object_vertices(rush_scene scene, rush_object object, double* positions, size_t capacity,
                                          size_t* count);
/// The same two for a model at rest, in its own space.
RUSH_API rush_result rush_model_bounds(rush_scene scene, rush_model model, double low[3], double high[3]);
RUSH_API rush_result rush_model_vertices(rush_scene scene, rush_model model, double* positions, size_t capacity,
                                         size_t* count);

typedef struct rush_clip {
  char name[256];  ///< Cut off if it is longer.
  double duration;
} rush_clip;

typedef struct rush_playback {
  const char* clip;  ///< Its name, or its index as text.
  double time;
  double speed;
  float weight;
  bool loop;
} rush_playback;

RUSH_API rush_result rush_model_load(rush_scene scene, const char* path, bool confined, rush_model* model);
RUSH_API rush_result rush_model_load_with(rush_scene scene, const char* path, const rush_load_options* options,
                                          rush_model* model);
/// Adds a copy. Of `desc`, the mesh is not read, a material replaces the model's own, and static shadows become
/// dynamic for what is animated.
RUSH_API rush_result rush_model_place(rush_scene scene, rush_model model, const rush_object_desc* desc,
                                      rush_object* copy);
/// The same, in one of the model's variants. NULL or "" gives its own materials.
RUSH_API rush_result rush_model_place_variant(rush_scene scene, rush_model model, const rush_object_desc* desc,
                                              const char* variant, rush_object* copy);
RUSH_API rush_result rush_model_remove(rush_scene scene, rush_model model);
RUSH_API rush_result rush_model_list(rush_scene scene, rush_model* models, size_t capacity, size_t* count);
RUSH_API rush_result rush_clip_list(rush_scene scene, rush_model model, rush_clip* clips, size_t capacity,
                                    size_t* count);
/// The names of a model's other sets of materials. They last until the next edit.
RUSH_API rush_result rush_variant_list(rush_scene scene, rush_model model, const char** names, size_t capacity,
                                       size_t* count);
/// The objects that stand for whole copies of models.
RUSH_API rush_result rush_copy_list(rush_scene scene, rush_object* copies, size_t capacity, size_t* count);
/// Replaces what a copy plays. Several clips blend.
RUSH_API rush_result rush_copy_play(rush_scene scene, rush_object copy, const rush_playback* clips, size_t count);
/// NULL or "" gives the copy the model's own materials again.
RUSH_API rush_result rush_copy_set_variant(rush_scene scene, rush_object copy, const char* variant);
/// "" if it has the model's own materials. The name lasts until the next edit.
RUSH_API rush_result rush_copy_variant(rush_scene scene, rush_object copy, const char** variant);

// Lights

typedef int32_t rush_light_type;
enum { RUSH_LIGHT_POINT, RUSH_LIGHT_SPOT, RUSH_LIGHT_DIRECTIONAL, RUSH_LIGHT_SPHERE, RUSH_LIGHT_RECTANGLE };

/// Each type reads the fields that its C++ struct has.
typedef struct rush_light_desc {
  uint32_t struct_size;
  rush_light_type type;
  double position[3];
  float direction[3];
  float up[3];
  float color[3];
  float intensity;
  float luminance;
  float range;
  float radius;
  float inner_angle;
  float outer_angle;
  float angular_diameter;
  float size[2];
  bool cast_shadows;
  bool on_camera;
  rush_object parent;
  rush_profile profile;
  rush_texture cookie;
  uint32_t id;
  const char* name;
  uint32_t layer_mask;  ///< An object in none of these layers neither takes its light nor blocks it.
} rush_light_desc;

/// New values for many lights. An array that is NULL leaves that field as it is, so its defaults are all zero.
typedef struct rush_light_arrays {
  uint32_t struct_size;
  const double* positions;   ///< Three a light. A directional light ignores its own.
  const float* directions;   ///< Three. A sphere ignores its own.
  const float* colors;       ///< Three.
  const float* intensities;  ///< One. For a sphere or a rectangle, its luminance.
} rush_light_arrays;

RUSH_API rush_result rush_light_defaults(rush_light_type type, rush_light_desc* desc);
RUSH_API rush_result rush_light_add(rush_scene scene, const rush_light_desc* desc, rush_light* light);
RUSH_API rush_result rush_light_get(rush_scene scene, rush_light light, rush_light_desc* desc);
RUSH_API rush_result rush_light_set(rush_scene scene, rush_light light, const rush_light_desc* desc);
/// Far faster than a call of rush_light_set for each.
RUSH_API rush_result rush_light_set_many(rush_scene scene, const rush_light* lights, size_t count,
                                         const rush_light_arrays* values);
RUSH_API rush_result rush_light_remove(rush_scene scene, rush_light light);
RUSH_API rush_result rush_light_list(rush_scene scene, rush_light* lights, size_t capacity, size_t* count);
/// By name: the nearest one that hangs from `below` or from what is under it, unless that is null.
RUSH_API rush_result rush_light_find(rush_scene scene, const char* name, rush_object below, rush_light* light);
/// Reads an IES LM-63 file.
RUSH_API rush_result rush_profile_load(rush_scene scene, const char* path, rush_profile* profile);
/// The intensity at which a light with the profile is the lamp as it was measured.
RUSH_API rush_result rush_profile_peak(rush_scene scene, rush_profile profile, float* candela);
RUSH_API rush_result rush_profile_remove(rush_scene scene, rush_profile profile);

// Volumes

/// A box, sphere or cone that is a metre wide before it is scaled.
typedef struct rush_volume {
  rush_shape shape;
  double position[3];
  float rotation[4];
  float scale[3];
  rush_object parent;
} rush_volume;

typedef struct rush_fog_desc {
  uint32_t struct_size;
  rush_volume volume;
  float density;
  float albedo[3];
  float anisotropy;
  double softness;
} rush_fog_desc;

RUSH_API rush_result rush_volume_objects(rush_scene scene, const rush_volume* volume, rush_object* objects,
                                         size_t capacity, size_t* count);
RUSH_API rush_result rush_volume_lights(rush_scene scene, const rush_volume* volume, rush_light* lights,
                                        size_t capacity, size_t* count);
/// The share of an object, from 0 to 1, that lies in the volume.
RUSH_API rush_result rush_volume_share(rush_scene scene, const rush_volume* volume, rush_object object, float* share);
RUSH_API rush_result rush_fog_defaults(rush_fog_desc* desc);
RUSH_API rush_result rush_fog_add(rush_scene scene, const rush_fog_desc* desc, rush_fog* fog);
RUSH_API rush_result rush_fog_set(rush_scene scene, rush_fog fog, const rush_fog_desc* desc);
RUSH_API rush_result rush_fog_remove(rush_scene scene, rush_fog fog);

// Decals

/// See decal.hpp.
typedef struct rush_decal_desc {
  uint32_t struct_size;
  rush_material material;
  double position[3];
  float normal[3];
  float up[3];
  float size[2];
  float depth;
  uint32_t layer_mask;
  rush_object parent;
} rush_decal_desc;

RUSH_API rush_result rush_decal_defaults(rush_decal_desc* desc);
RUSH_API rush_result rush_decal_add(rush_scene scene, const rush_decal_desc* desc, rush_decal* decal);
RUSH_API rush_result rush_decal_get(rush_scene scene, rush_decal decal, rush_decal_desc* desc);
RUSH_API rush_result rush_decal_set(rush_scene scene, rush_decal decal, const rush_decal_desc* desc);
RUSH_API rush_result rush_decal_remove(rush_scene scene, rush_decal decal);
RUSH_API rush_result rush_decal_list(rush_scene scene, rush_decal* decals, size_t capacity, size_t* count);

// Billboards

/// See billboards.hpp.
typedef struct rush_billboards_desc {
  uint32_t struct_size;
  rush_texture texture;
  bool additive;
  float size;
  float color[3];
  float opacity;
  float emission[3];
  float softness;
  int32_t columns;
  int32_t rows;
  uint32_t layers;
} rush_billboards_desc;

/// Its defaults are all zero. Any array but `positions` may be NULL.
typedef struct rush_billboard_arrays {
  uint32_t struct_size;
  size_t count;
  const double* positions;  ///< Three a billboard.
  const float* sizes;       ///< One.
  const float* colors;      ///< Three.
  const float* opacities;   ///< One.
  const float* emissions;   ///< Three.
  const float* rotations;   ///< One.
  const float* stretches;   ///< Three.
  const uint32_t* frames;   ///< One.
} rush_billboard_arrays;

RUSH_API rush_result rush_billboards_defaults(rush_billboards_desc* desc);
RUSH_API rush_result rush_billboards_add(rush_scene scene, const rush_billboards_desc* desc,
                                         rush_billboards* billboards);
RUSH_API rush_result rush_billboards_get(rush_scene scene, rush_billboards billboards, rush_billboards_desc* desc);
RUSH_API rush_result rush_billboards_set(rush_scene scene, rush_billboards billboards,
                                         const rush_billboards_desc* desc);
/// Replaces all of the set's billboards.
RUSH_API rush_result rush_billboards_set_arrays(rush_scene scene, rush_billboards billboards,
                                                const rush_billboard_arrays* arrays);
RUSH_API rush_result rush_billboards_remove(rush_scene scene, rush_billboards billboards);
RUSH_API rush_result rush_billboards_list(rush_scene scene, rush_billboards* sets, size_t capacity, size_t* count);

// Cameras

typedef int32_t rush_lens;
enum {
  RUSH_LENS_PERSPECTIVE,
  RUSH_LENS_ORTHOGRAPHIC,
  RUSH_LENS_CALIBRATED,
  RUSH_LENS_MATRICES,
  RUSH_LENS_EQUIRECTANGULAR
};
typedef int32_t rush_depth_range;
enum { RUSH_DEPTH_MINUS_ONE_TO_ONE, RUSH_DEPTH_ZERO_TO_ONE, RUSH_DEPTH_ONE_TO_ZERO };

/// Each type reads the fields that its C++ lens has.
typedef struct rush_camera_desc {
  uint32_t struct_size;
  rush_lens type;
  double position[3];
  float rotation[4];
  float vertical_fov;
  float near_plane;
  float far_plane;
  float height;
  double fx;
  double fy;
  double cx;
  double cy;
  int32_t size[2];
  double view[16];
  double projection[16];
  rush_depth_range depth_range;
  bool y_down;
  rush_object parent;
  const char* name;
  double distortion[14];
  size_t distortion_count;
  bool fisheye;
  float f_stop;
  float focus_distance;
  float sensor_height;
  double shutter;       ///< Seconds, centred on the picture's moment. Above 0, what moves is blurred.
  uint32_t layer_mask;  ///< It looks through objects in none of these layers.
} rush_camera_desc;

RUSH_API rush_result rush_camera_defaults(rush_lens type, rush_camera_desc* desc);
RUSH_API rush_result rush_camera_add(rush_scene scene, const rush_camera_desc* desc, rush_camera* camera);
RUSH_API rush_result rush_camera_get(rush_scene scene, rush_camera camera, rush_camera_desc* desc);
RUSH_API rush_result rush_camera_set(rush_scene scene, rush_camera camera, const rush_camera_desc* desc);
RUSH_API rush_result rush_camera_remove(rush_scene scene, rush_camera camera);
RUSH_API rush_result rush_camera_list(rush_scene scene, rush_camera* cameras, size_t capacity, size_t* count);
/// One that shows all of the scene in a picture of this size.
RUSH_API rush_result rush_camera_framing(rush_scene scene, int32_t width, int32_t height, rush_camera_desc* desc);

/// A camera in OpenCV's terms, for a picture of this size: see calibration.hpp. Both are stored column by column.
RUSH_API rush_result rush_camera_matrices(rush_scene scene, const rush_camera_desc* camera, int32_t width,
                                          int32_t height, double intrinsics[9], double world_to_camera[16]);
/// Takes `count` points of the world, of three numbers each, to x, y and depth. Those that the lens cannot see get NaN.
RUSH_API rush_result rush_camera_project(rush_scene scene, const rush_camera_desc* camera, int32_t width,
                                         int32_t height, const double* points, size_t count, double* projected);
