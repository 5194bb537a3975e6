# The part that needs only the C++ standard library, and is all that the 2D core may call.
rushlight_library(base SELF_CONTAINED SOURCES checks.cpp error.cpp image.cpp slots.cpp spelling.cpp LINKS glm::glm)

rushlight_library(core
  SOURCES aabb_tree.cpp convex.cpp decompose.cpp files.cpp math.cpp open_file.cpp process.cpp settings.cpp
          settings_table.cpp writing.cpp
  USES base
  LINKS fmt::fmt)
