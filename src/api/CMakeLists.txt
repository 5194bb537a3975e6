# The C API, and the shared libraries that users link. Each is whole in itself, so a program links one of them.
rushlight_library(flat_c SELF_CONTAINED
  SOURCES base.cpp flat.cpp flat_links.cpp flat_map.cpp flat_renderer.cpp
  USES base flat flat_demos)
set_source_files_properties(base.cpp PROPERTIES COMPILE_DEFINITIONS RUSHLIGHT_VERSION="${PROJECT_VERSION}")
rushlight_shared_library(flat_core rushlight-flat-core base flat flat_demos flat_c)
if(NOT RUSHLIGHT_FILES)
  return()
endif()

rushlight_library(flat_files_c SOURCES flat_files.cpp image_files.cpp USES core flat flat_c flat_formats image)
rushlight_shared_library(flat rushlight-flat base os core image reading flat flat_formats flat_demos flat_c flat_files_c)

if(RUSHLIGHT_3D)
  add_subdirectory(3d)
  get_property(parts GLOBAL PROPERTY rushlight_parts)
  rushlight_shared_library(rushlight rushlight ${parts})
endif()
