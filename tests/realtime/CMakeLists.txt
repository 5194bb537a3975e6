rushlight_test(realtime_light VULKAN SOURCES game_effects_test.cpp light_test.cpp LINKS light_suite test_validation)
rushlight_test(realtime VULKAN
  SOURCES clusters_test.cpp host_test.cpp raster_test.cpp recovery_test.cpp world_test.cpp
  LINKS test_stage test_validation)
rushlight_test(realtime_effects VULKAN
  SOURCES air_test.cpp frame_test.cpp glass_test.cpp indirect_test.cpp interiors_test.cpp map_policy_test.cpp
          rays_test.cpp reflections_test.cpp shadows_test.cpp views_test.cpp
  USES demos image optics view
  LINKS test_stage test_validation)
target_compile_definitions(realtime_effects_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
rushlight_test(realtime_batch VULKAN SOURCES batch_test.cpp LINKS test_stage test_validation)
rushlight_test(realtime_scale VULKAN SOURCES scale_test.cpp USES realtime LINKS test_stage test_validation)
rushlight_test(realtime_sampled VULKAN SOURCES sampled_light_test.cpp USES demos LINKS test_stage test_validation)
rushlight_test(realtime_environment VULKAN
  SOURCES environment_test.cpp
  USES optics realtime view
  LINKS test_stage test_validation)
# The longest start first, so that no core is left with one of them at the end.
set_tests_properties(realtime_effects PROPERTIES COST 1000)
set_tests_properties(realtime realtime_batch realtime_light realtime_sampled PROPERTIES COST 100)
