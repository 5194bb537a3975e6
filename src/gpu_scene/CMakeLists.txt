# The scene as shaders see it: assets, instances, lights and the trees that rays walk.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.comp)
rushlight_library(gpu_scene
  SOURCES ${sources}
  USES bvh core glsl gpu optics scene view
  LINKS hwy::hwy meshoptimizer::meshoptimizer TBB::tbb)
rushlight_shaders(gpu_scene ${shaders})
