rushlight_test(bench VULKAN SOURCES error_test.cpp measures_test.cpp rays_test.cpp scenes_test.cpp voxels_test.cpp
  USES bench LINKS test_stage test_validation)
