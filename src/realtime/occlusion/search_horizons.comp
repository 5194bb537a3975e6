#version 460
// Ground-truth ambient occlusion (Jimenez et al. 2016). Each slice keeps a bit for each of 32 sectors of equal
// weight, in place of two horizons (Therrien et al. 2023), so that light passes behind thin things and leaves no halo.
#include "realtime/noise.glsl"
#include "realtime/occlusion/chequerboard.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  View view;
  int slices;
  float reach_pixels;
};

OUTPUT(r16f) writeonly image2D occlusion;

const int STEPS = 8;  // To each side.

// What is seen is taken to be this many times as deep as it is far to the side.
const float THICKNESS = 3.0;

// The integral of cos(angle - tilt) |sin(angle)| from the direction to the eye.
float swept(float angle, float tilt, vec2 tilt_cos_sin) {
  return sign(angle) * 0.25 * (tilt_cos_sin.x - cos(2.0 * angle - tilt) + 2.0 * angle * tilt_cos_sin.y);
}

// The angle of (x, y) from x, for y >= 0, to a thousandth.
float quick_angle(float x, float y) {
  float t = (abs(x) - y) / max(abs(x) + y, 1e-30);
  float angle = 0.25 * PI - t * (0.995354 + t * t * (0.079331 * t * t - 0.288679));
  return x < 0.0 ? PI - angle : angle;
}

// The weight of the sky that is hidden in one slice, whose mean over all slices is 1 if all of it is.
float hidden_in_slice(ivec2 pixel, float depth, Surface surface, vec3 across, float offset) {
  float pixel_size = pixel_size_at(view, depth);
  vec2 heading = normalize(project(view, surface.position + across * (8.0 * pixel_size)).xy - vec2(pixel) - 0.5);
  vec2 normal = vec2(dot(surface.bsdf.normal, surface.bsdf.to_eye), dot(surface.bsdf.normal, across));
  float tilt = atan(normal.y, max(normal.x, 1e-6));
  vec2 cos_sin = vec2(cos(tilt), sin(tilt));
  float start = swept(tilt - 0.5 * PI, tilt, cos_sin);
  float whole = swept(tilt + 0.5 * PI, tilt, cos_sin) - start;

  uint hidden = 0u;
  [[unroll]] for (int i = 0; i < 2 * STEPS; ++i) {
    float side = i % 2 == 0 ? 1.0 : -1.0;
    float share = (float(i / 2) + offset) / float(STEPS);
    ivec2 other =
        ivec2(floor(vec2(pixel) + 0.5 + heading * side * (1.0 + float(i / 2) + reach_pixels * share * share * share)));
    float other_depth = all(lessThan(uvec2(other), uvec2(view.size))) ? depth_at(other) : NO_SURFACE;
    if (other_depth == NO_SURFACE) continue;
    vec3 way = position_at(view, vec2(other) + 0.5, other_depth) - surface.position;
    vec2 flat_way = vec2(dot(way, surface.bsdf.to_eye), abs(dot(way, across)));
    if (dot(way, surface.face_normal) < 0.02 * (abs(flat_way.x) + flat_way.y) + 1e-5 * abs(depth)) continue;
    vec2 angles =
        side * vec2(quick_angle(flat_way.x, flat_way.y), quick_angle(flat_way.x - THICKNESS * flat_way.y, flat_way.y));
    angles = clamp(angles, tilt - 0.5 * PI, tilt + 0.5 * PI);
    vec2 sectors = (vec2(swept(angles.x, tilt, cos_sin), swept(angles.y, tilt, cos_sin)) - start) * (32.0 / whole);
    ivec2 ends = clamp(ivec2(sectors + offset), 0, 32);
    hidden = bitfieldInsert(hidden, ~0u, min(min(ends.x, ends.y), 31), abs(ends.x - ends.y));
  }
  return length(normal) * whole * float(bitCount(hidden)) / 32.0;
}

void main() {
  ivec2 place = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(place, imageSize(occlusion)))) return;
  ivec2 pixel = searched_pixel(view, place);
  float depth = depth_at(pixel);
  float hidden = 0.0;
  if (depth != NO_SURFACE) {
    // Every square of 4 by 4 pixels has all eight turns and offsets, which the smoothing then averages.
    int cell = place.x % 2 + 2 * (place.y % 4);
    // Within their eighths they vary, or else a far edge would leave bands.
    vec2 strata = vec2(cell * 3 % 8, cell * 7 % 8) + noise_at(view, pixel / 4);
    vec2 noise = fract(strata / 8.0 + float(view.tick % 256u) * vec2(0.618034, 0.414214));
    Surface surface = surface_at(view, pixel, depth);
    vec3 right = normalize(cross(view.axes[1], surface.bsdf.to_eye));
    for (int slice = 0; slice < slices; ++slice) {
      float turn = PI * (float(slice) + noise.x) / float(slices);
      vec3 across = right * cos(turn) + cross(surface.bsdf.to_eye, right) * sin(turn);
      hidden += hidden_in_slice(pixel, depth, surface, across, fract(noise.y + 0.381966 * float(slice)));
    }
  }
  imageStore(occlusion, place, vec4(1.0 - hidden / float(slices)));
}
