# What the three-dimensional renderers share above the scene: the camera, the sky and the finished picture.
rushlight_library(view
  SOURCES develop.cpp environment.cpp framing.cpp projection.cpp studio.cpp
  USES core image optics scene
  LINKS TBB::tbb)
