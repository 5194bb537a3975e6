find_package(ZLIB REQUIRED)
rushlight_test(image SOURCES codecs_test.cpp exr_test.cpp flip_test.cpp ktx2_test.cpp USES image LINKS ZLIB::ZLIB)
target_compile_definitions(image_tests PRIVATE KTX2_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/ktx2")
