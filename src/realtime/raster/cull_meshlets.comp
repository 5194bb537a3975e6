#version 460
// A thread tests a meshlet by the frustum, its cone of normals and the depth pyramid, and lists it to be drawn.
#include "realtime/raster/culling.glsl"

layout(local_size_x = 64) in;

VARIANT(1) uint special_flags = 0u;  // Instances with any of these go to the second list.

ARGUMENTS {
  World world;
  RasterViewsIn views;
  FloatsIn pyramid;
  WorkListIn chunks;
  WordsOut seen_in_frame;
  WorkListOut plain;
  WorkListOut special;
  View camera;
  uint frame;
};

bool faces_away(Draw draw, vec4 sphere) {
  uint view_flags = views.at[draw.view].flags;
  if (shows_backs(draw.instance.flags, view_flags) || (draw.instance.flags & (STRETCHED | DEFORMED)) != 0u)
    return false;
  vec4 cone = unpackSnorm4x8(draw.meshlet.cone);
  vec3 axis = draw.instance.linear * cone.xyz / draw.instance.scale;
  float cutoff = cone.w + 0.01;  // For the little stretch that an instance may have unflagged.
  if ((view_flags & VIEW_ORTHOGRAPHIC) != 0u) return dot(views.at[draw.view].forward, axis) >= cutoff;
  return dot(sphere.xyz, axis) >= cutoff * length(sphere.xyz) + sphere.w;
}

bool must_draw(uvec2 entry, bool instance_was_early) {
  Draw draw = load_draw(world, views, entry);
  bool was_early = instance_was_early && seen_in_frame.at[draw.id] == frame - 1u;
  if (phase == PHASE_EARLY && !was_early) return false;
  vec4 sphere = (draw.instance.flags & DEFORMED) != 0u
                    ? padded(draw.offset + draw.instance.sphere.xyz, draw.instance.sphere.w)
                    : padded(draw.offset + draw.instance.linear * draw.meshlet.sphere.xyz,
                             draw.meshlet.sphere.w * draw.instance.scale + 1e-6 * length(draw.offset));
  if (!is_in_view(views, draw.view, sphere) || faces_away(draw, sphere)) return false;
  if (phase != PHASE_LATE) return true;
  if (is_occluded(pyramid, camera, views, sphere)) return false;
  seen_in_frame.at[draw.id] = frame;
  return !was_early;
}

void main() {
  uvec2 entry = uvec2(0u);
  bool drawn = false;
  bool is_special = false;
  if (THREAD_INDEX / CHUNK_SIZE < chunks.count) {
    uvec2 chunk = chunks.at[THREAD_INDEX / CHUNK_SIZE];
    entry = uvec2(chunk.x & ~WAS_EARLY, chunk.y + THREAD_INDEX % CHUNK_SIZE);
    if (meshlet_of(entry) < world.meshes.at[world.instances.at[entry.x].mesh].meshlet_count) {
      drawn = must_draw(entry, (chunk.x & WAS_EARLY) != 0u);
      is_special = (world.instances.at[entry.x].flags & special_flags) != 0u;
    }
  }
  uint place = reserve(plain, uint(drawn && !is_special), 1u);
  if (drawn && !is_special) plain.at[place] = entry;
  if (special_flags == 0u) return;
  place = reserve(special, uint(drawn && is_special), 1u);
  if (drawn && is_special) special.at[place] = entry;
}
