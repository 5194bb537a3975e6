rushlight_library(scene
  SOURCES assets.cpp cameras.cpp lights.cpp objects.cpp scene.cpp shapes.cpp validation.cpp
  USES core image)
