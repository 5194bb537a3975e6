// A billboard as one eye sees it. It is square to the way to the eye, and those with nearer centres cover the rest, so
// nothing about it changes as the camera turns.
#ifndef RUSHLIGHT_GPU_SCENE_BILLBOARDS_BILLBOARDS_GLSL
#define RUSHLIGHT_GPU_SCENE_BILLBOARDS_BILLBOARDS_GLSL

#include "gpu_scene/assets/maps.glsl"
#include "gpu_scene/billboards/records.h"
#include "optics/layer_masks.h"

BUFFER(BillboardSets, BillboardSet, 4);

struct Billboards {
  BillboardSetsIn sets;
  FloatsIn values;
};

// What a billboard shows.
struct BillboardPicture {
  TextureRef image;
  uint sheet;  // Its columns, plus its rows times 65,536.
  uint frame;  // Likewise, its own.
};

struct Billboard {
  vec3 center;
  float distance;  // From the eye.
  mat3 axes;       // Its right, its up, and away from the eye.
  vec2 half_size;
  float soft_metres;
  vec3 color;
  float opacity;  // 0 if the eye does not see it.
  vec3 emission;
  bool is_additive;
  BillboardPicture picture;
};

float billboard_value(Billboards billboards, uint array, uint index, float usual) {
  return array == ABSENT ? usual : billboards.values.at[array + index];
}

vec3 billboard_value(Billboards billboards, uint array, uint index, vec3 usual) {
  if (array == ABSENT) return usual;
  uint place = array + 3u * index;
  return vec3(billboards.values.at[place], billboards.values.at[place + 1u], billboards.values.at[place + 2u]);
}

uint set_of_billboard(Billboards billboards, uint set_count, uint number) {
  uvec2 range = uvec2(0u, set_count - 1u);
  while (range.x < range.y) {
    uint middle = (range.x + range.y + 1u) / 2u;
    range = billboards.sets.at[middle].first <= number ? uvec2(middle, range.y) : uvec2(range.x, middle - 1u);
  }
  return range.x;
}

Billboard billboard_of(Billboards billboards, BillboardEye eye, uint number) {
  BillboardSet set = billboards.sets.at[set_of_billboard(billboards, eye.set_count, number)];
  uint index = number - set.first;
  Billboard one;
  one.center = relative_to(set.origin, eye.origin) + billboard_value(billboards, set.positions, index, vec3(0.0));
  vec3 offset = one.center - eye.position;
  vec3 away = eye.forward != vec3(0.0) ? eye.forward : normalize_or(offset, eye.up);
  one.distance = dot(offset, away);

  float radius = 0.5 * billboard_value(billboards, set.sizes, index, set.size);
  vec3 stretch = billboard_value(billboards, set.stretches, index, vec3(0.0));
  stretch -= away * dot(stretch, away);
  vec3 up = normalize_or(eye.up - away * dot(eye.up, away), basis_around(away)[0]);
  // A puff looks the same however it is turned.
  float turn = set.image.size != 0u
                   ? 2.0 * PI * fract(billboard_value(billboards, set.rotations, index, 0.0) / (2.0 * PI))
                   : 0.0;
  up = normalize_or(stretch, up * cos(turn) - cross(away, up) * sin(turn));
  one.axes = mat3(cross(away, up), up, away);
  one.half_size = vec2(radius, radius + 0.5 * length(stretch));
  one.soft_metres = max(set.softness * radius, 1e-12);

  bool is_seen = radius > 0.0 && !overlooks(eye.unseen_layers, set.layers);
  one.opacity = is_seen ? billboard_value(billboards, set.opacities, index, set.opacity) *
                              saturate(one.distance / one.soft_metres)
                        : 0.0;
  one.color = billboard_value(billboards, set.colors, index, set.color);
  one.emission = billboard_value(billboards, set.emissions, index, set.emission);
  one.is_additive = set.is_additive != 0u;
  uint frame = uint(billboard_value(billboards, set.frames, index, 0.0));
  one.picture = BillboardPicture(set.image, set.sheet.x | set.sheet.y << 16u,
                                 frame % set.sheet.x | frame / set.sheet.x % set.sheet.y << 16u);
  return one;
}

// With straight alpha. `place` runs from -1 to 1 to its right and up, and a pixel spans `footprint` of that.
vec4 billboard_texel(PairsIn tiles, BillboardPicture picture, vec2 place, vec2 footprint) {
  if (picture.image.size == 0u) return vec4(1.0, 1.0, 1.0, square(saturate(1.0 - dot(place, place))));
  vec2 inside = clamp((1.0 - abs(place)) / max(footprint, 1e-9) + 0.5, 0.0, 1.0);
  if (inside.x * inside.y == 0.0) return vec4(0.0);
  if (is_grid(picture.image)) {
    vec2 middle = vec2(picture.frame & 0xffffu, picture.frame >> 16u) + 0.5;
    enter_cell(tiles, picture.image, middle, middle, middle);
    picture = BillboardPicture(picture.image, 1u | 1u << 16u, 0u);
  }
  vec2 frame_size = 1.0 / vec2(picture.sheet & 0xffffu, picture.sheet >> 16u);
  vec2 change = 0.5 * footprint * frame_size;
  // The filter stays within the frame.
  vec2 margin = min(0.5 * max(1.0 / vec2(texture_level_size(picture.image, 0u)), change) / frame_size, 0.5);
  vec2 uv =
      clamp(0.5 + vec2(0.5, -0.5) * place, margin, 1.0 - margin) + vec2(picture.frame & 0xffffu, picture.frame >> 16u);
  vec4 texel = read_texture(tiles, picture.image, uv * frame_size, vec2(change.x, 0.0), vec2(0.0, change.y));
  return vec4(texel.rgb, texel.a * inside.x * inside.y);
}

#endif
