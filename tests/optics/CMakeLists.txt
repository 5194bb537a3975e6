rushlight_test(optics SOURCES bsdf_test.cpp lights_test.cpp optics_test.cpp rare_layers_test.cpp USES optics)
# The code under test is in headers, and its integrals would take minutes unoptimised.
target_compile_options(optics_tests PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>)

add_library(rushlight_optics_probe STATIC)
target_link_libraries(rushlight_optics_probe PUBLIC rushlight_gpu rushlight_optics)
rushlight_shaders(optics_probe probe.comp)
rushlight_test(optics_shader VULKAN SOURCES shader_test.cpp USES optics_probe LINKS test_validation)
