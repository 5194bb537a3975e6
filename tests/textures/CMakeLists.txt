add_library(rushlight_texture_probe STATIC)
target_link_libraries(rushlight_texture_probe PUBLIC rushlight_gpu)
rushlight_shaders(texture_probe read_textures.comp)
rushlight_test(textures VULKAN
  SOURCES textures_test.cpp tile_packer_test.cpp
  USES core gpu gpu_scene scene texture_probe
  LINKS test_validation)
