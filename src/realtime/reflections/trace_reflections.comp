#version 460
// Follows one ray of each pixel's lobe through the pyramid of slabs (Uludag 2014; Stachowiak 2015).
#include "gpu/work_list.glsl"
#include "realtime/noise.glsl"
#include "realtime/reflections/emitter_highlights.glsl"
#include "realtime/reflections/pixel_slabs.glsl"
#include "realtime/reflections/screen_hit.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

BUFFER(Slabs, vec2, 8);

VARIANT(0) bool goes_on = false;  // Whether rays that find nothing here are listed to be traced through the scene.
VARIANT(1) bool has_emitters = false;

ARGUMENTS {
  WordsIn layer_heads;
  SlabsIn slabs;
  LightTree tree;
  WorkListOut lost;
  WorkListOut seekers;  // Of emitters.
  View view;
  uint has_layers;
  uint has_fog;  // Only a path finds that on its way.
  int most_steps;
};

OUTPUT(rg32ui) writeonly uimage2D hits;

// GGX's far tail finds little but noise, and these rays have no history to hide it.
const float KEPT_OF_LOBE = 0.85;

vec3 reflected_ray(TracedLobe lobe, Surface surface, vec2 noise) {
  vec2 u = vec2(KEPT_OF_LOBE * noise.y, noise.x);
  vec3 facet = sample_visible_normal(u, lobe.normal, surface.bsdf.to_eye, square(lobe.roughness), 1.0);
  vec3 direction = reflect(-surface.bsdf.to_eye, facet);
  return direction - surface.face_normal * (2.0 * min(dot(direction, surface.face_normal), 0.0));
}

// In picture heights at the mirror's depth: so far that a ray's end is close to its vanishing point.
const float RAY_REACH = 100.0;
const float SHORT_OF_NEAR_PLANE = 0.99;  // Of the way there, so that the end can still be projected.
const float CELL_NUDGE =
    0.01;  // Pixels. It keeps a step clear of a cell's edge, which rounding could put on either side.

// Returns the pixel at which the ray meets a surface, and how many pixels away that is, or a negative number.
vec3 trace(vec2 pixel, float depth, vec3 position, vec3 direction, bool is_strict) {
  float rise = dot(direction, view.axes[2]);
  float metres = RAY_REACH * float(view.size.y) * pixel_size_at(view, depth);
  if (rise < 0.0) metres = min(metres, SHORT_OF_NEAR_PLANE * (depth - view.near_plane) / -rise);
  vec3 end = project(view, position + direction * metres);
  float pixels = length(end.xy - pixel);
  if (!(pixels > 1.0)) return vec3(-1.0);
  vec2 heading = (end.xy - pixel) / pixels;
  float start = remoteness(view, depth);
  float slope = (remoteness(view, end.z) - start) / pixels;

  vec2 forwards = step(0.0, heading);
  vec2 inverse = (2.0 * forwards - 1.0) / max(abs(heading), 1e-9);
  vec2 to_edges = (forwards * vec2(view.size) - pixel) * inverse;
  float last = min(pixels, min(to_edges.x, to_edges.y) - CELL_NUDGE);
  uvec2 tiles = slab_tiles(view.size);
  uint level = 0u;
  float t = 1.0;
  for (int steps = 0; steps < most_steps && t < last; ++steps) {
    uvec2 cell = uvec2(clamp(ivec2(pixel + heading * t), ivec2(0), view.size - 1)) >> level;
    vec2 slab = level == 0u ? slab_of_pixel(view, layer_heads, has_layers, ivec2(cell))
                            : slabs.at[slab_place(tiles, level, cell)];
    vec2 exits = ((vec2(cell) + forwards) * float(1u << level) - pixel) * inverse;
    float exit = min(exits.x, exits.y);
    vec2 ends = start + slope * vec2(t, exit);
    bool touches = max(ends.x, ends.y) >= slab.x && min(ends.x, ends.y) <= slab.y;
    if (touches && level > 0u) {
      // Up to the slab, nothing is in the way.
      if (slope != 0.0)
        t = clamp(((slope > 0.0 ? slab.x : slab.y) - start) / slope - CELL_NUDGE, t, max(t, exit - CELL_NUDGE));
      --level;
      continue;
    }
    if (slab == LAYERED_SLAB) {
      if (is_strict) break;
      slab = slab_at(view, depth_at(ivec2(cell)));
      touches = max(ends.x, ends.y) >= slab.x && min(ends.x, ends.y) <= slab.y;
    }
    // A ray cannot meet what faces away from it, and that includes its own surface.
    if (touches && dot(face_normal_at(ivec2(cell)), direction) < 0.0) return vec3(vec2(cell) + 0.5, t);
    t = max(exit, t) + CELL_NUDGE;
    if (!touches) level = min(level + 1u, SLAB_LEVELS);
  }
  return vec3(-1.0);
}

// Whether a pixel has the light that a ray would find there: not if the ray passed behind it, or if it is a mirror.
bool shows_truly(ivec2 pixel, vec3 origin, vec3 direction) {
  const float most_pixels_behind = 2.0, roughest_mirror = 0.35;
  float depth = depth_at(pixel);
  Surface met = surface_at(view, pixel, depth);
  Reflectance base = met.bsdf.base;
  if (base.metallic > 0.5 && base.roughness < roughest_mirror) return false;
  float missed = length(cross(met.position - origin, direction)) * abs(dot(met.face_normal, met.bsdf.to_eye));
  return missed < most_pixels_behind * pixel_size_at(view, depth);
}

// The pixels that trace for rough lobes go to the first quarter of the group, so that no thread idles beside them.
ivec2 own_pixel() {
  int thread = int(gl_LocalInvocationIndex);
  ivec2 square = ivec2(gl_WorkGroupID.xy) * ivec2(8, 4) + ivec2(thread % 8, thread / 8 % 4);
  return 2 * square + (traced_corner(view, square) ^ ivec2(thread / 32 % 2, thread / 64));
}

void main() {
  ivec2 pixel = own_pixel();
  if (any(greaterThanEqual(pixel, view.size))) return;
  float depth = depth_at(pixel);
  // The background counts as a ray that found nothing.
  ScreenHit found = ScreenHit(true, false, false, false, ivec2(0), 0.0, 0.0);
  vec3 direction = vec3(0.0);
  if (depth != NO_SURFACE) {
    Surface surface = surface_at(view, pixel, depth);
    TracedLobe lobe = traced_lobe(surface, goes_on);
    // A rough lobe has a ray in one pixel of four.
    ivec2 cell = lobe.roughness < SHARP_ROUGHNESS ? pixel : pixel / 2;
    bool has_ray = lobe.share > 0.0 && (lobe.roughness < SHARP_ROUGHNESS || pixel == traced_pixel(view, cell));
    direction = reflected_ray(lobe, surface, noise_at(view, cell));
    // A non-metal's reflection is too faint for what the picture gets wrong to be worth a path.
    bool is_strict = goes_on && surface.bsdf.base.metallic > 0.5;
    vec3 hit = has_ray && !(is_strict && has_fog != 0u)
                   ? trace(vec2(pixel) + 0.5, depth, surface.position, direction, is_strict)
                   : vec3(-1.0);
    if (is_strict && hit.z >= 0.0 && !shows_truly(ivec2(hit.xy), surface.position, direction)) hit.z = -1.0;
    found = ScreenHit(has_ray, hit.z >= 0.0, false, false, max(ivec2(hit.xy), 0), hit.z * square(lobe.roughness),
                      lobe.roughness);
    bool is_lost = has_ray && share_of(view, pixel, found) < 1.0;
    found.goes_on = goes_on && is_lost;
    if (has_emitters && is_lost && !found.goes_on)
      found.seeks_glow = split_highlights(tree, surface.position, lobe.roughness).most_reflected > 0.0;
  }
  uvec2 entry = uvec2(pixel.x | pixel.y << 16, pack_direction(direction));
  if (goes_on) {
    uint place = reserve(lost, uint(found.goes_on), 64u);
    if (found.goes_on) lost.at[place] = entry;
  }
  if (has_emitters) {
    uint place = reserve(seekers, uint(found.seeks_glow), 64u);
    if (found.seeks_glow) seekers.at[place] = entry;
  }
  imageStore(hits, pixel, pack_screen_hit(found).xyxy);
}
