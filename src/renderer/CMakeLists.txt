rushlight_library(renderer
  SOURCES backends.cpp frame.cpp readback.cpp renderer.cpp visualize.cpp
  USES core realtime scene trace view)
