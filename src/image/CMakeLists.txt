rushlight_library(image
  SOURCES image.cpp
  USES core)
