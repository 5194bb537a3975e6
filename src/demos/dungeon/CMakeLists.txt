rushlight_library(flat_demos SOURCES dungeon.cpp figures.cpp masonry.cpp USES core flat)
