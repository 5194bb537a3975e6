rushlight_test(refinement SOURCES refinement_test.cpp ${PROJECT_SOURCE_DIR}/apps/viewer/refinement.cpp USES core)
target_include_directories(refinement_tests PRIVATE ${PROJECT_SOURCE_DIR}/apps)

rushlight_test(saving SOURCES saving_test.cpp USES demos formats renderer)
target_compile_definitions(saving_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")

# For Windows, the tests of a Linux build drive the program under Wine.
if(NOT RUSHLIGHT_VIEWER OR WIN32)
  return()
endif()
find_package(X11 REQUIRED COMPONENTS Xtst)

rushlight_test(viewer VULKAN SOURCES window_test.cpp USES formats flat_formats LINKS X11::X11 X11::Xtst)
target_compile_definitions(viewer_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}" PROGRAM="$<TARGET_FILE:rushlight_cli>")
add_dependencies(viewer_tests rushlight_cli failing_loader)

find_library(VULKAN_LOADER vulkan REQUIRED)
add_library(failing_loader MODULE failing_loader.cpp)
set_target_properties(failing_loader PROPERTIES OUTPUT_NAME vulkan SUFFIX .so.1)
target_compile_features(failing_loader PRIVATE cxx_std_20)
target_compile_definitions(failing_loader PRIVATE REAL_LOADER="${VULKAN_LOADER}")
target_compile_definitions(viewer_tests PRIVATE FAILING_LOADER_FOLDER="$<TARGET_FILE_DIR:failing_loader>")
