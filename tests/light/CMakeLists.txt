# The EveryRenderer suite. A test program links it with LINKS light_suite, and instantiates it for its renderers.
add_library(light_suite OBJECT billboards_test.cpp clearcoat_test.cpp day_and_night_test.cpp decals_test.cpp
  layers_test.cpp picture_test.cpp product_shot_test.cpp punctual_test.cpp rare_layers_test.cpp surfaces_test.cpp
  tints_and_masks_test.cpp)
target_link_libraries(light_suite PUBLIC test_stage)
