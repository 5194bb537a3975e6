find_package(CLI11 REQUIRED)

add_executable(rushlight_cli main.cpp)
set_target_properties(rushlight_cli PROPERTIES OUTPUT_NAME rushlight RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(rushlight_cli PRIVATE rushlight_renderer CLI11::CLI11)
