// Where fog is, and how much of it lies along a ray.
#ifndef RUSHLIGHT_REALTIME_FOG_MEDIA_GLSL
#define RUSHLIGHT_REALTIME_FOG_MEDIA_GLSL

#include "gpu_scene/fog/spans.glsl"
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

// Where there is any fog.
uint medium_count(Fog fog) {
  return has_fog_volumes ? fog.media.header.medium_count : 1u;
}

vec2 medium_span(Fog fog, uint index, vec3 origin, vec3 direction, vec2 span) {
  return index == 0u ? span : volume_span(fog.media.at[index], fog.faces, origin, direction, span);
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

float optical_depth(Fog fog, vec3 origin, vec3 direction, float metres) {
  if (!has_fog_volumes) return own_optical_depth(fog, 0u, origin, direction, vec2(0.0, metres));
  float sum = 0.0;
  for (uint index = 0u; index < fog.media.header.medium_count; ++index) {
    sum +=
        own_optical_depth(fog, index, origin, direction, medium_span(fog, index, origin, direction, vec2(0.0, metres)));
  }
  return sum;
}

float transmittance(Fog fog, vec3 origin, vec3 direction, float metres) {
  return exp(-optical_depth(fog, origin, direction, metres));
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

float opacity_of(Fog fog, FogRay ray) {
  return -expm1(-optical_depth(fog, ray.origin, ray.direction, ray.metres));
}

// From where the ray first meets a medium to where it last leaves one.
vec2 foggy_span(Fog fog, FogRay ray) {
  vec2 hull = NO_SPAN;
  for (uint index = 0u; index < medium_count(fog); ++index) {
    vec2 span = medium_span(fog, index, ray.origin, ray.direction, vec2(0.0, ray.metres));
    if (span.x < span.y && fog.media.at[index].density > 0.0) hull = vec2(min(hull.x, span.x), max(hull.y, span.y));
  }
  return hull;
}

// It stays short of the surface that ends the ray, behind which rounding could otherwise put it.
vec3 point_in_air(FogRay ray, float t) {
  return ray.origin + ray.direction * min(t, 0.999 * ray.metres);
}

#endif
