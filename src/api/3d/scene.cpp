// rushlight/c/scene.h
#include "api/3d/scene_links.hpp"
#include "api/3d/scenes.hpp"
#include "rushlight/calibration.hpp"
#include "rushlight/load.hpp"
#include "rushlight/renderer.hpp"
#include "scene/scene_data.hpp"

using namespace rushlight;
using namespace rushlight::c;

// It is never destroyed: a host's own statics may destroy handles as the process ends.
Registry<rush_scene, SharedScene>& c::scenes() {
  static auto& registry = *new Registry<rush_scene, SharedScene>("scene");
  return registry;
}

namespace {

Volume to_volume(const rush_volume* given) {
  rush_volume desc = *required("volume", given);
  Volume volume;
  link(FromC{}, desc, volume);
  return volume;
}

template <std::size_t count, class Number>
void copy_out(const char* name, Number* target, const auto& source) {
  static_assert(sizeof source == count * sizeof(Number));
  std::memcpy(required(name, target), &source, sizeof source);
}

/// A caller's array, not copied. It is empty for NULL.
template <class Item, std::size_t width, class Number>
std::span<const Item> items_of(const Number* numbers, std::size_t count) {
  static_assert(sizeof(Item) == width * sizeof(Number));
  return {reinterpret_cast<const Item*>(numbers), numbers ? count : 0};
}

template <class IdType>
std::vector<IdType> ids_of(const char* name, const Handle auto* handles, std::size_t count) {
  check_between("count", static_cast<double>(count), 0, UINT32_MAX);
  if (count > 0) required(name, handles);
  std::vector<IdType> ids(count);
  for (std::size_t index = 0; index < count; ++index) ids[index] = to_id<IdType>(handles[index]);
  return ids;
}

void tell_bounds(const std::optional<Bounds>& found, double* low, double* high) {
  const Bounds bounds = found.value_or(Bounds{{1, 1, 1}, {-1, -1, -1}});
  copy_out<3>("low", low, bounds.min);
  copy_out<3>("high", high, bounds.max);
}

void tell_points(const std::vector<Point>& points, double* positions, size_t capacity, size_t* count) {
  *required("count", count) = points.size();
  for (std::size_t index = 0; index < std::min(capacity, points.size()); ++index)
    copy_out<3>("positions", required("positions", positions) + 3 * index, points[index]);
}

}  // namespace

rush_result rush_scene_create(rush_scene* scene) {
  return guard([&] {
    required("scene", scene);
    *scene = scenes().add(std::make_shared<SharedScene>());
  });
}

rush_result rush_scene_load(const char* path, bool confined, rush_scene* scene) {
  const rush_load_options options{sizeof options, confined};
  return rush_scene_load_with(path, &options, scene);
}

rush_result rush_scene_load_with(const char* path, const rush_load_options* options, rush_scene* scene) {
  return guard([&] {
    required("scene", scene);
    constexpr std::string_view demo = "demo:";
    const auto shared = std::make_shared<SharedScene>();
    shared->demo = std::string_view(required("path", path)).starts_with(demo)
                       ? make_demo(path + demo.size())
                       : Demo{load_scene(to_path(path), take_load_options(options))};
    *scene = scenes().add(shared);
  });
}

rush_result rush_scene_snapshot(rush_scene scene, rush_scene* snapshot) {
  return look_at_scene(scene, [&](const Scene& it) {
    required("snapshot", snapshot);
    const auto shared = std::make_shared<SharedScene>();
    shared->snapshot = it.snapshot();
    *snapshot = scenes().add(shared);
  });
}

rush_result rush_scene_destroy(rush_scene scene) {
  return guard([&] { scenes().remove(scene); });
}

rush_result rush_setting_set(rush_scene scene, const char* key, const char* value) {
  return edit_scene(scene, [&](Scene& it) { it.settings().set(required("key", key), required("value", value)); });
}

rush_result rush_setting_get(rush_scene scene, const char* key, const char** value) {
  return look_at_scene(
      scene, [&](const Scene& it) { *required("value", value) = it.settings().get(required("key", key)).c_str(); });
}

const char* rush_setting_key(size_t index) {
  const char* key = nullptr;
  guard([&] { key = index < list_settings().size() ? list_settings()[index].key.c_str() : nullptr; });
  return key;
}

rush_result rush_scene_set_time(rush_scene scene, double seconds) {
  return with_locked<std::unique_lock>(scenes(), scene, [&](SharedScene& shared) {
    shared.to_edit().scene.set_time(seconds);
    if (shared.demo.animate) shared.demo.animate(shared.demo.scene, seconds);
  });
}

rush_result rush_scene_time(rush_scene scene, double* seconds) {
  return look_at_scene(scene, [&](const Scene& it) { *required("seconds", seconds) = it.time(); });
}

rush_result rush_scene_bounds(rush_scene scene, double low[3], double high[3]) {
  return look_at_scene(scene, [&](const Scene& it) { tell_bounds(it.bounds(), low, high); });
}

rush_result rush_rotation_facing(const float forward[3], const float up[3], float rotation[4]) {
  const auto to_vector = [](const float* numbers) { return Vec3{numbers[0], numbers[1], numbers[2]}; };
  return guard([&] {
    const Rotation facing = Rotation::facing(to_vector(required("forward", forward)), to_vector(required("up", up)));
    copy_out<4>("rotation", rotation, facing);
  });
}

rush_result rush_mesh_set(rush_scene scene, rush_mesh mesh, const rush_mesh_desc* desc) {
  return edit_scene(scene, [&](Scene& it) {
    Mesh fresh = take<Mesh>(desc);
    if (const Mesh& before = it.get(to_id<MeshId>(mesh)); before.positions.size() == fresh.positions.size()) {
      fresh.joints = before.joints;
      fresh.weights = before.weights;
      fresh.morph_targets = before.morph_targets;
    }
    it.set(to_id<MeshId>(mesh), std::move(fresh));
  });
}

rush_result rush_shape_defaults(rush_shape type, rush_shape_desc* desc) {
  return guard([&] { tell(desc, of_type<Shape>(type)); });
}

rush_result rush_shape_add(rush_scene scene, const rush_shape_desc* desc, rush_mesh* mesh) {
  return edit_scene(scene, [&](Scene& it) { give(mesh, it.add(take_variant<Shape>(desc))); });
}

rush_result rush_texture_load(rush_scene scene, const char* path, rush_texture* texture) {
  return edit_scene(scene, [&](Scene& it) {
    give(texture, it.add(Texture{read_image(to_path(path))}));
    SceneData::of(it).origins.inputs->add(to_path(path));
  });
}

rush_result rush_texture_add_lens(rush_scene scene, rush_texture* texture) {
  return edit_scene(scene, [&](Scene& it) { give(texture, it.add(lens_cookie())); });
}

rush_result rush_texture_set_texels(rush_scene scene, rush_texture texture, int32_t x, int32_t y,
                                    const rush_image* part) {
  return edit_scene(scene, [&](Scene& it) {
    it.set_texels(to_id<TextureId>(texture), x, y, to_image("part", *required("part", part)));
  });
}

rush_result rush_object_set_transforms(rush_scene scene, const rush_object* objects, size_t count,
                                       const rush_transform_arrays* values) {
  return edit_scene(scene, [&](Scene& it) {
    const rush_transform_arrays given = read_sized(values, rush_transform_arrays{});
    it.set_transforms(ids_of<ObjectId>("objects", objects, count),
                      {items_of<Point, 3>(given.positions, count), items_of<Rotation, 4>(given.rotations, count),
                       items_of<Vec3, 3>(given.scales, count)});
  });
}

rush_result rush_object_find(rush_scene scene, const char* name, rush_object below, rush_object* object) {
  return look_at_scene(scene, [&](const Scene& it) {
    give(required("object", object), it.find(required("name", name), to_id<ObjectId>(below)));
  });
}

rush_result rush_object_world_matrix(rush_scene scene, rush_object object, double matrix[16]) {
  return look_at_scene(
      scene, [&](const Scene& it) { copy_out<16>("matrix", matrix, it.world_matrix(to_id<ObjectId>(object))); });
}

rush_result rush_object_bounds(rush_scene scene, rush_object object, double low[3], double high[3]) {
  return look_at_scene(scene, [&](const Scene& it) { tell_bounds(it.bounds(to_id<ObjectId>(object)), low, high); });
}

rush_result rush_object_vertices(rush_scene scene, rush_object object, double* positions, size_t capacity,
                                 size_t* count) {
  return look_at_scene(
      scene, [&](const Scene& it) { tell_points(it.vertices(to_id<ObjectId>(object)), positions, capacity, count); });
}

rush_result rush_model_bounds(rush_scene scene, rush_model model, double low[3], double high[3]) {
  return look_at_scene(scene, [&](const Scene& it) { tell_bounds(it.bounds(to_id<ModelId>(model)), low, high); });
}

rush_result rush_model_vertices(rush_scene scene, rush_model model, double* positions, size_t capacity, size_t* count) {
  return look_at_scene(
      scene, [&](const Scene& it) { tell_points(it.vertices(to_id<ModelId>(model)), positions, capacity, count); });
}

rush_result rush_model_load(rush_scene scene, const char* path, bool confined, rush_model* model) {
  const rush_load_options options{sizeof options, confined};
  return rush_model_load_with(scene, path, &options, model);
}

rush_result rush_model_load_with(rush_scene scene, const char* path, const rush_load_options* options,
                                 rush_model* model) {
  return edit_scene(scene, [&](Scene& it) { give(model, load_model(it, to_path(path), take_load_options(options))); });
}

rush_result rush_model_place(rush_scene scene, rush_model model, const rush_object_desc* desc, rush_object* copy) {
  return rush_model_place_variant(scene, model, desc, nullptr, copy);
}

rush_result rush_model_place_variant(rush_scene scene, rush_model model, const rush_object_desc* desc,
                                     const char* variant, rush_object* copy) {
  return edit_scene(scene, [&](Scene& it) {
    const auto root = take<Object>(desc);
    Placement placement{root.transform, root.parent, root.visible, {}, root.id, root.material, {}, root.name};
    if (root.cast_shadows != CastShadows::static_caster) placement.cast_shadows = root.cast_shadows;
    placement.variant = variant ? variant : "";
    placement.tint = root.tint;
    placement.layers = root.layers;
    give(copy, it.place(to_id<ModelId>(model), placement));
  });
}

rush_result rush_clip_list(rush_scene scene, rush_model model, rush_clip* clips, size_t capacity, size_t* count) {
  return look_at_scene(scene, [&](const Scene& it) {
    tell_list(it.clips(to_id<ModelId>(model)), clips, capacity, count, [](const ClipInfo& info) {
      rush_clip clip{.duration = info.duration};
      info.name.copy(clip.name, sizeof clip.name - 1);
      return clip;
    });
  });
}

rush_result rush_variant_list(rush_scene scene, rush_model model, const char** names, size_t capacity, size_t* count) {
  return look_at_scene(scene, [&](const Scene& it) {
    tell_list(SceneData::of(it).models[to_id<ModelId>(model)].model.variants, names, capacity, count,
              [](const ModelVariant& variant) { return variant.name.c_str(); });
  });
}

rush_result rush_copy_set_variant(rush_scene scene, rush_object copy, const char* variant) {
  return edit_scene(scene, [&](Scene& it) { it.set_variant(to_id<ObjectId>(copy), variant ? variant : ""); });
}

rush_result rush_copy_variant(rush_scene scene, rush_object copy, const char** variant) {
  return look_at_scene(
      scene, [&](const Scene& it) { *required("variant", variant) = it.variant(to_id<ObjectId>(copy)).c_str(); });
}

rush_result rush_copy_play(rush_scene scene, rush_object copy, const rush_playback* clips, size_t count) {
  return edit_scene(scene, [&](Scene& it) {
    std::vector<Playback> playing;
    for (const rush_playback& one : std::span(count > 0 ? required("clips", clips) : clips, count)) {
      playing.push_back({required("clip", one.clip), one.time, one.speed, one.weight, one.loop});
    }
    it.play(to_id<ObjectId>(copy), std::move(playing));
  });
}

rush_result rush_light_defaults(rush_light_type type, rush_light_desc* desc) {
  return guard([&] {
    auto defaults = describe<rush_light_desc>(of_type<Light>(type));
    defaults.name = "";
    write_sized(desc, defaults);
  });
}

rush_result rush_light_find(rush_scene scene, const char* name, rush_object below, rush_light* light) {
  return look_at_scene(scene, [&](const Scene& it) {
    give(required("light", light), it.find_light(required("name", name), to_id<ObjectId>(below)));
  });
}

rush_result rush_light_add(rush_scene scene, const rush_light_desc* desc, rush_light* light) {
  return edit_scene(scene, [&](Scene& it) { give(light, it.add(take_variant<Light>(desc))); });
}

rush_result rush_light_set(rush_scene scene, rush_light light, const rush_light_desc* desc) {
  return edit_scene(scene, [&](Scene& it) { it.set(to_id<LightId>(light), take_variant<Light>(desc)); });
}

rush_result rush_light_set_many(rush_scene scene, const rush_light* lights, size_t count,
                                const rush_light_arrays* values) {
  return edit_scene(scene, [&](Scene& it) {
    const rush_light_arrays given = read_sized(values, rush_light_arrays{});
    const std::vector<LightId> ids = ids_of<LightId>("lights", lights, count);
    it.set_lights(ids, {items_of<Point, 3>(given.positions, count), items_of<Vec3, 3>(given.directions, count),
                        items_of<Color, 3>(given.colors, count), items_of<float, 1>(given.intensities, count)});
  });
}

rush_result rush_profile_load(rush_scene scene, const char* path, rush_profile* profile) {
  return edit_scene(scene, [&](Scene& it) { give(profile, it.add(load_ies(to_path(path)))); });
}

rush_result rush_profile_peak(rush_scene scene, rush_profile profile, float* candela) {
  return look_at_scene(
      scene, [&](const Scene& it) { *required("candela", candela) = it.get(to_id<ProfileId>(profile)).peak(); });
}

rush_result rush_volume_objects(rush_scene scene, const rush_volume* volume, rush_object* objects, size_t capacity,
                                size_t* count) {
  return look_at_scene(
      scene, [&](const Scene& it) { tell_list(objects_in(it, to_volume(volume)), objects, capacity, count); });
}

rush_result rush_volume_lights(rush_scene scene, const rush_volume* volume, rush_light* lights, size_t capacity,
                               size_t* count) {
  return look_at_scene(scene,
                       [&](const Scene& it) { tell_list(lights_in(it, to_volume(volume)), lights, capacity, count); });
}

rush_result rush_volume_share(rush_scene scene, const rush_volume* volume, rush_object object, float* share) {
  return look_at_scene(scene, [&](const Scene& it) {
    *required("share", share) = submerged_share(it, to_id<ObjectId>(object), to_volume(volume));
  });
}

rush_result rush_billboards_set_arrays(rush_scene scene, rush_billboards billboards,
                                       const rush_billboard_arrays* arrays) {
  return edit_scene(scene, [&](Scene& it) {
    const rush_billboard_arrays given = read_sized(arrays, rush_billboard_arrays{});
    const std::size_t count = given.count;
    check_between("count", static_cast<double>(count), 0, UINT32_MAX);
    if (count > 0) required("positions", given.positions);
    it.set_billboards(to_id<BillboardsId>(billboards),
                      {items_of<Point, 3>(given.positions, count), items_of<float, 1>(given.sizes, count),
                       items_of<Color, 3>(given.colors, count), items_of<float, 1>(given.opacities, count),
                       items_of<Color, 3>(given.emissions, count), items_of<float, 1>(given.rotations, count),
                       items_of<Vec3, 3>(given.stretches, count), items_of<std::uint32_t, 1>(given.frames, count)});
  });
}

rush_result rush_camera_defaults(rush_lens type, rush_camera_desc* desc) {
  return guard([&] {
    auto defaults = describe<rush_camera_desc>(Camera{.lens = of_type<Lens>(type)});
    defaults.name = "";
    write_sized(desc, defaults);
  });
}

rush_result rush_camera_add(rush_scene scene, const rush_camera_desc* desc, rush_camera* camera) {
  return edit_scene(scene, [&](Scene& it) { give(camera, it.add(take_camera(desc))); });
}

rush_result rush_camera_set(rush_scene scene, rush_camera camera, const rush_camera_desc* desc) {
  return edit_scene(scene, [&](Scene& it) { it.set(to_id<CameraId>(camera), take_camera(desc)); });
}

rush_result rush_camera_framing(rush_scene scene, int32_t width, int32_t height, rush_camera_desc* desc) {
  return look_at_scene(scene, [&](const Scene& it) {
    check_between("width", width, 1, Image::max_side);
    check_between("height", height, 1, Image::max_side);
    auto framing = describe<rush_camera_desc>(framing_camera(it, {width, height}));
    framing.name = "";
    write_sized(desc, framing);
  });
}

rush_result rush_camera_matrices(rush_scene scene, const rush_camera_desc* camera, int32_t width, int32_t height,
                                 double intrinsics[9], double world_to_camera[16]) {
  return look_at_scene(scene, [&](const Scene& it) {
    const CameraMatrices found = camera_matrices(it, take_camera(camera), {width, height});
    std::ranges::copy(std::array<double, 9>{found.fx, 0, 0, found.skew, found.fy, 0, found.cx, found.cy, 1},
                      required("intrinsics", intrinsics));
    std::ranges::copy(found.world_to_camera, required("world_to_camera", world_to_camera));
  });
}

rush_result rush_camera_project(rush_scene scene, const rush_camera_desc* camera, int32_t width, int32_t height,
                                const double* points, size_t count, double* projected) {
  return look_at_scene(scene, [&](const Scene& it) {
    if (count > 0) required("points", points), required("projected", projected);
    std::vector<Point> given;
    link_array(FromC{}, "count", points, count, given);
    for (const ProjectedPoint& point : project_points(it, take_camera(camera), {width, height}, given))
      projected = std::ranges::copy(std::array{point.x, point.y, point.depth}, projected).out;
  });
}
