if(NOT EMSCRIPTEN)
  find_package(pugixml REQUIRED)
  pkg_check_modules(compression REQUIRED IMPORTED_TARGET GLOBAL zlib libzstd)
endif()

rushlight_library(flat_formats
  SOURCES ldtk.cpp ldtk_entities.cpp ldtk_world.cpp level.cpp marks.cpp scene_file.cpp scene_writer.cpp sheets.cpp
          tiled.cpp tiled_cells.cpp tiled_classes.cpp tiled_element.cpp tiled_geometry.cpp tiled_json.cpp
          tiled_objects.cpp tiled_project.cpp tiled_tilesets.cpp tiling.cpp
  USES core flat flat_demos image reading
  LINKS pugixml::pugixml PkgConfig::compression)
