rushlight_test(scene SOURCES volumes_test.cpp USES scene)
