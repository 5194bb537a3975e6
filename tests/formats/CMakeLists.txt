rushlight_test(formats
  SOURCES animation_test.cpp defaults_test.cpp gltf_faults_test.cpp gltf_test.cpp
          light_patterns_test.cpp material_table_test.cpp mtl_test.cpp obj_test.cpp other_models_test.cpp ply_test.cpp
          game_effects_test.cpp scene_file_test.cpp text_test.cpp
          pointers_test.cpp points_and_lines_test.cpp tangents_test.cpp variants_test.cpp
  USES formats view)
target_compile_definitions(formats_tests PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
if(RUSHLIGHT_ASSIMP)
  target_sources(formats_tests PRIVATE assimp_materials_test.cpp fbx_materials_test.cpp smoothing_test.cpp)
endif()
if(RUSHLIGHT_DRACO)
  target_sources(formats_tests PRIVATE draco_test.cpp)
  target_link_libraries(formats_tests PRIVATE PkgConfig::DRACO)
endif()
if(NOT (RUSHLIGHT_ASSIMP AND RUSHLIGHT_DRACO AND RUSHLIGHT_OPENEXR AND RUSHLIGHT_WEBP))
  target_sources(formats_tests PRIVATE missing_libraries_test.cpp)
endif()
