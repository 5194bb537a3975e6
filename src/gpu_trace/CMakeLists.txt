# The path and Whitted tracers on Vulkan. They take their lists of lights, and the film's files, from the CPU's.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.comp)
rushlight_library(gpu_trace
  SOURCES ${sources}
  USES bvh core gpu gpu_scene optics scene trace view
  LINKS TBB::tbb)
rushlight_shaders(gpu_trace ${shaders})
