// Where fog is, and how much of it lies along a ray.
#ifndef RUSHLIGHT_REALTIME_FOG_MEDIA_GLSL
#define RUSHLIGHT_REALTIME_FOG_MEDIA_GLSL

#include "gpu/pass.glsl"
#include "realtime/fog/records.h"
#include "realtime/view.h"

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Media {
  FogHeader header;
  Medium at[];
};

VARIANT(4) bool has_fog_volumes = false;

struct Fog {
  Media media;
  VectorsIn faces;
};

// A span is the first and last t of `origin + t * direction` in something. It is empty unless the first is less.
const vec2 NO_SPAN = vec2(3e38, -3e38);

vec2 overlap(vec2 a, vec2 b) {
  return vec2(max(a.x, b.x), min(a.y, b.y));
}

vec2 ball_span(vec3 origin, vec3 direction, float radius) {
  float scale = 1.0 / dot(direction, direction);
  float middle = -dot(origin, direction) * scale;
  vec3 gap = origin + direction * middle;
  float inside = radius * radius - dot(gap, gap);
  return inside > 0.0 ? middle + vec2(-1.0, 1.0) * sqrt(inside * scale) : NO_SPAN;
}

// `origin` counts from the tip.
vec2 cone_span(vec3 origin, vec3 direction, vec3 axis, float cosine_squared) {
  vec2 along = vec2(dot(origin, axis), dot(direction, axis));
  float a = along.y * along.y - cosine_squared * dot(direction, direction);
  float b = along.x * along.y - cosine_squared * dot(origin, direction);
  float c = along.x * along.x - cosine_squared * dot(origin, origin);
  float discriminant = b * b - a * c;
  vec2 roots = (-b + vec2(-1.0, 1.0) * sqrt(max(discriminant, 0.0))) / (abs(a) > 1e-12 ? a : 1e-12);
  if (a > -1e-12) return along.y > 0.0 ? vec2(roots.y, 3e38) : vec2(-3e38, roots.x);
  return discriminant > 0.0 && along.x - along.y * b / a > 0.0 ? roots.yx : NO_SPAN;
}

vec2 medium_span(Fog fog, uint index, vec3 origin, vec3 direction, vec2 span) {
  if (index == 0u) return span;
  Medium medium = fog.media.at[index];
  origin = medium.camera + medium.to_own_space * origin;
  direction = medium.to_own_space * direction;
  for (uint face = 0u; face < medium.face_count; ++face) {
    vec4 plane = fog.faces.at[medium.first_face + face];
    float slope = dot(plane.xyz, direction);
    float t = (plane.w - dot(plane.xyz, origin)) / (abs(slope) > 1e-20 ? slope : 1e-20);
    span = slope < -1e-20 ? vec2(max(span.x, t), span.y) : vec2(span.x, min(span.y, t));
  }
  if (medium.round == FOG_BALL) return overlap(span, ball_span(origin, direction, 1.0));
  if (medium.round == FOG_CONE)
    return overlap(span, cone_span(origin - vec3(0.0, 1.0, 0.0), direction, vec3(0.0, -1.0, 0.0), 0.8));
  return span;
}

// Of a point that is within the medium.
float density_at(Fog fog, uint index, vec3 position) {
  FogHeader header = fog.media.header;
  return fog.media.at[index].density *
         (index == 0u ? exp(-header.falloff * max(position.y - header.height, 0.0)) : 1.0);
}

// Of one medium. `direction` is a unit vector, and the span lies within the medium.
float own_optical_depth(Fog fog, uint index, vec3 origin, vec3 direction, vec2 span) {
  FogHeader header = fog.media.header;
  float uniform_depth = fog.media.at[index].density * max(span.y - span.x, 0.0);
  if (index > 0u || header.falloff == 0.0) return uniform_depth;
  vec2 rise = (origin.y + direction.y * span - header.height) * header.falloff;
  if (abs(rise.y - rise.x) < 0.02) return uniform_depth * exp(-max(0.5 * (rise.x + rise.y), 0.0));
  vec2 integral = min(rise, 0.0) - exp(-max(rise, 0.0));
  return uniform_depth * (integral.y - integral.x) / (rise.y - rise.x);
}

float transmittance(Fog fog, vec3 origin, vec3 direction, float metres) {
  if (!has_fog_volumes) return exp(-own_optical_depth(fog, 0u, origin, direction, vec2(0.0, metres)));
  float optical_depth = 0.0;
  for (uint index = 0u; index < fog.media.header.medium_count; ++index) {
    optical_depth +=
        own_optical_depth(fog, index, origin, direction, medium_span(fog, index, origin, direction, vec2(0.0, metres)));
  }
  return exp(-optical_depth);
}

// A pixel's ray, as far as it passes through fog.
struct FogRay {
  vec3 origin;
  vec3 direction;
  float metres;
};

FogRay fog_ray(Fog fog, View view, ivec2 pixel, float depth) {
  ViewRay ray = ray_through(view, vec2(pixel) + 0.5);
  float stretch = length(ray.direction);
  return FogRay(ray.origin, ray.direction / stretch, clamp(min(depth, 1e30) * stretch, 0.0, fog.media.header.distance));
}

#endif
