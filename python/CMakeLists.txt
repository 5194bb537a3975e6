# Lays the package out in the build folder, as links, so that PYTHONPATH=build/python runs it without a wheel.

set(package ${CMAKE_CURRENT_BINARY_DIR}/rushlight)
file(MAKE_DIRECTORY ${package}/native)
file(GLOB modules CONFIGURE_DEPENDS rushlight/*.py)
file(GLOB native ${PROJECT_SOURCE_DIR}/include/rushlight/c/*.h)
list(APPEND native ${PROJECT_BINARY_DIR}/lib/librushlight.so ${PROJECT_BINARY_DIR}/rushlight)
foreach(path IN LISTS modules native)
  cmake_path(GET path FILENAME name)
  if(path IN_LIST native)
    set(name native/${name})
  endif()
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()
