set(uses core demos flat_demos flat_formats formats gpu image os renderer scene view)
if(NOT RUSHLIGHT_VIEWER)
  rushlight_library(viewer SOURCES no_viewer.cpp USES ${uses})
  target_include_directories(rushlight_viewer INTERFACE ..)
  return()
endif()

find_package(glfw3 REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)

rushlight_library(viewer
  SOURCES viewer.cpp window.cpp screen.cpp imgui_renderer.cpp widgets.cpp
          scene_document.cpp camera_controller.cpp pictures.cpp live_picture.cpp progressive_tracer.cpp refinement.cpp
          editor.cpp inspector.cpp overlays.cpp level_document.cpp
  USES ${uses}
  LINKS glfw PkgConfig::imgui)
target_include_directories(rushlight_viewer INTERFACE ..)
# It spends its time in the library, and takes three times as long to compile when optimised.
target_compile_options(rushlight_viewer PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
rushlight_shaders(viewer interface.vert interface.frag)
