rushlight_test(core SOURCES settings_test.cpp structures_test.cpp system_test.cpp USES core)
if(NOT WIN32)
  target_sources(core_tests PRIVATE writing_test.cpp)
endif()
