# The WebAssembly module, which web/src wraps.
rushlight_library(web
  SOURCES calls.cpp codecs.cpp decoding.cpp files.cpp renderer.cpp scene.cpp values.cpp
  USES core flat flat_formats image os reading)

add_executable(rushlight_module $<TARGET_OBJECTS:rushlight_web>)
target_link_libraries(rushlight_module PRIVATE rushlight_web embind)
set_target_properties(rushlight_module PROPERTIES OUTPUT_NAME rushlight SUFFIX .mjs LINKER_LANGUAGE CXX
                                                  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/module)
# With no code for Node.js in it, bundlers take it as it is. With no eval(), a strict content security policy does.
target_link_options(rushlight_module PRIVATE
  -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0 -sEXPORTED_RUNTIME_METHODS=FS -sINCOMING_MODULE_JS_API=wasmBinary
  -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=2MB --no-entry
  # conda-forge's Binaryen is older than Emscripten expects.
  -Wno-version-check)

# Only the renderer is compiled for speed.
foreach(part base core flat_demos flat_formats image os reading web)
  target_compile_options(rushlight_${part} PRIVATE -Oz)
endforeach()
target_compile_options(rushlight_options INTERFACE "SHELL:-include \"${CMAKE_CURRENT_SOURCE_DIR}/float_parsing.hpp\"")
