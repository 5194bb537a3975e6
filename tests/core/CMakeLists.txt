rushlight_test(core SOURCES settings_test.cpp USES core)
