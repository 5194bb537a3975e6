# What `rushlight bench` runs.
add_library(rushlight_bench STATIC
  frames.cpp
  instances.cpp
  lights.cpp
  table.cpp)
target_include_directories(rushlight_bench PUBLIC .)
target_link_libraries(rushlight_bench PUBLIC rushlight_demos rushlight_renderer)
