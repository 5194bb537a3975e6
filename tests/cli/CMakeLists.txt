rushlight_test(cli SOURCES cli_test.cpp long_render_test.cpp USES image reading)
target_compile_definitions(cli_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}" PROGRAM="$<TARGET_FILE:rushlight_cli>")
add_dependencies(cli_tests rushlight_cli)
