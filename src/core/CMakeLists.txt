rushlight_library(core
  SOURCES checks.cpp decompose.cpp error.cpp files.cpp math.cpp settings.cpp settings_table.cpp slots.cpp spelling.cpp
  LINKS fmt::fmt glm::glm)
