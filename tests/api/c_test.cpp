// The C API's own rules. The Python tests go through it too, and cover its fields and the real-time renderer.
#include <array>
#include <cmath>
#include <string_view>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "rushlight/rushlight.h"

namespace {

testing::AssertionResult ok(rush_result result) {
  return result == RUSH_OK ? testing::AssertionSuccess() : testing::AssertionFailure() << rush_last_error();
}

testing::AssertionResult gives(rush_result expected, std::string_view part, rush_result result) {
  if (result == expected && std::string_view(rush_last_error()).find(part) != part.npos) return ok(RUSH_OK);
  return testing::AssertionFailure() << "got " << result << ": " << rush_last_error();
}

class CApi : public testing::Test {
 protected:
  CApi() {
    rush_scene_create(&scene);
    rush_renderer_create(RUSH_RENDERER_WHITTED, &renderer);
    rush_light_defaults(RUSH_LIGHT_POINT, &light);
    rush_shot_defaults(&shot);
    shot.size[0] = 4, shot.size[1] = 2;
  }
  ~CApi() override {
    rush_renderer_destroy(renderer);
    rush_scene_destroy(scene);
  }

  /// A red square that fills the top half of the view, 4 m down -Z.
  void add_wall() {
    const float corners[] = {-9, 0, -4, 9, 0, -4, 9, 9, -4, -9, 9, -4};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const rush_mesh_desc mesh{sizeof mesh, 4, 6, indices, corners};
    rush_material_desc material{sizeof material};
    rush_material_defaults(&material);
    material.unlit = true, material.base_color[1] = material.base_color[2] = 0;
    rush_object_desc object{sizeof object};
    rush_object_defaults(&object);
    ASSERT_TRUE(ok(rush_mesh_add(scene, &mesh, &object.mesh)));
    ASSERT_TRUE(ok(rush_material_add(scene, &material, &object.material)));
    ASSERT_TRUE(ok(rush_object_add(scene, &object, nullptr)));
  }

  rush_scene scene{};
  rush_renderer renderer{};
  rush_light_desc light{sizeof light};
  rush_shot_desc shot{sizeof shot};
};

TEST_F(CApi, VariantsAreListedChosenAndChanged) {
  rush_model model;
  ASSERT_TRUE(ok(rush_model_load(scene, SAMPLES "/flag.gltf", false, &model)));
  const char* name = nullptr;
  size_t count = 0;
  ASSERT_TRUE(ok(rush_variant_list(scene, model, &name, 1, &count)));
  EXPECT_TRUE(count == 2 && name == std::string_view("Sea green"));

  rush_object_desc desc{sizeof desc};
  rush_object_defaults(&desc);
  rush_object copy;
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "\"Navy\"", rush_model_place_variant(scene, model, &desc, "Pink", &copy)));
  ASSERT_TRUE(ok(rush_model_place_variant(scene, model, &desc, "Navy", &copy)));
  ASSERT_TRUE(ok(rush_copy_variant(scene, copy, &name)));
  EXPECT_STREQ(name, "Navy");
  ASSERT_TRUE(ok(rush_copy_set_variant(scene, copy, nullptr)));
  ASSERT_TRUE(ok(rush_copy_variant(scene, copy, &name)));
  EXPECT_STREQ(name, "");
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "NULL", rush_copy_variant(scene, copy, nullptr)));
}

TEST_F(CApi, ArraysSetManyLights) {
  rush_light lamps[2];
  for (rush_light& lamp : lamps) ASSERT_TRUE(ok(rush_light_add(scene, &light, &lamp)));
  const double positions[] = {1, 2, 3, 4, 5, 6};
  const rush_light_arrays values{sizeof values, positions};
  EXPECT_TRUE(ok(rush_light_set_many(scene, nullptr, 0, &values)));
  EXPECT_TRUE(
      gives(RUSH_INVALID_ARGUMENT, "lights: must not be NULL", rush_light_set_many(scene, nullptr, 2, &values)));
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "must not be NULL", rush_light_set_many(scene, lamps, 2, nullptr)));
  EXPECT_TRUE(ok(rush_light_set_many(scene, lamps, 2, &values)));
  ASSERT_TRUE(ok(rush_light_get(scene, lamps[1], &light)));
  EXPECT_EQ(light.position[1], 5);
  EXPECT_EQ(light.intensity, 100);
}

TEST_F(CApi, NullStaleAndForeignHandlesAreNamed) {
  rush_scene other;
  rush_light lamp, foreign;
  rush_frame frame;
  ASSERT_TRUE(ok(rush_scene_create(&other)));
  ASSERT_TRUE(ok(rush_light_add(scene, &light, &lamp)));
  ASSERT_TRUE(ok(rush_light_add(other, &light, &foreign)));
  EXPECT_TRUE(gives(RUSH_INVALID_ID, "the light id is null", rush_light_remove(scene, {})));
  EXPECT_TRUE(gives(RUSH_INVALID_ID, "another scene", rush_light_set(scene, foreign, &light)));
  EXPECT_TRUE(gives(RUSH_INVALID_ID, "mesh 0", rush_mesh_remove(scene, {lamp.id})));
  EXPECT_TRUE(ok(rush_light_remove(scene, lamp)));
  EXPECT_TRUE(gives(RUSH_INVALID_ID, "was removed", rush_light_get(scene, lamp, &light)));
  EXPECT_TRUE(ok(rush_scene_destroy(other)));
  EXPECT_TRUE(gives(RUSH_INVALID_ID, "scene handle was destroyed", rush_light_add(other, &light, nullptr)));
  EXPECT_TRUE(gives(RUSH_INVALID_ID, "scene handle is null", rush_scene_destroy({})));
  EXPECT_TRUE(gives(RUSH_INVALID_ID, "never named a renderer", rush_render_still({scene.id}, scene, &shot, &frame)));
}

TEST_F(CApi, ACameraProjectsThroughItsDistortion) {
  rush_camera_desc camera{sizeof camera};
  ASSERT_TRUE(ok(rush_camera_defaults(RUSH_LENS_CALIBRATED, &camera)));
  camera.fx = camera.fy = 100, camera.cx = 60, camera.cy = 40;
  camera.distortion[0] = 0.2, camera.distortion_count = 4;
  const double point[] = {1, 0, -2};
  double seen[3], intrinsics[9], pose[16];
  ASSERT_TRUE(ok(rush_camera_project(scene, &camera, 128, 96, point, 1, seen)));
  EXPECT_NEAR(seen[0], 60 + 100 * 0.5 * (1 + 0.2 * 0.5 * 0.5), 1e-4);
  ASSERT_TRUE(ok(rush_camera_matrices(scene, &camera, 128, 96, intrinsics, pose)));
  EXPECT_EQ(intrinsics[6], 60);
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "NULL", rush_camera_project(scene, &camera, 128, 96, nullptr, 1, seen)));
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "NULL", rush_camera_matrices(scene, nullptr, 128, 96, intrinsics, pose)));
  camera.distortion_count = 15;
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "distortion_count", rush_camera_add(scene, &camera, nullptr)));
}

TEST_F(CApi, BadValuesAreNamed) {
  light.position[1] = NAN;
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "position: must be", rush_light_add(scene, &light, nullptr)));
  light.type = 9;
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "type: must be", rush_light_add(scene, &light, nullptr)));
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "must not be NULL", rush_light_add(scene, nullptr, nullptr)));
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "path: must not be NULL", rush_scene_load(nullptr, false, &scene)));
  EXPECT_TRUE(gives(RUSH_FILE, "absent.glb", rush_scene_load("absent.glb", false, &scene)));
  const float corners[9] = {};
  const uint32_t indices[] = {0, 1, 3};
  for (const auto& [mesh, message] :
       {std::pair{rush_mesh_desc{sizeof(rush_mesh_desc), 3, 3, indices, corners}, "indices"},
        {{sizeof(rush_mesh_desc), 3, 2, indices, corners}, "indices"},
        {{sizeof(rush_mesh_desc), 3}, "positions: must not be NULL"}}) {
    EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, message, rush_mesh_add(scene, &mesh, nullptr)));
  }
  const rush_texture_desc texture{sizeof texture, {corners, {1, 1}, 3, RUSH_UINT8}};
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "image", rush_texture_add(scene, &texture, nullptr)));
}

TEST_F(CApi, AShorterStructTakesDefaultsAndIsNotOverrun) {
  light.position[0] = 7;
  light.intensity = -1;
  light.struct_size = offsetof(rush_light_desc, direction);
  rush_light lamp;
  ASSERT_TRUE(ok(rush_light_add(scene, &light, &lamp)));
  ASSERT_TRUE(ok(rush_light_get(scene, lamp, &light)));
  EXPECT_EQ(light.intensity, -1);
  light.struct_size = sizeof light;
  ASSERT_TRUE(ok(rush_light_get(scene, lamp, &light)));
  EXPECT_EQ(light.position[0], 7);
  EXPECT_EQ(light.intensity, 100);
  for (const uint32_t size : {std::size_t{0}, sizeof light + 8}) {
    light.struct_size = size;
    EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "struct_size", rush_light_add(scene, &light, nullptr)));
  }
}

TEST_F(CApi, AHostGetsColorAndDepthInItsOwnLayout) {
  add_wall();
  // Near 1 and far 10, as glFrustum, Direct3D, endless reversed depth and glOrtho have them; the wall is at 4.
  struct Case {
    rush_depth_range range;
    std::array<double, 4> last_rows;
    float wall, background;
  };
  for (const auto& [range, last_rows, wall, background] :
       {Case{RUSH_DEPTH_MINUS_ONE_TO_ONE, {-11.0 / 9, -1, -20.0 / 9, 0}, (1 - 0.25f) / (1 - 0.1f), 1},
        Case{RUSH_DEPTH_ZERO_TO_ONE, {-10.0 / 9, -1, -10.0 / 9, 0}, (1 - 0.25f) / (1 - 0.1f), 1},
        Case{RUSH_DEPTH_ONE_TO_ZERO, {0, -1, 1, 0}, 0.25f, 0},
        Case{RUSH_DEPTH_MINUS_ONE_TO_ONE, {-2.0 / 9, 0, -11.0 / 9, 1}, 3.0f / 9, 1}}) {
    rush_camera_desc camera{sizeof camera};
    rush_camera_defaults(RUSH_LENS_MATRICES, &camera);
    camera.depth_range = range;
    double* p = camera.projection;
    p[0] = p[5] = 1;
    std::tie(p[10], p[11], p[14], p[15]) = std::tuple_cat(last_rows);
    shot.camera = &camera, shot.buffers = "albedo, depth";
    rush_frame frame;
    ASSERT_TRUE(ok(rush_render_still(renderer, scene, &shot, &frame)));

    std::vector<float> depth(10, -1);
    ASSERT_TRUE(
        ok(rush_frame_copy_depth(frame, &camera, std::array{rush_pixels{depth.data(), {4, 2}, 20}}.data(), true)));
    EXPECT_EQ(depth[0], background);
    EXPECT_EQ(depth[4], -1);
    EXPECT_NEAR(depth[5], wall, 1e-6);

    std::vector<uint8_t> color(32);
    rush_pixels target{color.data(), {4, 2}, 0, true};
    ASSERT_TRUE(ok(rush_frame_copy_picture(frame, "albedo", &target, false)));
    EXPECT_EQ(std::vector(&color[0], &color[3]), (std::vector<uint8_t>{0, 0, 231}));
    target.size[1] = 3;
    EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "the frame is 4x2", rush_frame_copy_picture(frame, "albedo", &target, 0)));
    EXPECT_TRUE(ok(rush_frame_destroy(frame)));
  }
}

TEST_F(CApi, EditsFromAnotherThreadWaitForRenders) {
  add_wall();
  std::jthread editor([&](const std::stop_token& stop) {
    for (rush_light lamp; !stop.stop_requested(); std::this_thread::yield()) {
      EXPECT_TRUE(ok(rush_light_add(scene, &light, &lamp)));
      EXPECT_TRUE(ok(rush_light_remove(scene, lamp)));
    }
  });
  for (int round = 0; round < 10; ++round) {
    rush_frame frame;
    ASSERT_TRUE(ok(rush_render_still(renderer, scene, &shot, &frame)));
    EXPECT_TRUE(ok(rush_frame_destroy(frame)));
  }
}

TEST(CApiFlat, ATileComesBackWithItsArraysAndCanBeAddedAgain) {
  rush_flat_scene scene;
  ASSERT_TRUE(ok(rush_flat_scene_create(&scene)));
  rush_flat_tile_desc desc{sizeof desc};
  rush_flat_tile_defaults(&desc);
  desc.area[2] = desc.area[3] = 4;
  rush_flat_tile frame, tile;
  ASSERT_TRUE(ok(rush_flat_tile_add_with(scene, &desc, &frame)));
  const float points[] = {0, 0, 4, 3};
  const rush_flat_outline shape{points, 2, false};
  const rush_flat_animation_step step{frame, 0.5f};
  rush_flat_property property{"kind", RUSH_PROPERTY_TEXT};
  desc.shape_count = desc.animation_count = desc.property_count = 1;
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "shapes: must not be NULL", rush_flat_tile_add_with(scene, &desc, &tile)));
  desc.shapes = &shape, desc.animation = &step, desc.properties = &property;
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "text: must not be NULL", rush_flat_tile_add_with(scene, &desc, &tile)));
  property.text = "lava";
  for (int copy = 0; copy < 2; ++copy) {
    ASSERT_TRUE(ok(rush_flat_tile_add_with(scene, &desc, &tile)));
    desc = {sizeof desc};
    ASSERT_TRUE(ok(rush_flat_tile_get(scene, tile, &desc)));
    ASSERT_EQ((std::array{desc.shape_count, desc.animation_count, desc.property_count}),
              (std::array<size_t, 3>{1, 1, 1}));
    EXPECT_EQ(desc.shapes[0].points[3], 3);
    EXPECT_EQ(desc.animation[0].tile.id, frame.id);
    EXPECT_STREQ(desc.properties[0].text, "lava");
  }
  rush_flat_map_object_desc object{sizeof object};
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "index: must be below 0", rush_flat_map_object_get(scene, 0, &object)));
  EXPECT_TRUE(ok(rush_flat_scene_destroy(scene)));
}

TEST(CApiFlat, ALayerFromAnEarlierHeaderKeepsItsGrid) {
  rush_flat_scene scene;
  ASSERT_TRUE(ok(rush_flat_scene_create(&scene)));
  rush_flat_layer_desc desc{sizeof desc};
  rush_flat_layer_defaults(&desc);
  desc.grid.orientation = RUSH_GRID_ISOMETRIC;
  rush_flat_layer layer;
  ASSERT_TRUE(ok(rush_flat_layer_add(scene, &desc, &layer)));
  desc.struct_size = offsetof(rush_flat_layer_desc, level), desc.grid = {}, desc.order = 3;
  ASSERT_TRUE(ok(rush_flat_layer_set(scene, layer, &desc)));
  desc = {sizeof desc};
  ASSERT_TRUE(ok(rush_flat_layer_get(scene, layer, &desc)));
  EXPECT_EQ(desc.order, 3);
  EXPECT_EQ(desc.grid.orientation, RUSH_GRID_ISOMETRIC);
  EXPECT_TRUE(ok(rush_flat_scene_destroy(scene)));
}

TEST(CApiFlat, LightsAndShadowsATileFromACell) {
  rush_flat_scene scene;
  rush_flat_renderer renderer;
  ASSERT_TRUE(ok(rush_flat_scene_create(&scene)));
  ASSERT_TRUE(ok(rush_flat_renderer_create(&renderer)));
  const std::vector<uint8_t> white(4 * 4 * 4, 255);
  const rush_flat_sheet_desc art{sizeof art, {white.data(), {4, 4}, 4, RUSH_UINT8}};
  rush_flat_layer_desc walls{sizeof walls};
  rush_flat_layer_defaults(&walls);
  walls.cell_size[0] = walls.cell_size[1] = 4, walls.casts = RUSH_CASTS_BOX;
  rush_flat_light_desc lamp{sizeof lamp};
  rush_flat_light_defaults(&lamp);
  lamp.position[1] = 2, lamp.radius = 40;
  rush_flat_sheet sheet;
  rush_flat_tile tile;
  rush_flat_layer layer;
  ASSERT_TRUE(ok(rush_flat_sheet_add(scene, &art, &sheet)));
  ASSERT_TRUE(ok(rush_flat_tile_add(scene, sheet, nullptr, &tile)));
  ASSERT_TRUE(ok(rush_flat_layer_add(scene, &walls, &layer)));
  ASSERT_TRUE(ok(rush_flat_cell_set(scene, layer, 1, 0, tile, nullptr)));
  ASSERT_TRUE(ok(rush_flat_light_add(scene, &lamp, nullptr)));
  ASSERT_TRUE(ok(rush_flat_setting_set(scene, "ambient", "0,0,0")));

  float color[3];
  ASSERT_TRUE(ok(rush_flat_light_at(scene, -20, 2, {}, color)));
  EXPECT_NEAR(color[0], 0.75 * 0.75, 1e-3);
  ASSERT_TRUE(ok(rush_flat_light_at(scene, 20, 2, {}, color)));
  EXPECT_EQ(color[0], 0);

  const rush_flat_view view{sizeof view, {8, 1}};
  std::array<uint8_t, 32> row{};
  const rush_pixels target{row.data(), {8, 1}};
  ASSERT_TRUE(ok(rush_flat_render(renderer, scene, &view, &target)));
  EXPECT_EQ(row[3], 0);
  EXPECT_GT(row[16], 200);
  EXPECT_TRUE(gives(RUSH_IN_USE, "", rush_flat_tile_remove(scene, tile)));
  EXPECT_TRUE(ok(rush_flat_renderer_destroy(renderer)));
  EXPECT_TRUE(ok(rush_flat_scene_destroy(scene)));
}

TEST_F(CApi, ViewsOfAnEarlierVersionAreReadAtTheirOwnStrideAndStacked) {
  add_wall();
  struct ShortView {
    uint32_t struct_size = sizeof(ShortView);
    const rush_camera_desc* camera = nullptr;
  };
  std::array<rush_camera_desc, 2> cameras{};
  std::array<ShortView, 2> views;
  for (std::size_t place = 0; place < views.size(); ++place) {
    cameras[place].struct_size = sizeof(rush_camera_desc);
    rush_camera_defaults(RUSH_LENS_PERSPECTIVE, &cameras[place]);
    cameras[place].position[2] = static_cast<double>(place);
    views[place].camera = &cameras[place];
  }
  shot.buffers = "depth";
  rush_frames frames;
  ASSERT_TRUE(ok(rush_render_views(renderer, scene, &shot, reinterpret_cast<const rush_view_desc*>(views.data()), 2,
                                   nullptr, &frames)));
  rush_image_stack stack;
  ASSERT_TRUE(ok(rush_frames_stack(frames, "depth", &stack)));
  EXPECT_EQ(stack.views, 2u);
  EXPECT_EQ(stack.cuda_device, -1);
  EXPECT_NEAR(static_cast<const float*>(stack.first.data)[0], 4, 1e-5);
  EXPECT_NEAR(static_cast<const float*>(stack.first.data)[8], 5, 1e-5);
  rush_frame frame;
  EXPECT_TRUE(gives(RUSH_INVALID_ARGUMENT, "must be below 2", rush_frames_view(frames, 2, &frame)));
  void* tensor = nullptr;
  EXPECT_TRUE(ok(rush_frames_dlpack(frames, "depth", &tensor)));
  EXPECT_TRUE(ok(rush_frames_destroy(frames)));
  EXPECT_TRUE(ok(rush_dlpack_destroy(tensor)));
  EXPECT_TRUE(
      gives(RUSH_INVALID_ARGUMENT, "views", rush_render_views(renderer, scene, &shot, nullptr, 1, nullptr, &frames)));
}

}  // namespace
