find_package(benchmark REQUIRED)

add_executable(scene_bench scene_bench.cpp)
set_target_properties(scene_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_link_libraries(scene_bench PRIVATE rushlight_flat_formats rushlight_formats benchmark::benchmark_main)
