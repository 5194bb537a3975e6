# The `fuzz` preset links one program for each reader. Other builds only compile the source, so that it stays sound.
if(RUSHLIGHT_FUZZ)
  set(readers gltf scene_file image)
else()
  set(readers gltf)
endif()

foreach(reader IN LISTS readers)
  if(RUSHLIGHT_FUZZ)
    add_executable(fuzz_${reader} readers.cpp)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${reader} OBJECT readers.cpp)
  endif()
  target_link_libraries(fuzz_${reader} PRIVATE rushlight_formats rushlight_view)
  target_compile_definitions(fuzz_${reader} PRIVATE READER=${reader}
                                                    SAMPLES_FOLDER="${PROJECT_SOURCE_DIR}/tests/formats/samples")
endforeach()
