# The real-time renderer: a folder for each technique, with its shaders beside its host code.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.comp *.vert *.frag)
rushlight_library(realtime
  SOURCES ${sources}
  USES core optics scene view gpu gpu_scene)
rushlight_shaders(realtime ${shaders})
