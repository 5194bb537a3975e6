#version 460
// Fits the atlas, or one light's maps in rows of three, into a picture. Each pixel gets the distance that is stored.
#include "realtime/shadows/maps.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  Shadows shadows;
  uint shows_all;
  uint index;  // Else of the light's LampShadow or first Cascade, or ABSENT.
  uint is_sun;
};

OUTPUT(r32f) writeonly image2D distances;

float lamp_distance(uint index, uint face, vec2 uv) {
  uint corner = shadows.lamps.at[index].corners[face];
  if (corner == ABSENT || any(lessThan(uv, vec2(0.0))) || any(greaterThanEqual(uv, vec2(1.0)))) return 0.0;
  float depth = texelFetch(shadow_atlas, unpack_corner(corner) + ivec2(uv * float(shadows.lamps.at[index].side)), 0).x;
  return depth > 0.0 ? shadows.lamps.at[index].near_plane / depth : 0.0;
}

float sun_distance(uint index, vec2 uv) {
  Cascade cascade = shadows.cascades.at[index];
  if (any(lessThan(uv, vec2(0.0))) || any(greaterThanEqual(uv, vec2(1.0)))) return 0.0;
  float depth = texelFetch(shadow_atlas, unpack_corner(cascade.corner) + ivec2(uv * float(cascade.side)), 0).x;
  // From a plane that clears the scene.
  return depth > 0.0 ? max(cascade.top, 0.0) + cascade.half_width * (1.25 - depth * CASCADE_DEPTH) : 0.0;
}

float in_atlas(vec2 texel) {
  float found = 0.0;
  for (uint face = 0u; face < 6u * shadows.header.all.lamps; ++face) {
    vec2 corner = vec2(unpack_corner(shadows.lamps.at[face / 6u].corners[face % 6u]));
    found += lamp_distance(face / 6u, face % 6u, (texel - corner) / float(shadows.lamps.at[face / 6u].side));
  }
  for (uint index = 0u; index < shadows.header.all.cascades; ++index) {
    vec2 corner = vec2(unpack_corner(shadows.cascades.at[index].corner));
    found += sun_distance(index, (texel - corner) / float(shadows.cascades.at[index].side));
  }
  return found;
}

float in_light(vec2 place) {
  if (index == ABSENT || place.x >= 3.0 || place.y >= 2.0) return 0.0;
  uint cell = uint(place.y) * 3u + uint(place.x);
  if (is_sun == 0u) {
    return shadows.lamps.at[index].slope > 0.0 ? lamp_distance(index, 0u, place / 2.0)
                                               : lamp_distance(index, cell, fract(place));
  }
  for (uint before = 0u; before < cell; ++before) {
    if (shadows.cascades.at[index + before].is_last != 0u) return 0.0;
  }
  return sun_distance(index + cell, fract(place));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  vec2 size = vec2(imageSize(distances));
  if (any(greaterThanEqual(pixel, ivec2(size)))) return;
  vec2 center = vec2(pixel) + 0.5;
  float distance = shows_all != 0u ? in_atlas(center / min(size.x, size.y) * vec2(textureSize(shadow_atlas, 0)))
                                   : in_light(center / min(size.x / 3.0, size.y / 2.0));
  imageStore(distances, pixel, vec4(distance));
}
