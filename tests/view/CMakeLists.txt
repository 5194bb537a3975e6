rushlight_test(view SOURCES clear_sky_test.cpp projection_test.cpp USES optics view renderer)
