find_package(GTest REQUIRED)

# Tests spend their time in the library, and take twice as long to compile when optimised.
add_compile_options($<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
add_custom_target(cpu_tests)

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(optics)
add_subdirectory(image)
add_subdirectory(scene)
add_subdirectory(formats)
add_subdirectory(view)
add_subdirectory(light)
add_subdirectory(gpu)
add_subdirectory(realtime)
add_subdirectory(trace)
add_subdirectory(cli)
add_subdirectory(fuzz)
