# All of the game but its window, for the example and for `rushlight bench`.
set(voxels_game atlas.cpp effects.cpp game.cpp hud.cpp landscape.cpp mesher.cpp player.cpp terrain.cpp walk.cpp)
list(TRANSFORM voxels_game PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
