rushlight_test(image SOURCES codecs_test.cpp USES image)
