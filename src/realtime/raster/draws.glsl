// A draw is one meshlet of one instance in one view. Culling lists them, and both rasterisers read them.
#ifndef RUSHLIGHT_REALTIME_RASTER_DRAWS_GLSL
#define RUSHLIGHT_REALTIME_RASTER_DRAWS_GLSL

#include "gpu/work_list.glsl"
#include "gpu_scene/world.glsl"
#include "realtime/raster/raster_view.h"

BUFFER(RasterViews, RasterView, 16);

uvec2 pack_draw(uint instance, uint meshlet, uint view) {
  return uvec2(instance, meshlet | view << 20u);
}

uint meshlet_of(uvec2 draw) {
  return draw.y & 0xfffffu;
}

uint view_of(uvec2 draw) {
  return draw.y >> 20u;
}

struct Draw {
  Instance instance;
  MeshLayout mesh;
  Meshlet meshlet;
  uint id;  // The meshlet's.
  uint view;
  vec3 offset;  // Of the instance, from the view's origin.
};

Draw load_draw(World world, RasterViewsIn views, uvec2 entry) {
  Draw draw;
  draw.instance = world.instances.at[entry.x];
  draw.mesh = world.meshes.at[draw.instance.mesh];
  draw.meshlet = world.meshlets.at[draw.mesh.first_meshlet + meshlet_of(entry)];
  draw.id = draw.instance.first_id + meshlet_of(entry);
  draw.view = view_of(entry);
  draw.offset = relative_to(draw.instance.position, views.at[draw.view].origin);
  return draw;
}

// Precise, so that a vertex lands in one place in every meshlet that has it.
float apply_row(vec4 row, vec3 p) {
  precise float value = fma(row.x, p.x, fma(row.y, p.y, fma(row.z, p.z, row.w)));
  return value;
}

vec4 clip_position(World world, RasterViewsIn views, Draw draw, uint corner) {
  vec3 local = read_position(world, draw.mesh.positions, draw.meshlet.first_vertex + corner);
  mat3 linear = draw.instance.linear;
  precise vec3 p = fma(linear[0], local.xxx, fma(linear[1], local.yyy, fma(linear[2], local.zzz, draw.offset)));
  return vec4(apply_row(views.at[draw.view].rows[0], p), apply_row(views.at[draw.view].rows[1], p),
              apply_row(views.at[draw.view].rows[2], p), apply_row(views.at[draw.view].rows[3], p));
}

bool shows_backs(uint instance_flags, uint view_flags) {
  return (instance_flags & DOUBLE_SIDED) != 0u || (view_flags & VIEW_SEES_BACKS) != 0u;
}

// Whether its front faces run clockwise in the picture.
bool is_reversed(uint instance_flags, uint view_flags) {
  return ((instance_flags & MIRRORED) != 0u) != ((view_flags & VIEW_MIRRORED) != 0u);
}

#endif
