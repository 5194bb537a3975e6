# The tests start LÖVE themselves, as a player would. It needs a virtual display.
add_test(NAME love COMMAND xvfb-run -a ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR})
