# The examples build as part of the project, or on their own against an installed package.
cmake_minimum_required(VERSION 3.25)
project(rushlight_examples LANGUAGES C CXX)

if(NOT TARGET rushlight::rushlight)
  find_package(rushlight 0.1 REQUIRED COMPONENTS 3d flat)
endif()
find_package(SDL2 REQUIRED)
find_package(OpenGL REQUIRED)
find_package(Vulkan REQUIRED)
find_package(glfw3 REQUIRED)

add_executable(maze maze.cpp)
target_link_libraries(maze PRIVATE rushlight::rushlight SDL2::SDL2)

add_executable(hide hide.c)
target_link_libraries(hide PRIVATE rushlight::flat SDL2::SDL2)

add_executable(opengl_host opengl_host.cpp)
target_link_libraries(opengl_host PRIVATE rushlight::rushlight SDL2::SDL2 OpenGL::GL)

add_executable(vulkan_host vulkan_host.cpp)
target_link_libraries(vulkan_host PRIVATE rushlight::rushlight SDL2::SDL2 Vulkan::Vulkan)

include(voxels/game.cmake)
add_executable(voxels voxels/main.cpp ${voxels_game})
target_link_libraries(voxels PRIVATE rushlight::rushlight glfw OpenGL::GL)
