add_library(rushlight_graph_test STATIC)
target_link_libraries(rushlight_graph_test PUBLIC rushlight_gpu)
rushlight_shaders(graph_test count_up.comp)

rushlight_test(gpu VULKAN SOURCES gpu_test.cpp memory_test.cpp USES gpu graph_test LINKS test_validation)
