rushlight_test(trace
  SOURCES transport_test.cpp
  USES demos formats trace
  LINKS light_suite test_stage)
target_compile_definitions(trace_tests PRIVATE TRACE_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
