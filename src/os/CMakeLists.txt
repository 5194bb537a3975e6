# Every call to the operating system. Each header here has its source in posix/ and in windows/.

# The part that the 2D core may use: process_id.hpp.
add_library(rushlight_os_headers INTERFACE)
if(NOT RUSHLIGHT_FILES)
  return()
endif()

if(WIN32)
  rushlight_library(os
    SOURCES windows/console.cpp windows/decoding.cpp windows/files.cpp windows/open_file.cpp windows/paths.cpp
            windows/process.cpp windows/win32.cpp
    USES base LINKS fmt::fmt)
else()
  rushlight_library(os SOURCES posix/files.cpp posix/open_file.cpp posix/paths.cpp USES base LINKS fmt::fmt)
  if(NOT EMSCRIPTEN) # src/web has its own decoding.
    target_sources(rushlight_os PRIVATE posix/console.cpp posix/decoding.cpp posix/process.cpp)
    target_link_libraries(rushlight_os PRIVATE ${CMAKE_DL_LIBS})
  endif()
endif()
