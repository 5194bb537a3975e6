// From the unit square to other shapes. Directions are unit, about +Z, and each pdf is by solid angle.
#ifndef RUSHLIGHT_OPTICS_SAMPLING_H
#define RUSHLIGHT_OPTICS_SAMPLING_H

#include "optics/shared.h"

SHARED_BEGIN

SHARED_CONSTANT float ONE_MINUS_EPSILON = 0.99999994f;  // The largest float below 1.
// Light from a sample of a higher pdf would be lost in rounding, and the pdf's square would overflow.
SHARED_CONSTANT float MAX_PDF = 1e30f;

// One of `count` points that cover the unit square evenly, on the golden-ratio lattice. `shift` is from 0 to 1.
SHARED vec2 lattice_point(int index, int count, vec2 shift) {
  const float inverse_golden_ratio = 0.618034f;
  float turns = float(index) * inverse_golden_ratio + shift.y;
  return vec2((float(index) + shift.x) / float(count), turns - float(int(turns)));
}

SHARED vec2 hammersley(uint index, uint count) {
  return vec2((float(index) + 0.5f) / float(count), float(bitfieldReverse(index)) / 4294967296.0f);
}

// (cos, sin) of a share of a turn from 0 to 1, to a few parts in ten million, with no branch.
SHARED vec2 on_circle(float turns) {
  // Taylor series of a quarter of the angle past a half turn, and the angle doubled twice.
  float x = (turns - 0.5f) * (PI / 2.0f);
  float xx = x * x;
  float sine =
      x * (1.0f + xx * (-1.0f / 6.0f + xx * (1.0f / 120.0f + xx * (-1.0f / 5040.0f + xx * (1.0f / 362880.0f)))));
  float cosine = 1.0f + xx * (-0.5f + xx * (1.0f / 24.0f + xx * (-1.0f / 720.0f + xx * (1.0f / 40320.0f))));
  float half_sine = 2.0f * sine * cosine;
  float half_cosine = 1.0f - 2.0f * sine * sine;
  return vec2(2.0f * half_sine * half_sine - 1.0f, -2.0f * half_sine * half_cosine);
}

SHARED vec2 sample_disc(vec2 u) {
  return on_circle(u.y) * sqrt(u.x);
}

// Its pdf is z / pi.
SHARED vec3 sample_cosine(vec2 u) {
  return vec3(sample_disc(u), sqrt(1.0f - u.x));
}

// Evenly over the directions whose 1 - z is at most `height`.
SHARED vec3 sample_cone(vec2 u, float height) {
  float drop = u.x * height;
  return vec3(on_circle(u.y) * sqrt(drop * (2.0f - drop)), 1.0f - drop);
}

SHARED float cone_pdf(float height) {
  return 1.0f / (2.0f * PI * height);
}

// The `height` of the cone whose half angle has this squared sine. It stays exact for thin cones.
SHARED float cone_height(float sine_squared) {
  return sine_squared / (1.0f + sqrt(1.0f - sine_squared));
}

// The weights of the second and third corners.
SHARED vec2 sample_triangle(vec2 u) {
  return vec2(1.0f - u.y, u.y) * sqrt(u.x);
}

// Of the direction to a point that was picked evenly on a flat shape, `offset` away. The length of `area_normal` is
// the shape's area. It is 0 where the shape is seen edge on.
SHARED float flat_shape_pdf(vec3 offset, vec3 area_normal) {
  float distance_squared = dot(offset, offset);
  float pdf = distance_squared / abs(dot(offset * inversesqrt(distance_squared), area_normal));
  return pdf < MAX_PDF ? pdf : 0.0f;
}

// The power heuristic (Veach and Guibas 1995): the share of a sample that the technique which drew it keeps.
SHARED float mis_weight(float own_pdf, float other_pdf) {
  float ratio = other_pdf / own_pdf;
  return own_pdf > 0.0f && other_pdf < INFINITE_FLOAT ? 1.0f / (1.0f + ratio * ratio) : 0.0f;
}

SHARED_END
#endif
