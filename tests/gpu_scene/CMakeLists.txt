add_library(rushlight_ray_caster STATIC light_picker.cpp ray_caster.cpp)
target_link_libraries(rushlight_ray_caster PUBLIC rushlight_gpu_scene test_support)
rushlight_shaders(ray_caster cast_rays.comp pick_lights.comp read_light_tree.comp stream_rays.comp)

rushlight_test(gpu_scene VULKAN SOURCES hardware_rays_test.cpp light_tree_test.cpp rays_test.cpp USES ray_caster trace LINKS test_stage test_validation)
