rushlight_library(renderer
  SOURCES backends.cpp calibration.cpp frame.cpp motion.cpp picker.cpp readback.cpp renderer.cpp tracers.cpp
          visualize.cpp vulkan.cpp
  USES core gpu gpu_trace optics realtime scene trace view)
