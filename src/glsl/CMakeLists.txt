# Users' GLSL, and the compiler that builds it into the engine's shaders at run time.
find_library(RUSHLIGHT_SHADERC shaderc_combined)
find_path(RUSHLIGHT_SHADERC_HEADERS shaderc/shaderc.hpp)
set(has_shaderc OFF)
if(RUSHLIGHT_SHADERC AND RUSHLIGHT_SHADERC_HEADERS)
  set(has_shaderc ON)
endif()
option(RUSHLIGHT_SHADER_COMPILER "Let materials have their own GLSL, which needs shaderc" ${has_shaderc})

rushlight_library(glsl SOURCES material_code.cpp tokens.cpp USES core)
if(NOT RUSHLIGHT_SHADER_COMPILER)
  target_sources(rushlight_glsl PRIVATE no_compiler.cpp)
  return()
elseif(NOT has_shaderc)
  message(FATAL_ERROR "RUSHLIGHT_SHADER_COMPILER needs shaderc: install libshaderc-dev, or turn the option off")
endif()

# Debian 12's shared shaderc does not load outside glslc, and its static one leaves these out.
target_link_libraries(rushlight_glsl PRIVATE ${RUSHLIGHT_SHADERC})
foreach(part glslang MachineIndependent GenericCodeGen OSDependent OGLCompiler SPIRV SPIRV-Tools-opt SPIRV-Tools)
  find_library(RUSHLIGHT_LIB_${part} ${part})
  if(RUSHLIGHT_LIB_${part})
    target_link_libraries(rushlight_glsl PRIVATE ${RUSHLIGHT_LIB_${part}})
  endif()
endforeach()
target_include_directories(rushlight_glsl SYSTEM PRIVATE ${RUSHLIGHT_SHADERC_HEADERS})

set(root ${PROJECT_SOURCE_DIR}/src)
file(GLOB_RECURSE texts CONFIGURE_DEPENDS ${root}/*.glsl ${root}/*.h ${root}/*.comp ${root}/*.frag)
set(script ${PROJECT_SOURCE_DIR}/cmake/embed_sources.cmake)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/engine_sources.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -Droot=${root} "-Dfiles=${texts}" -Doutput=${embedded} -P ${script}
  DEPENDS ${texts} ${script}
  COMMENT "Embedding the shaders' sources"
  VERBATIM)
target_sources(rushlight_glsl PRIVATE compiler.cpp ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
