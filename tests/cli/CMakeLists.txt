# These need a POSIX shell. For Windows, those of a Linux build run the program under Wine.
if(WIN32)
  return()
endif()

set(program $<TARGET_FILE:rushlight_cli>)
if(CMAKE_CROSSCOMPILING_EMULATOR AND LINUX)
  # What an emulated program starts is not emulated, unless it says so.
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  set(launcher ${PROJECT_BINARY_DIR}/rushlight-emulated)
  file(GENERATE OUTPUT ${launcher} CONTENT "#!/bin/sh\nexec '${emulator}' '${program}' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(program ${launcher})
endif()

rushlight_test(cli SOURCES cli_test.cpp long_render_test.cpp USES image reading)
target_compile_definitions(cli_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}" PROGRAM="${program}")
add_dependencies(cli_tests rushlight_cli)

add_test(NAME cli_files COMMAND ${RUSHLIGHT_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(cli_files PROPERTIES LABELS cpu ENVIRONMENT RUSHLIGHT_PROGRAM=${program})
