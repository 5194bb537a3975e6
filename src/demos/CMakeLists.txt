# Procedural scenes, built through the public API. A new one is a file, a line in demos.hpp and a row in registry.cpp.
rushlight_library(demos
  SOURCES
    chequerboard.cpp
    city/backdrop.cpp city/buildings.cpp city/city.cpp city/facades.cpp city/ground.cpp city/piece.cpp
    city/surfaces.cpp city/traffic.cpp
    cornell.cpp
    emitter_room.cpp
    flashlight.cpp
    furniture.cpp
    glass.cpp
    kit.cpp
    registry.cpp
    room.cpp
    street/furniture.cpp street/houses.cpp street/materials.cpp street/street.cpp
    warehouse.cpp
  USES core scene
  LINKS TBB::tbb)
