#version 460
// The depth at the middle of each of the picture's pixels, from the triangles that the jittered frame drew round it.
// Their edges and planes are known exactly, so the result holds still, and is sharper than a scaled frame.
#include "realtime/surfaces/hit.glsl"
#include "realtime/visibility/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  World world;
  Visibility visibility;
  View drawn;
  vec2 jitter;
};

OUTPUT(r32f) writeonly image2D depths;

// A triangle under two pixels wide may have neighbours that no pixel drew, so it stands for those too.
bool is_small(Hit hit) {
  return max_component(max(abs(hit.weights_dx), abs(hit.weights_dy))) > 0.5 * drawn.footprint;
}

void main() {
  const float nothing = 3e38;
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(depths);
  if (any(greaterThanEqual(pixel, size))) return;
  vec2 place = (vec2(pixel) + 0.5) * vec2(drawn.size) / vec2(size) + jitter;
  ivec2 own = ivec2(floor(place)), towards = 2 * ivec2(greaterThan(fract(place), vec2(0.5))) - 1;
  float nearest = nothing, otherwise = 0.0;
  uint own_id = ABSENT;
  bool borders_background = false;
  for (int i = 0; i < 4; ++i) {
    Visible visible = visible_at(visibility, clamp(own + towards * ivec2(i & 1, i >> 1), ivec2(0), drawn.size - 1));
    borders_background = borders_background || visible.depth == 0.0;
    if (visible.depth == 0.0 || visible.triangle_id == own_id) continue;
    Hit hit = find_hit(world, drawn, visible.triangle_id, place);
    if (all(greaterThan(hit.weights, vec3(0.0))) || (i == 0 && is_small(hit))) nearest = min(nearest, hit.depth);
    if (i > 0) continue;
    own_id = visible.triangle_id;
    otherwise = hit.depth;
  }
  imageStore(depths, pixel, vec4(nearest < nothing ? nearest : borders_background ? 0.0 : otherwise));
}
