# What `rushlight bench` runs.
add_library(rushlight_bench STATIC
  effects.cpp
  error.cpp
  field.cpp
  flat.cpp
  flat_stage.cpp
  frames.cpp
  instances.cpp
  lights.cpp
  table.cpp)
target_include_directories(rushlight_bench PUBLIC .)
set(uses core demos flat image optics renderer scene trace view)
rushlight_check_includes(bench ${uses})
list(TRANSFORM uses PREPEND rushlight_)
target_link_libraries(rushlight_bench PUBLIC ${uses})
