# The target love_game lays out build/love/game: the example, and in it the folder `rushlight`, which is the whole
# module with its library.
set(game ${CMAKE_CURRENT_BINARY_DIR}/game)
set(module ${game}/rushlight)

# The module reads its declarations from the C headers, so that no struct or signature is written twice.
set(declarations "")
foreach(part base flat)
  set(header ${PROJECT_SOURCE_DIR}/include/rushlight/c/${part}.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(APPEND declarations "${text}")
endforeach()
file(CONFIGURE OUTPUT ${module}/headers.lua CONTENT "return [==[\n@declarations@]==]\n" @ONLY)

file(GLOB module_files CONFIGURE_DEPENDS rushlight/*.lua)
file(GLOB game_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/love/*.lua)
add_custom_target(love_game
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${game_files} ${game}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${module_files} ${module}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:rushlight_shared_flat>
          ${module}/$<TARGET_FILE_PREFIX:rushlight_shared_flat>rushlight-flat${CMAKE_SHARED_LIBRARY_SUFFIX}
  VERBATIM)
add_dependencies(love_game rushlight_shared_flat)
if(RUSHLIGHT_TESTS)
  set_target_properties(love_game PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
