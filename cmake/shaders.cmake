find_program(RUSHLIGHT_GLSLC glslc REQUIRED)

# rushlight_shaders(TARGET FILE ...)
# Compiles GLSL into the target. folder/name.comp becomes `shaders::name`, and name.vert `shaders::name_vert`;
# "shaders/TARGET.hpp" declares them all.
#
# glslc does not optimise them: it would drop the names by which passes bind images, and the images that a shader
# leaves unused. Drivers optimise anyway.
function(rushlight_shaders target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/shaders)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_shader.cmake)
  set(declarations "")
  foreach(source ${ARGN})
    cmake_path(GET source FILENAME file)
    string(REGEX REPLACE "\\.comp$" "" name ${file})
    string(REPLACE "." "_" name ${name})
    add_custom_command(
      OUTPUT ${folder}/${name}.inc ${folder}/${name}.queries.inc
      COMMAND ${CMAKE_COMMAND} -Dglslc=${RUSHLIGHT_GLSLC} -Droot=${PROJECT_SOURCE_DIR}/src
              -Dsource=${CMAKE_CURRENT_SOURCE_DIR}/${source} -Dstem=${folder}/${name} -P ${script}
      DEPENDS ${source} ${script}
      VERBATIM
      DEPFILE ${folder}/${name}.d
      COMMENT "Compiling ${source}")
    file(CONFIGURE OUTPUT ${folder}/${name}.cpp @ONLY CONTENT [[
#include "gpu/shader.hpp"
namespace rushlight::shaders {
static const unsigned @name@_words[] = {
#include "@name@.inc"
};
static const unsigned @name@_query_words[] = {
#include "@name@.queries.inc"
};
static const gpu::Shader @name@_queries{"@file@", @name@_query_words, sizeof @name@_query_words / sizeof(unsigned)};
extern const gpu::Shader @name@{"@file@", @name@_words, sizeof @name@_words / sizeof(unsigned),
                                sizeof @name@_query_words > sizeof(unsigned) ? &@name@_queries : nullptr};
}
]])
    target_sources(rushlight_${target} PRIVATE ${folder}/${name}.cpp ${folder}/${name}.inc)
    set_source_files_properties(${folder}/${name}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    string(APPEND declarations "extern const gpu::Shader ${name};\n")
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/${target}.hpp @ONLY CONTENT [[
#pragma once
#include "gpu/shader.hpp"
namespace rushlight::shaders {
@declarations@}
]])
  target_include_directories(rushlight_${target} PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
