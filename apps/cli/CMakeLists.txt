find_package(CLI11 REQUIRED)

add_executable(rushlight_cli
  bench.cpp
  camera_path.cpp
  checkpoints.cpp
  command.cpp
  compare.cpp
  info.cpp
  levels.cpp
  main.cpp
  outputs.cpp
  progress.cpp
  render.cpp
  render_options.cpp
  scenes.cpp
  serve.cpp
  shoot.cpp
  turntable.cpp
  video.cpp
  view.cpp)
set_target_properties(rushlight_cli PROPERTIES OUTPUT_NAME rushlight RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS RUSHLIGHT_VERSION="${PROJECT_VERSION}")
# The program spends its time in the library, and takes three times as long to compile when optimised.
target_compile_options(rushlight_cli PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
target_link_libraries(rushlight_cli PRIVATE rushlight_demos rushlight_formats rushlight_renderer CLI11::CLI11)
target_link_libraries(rushlight_cli PRIVATE rushlight_bench rushlight_flat_demos rushlight_flat_formats rushlight_viewer)
