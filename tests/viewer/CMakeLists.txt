find_package(X11 REQUIRED COMPONENTS Xtst)

rushlight_test(viewer VULKAN SOURCES window_test.cpp USES formats flat_formats LINKS X11::X11 X11::Xtst)
target_compile_definitions(viewer_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}" PROGRAM="$<TARGET_FILE:rushlight_cli>")
add_dependencies(viewer_tests rushlight_cli)

rushlight_test(saving SOURCES saving_test.cpp USES demos formats renderer)
target_compile_definitions(saving_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
