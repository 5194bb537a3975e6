cmake_minimum_required(VERSION 3.25)
project(rushlight VERSION 0.1.0 LANGUAGES C CXX)

option(RUSHLIGHT_TESTS "Build the tests and the benchmarks against peers" OFF)
option(RUSHLIGHT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RUSHLIGHT_FUZZ "Build the libFuzzer targets, with Clang" OFF)
option(RUSHLIGHT_WARNINGS_ARE_ERRORS "Stop the build at a compiler warning" OFF)

include(cmake/dependencies.cmake)
include(cmake/shaders.cmake)
include(cmake/targets.cmake)

add_subdirectory(src)
add_subdirectory(bench)
add_subdirectory(apps/cli)

if(RUSHLIGHT_TESTS)
  enable_testing()
  add_subdirectory(bench/peers)
  add_subdirectory(tests)
  add_subdirectory(bench/scene)
endif()
