# A user's project. It takes the installed package, or with -DREPOSITORY=URL fetches the source.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(rushlight GIT_REPOSITORY ${REPOSITORY} GIT_TAG HEAD)
  FetchContent_MakeAvailable(rushlight)
else()
  find_package(rushlight 0.1 REQUIRED COMPONENTS 3d)
endif()

add_executable(from_cpp render.cpp)
add_executable(from_c render.c)
target_link_libraries(from_cpp PRIVATE rushlight::rushlight)
target_link_libraries(from_c PRIVATE rushlight::rushlight)
