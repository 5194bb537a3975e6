rushlight_test(api SOURCES c_test.cpp USES c)
target_compile_definitions(api_tests PRIVATE SAMPLES="${PROJECT_SOURCE_DIR}/tests/formats/samples")
