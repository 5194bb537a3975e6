find_program(RUSHLIGHT_GLSLC glslc REQUIRED)

# rushlight_shaders(TARGET FILE ...)
# Compiles GLSL into the target. folder/name.comp becomes `shaders::name`, and name.vert `shaders::name_vert`;
# "shaders/TARGET.hpp" declares them all.
#
# glslc does not optimise them: it would drop the names by which passes bind images, and the images that a shader
# leaves unused. Drivers optimise anyway.
function(rushlight_shaders target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/shaders)
  set(declarations "")
  foreach(source ${ARGN})
    cmake_path(GET source FILENAME file)
    string(REGEX REPLACE "\\.comp$" "" name ${file})
    string(REPLACE "." "_" name ${name})
    add_custom_command(
      OUTPUT ${folder}/${name}.inc
      COMMAND ${RUSHLIGHT_GLSLC} --target-env=vulkan1.2 -Werror -mfmt=num -I ${PROJECT_SOURCE_DIR}/src -MD -MF
              ${folder}/${name}.d -o ${folder}/${name}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${source}
      DEPENDS ${source}
      DEPFILE ${folder}/${name}.d
      COMMENT "Compiling ${source}")
    file(CONFIGURE OUTPUT ${folder}/${name}.cpp @ONLY CONTENT [[
#include "gpu/shader.hpp"
namespace rushlight::shaders {
static const unsigned @name@_words[] = {
#include "@name@.inc"
};
extern const gpu::Shader @name@{"@file@", @name@_words, sizeof @name@_words / sizeof(unsigned)};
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
