// rushlight/c/flat.h: the functions that need the readers and the codecs.
#include "api/flat_scenes.hpp"
#include "core/per_thread.hpp"

using namespace rushlight::c;
using namespace rushlight::flat;

rush_result rush_flat_scene_load(const char* path, bool confined, rush_flat_scene* scene) {
  const rush_load_options options{sizeof options, confined};
  return rush_flat_scene_load_with(path, &options, scene);
}

rush_result rush_flat_scene_load_with(const char* path, const rush_load_options* options, rush_flat_scene* scene) {
  return rush_flat_scene_load_level(path, options, nullptr, scene);
}

rush_result rush_flat_scene_load_level(const char* path, const rush_load_options* options, const char* level,
                                       rush_flat_scene* scene) {
  if (path && std::string_view(path) == "demo:dungeon") return rush_flat_scene_create_dungeon(scene);
  return guard([&] {
    required("scene", scene);
    const auto shared = std::make_shared<SharedLevel>();
    shared->level = load_level(to_path(path), take_load_options(options), level ? level : "");
    for (const std::filesystem::path& file : shared->level.files) shared->files.push_back(rushlight::to_utf8(file));
    *scene = levels().add(shared);
  });
}

rush_result rush_flat_file_level_list(const char* path, rush_flat_level* levels, size_t capacity, size_t* count) {
  return guard([&] {
    thread_local auto& all = rushlight::new_for_thread<std::vector<LevelInfo>>();
    all = list_levels(to_path(path));
    tell_list(all, levels, capacity, count, to_c_level);
  });
}

rush_result rush_flat_is_level(const char* path, bool* is_level) {
  return guard([&] { *required("is_level", is_level) = rushlight::flat::is_level(to_path(path)); });
}

rush_result rush_flat_file_list(rush_flat_scene scene, const char** paths, size_t capacity, size_t* count) {
  return with_locked<std::shared_lock>(levels(), scene, [&](const SharedLevel& shared) {
    tell_list(shared.files, paths, capacity, count, [](const std::string& file) { return file.c_str(); });
  });
}

rush_result rush_flat_lighting_save(rush_flat_scene scene, const char* source, const char* path, const char* level) {
  return look_at_level(scene, [&](const Level& it) {
    save_lighting(it.scene, to_path(required("source", source)), to_path(path), level ? level : "");
  });
}

rush_result rush_flat_sheet_load(rush_flat_scene scene, const char* path, rush_flat_sheet* sheet) {
  return edit_level(scene, [&](Scene& it) { give(sheet, it.add(load_sheet(to_path(path)))); });
}

rush_result rush_flat_sheet_load_with(rush_flat_scene scene, const char* path, const rush_flat_sheet_desc* desc,
                                      rush_flat_sheet* sheet) {
  return edit_level(scene, [&](Scene& it) {
    const rush_flat_sheet_desc given = read_sized(desc, rush_flat_sheet_desc{});
    Sheet art = load_sheet(to_path(path));
    art.normal_format = {given.green_down, given.red_left};
    art.bevel = given.bevel;
    give(sheet, it.add(art));
  });
}
