add_subdirectory(reading)
add_subdirectory(flat)
if(NOT RUSHLIGHT_3D)
  return()
endif()

find_package(tinyobjloader REQUIRED GLOBAL)

rushlight_library(formats
  SOURCES ies.cpp load.cpp model_building.cpp omissions.cpp parents_first.cpp shader_files.cpp words.cpp
          gltf/accessor.cpp gltf/animations.cpp gltf/attachments.cpp gltf/file.cpp gltf/gltf.cpp
          gltf/materials.cpp gltf/nodes.cpp gltf/primitives.cpp gltf/textures.cpp gltf/uri.cpp
          light_files.cpp scene_file/fogs.cpp scene_file/geometry.cpp
          scene_file/lights_and_cameras.cpp scene_file/materials.cpp scene_file/scene_file.cpp
          scene_file/billboards.cpp scene_file/copies.cpp scene_file/decals.cpp
          scene_file/write_parts.cpp scene_file/writer.cpp
          obj/geometry.cpp obj/mtl.cpp obj/obj.cpp obj/statements.cpp obj/tinyobjloader.cpp
          ply/file.cpp ply/ply.cpp ply/surface.cpp
          phong/converter.cpp phong/opacity.cpp polygons/polygons.cpp polygons/triangulation.cpp polygons/welder.cpp
          phong/metallic_roughness.cpp polygons/fans.cpp polygons/point_spacing.cpp polygons/points_and_lines.cpp
          polygons/smoothing.cpp polygons/tangents.cpp polygons/vertices.cpp
          gltf/meshes.cpp gltf/pointers.cpp
  USES core glsl image optics os reading scene
  LINKS meshoptimizer::meshoptimizer TBB::tbb tinyobjloader::tinyobjloader_double)
rushlight_optional(formats ASSIMP PACKAGES assimp
  SOURCES assimp/assimp.cpp assimp/materials.cpp assimp/meshes.cpp assimp/nodes.cpp OTHERWISE assimp/no_assimp.cpp)
rushlight_optional(formats DRACO PACKAGES draco SOURCES gltf/draco.cpp OTHERWISE gltf/no_draco.cpp)
set_source_files_properties(obj/tinyobjloader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
