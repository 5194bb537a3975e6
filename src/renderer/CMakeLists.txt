find_path(RUSHLIGHT_DLPACK_HEADERS dlpack/dlpack.h REQUIRED)

rushlight_library(renderer
  SOURCES backends.cpp calibration.cpp frame.cpp frames.cpp motion.cpp picker.cpp readback.cpp renderer.cpp tracers.cpp
          views.cpp visualize.cpp vulkan.cpp
  USES core gpu gpu_trace optics os realtime scene trace view)
target_include_directories(rushlight_renderer SYSTEM PRIVATE ${RUSHLIGHT_DLPACK_HEADERS})
