// Aiming rays at a light, and finding it along rays that were aimed by something else. `offset` is as in lights.h.
#ifndef RUSHLIGHT_OPTICS_LIGHT_SAMPLING_H
#define RUSHLIGHT_OPTICS_LIGHT_SAMPLING_H

#include "optics/lights.h"
#include "optics/sampling.h"

SHARED_BEGIN

// The directions in which a sphere lies. From inside it, that is all of them.
struct SphereCone {
  vec3 axis;
  float height;  // As for sample_cone().
};

SHARED SphereCone sphere_cone(vec3 offset, float radius) {
  SphereCone cone = {vec3(0.0f, 0.0f, 1.0f), 2.0f};
  float distance_squared = dot(offset, offset);
  if (distance_squared <= radius * radius) return cone;
  cone.axis = offset * inversesqrt(distance_squared);
  cone.height = cone_height(radius * radius / distance_squared);
  return cone;
}

SHARED vec3 sample_sphere_cone(SphereCone cone, vec2 u) {
  return basis_around(cone.axis) * sample_cone(u, cone.height);
}

// The t at which a line from the origin is nearest to a sphere's centre, and the square of the t from there to its
// surface, which is negative if it misses. This keeps distant spheres exact (Haines et al. 2019, "Precision
// Improvements for Ray/Sphere Intersection").
SHARED vec2 sphere_chord(vec3 offset, float radius, vec3 direction) {
  float scale = 1.0f / dot(direction, direction);
  float middle = dot(offset, direction) * scale;
  vec3 gap = offset - direction * middle;
  return vec2(middle, (radius * radius - dot(gap, gap)) * scale);
}

// The first and last t at which a line from the lit point meets a sphere, or a rectangle's glowing side. They are
// infinite if it misses.
SHARED vec2 intersect_area_light(SHARED_IN(LightSource) light, vec3 offset, vec3 direction) {
  if (light.kind == LIGHT_SPHERE) {
    vec2 chord = sphere_chord(offset, light.radius, direction);
    return chord.y >= 0.0f ? chord.x + vec2(-1.0f, 1.0f) * sqrt(chord.y) : vec2(INFINITE_FLOAT);
  }
  float slope = dot(direction, light.direction);
  if (slope >= 0.0f) return vec2(INFINITE_FLOAT);
  float t = dot(offset, light.direction) / slope;
  vec3 point = direction * t - offset;
  bool is_inside = abs(dot(point, cross(light.direction, light.up))) <= light.half_size.x &&
                   abs(dot(point, light.up)) <= light.half_size.y;
  return vec2(is_inside ? t : INFINITE_FLOAT);
}

// From its centre to a point that is picked evenly.
SHARED vec3 point_on_rectangle(SHARED_IN(LightSource) light, vec2 u) {
  return half_width_of(light) * (2.0f * u.x - 1.0f) + half_height_of(light) * (2.0f * u.y - 1.0f);
}

// With which sample_area_light() picks the direction to a point of the light, `to_point` away.
SHARED float area_light_pdf(SHARED_IN(LightSource) light, vec3 offset, vec3 to_point) {
  if (light.kind == LIGHT_SPHERE) return cone_pdf(sphere_cone(offset, light.radius).height);
  return flat_shape_pdf(to_point, light.direction * facing_area(light));
}

struct AreaLightSample {
  vec3 direction;
  float distance;
  float pdf;  // 0 if there is no sample.
};

// A sphere is sampled evenly by solid angle, and a rectangle by area.
SHARED AreaLightSample sample_area_light(SHARED_IN(LightSource) light, vec3 offset, vec2 u) {
  AreaLightSample result = {vec3(0.0f), 0.0f, 0.0f};
  if (light.kind == LIGHT_SPHERE) {
    SphereCone cone = sphere_cone(offset, light.radius);
    result.direction = sample_sphere_cone(cone, u);
    // A direction that rounding made miss counts as grazing it.
    vec2 chord = sphere_chord(offset, light.radius, result.direction);
    float half_chord = sqrt(max(chord.y, 0.0f));
    result.distance = chord.x > half_chord ? chord.x - half_chord : chord.x + half_chord;
    result.pdf = cone_pdf(cone.height);
    return result;
  }
  vec3 to_point = offset + point_on_rectangle(light, u);
  if (dot(to_point, light.direction) >= 0.0f) return result;
  result.distance = length(to_point);
  result.direction = to_point / result.distance;
  result.pdf = area_light_pdf(light, offset, to_point);
  return result;
}

// Shadow rays stop this far along the way to a punctual light, so that one that lies on a surface shines from it.
SHARED_CONSTANT float SHORT_OF_LIGHT = 1.0f - 1e-4f;

// The disc that softens a punctual light's shadows, at a distance of 1 from a shadow ray's origin.
struct ShadowDisc {
  vec3 axis;
  vec3 across;
  vec3 along;
  vec3 horizon;          // A ray that would go below this plane is mirrored in it.
  float radius_squared;  // 0 for a sun.
  float reach;           // Scales the t at which a ray enters the light,
  float beyond;          // and is added to it.
};

// `normal` is the geometric one, on the side of the light, or zero in fog.
SHARED ShadowDisc shadow_disc(SHARED_IN(LightSource) light, vec3 offset, vec3 normal) {
  ShadowDisc disc = {-light.direction, vec3(0.0f), vec3(0.0f), vec3(0.0f), 0.0f, 0.0f, INFINITE_FLOAT};
  float radius = light.radius;
  if (light.kind != LIGHT_SUN) {
    float distance = max(length(offset), 1e-30f);
    radius = min(radius / distance, 1.0f);
    disc.axis = offset * (1.0f / distance);
    disc.radius_squared = radius * radius;
    disc.reach = radius < 1.0f ? distance * SHORT_OF_LIGHT : 0.0f;
    disc.beyond = 0.0f;
  }
  mat3 basis = basis_around(disc.axis);
  disc.across = basis[0] * radius;
  disc.along = basis[1] * radius;
  // A surface does not hide part of the disc from itself.
  if (dot(disc.axis, normal) > 0.0f) disc.horizon = normal;
  return disc;
}

// The direction to a point of the unit disc, and the t at which it comes within the light's radius.
SHARED vec4 shadow_disc_ray(SHARED_IN(ShadowDisc) disc, vec2 point) {
  vec3 direction = disc.axis + disc.across * point.x + disc.along * point.y;
  float length_squared = dot(direction, direction);
  float entry = (1.0f - sqrt(max(1.0f - length_squared * (1.0f - disc.radius_squared), 0.0f))) / length_squared;
  direction -= disc.horizon * (2.0f * min(dot(direction, disc.horizon), 0.0f));
  return vec4(direction, entry * disc.reach + disc.beyond);
}

SHARED_END
#endif
