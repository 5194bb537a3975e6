# Our hierarchy beside Embree's. Embree is linked here and in the tests, and never into the product.
find_library(EMBREE_LIBRARY embree3 REQUIRED)

add_library(embree_peer STATIC embree_scene.cpp)
target_include_directories(embree_peer PUBLIC ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(embree_peer PUBLIC rushlight_trace ${EMBREE_LIBRARY})

add_executable(bench_embree embree.cpp)
set_target_properties(bench_embree PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_link_libraries(bench_embree PRIVATE embree_peer rushlight_formats)
