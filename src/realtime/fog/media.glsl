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

VARIANT(4) uint fog_volume_kind = 0u;
const bool has_fog_volumes = fog_volume_kind != 0u;

struct Fog {
  Media media;
  VectorsIn faces;
};

// Goes through the media that a span of a line crosses, where there is any fog:
//   for (FogWalk walk = walk_fog(span); next_medium(fog, origin, direction, walk);)
// The open air comes first, even if it is clear or the span is empty.
struct FogWalk {
  vec2 whole;
  uint node;  // The next to look at, or ABSENT at the start.
  uint medium;
  vec2 span;  // Within that medium.
};

FogWalk walk_fog(vec2 span) {
  return FogWalk(span, ABSENT, 0u, span);
}

bool next_medium(Fog fog, vec3 origin, vec3 direction, inout FogWalk walk) {
  if (walk.node == ABSENT) {
    walk.node = 0u;
    return true;
  }
  if (!has_fog_volumes) return false;
  vec3 slowness = 1.0 / mix(direction, vec3(1e-15), lessThan(abs(direction), vec3(1e-15)));
  while (walk.node < fog.media.header.node_count) {
    uvec4 low = QuadsIn(fog.faces).at[2u * walk.node], high = QuadsIn(fog.faces).at[2u * walk.node + 1u];
    vec3 one = (uintBitsToFloat(low.xyz) - origin) * slowness, other = (uintBitsToFloat(high.xyz) - origin) * slowness;
    bool is_met =
        max(max_component(min(one, other)), walk.whole.x) <= min(-max_component(-max(one, other)), walk.whole.y);
    walk.node = is_met ? walk.node + 1u : high.w;
    if (!is_met || low.w == 0u) continue;
    walk.medium = low.w;
    walk.span = volume_span(fog.media.at[walk.medium], fog.faces, origin, direction, walk.whole);
    if (walk.span.x < walk.span.y) return true;
  }
  return false;
}

// Of a point that is within the medium.
float density_at(Fog fog, uint index, vec3 position) {
  FogHeader header = fog.media.header;
  if (fog_volume_kind == SOFT_FOG_VOLUMES && index > 0u)
    return fog.media.at[index].density * volume_share_at(fog.media.at[index], fog.faces, position);
  return fog.media.at[index].density *
         (index == 0u ? exp(-header.falloff * max(position.y - header.height, 0.0)) : 1.0);
}

// Of one medium. `direction` is a unit vector, and the span lies within the medium.
float own_optical_depth(Fog fog, uint index, vec3 origin, vec3 direction, vec2 span) {
  FogHeader header = fog.media.header;
  float uniform_depth = fog.media.at[index].density * max(span.y - span.x, 0.0);
  if (fog_volume_kind == SOFT_FOG_VOLUMES && index > 0u)
    return uniform_depth * mean_volume_share(fog.media.at[index], fog.faces, origin, direction, span);
  if (index > 0u || header.falloff == 0.0) return uniform_depth;
  vec2 rise = (origin.y + direction.y * span - header.height) * header.falloff;
  if (abs(rise.y - rise.x) < 0.02) return uniform_depth * exp(-max(0.5 * (rise.x + rise.y), 0.0));
  vec2 integral = min(rise, 0.0) - exp(-max(rise, 0.0));
  return uniform_depth * (integral.y - integral.x) / (rise.y - rise.x);
}

float optical_depth(Fog fog, vec3 origin, vec3 direction, float metres) {
  if (!has_fog_volumes) return own_optical_depth(fog, 0u, origin, direction, vec2(0.0, metres));
  float sum = 0.0;
  for (FogWalk walk = walk_fog(vec2(0.0, metres)); next_medium(fog, origin, direction, walk);)
    sum += own_optical_depth(fog, walk.medium, origin, direction, walk.span);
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
  for (FogWalk walk = walk_fog(vec2(0.0, ray.metres)); next_medium(fog, ray.origin, ray.direction, walk);) {
    vec2 span = walk.span;
    if (span.x < span.y && fog.media.at[walk.medium].density > 0.0)
      hull = vec2(min(hull.x, span.x), max(hull.y, span.y));
  }
  return hull;
}

// It stays short of the surface that ends the ray, behind which rounding could otherwise put it.
vec3 point_in_air(FogRay ray, float t) {
  return ray.origin + ray.direction * min(t, 0.999 * ray.metres);
}

#endif
