# Compiles a shader to STEM.inc. One that traces rays is compiled again with RAY_QUERIES, to STEM.queries.inc, since a
# module with that capability does not load on a device without it. Run by rushlight_shaders(), with:
#   glslc   the compiler        root   where includes are sought        source, stem   what it reads and writes
cmake_minimum_required(VERSION 3.25)

function(compile output)
  execute_process(COMMAND "${glslc}" --target-env=vulkan1.2 -Werror -mfmt=num -I "${root}" ${ARGN} -MD -MT "${stem}.inc"
                          -MF "${output}.d" -o "${output}.inc" "${source}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

compile("${stem}")
file(READ "${stem}.d" includes)
if(includes MATCHES "gpu_scene/rays/trace\\.glsl")
  compile("${stem}.queries" -DRAY_QUERIES)
  file(READ "${stem}.queries.d" includes)
  file(APPEND "${stem}.d" "${includes}")
else()
  file(WRITE "${stem}.queries.inc" "0\n")
endif()
