rushlight_test(flat
  SOURCES art_test.cpp bounce_test.cpp output_test.cpp wall_light_test.cpp
          grids_test.cpp ldtk_world_test.cpp light_test.cpp lost_art_test.cpp plain.cpp
          readers_test.cpp thread_pool_test.cpp tiled_classes_test.cpp
  USES flat_demos flat_formats)
target_compile_definitions(flat_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
set_source_files_properties(plain.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)
