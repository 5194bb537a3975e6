rushlight_library(flat_demos SELF_CONTAINED SOURCES dungeon.cpp figures.cpp masonry.cpp USES base flat)
