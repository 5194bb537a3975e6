rushlight_test(view SOURCES projection_test.cpp USES view renderer)
