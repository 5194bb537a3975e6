// The fog along a ray, as in trace/media/fog.hpp. A thread has no room for a list of any length, so the parts in
// volumes are found again whenever they are needed.
#ifndef RUSHLIGHT_GPU_TRACE_MEDIA_FOG_GLSL
#define RUSHLIGHT_GPU_TRACE_MEDIA_FOG_GLSL

#include "gpu_scene/fog/spans.glsl"
#include "gpu_trace/arguments.glsl"
#include "optics/media.h"

// Each halves the interval that holds a point, down to what a float can tell apart.
const int FOG_BISECTIONS = 24;
// The parts on the two sides of the height of the open air's fog. Those in the volumes follow.
const uint AIR_PARTS = 2u;

// It is measured in metres from the ray's origin. Where parts overlap they add up.
struct FogLine {
  vec3 origin;
  vec3 direction;
  vec2 limits;
  FogSpan first_air;
  FogSpan second_air;
  uint crossed;  // A bit for each part that is not empty, counted modulo 32.
  vec2 ends;     // Round the parts.
  float depth;   // Of them all.
};

bool air_is_clear() {
  return !HAS(FOG) || (setup.fog.density == 0.0 && setup.fog.volume_count == 0u);
}

uint fog_part_count() {
  return AIR_PARTS + setup.fog.volume_count;
}

// Its `peak` is 0 if it is empty.
FogSpan fog_part(FogLine line, uint part) {
  FogSpan span = part == 0u ? line.first_air : line.second_air;
  bool is_crossed = (line.crossed >> part % 32u & 1u) != 0u;
  if (part >= AIR_PARTS && is_crossed) {
    Medium volume = fog_volumes.at[part - AIR_PARTS];
    vec2 ends = volume_span(volume, fog_faces, line.origin, line.direction, line.limits);
    span = FogSpan(ends.x, ends.y, volume.density, 0.0);
  }
  return is_crossed && span.start < span.end ? span : FogSpan(0.0, 0.0, 0.0, 0.0);
}

// `span` is the part's.
float part_density(FogLine line, uint part, FogSpan span, float metres) {
  float full = density_in(span, metres);
  if (!HAS(SOFT_FOG) || part < AIR_PARTS || full == 0.0) return full;
  return full * volume_share_at(fog_volumes.at[part - AIR_PARTS], fog_faces, line.origin + line.direction * metres);
}

float part_depth_before(FogLine line, uint part, FogSpan span, float metres) {
  float full = optical_depth_in(span, metres);
  if (!HAS(SOFT_FOG) || part < AIR_PARTS || full == 0.0) return full;
  return full * mean_volume_share(fog_volumes.at[part - AIR_PARTS], fog_faces, line.origin, line.direction,
                                  vec2(span.start, min(metres, span.end)));
}

// Its albedo and its anisotropy.
vec4 droplets_of(uint part) {
  if (part < AIR_PARTS) return vec4(setup.fog.albedo, setup.fog.anisotropy);
  return vec4(fog_volumes.at[part - AIR_PARTS].albedo, fog_volumes.at[part - AIR_PARTS].anisotropy);
}

// Within a ray's range of t.
FogLine fog_along(Ray ray) {
  float stretch = length(ray.direction);
  FogLine line;
  line.origin = ray.origin;
  line.direction = ray.direction / max(stretch, 1e-30);
  line.limits = overlap(vec2(ray.start, ray.reach) * stretch,
                        ball_span(ray.origin - setup.fog.eye, line.direction, setup.fog.reach));
  if (!(stretch > 0.0 && line.limits.x < line.limits.y)) line.limits = vec2(0.0);
  float above = ray.origin.y - setup.fog.height;
  float crossing = fog_height_crossing(above, line.direction.y, setup.fog.falloff, line.limits);
  line.first_air =
      height_fog_span(above, line.direction.y, setup.fog.density, setup.fog.falloff, vec2(line.limits.x, crossing));
  line.second_air =
      height_fog_span(above, line.direction.y, setup.fog.density, setup.fog.falloff, vec2(crossing, line.limits.y));
  line.crossed = ~0u;
  line.ends = line.limits.yx;
  line.depth = 0.0;
  uint crossed = 0u;
  for (uint part = 0u; part < fog_part_count(); ++part) {
    FogSpan span = fog_part(line, part);
    if (!(span.peak > 0.0)) continue;
    crossed |= 1u << part % 32u;
    line.ends = vec2(min(line.ends.x, span.start), max(line.ends.y, span.end));
    line.depth += part_depth_before(line, part, span, span.end);
  }
  line.crossed = crossed;
  return line;
}

// What is left of light after a ray's range of t.
float fog_transmittance(Ray ray) {
  return air_is_clear() ? 1.0 : exp(-fog_along(ray).depth);
}

vec3 point_at(FogLine line, float metres) {
  return line.origin + line.direction * metres;
}

// The density at a point, and the optical depth before it.
vec2 fog_at(FogLine line, float metres) {
  vec2 sums = vec2(0.0);
  for (uint part = 0u; part < fog_part_count(); ++part) {
    FogSpan span = fog_part(line, part);
    sums += vec2(part_density(line, part, span, metres), part_depth_before(line, part, span, metres));
  }
  return sums;
}

// A point where light scatters, picked by how much of what scatters there gets back to the line's start.
float sample_scattering(FogLine line, float u) {
  float wanted_depth = sample_optical_depth(line.depth, u);
  if (line.crossed == 2u && line.second_air.falloff == 0.0 && fog_part_count() <= 32u)
    return min(line.ends.x + wanted_depth / line.second_air.peak, line.ends.y);
  vec2 ends = line.ends;
  for (int turn = 0; turn < FOG_BISECTIONS; ++turn) {
    float middle = 0.5 * (ends.x + ends.y);
    ends = fog_at(line, middle).y <= wanted_depth ? vec2(middle, ends.y) : vec2(ends.x, middle);
  }
  return ends.y;
}

// The share of the light stopped at a point that goes back along the line, for each steradian about a unit direction
// to the light; and the pdf of that direction.
vec4 fog_scattering(FogLine line, float metres, vec3 to_light) {
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (uint part = 0u; part < fog_part_count(); ++part) {
    float density = part_density(line, part, fog_part(line, part), metres);
    vec4 droplets = droplets_of(part);
    sum += vec4(droplets.rgb, 1.0) * (density * henyey_greenstein(dot(to_light, line.direction), droplets.a));
    total += density;
  }
  return total > 0.0 ? sum / total : vec4(0.0);
}

// Picks a direction to the light by the phase function.
vec3 sample_fog_direction(FogLine line, float metres, vec2 u) {
  float anisotropy = 0.0;
  float left = u.x * fog_at(line, metres).x;
  for (uint part = 0u; part < fog_part_count() && left >= 0.0; ++part) {
    float density = part_density(line, part, fog_part(line, part), metres);
    if (density == 0.0) continue;
    anisotropy = droplets_of(part).a;
    u.x = min(left / density, ONE_MINUS_EPSILON);
    left -= density;
  }
  return basis_around(line.direction) * sample_henyey_greenstein(u, anisotropy);
}

#endif
