rushlight_test(bench VULKAN SOURCES measures_test.cpp rays_test.cpp USES bench LINKS test_stage test_validation)
