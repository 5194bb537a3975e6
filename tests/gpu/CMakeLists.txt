rushlight_test(gpu VULKAN SOURCES gpu_test.cpp memory_test.cpp USES gpu LINKS test_validation)
