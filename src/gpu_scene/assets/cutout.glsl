// Alpha masks. They are read at full resolution, so that leaves do not thin out with distance.
#ifndef RUSHLIGHT_GPU_SCENE_ASSETS_CUTOUT_GLSL
#define RUSHLIGHT_GPU_SCENE_ASSETS_CUTOUT_GLSL

#include "gpu_scene/assets/maps.glsl"

#ifdef CODED_CUTOUTS
#include "gpu_scene/assets/material_sample.glsl"
#endif

struct Cutout {
  TextureRef image;  // Of size 0 if there is none.
  float cutoff;
};

Cutout cutout_of(World world, Instance instance) {
  return Cutout(world.materials.at[instance.material].maps[MAP_BASE_COLOR].image,
                world.materials.at[instance.material].factors.alpha_cutoff);
}

// What to interpolate: the texture coordinates and the alpha that multiplies the texture's.
vec3 cutout_corner(World world, Instance instance, MeshLayout mesh, uint vertex) {
  Map map = world.materials.at[instance.material].maps[MAP_BASE_COLOR];
  vec2 uv = read_uv(world, uses_second_uvs(map) ? mesh.uvs.y : mesh.uvs.x, vertex);
  float alpha = world.materials.at[instance.material].factors.base_color.a * read_color(world, mesh.colors, vertex).a;
  return vec3(map_coordinates(map, vec3(uv, 1.0)), alpha);
}

// As map_on_triangle(). It changes the `corners`, which are from cutout_corner(), to suit.
Cutout cutout_on_triangle(World world, Cutout cutout, inout mat3 corners) {
  if (!is_grid(cutout.image)) return cutout;
  vec3 cell = vec3(enter_cell(world.tiles, cutout.image, corners[0].xy, corners[1].xy, corners[2].xy), 0.0);
  corners -= mat3(cell, cell, cell);
  return cutout;
}

bool is_cut_out(World world, Cutout cutout, vec3 point) {
  // Interpolation must not take an alpha that equals the cutoff at every corner below it.
  float alpha = point.z * 1.00001;
  if (cutout.image.size != 0u) alpha *= read_sharp_texture(world.tiles, cutout.image, point.xy).a;
  return alpha < cutout.cutoff;
}

// The same for a point of a triangle, whose material may have code that sets its alpha.
bool is_cut_out(World world, Cutout cutout, vec3 point, uint triangle_id, vec3 weights) {
#ifdef CODED_CUTOUTS
  uint material = world.instances.at[world.owners.at[triangle_id / MESHLET_SIZE]].material;
  if (has_code_trait(world, material, CODE_CUTS_HOLES)) {
    mat3 unfiltered = mat3(weights, vec3(0.0), vec3(0.0));
    return sample_material(world, find_triangle(world, triangle_id), unfiltered).coded_alpha * 1.00001 < cutout.cutoff;
  }
#endif
  return is_cut_out(world, cutout, point);
}

#endif
