# The part that needs only the C++ standard library, and is all that the 2D core may call.
rushlight_library(base SELF_CONTAINED SOURCES checks.cpp error.cpp image.cpp slots.cpp spelling.cpp
  USES os_headers LINKS glm::glm)
if(NOT RUSHLIGHT_FILES)
  return()
endif()

rushlight_library(core SOURCES files.cpp writing.cpp USES base os LINKS fmt::fmt)
if(NOT EMSCRIPTEN)
  target_sources(rushlight_core PRIVATE aabb_tree.cpp convex.cpp decompose.cpp math.cpp settings.cpp settings_table.cpp)
endif()
