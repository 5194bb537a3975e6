add_library(test_support INTERFACE)
configure_file(options.hpp.in include/support/options.hpp)
target_include_directories(test_support INTERFACE ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_BINARY_DIR}/include)
target_link_libraries(test_support INTERFACE rushlight_core GTest::gtest_main)

add_library(test_stage STATIC stage.cpp)
target_link_libraries(test_stage PUBLIC test_support rushlight_renderer)

# Linking it turns on Vulkan's validation, and makes each of its messages a failure. It also keeps the device open.
add_library(test_validation OBJECT kept_device.cpp)
if(NOT (WIN32 AND CMAKE_CROSSCOMPILING)) # Wine has no layers.
  target_sources(test_validation PRIVATE validation.cpp)
endif()
target_link_libraries(test_validation PUBLIC test_support rushlight_gpu)
