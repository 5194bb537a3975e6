rushlight_library(scene
  SOURCES animation.cpp arrays.cpp assets.cpp billboards.cpp cameras.cpp clip.cpp decals.cpp deform.cpp fogs.cpp
          in_between.cpp lens_cookie.cpp
          light_patterns.cpp lights.cpp material_table.cpp models.cpp numbers.cpp objects.cpp outline.cpp own_light.cpp
          parameters.cpp posed_geometry.cpp poses.cpp puppet.cpp scene.cpp shaders.cpp shapes.cpp spatial_index.cpp submersion.cpp
          validation.cpp variants.cpp volumes.cpp
  USES core glsl image optics
  LINKS hwy::hwy)
