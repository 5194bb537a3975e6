include(${PROJECT_SOURCE_DIR}/examples/voxels/game.cmake)
add_library(rushlight_voxels STATIC ${voxels_game})
target_include_directories(rushlight_voxels INTERFACE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(rushlight_voxels PRIVATE rushlight_scene)

# What `rushlight bench` runs.
add_library(rushlight_bench STATIC
  effects.cpp
  error/changes.cpp
  error/error.cpp
  error/judge.cpp
  error/measures.cpp
  error/reference.cpp
  error/walk.cpp
  field.cpp
  flat.cpp
  flat_stage.cpp
  frames.cpp
  instances.cpp
  leaks.cpp
  lights.cpp
  rays/driver_tracer.cpp
  rays/ray_sets.cpp
  rays/rays.cpp
  table.cpp
  tracers.cpp
  upscaling.cpp
  voxels.cpp)
target_include_directories(rushlight_bench PUBLIC .)
set(uses core demos flat gpu gpu_scene image optics renderer scene trace view)
rushlight_check_includes(bench ${uses})
list(TRANSFORM uses PREPEND rushlight_)
target_link_libraries(rushlight_bench PUBLIC ${uses} rushlight_voxels)
rushlight_optional(bench OPENEXR PACKAGES OpenEXR SOURCES error/reference_file.cpp OTHERWISE error/no_reference_file.cpp)
rushlight_shaders(bench rays/driver.rchit rays/driver.rgen rays/driver.rmiss rays/time_inline.comp rays/time_stream.comp)
