rushlight_library(c SOURCES parts.cpp renderer.cpp scene.cpp shaders.cpp
  USES core demos flat_c flat_files_c formats renderer scene)
