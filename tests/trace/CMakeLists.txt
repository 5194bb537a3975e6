rushlight_test(trace
  SOURCES bvh_test.cpp film_test.cpp fingerprint_test.cpp fog_test.cpp sampling_test.cpp transport_test.cpp
  USES demos formats trace
  LINKS embree_peer light_suite test_stage)
target_compile_definitions(trace_tests PRIVATE TRACE_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
