#version 460
// The hardware rasteriser draws a list as instances of one meshlet's worth of triangles, and pulls their vertices.
#define IS_VERTEX_SHADER
#include "realtime/raster/coplanar.glsl"
#include "realtime/raster/hardware_raster.glsl"

VARIANT(2) bool shares_target = false;  // Among several views, each of which must keep to its own part.

ARGUMENTS {
  RasterWork work;
};

out float gl_ClipDistance[4];

// A corner's z, moved for the order of faces in one plane. The slopes hold even if a corner is behind the eye.
float ordered_z(Draw draw, uint number, uint view_flags, vec4 clip) {
  uvec3 corners = corners_of(work.world, draw.meshlet, number);
  mat3x4 clips;
  [[unroll]] for (int i = 0; i < 3; ++i) clips[i] = clip_position(work.world, work.views, draw, corners[i]);
  vec4 first = clips[0], edge1 = clips[1] - first, edge2 = clips[2] - first;
  vec3 normal = cross(edge1.xyw, edge2.xyw);
  float area = dot(normal, first.xyw);
  if (area == 0.0) return clip.z;
  vec3 plane =
      (first.z * normal + edge1.z * cross(edge2.xyw, first.xyw) + edge2.z * cross(first.xyw, edge1.xyw)) / area;
  vec3 depths = vec3(clips[0].z, clips[1].z, clips[2].z) / max(vec3(clips[0].w, clips[1].w, clips[2].w), 1e-20);
  vec2 stride = coplanar_step(view_flags, plane.xy, min(max_component(depths), 1.0));
  bool looks_away = area > 0.0 != is_reversed(draw.instance.flags, view_flags);
  return clip.z + coplanar_steps(draw.instance.flags, view_flags, looks_away) * (clip.z * stride.x + clip.w * stride.y);
}

void main() {
  Draw draw = load_draw(work.world, work.views, work.draws.at[gl_InstanceIndex]);
  uint view_flags = work.views.at[draw.view].flags;
  uint number = uint(gl_VertexIndex) / 3u;
  bool exists = number < triangle_count(draw.meshlet);
  uint corner = uint(gl_VertexIndex) % 3u;
  if (is_reversed(draw.instance.flags, view_flags)) corner = 2u - corner;
  uint vertex = exists ? corners_of(work.world, draw.meshlet, number)[corner] : 0u;

  vec4 clip = clip_position(work.world, work.views, draw, vertex);
  if (!shares_target && exists && (draw.instance.flags & (MASKED | TRANSLUCENT | DOUBLE_SIDED)) != 0u)
    clip.z = ordered_z(draw, number, view_flags, clip);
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
    cutout_point = cutout_corner(work.world, draw.instance, draw.mesh, draw.meshlet.first_vertex + vertex);
    if (exists && is_grid(cutout.image)) {
      uvec3 vertices = draw.meshlet.first_vertex + corners_of(work.world, draw.meshlet, number);
      mat3 corners;
      [[unroll]] for (int i = 0; i < 3; ++i) corners[i] =
          cutout_corner(work.world, draw.instance, draw.mesh, vertices[i]);
      cutout = cutout_on_triangle(work.world, cutout, corners);
      cutout_point = corners * corner_weights;
    }
    mask_and_sides.xyz = uvec3(cutout.image.bits, cutout.image.size, floatBitsToUint(cutout.cutoff));
  }
}
