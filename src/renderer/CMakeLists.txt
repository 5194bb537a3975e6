rushlight_library(renderer
  SOURCES backends.cpp frame.cpp picker.cpp readback.cpp renderer.cpp visualize.cpp vulkan.cpp
  USES core gpu optics realtime scene trace view)
