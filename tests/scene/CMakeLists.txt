rushlight_test(scene SOURCES light_arrays_test.cpp scene_test.cpp volumes_test.cpp USES scene view)
