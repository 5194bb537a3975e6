# The `fuzz` preset links one program for each reader. Other builds only compile the source, so that it stays sound.
add_library(fuzz_readers OBJECT readers.cpp)
target_include_directories(fuzz_readers PRIVATE ..)
target_compile_definitions(fuzz_readers PRIVATE TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(fuzz_readers PUBLIC rushlight_flat_formats rushlight_formats rushlight_view)
if(NOT RUSHLIGHT_FUZZ)
  return()
endif()

# The rest of the ray tracer is slow to compile, and reads no file.
target_sources(fuzz_readers PRIVATE ../../src/trace/film/film.cpp ../../src/trace/film/film_file.cpp)
add_custom_target(fuzzers)
foreach(reader gltf obj mtl ply scene_file image ktx2 ies film tmx tmj ldtk flat_scene_file)
  add_executable(fuzz_${reader})
  target_link_libraries(fuzz_${reader} PRIVATE fuzz_readers)
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${reader})
endforeach()
