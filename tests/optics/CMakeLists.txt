rushlight_test(optics SOURCES optics_test.cpp USES optics)
