// Fog along a line, which is measured in metres, and the points of it at which to look for scattered light.
#ifndef RUSHLIGHT_OPTICS_MEDIA_H
#define RUSHLIGHT_OPTICS_MEDIA_H

#include "optics/lights.h"
#include "optics/phase.h"

SHARED_BEGIN

// A part of a line in one kind of fog. Its density is `peak * exp(-falloff * metres from its denser end)`.
struct FogSpan {
  real start;
  real end;
  real peak;
  real falloff;  // Negative if it thickens along the line.
};

SHARED real density_in(SHARED_IN(FogSpan) span, real metres) {
  if (metres < span.start || metres > span.end) return 0.0;
  if (span.falloff == 0.0) return span.peak;
  return span.peak * exp(-span.falloff * (metres - (span.falloff > 0.0 ? span.start : span.end)));
}

// The optical depth of its part before a point of the line.
SHARED real optical_depth_in(SHARED_IN(FogSpan) span, real metres) {
  real last = clamp(metres, span.start, span.end);
  real rate = abs(span.falloff);
  if (rate == 0.0) return span.peak * (last - span.start);
  return (span.falloff > 0.0 ? span.peak : density_in(span, last)) * -expm1(-rate * (last - span.start)) / rate;
}

// Height fog is even below its height, and thins above. A line starts `above` that height and climbs by `rise` for each
// metre. This is where it crosses that height, within its limits.
SHARED real fog_height_crossing(real above, real rise, real falloff, real2 limits) {
  return falloff > 0.0 && rise != 0.0 ? clamp(-above / rise, limits.x, limits.y) : limits.x;
}

// A part of such a line that lies on one side of that height.
SHARED FogSpan height_fog_span(real above, real rise, real density, real falloff, real2 limits) {
  real2 heights = above + rise * limits;
  FogSpan span = {limits.x, limits.y, density * exp(-falloff * max(min(heights.x, heights.y), 0.0)),
                  heights.x + heights.y > 0.0 ? falloff * rise : 0.0};
  return span;
}

// The optical depth at which to scatter, by how much of what scatters there gets back to the line's start.
SHARED real sample_optical_depth(real whole_depth, float u) {
  return -log1p(u * expm1(-whole_depth));
}

// Narrows a span of a line to a spot light's cone. `from` is the line's origin, relative to the light.
SHARED real2 within_cone(SHARED_IN(LightSource) light, real3 from, real3 direction, real2 span) {
  real3 axis = real3(light.direction);
  real cosine = light.cos_outer;
  real start = dot(from, axis);
  real rate = dot(direction, axis);
  real a = rate * rate - cosine * cosine;
  real b = start * rate - cosine * cosine * dot(from, direction);
  real c = start * start - cosine * cosine * dot(from, from);
  real q = -b - (b < 0.0 ? -1.0 : 1.0) * sqrt(max(b * b - a * c, 0.0));
  real one = q / a > span.x ? min(q / a, span.y) : span.x;
  real other = c / q > span.x ? min(c / q, span.y) : span.x;
  real3 firsts = real3(span.x, min(one, other), max(one, other));
  real3 lasts = real3(firsts.y, firsts.z, span.y);
  real2 lit = real2(span.y, span.x);
  SHARED_UNROLL for (int part = 0; part < 3; ++part) {
    real3 middle = from + direction * ((firsts[part] + lasts[part]) / 2.0);
    if (firsts[part] != lasts[part] && dot(middle, axis) >= cosine * length(middle))
      lit = real2(min(lit.x, firsts[part]), lasts[part]);
  }
  return lit;
}

// The part of a line that a light reaches, by the angle at which the light sees it (Kulla and Fajardo 2012, "Importance
// Sampling Techniques for Path Tracing in Participating Media").
struct EquiangularSpan {
  real2 ends;
  real2 angles;
  real nearest;  // The point of the line that is nearest to the light,
  real passing;  // and how far from it that is.
};

SHARED bool is_empty(SHARED_IN(EquiangularSpan) span) {
  return !(span.ends.x < span.ends.y);
}

// It is empty for a sun, and for an object that glows. `from` is as above.
SHARED EquiangularSpan equiangular_span(SHARED_IN(LightSource) light, real3 from, real3 direction, real2 limits) {
  const real least_passing = 1e-4;  // A line through a light is sampled as if it passed by at this many metres.
  EquiangularSpan span = {real2(0.0), real2(0.0), -dot(from, direction), 0.0};
  if (light.kind == LIGHT_SUN || light.kind >= LIGHT_TRIANGLE) return span;
  real passing = length(from + direction * span.nearest);
  span.ends = limits;
  if (light.inverse_range_squared > 0.0f) {
    real half_chord = sqrt(max(1.0 / light.inverse_range_squared - passing * passing, 0.0));
    span.ends = real2(max(limits.x, span.nearest - half_chord), min(limits.y, span.nearest + half_chord));
  }
  if (!is_empty(span) && light.cos_outer >= 0.0f) span.ends = within_cone(light, from, direction, span.ends);
  if (is_empty(span)) return span;
  span.passing = max(max(passing, real(has_area(light.kind) ? bounding_radius(light) : 0.0f)), least_passing);
  span.angles = atan((span.ends - span.nearest) / span.passing);
  return span;
}

SHARED real sample_equiangular(SHARED_IN(EquiangularSpan) span, float u) {
  return clamp(span.nearest + span.passing * tan(mix(span.angles.x, span.angles.y, real(u))), span.ends.x, span.ends.y);
}

// For each metre.
SHARED real equiangular_density(SHARED_IN(EquiangularSpan) span, real metres) {
  if (is_empty(span) || metres < span.ends.x || metres > span.ends.y) return 0.0;
  real along = metres - span.nearest;
  return span.passing / ((span.angles.y - span.angles.x) * (span.passing * span.passing + along * along));
}

SHARED_END
#endif
