rushlight_test(scene SOURCES scene_test.cpp volumes_test.cpp USES scene)
