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
target_link_libraries(rushlight_bench PUBLIC rushlight_demos rushlight_flat rushlight_renderer)
