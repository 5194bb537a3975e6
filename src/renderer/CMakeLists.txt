rushlight_library(renderer
  SOURCES backends.cpp frame.cpp renderer.cpp visualize.cpp
  USES core scene trace view)
