find_package(CLI11 REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_executable(rushlight_cli
  batch.cpp
  batch_outputs.cpp
  bench.cpp
  camera_path.cpp
  checkpoints.cpp
  collect.cpp
  command.cpp
  compare.cpp
  destination.cpp
  info.cpp
  job_digest.cpp
  ledger.cpp
  levels.cpp
  main.cpp
  outputs.cpp
  progress.cpp
  render.cpp
  render_options.cpp
  scenes.cpp
  serve.cpp
  render_session.cpp
  turntable.cpp
  video.cpp
  view.cpp
  work_folder.cpp)
set_target_properties(rushlight_cli PROPERTIES OUTPUT_NAME rushlight RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(rushlight_cli PRIVATE RUSHLIGHT_VERSION="${PROJECT_VERSION}")
if(NOT CMAKE_UNITY_BUILD_BATCH_SIZE EQUAL 0) # The option parser would slow each rebuild of its batch.
  set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
# The program spends its time in the library, and takes three times as long to compile when optimised.
target_compile_options(rushlight_cli PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
set(uses bench core demos flat_demos flat_formats formats image os reading renderer scene trace view viewer)
rushlight_check_includes(cli ${uses})
list(TRANSFORM uses PREPEND rushlight_)
target_link_libraries(rushlight_cli PRIVATE ${uses} CLI11::CLI11 PkgConfig::xxhash)
