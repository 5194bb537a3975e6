rushlight_test(api SOURCES c_test.cpp USES c)
