# What the three-dimensional renderers share above the scene: the camera, the sky and the finished picture.
rushlight_library(view
  SOURCES backdrop.cpp batch.cpp clear_sky.cpp develop.cpp distortion.cpp environment.cpp framing.cpp ground.cpp
          ground_lights.cpp positions.cpp projection.cpp shutter.cpp studio.cpp upright.cpp
  USES core image optics os scene
  LINKS TBB::tbb)
