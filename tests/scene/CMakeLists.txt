rushlight_test(scene SOURCES edits_test.cpp light_arrays_test.cpp scene_test.cpp volumes_test.cpp USES scene view)
