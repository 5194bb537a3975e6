# What holds on either back end. A program that links it says which: see tracers.hpp.
add_library(tracer_suite OBJECT film_test.cpp fog_test.cpp guiding_test.cpp motion_blur_test.cpp transport_test.cpp)
target_link_libraries(tracer_suite PUBLIC test_stage rushlight_demos rushlight_formats)
target_compile_definitions(tracer_suite PRIVATE TRACE_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

rushlight_test(trace
  SOURCES binary_tree_test.cpp bvh_test.cpp cpu_backend.cpp denoise_test.cpp fingerprint_test.cpp sampling_test.cpp
  USES demos formats trace
  LINKS $<TARGET_NAME_IF_EXISTS:embree_peer> light_suite test_stage tracer_suite)
target_include_directories(trace_tests PRIVATE ${PROJECT_SOURCE_DIR}/bench)
target_compile_definitions(trace_tests PRIVATE TRACE_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

rushlight_test(gpu_trace VULKAN
  SOURCES vulkan_test.cpp
  LINKS light_suite test_stage test_validation tracer_suite)
set_tests_properties(gpu_trace PROPERTIES COST 1000) # The longest start first.
