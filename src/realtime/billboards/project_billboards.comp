#version 460
// Makes a splat of each billboard that is in sight, and the key to sort it by.
#include "gpu_scene/billboards/billboards.glsl"
#include "realtime/billboards/splats.glsl"
#include "realtime/fog/media.glsl"

layout(local_size_x = 64) in;

VARIANT(3) bool has_fog = false;

ARGUMENTS {
  Billboards billboards;
  PairsIn tiles;
  Fog fog;
  QuadsOut splats;
  QuadsOut boxes;
  PairsOut keys;  // ABSENT for one that is out of sight. Then its number.
  View view;
  BillboardEye eye;
  LightGrid grid;
  vec2 aperture;  // Its radius, and one over the depth that is sharp.
  float far_plane;
  uint count;
};
IMAGE texture2D tile_depths;

// In pixels. A smaller puff would flicker as it passes between their centres.
const float LEAST_RADIUS = 1.5;
// A puff of this radius spreads light as widely as a pixel's square does.
const float PIXEL_BLUR = 0.82;
const int MOST_TESTED_TILES = 16;

// Spreads a billboard's light over what a pixel and the aperture blur it to. Returns the pixel's footprint.
vec2 widen(inout Billboard one) {
  float depth = view.orthographic != 0u ? 1.0 : max(dot(one.center, view.axes[2]), 0.3 * one.distance);
  float pixel = pixel_size_at(view, depth);
  float defocus = view.orthographic != 0u ? 0.0 : aperture.x * abs(1.0 - depth * aperture.y);
  float blur_squared = 2.0 * square(defocus) + (one.picture.image.size == 0u ? square(PIXEL_BLUR * pixel) : 0.0);
  vec2 widened = max(sqrt(one.half_size * one.half_size + blur_squared), LEAST_RADIUS * pixel);
  one.opacity *= one.half_size.x / widened.x * (one.half_size.y / widened.y);
  one.half_size = widened;
  return max(pixel, 2.0 * defocus) / widened;
}

// Returns false if it is outside the picture.
bool find_box(Billboard one, vec2 footprint, out SplatBox box) {
  vec2 reach = one.half_size * (one.picture.image.size == 0u ? vec2(1.0) : 1.0 + 0.5 * footprint);
  vec2 low = vec2(3e38), high = -low, depths = vec2(3e38, -3e38);
  vec4 most_inside = vec4(-3e38);
  [[unroll]] for (int corner = 0; corner < 4; ++corner) {
    vec3 point = (one.center + mat2x3(one.axes) * (reach * vec2(2 * ivec2(corner & 1, corner >> 1) - 1))) * view.axes;
    float w = view.orthographic != 0u ? 1.0 : point.z;
    vec2 scaled = view.center * w + vec2(view.focal.x * point.x + view.skew * point.y, view.focal.y * point.y);
    most_inside = max(most_inside, vec4(scaled, vec2(view.size) * w - scaled));
    low = min(low, w > 0.0 ? scaled / w : vec2(0.0));
    high = max(high, w > 0.0 ? scaled / w : vec2(view.size));
    depths = vec2(min(depths.x, point.z), max(depths.y, point.z));
  }
  vec2 end = vec2(view.size - 1);
  box = SplatBox(ivec2(clamp(low, vec2(0.0), end)), ivec2(clamp(high, vec2(0.0), end)), depths.x, uvec2(1u, 0u));
  return all(greaterThan(most_inside, vec4(0.0))) && depths.y > view.near_plane && depths.x < far_plane;
}

bool is_hidden(SplatBox box) {
  ivec2 first = box.first / SPLAT_TILE, counts = box.last / SPLAT_TILE - first + 1;
  if (counts.x * counts.y > MOST_TESTED_TILES) return false;
  float farthest = 0.0;
  for (int tile = 0; tile < counts.x * counts.y; ++tile)
    farthest = max(farthest, texelFetch(tile_depths, first + ivec2(tile % counts.x, tile / counts.x), 0).x);
  return box.nearest - view.near_plane >= farthest;
}

void write_quad(uint quad, vec3 vector, float number) {
  splats.at[QUADS_IN_SPLAT * THREAD_INDEX + quad] = floatBitsToUint(vec4(vector, number));
}

void main() {
  if (THREAD_INDEX >= count) return;
  keys.at[THREAD_INDEX] = uvec2(ABSENT, THREAD_INDEX);
  Billboard one = billboard_of(billboards, eye, THREAD_INDEX);
  if (one.opacity == 0.0) return;
  vec2 footprint = widen(one);
  SplatBox box;
  if (!find_box(one, footprint, box) || is_hidden(box)) return;
  keys.at[THREAD_INDEX].x = floatBitsToUint(one.distance) >> 31u - SORT_KEY_BITS;

  bool is_orthographic = view.orthographic != 0u;
  float depth = dot(one.center, view.axes[2]);
  if (one.color != vec3(0.0)) {
    vec2 metres = is_orthographic ? vec2(depth) : vec2(one.distance, length(vec3(one.half_size, one.distance)));
    vec2 slices = vec2(floor(slice_at(grid, view, metres.x)), ceil(slice_at(grid, view, metres.y)));
    box.slices = uvec2(clamp(slices, 0.0, float(LIGHT_SLICES - 1u)));
  }
  boxes.at[THREAD_INDEX] = pack_box(box);

  // From a pixel to its ray's direction, or in an orthographic view to the way from the centre to its origin.
  vec3 across = view.axes[0] / view.focal.x;
  mat3 to_ray =
      mat3(across, (view.axes[1] - view.skew * across) / view.focal.y, is_orthographic ? -one.center : view.axes[2]);
  float left = 1.0;
  if (has_fog) {
    vec3 start = is_orthographic ? one.center - one.axes[2] * depth : vec3(0.0);
    left = transmittance(fog, start, one.axes[2], clamp(dot(one.center, one.axes[2]), 0.0, fog.media.header.distance));
  }
  write_quad(SPLAT_U, one.axes[0] / one.half_size.x * to_ray, is_orthographic ? depth : 1.0);
  write_quad(SPLAT_V, one.axes[1] / one.half_size.y * to_ray, 1.0 / one.soft_metres);
  write_quad(SPLAT_W, is_orthographic ? vec3(0.0, 0.0, 1.0) : one.axes[2] / one.distance * to_ray,
             one.is_additive ? -one.opacity : one.opacity);
  write_quad(SPLAT_COLOR, one.color * left, footprint.x);
  write_quad(SPLAT_EMISSION, one.emission * left, footprint.y);
  splats.at[QUADS_IN_SPLAT * THREAD_INDEX + SPLAT_PICTURE] =
      uvec4(one.picture.image.bits, one.picture.image.size, one.picture.sheet, one.picture.frame);
}
