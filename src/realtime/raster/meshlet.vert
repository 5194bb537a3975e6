#version 460
// The hardware rasteriser draws a list as instances of one meshlet's worth of triangles, and pulls their vertices.
#define IS_VERTEX_SHADER
#include "realtime/raster/hardware_raster.glsl"

VARIANT(2) bool shares_target = false;  // Among several views, each of which must keep to its own part.

ARGUMENTS {
  RasterWork work;
};

out float gl_ClipDistance[4];

void main() {
  Draw draw = load_draw(work.world, work.views, work.draws.at[gl_InstanceIndex]);
  uint view_flags = work.views.at[draw.view].flags;
  uint number = uint(gl_VertexIndex) / 3u;
  bool exists = number < triangle_count(draw.meshlet);
  uint corner = uint(gl_VertexIndex) % 3u;
  if (is_reversed(draw.instance.flags, view_flags)) corner = 2u - corner;
  uint vertex = exists ? corners_of(work.world, draw.meshlet, number)[corner] : 0u;

  vec4 clip = clip_position(work.world, work.views, draw, vertex);
  vec2 in_target = clip.xy + vec2(work.views.at[draw.view].corner) * clip.w;
  gl_Position = vec4(in_target * (2.0 / vec2(work.command.at[2])) - clip.w, clip.zw);
  vec4 margins = shares_target ? vec4(clip.xy, vec2(work.views.at[draw.view].size) * clip.w - clip.xy) : vec4(1.0);
  [[unroll]] for (int side = 0; side < 4; ++side) gl_ClipDistance[side] = margins[side];

  triangle_id = draw.id * MESHLET_SIZE + number;
  corner_weights = vec3(equal(uvec3(corner), uvec3(0u, 1u, 2u)));
  mask_and_sides = uvec4(0u, 0u, 0u, shows_backs(draw.instance.flags, view_flags));
  cutout_point = vec3(1.0);
  if (has_masks && (draw.instance.flags & MASKED) != 0u) {
    Cutout cutout = cutout_of(work.world, draw.instance);
    mask_and_sides.xyz = uvec3(cutout.image.bits, cutout.image.size, floatBitsToUint(cutout.cutoff));
    cutout_point = cutout_corner(work.world, draw.instance, draw.mesh, draw.meshlet.first_vertex + vertex);
  }
}
