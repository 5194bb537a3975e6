// Owen-scrambled Sobol points in the unit square (Burley 2020, "Practical Hash-based Owen Scrambling"). Each draw has
// a scramble and a shuffle of its own, so draws are independent, and each is stratified over a pixel's samples.
#ifndef RUSHLIGHT_OPTICS_SAMPLER_H
#define RUSHLIGHT_OPTICS_SAMPLER_H

#include "optics/shared.h"

SHARED_BEGIN

// Wellons's lowbias32.
SHARED uint mix_bits(uint bits) {
  bits = (bits ^ bits >> 16u) * 0x7feb352du;
  bits = (bits ^ bits >> 15u) * 0x846ca68bu;
  return bits ^ bits >> 16u;
}

SHARED uint reverse_bits(uint bits) {
#ifdef __cplusplus
  // Compilers see a byte swap in this, and not in GLM's.
  bits = bits << 24u | (bits & 0xff00u) << 8u | (bits >> 8u & 0xff00u) | bits >> 24u;
  bits = (bits & 0x0f0f0f0fu) << 4u | (bits >> 4u & 0x0f0f0f0fu);
  bits = (bits & 0x33333333u) << 2u | (bits >> 2u & 0x33333333u);
  return (bits & 0x55555555u) << 1u | (bits >> 1u & 0x55555555u);
#else
  return bitfieldReverse(bits);
#endif
}

// Each bit is flipped by a hash of those below it (Laine and Karras 2011, with Vegdahl's constants).
SHARED uint owen_scramble(uint bits, uint key) {
  bits ^= bits * 0x3d20adeau;
  bits = (bits + key) * (key >> 16u | 1u);
  bits ^= bits * 0x05526c56u;
  return bits ^ bits * 0x53a22864u;
}

SHARED float scrambled_fraction(uint reversed, uint key) {
  return float(reverse_bits(owen_scramble(reversed, key)) >> 8u) * (1.0f / 16777216.0f);
}

struct Sampler {
  uint seed;
  uint reversed_index;
  uint draw;
};

// `index` is the sample's, among those of its pixel.
SHARED Sampler make_sampler(uint seed, uint index) {
  Sampler numbers = {seed, reverse_bits(index), 0u};
  return numbers;
}

// Goes to the draws of a path's vertex, so that they line up between samples whatever each drew before.
SHARED void start_vertex(SHARED_INOUT(Sampler) numbers, uint vertex) {
  numbers.draw = (vertex + 1u) << 16u;
}

SHARED uint next_draw_key(SHARED_INOUT(Sampler) numbers) {
  return mix_bits(numbers.seed + ++numbers.draw * 0x9e3779b9u);
}

SHARED vec2 draw_square(SHARED_INOUT(Sampler) numbers) {
  uint key = next_draw_key(numbers);
  // The second dimension's matrix is Pascal's triangle modulo 2, which five doublings multiply by.
  uint first = reverse_bits(owen_scramble(numbers.reversed_index, key));
  uint second = first ^ (first >> 16u);
  second ^= second >> 8u & 0x00ff00ffu;
  second ^= second >> 4u & 0x0f0f0f0fu;
  second ^= second >> 2u & 0x33333333u;
  second ^= second >> 1u & 0x55555555u;
  return vec2(scrambled_fraction(first, key * 0x9e3779b1u + 1u), scrambled_fraction(second, key * 0x85ebca77u + 2u));
}

SHARED float draw_line(SHARED_INOUT(Sampler) numbers) {
  uint key = next_draw_key(numbers);
  return scrambled_fraction(reverse_bits(owen_scramble(numbers.reversed_index, key)), key * 0x9e3779b1u + 1u);
}

// The first draw of a sampler. A path takes it for its point in the pixel.
SHARED vec2 first_square(uint seed, uint index) {
  Sampler numbers = make_sampler(seed, index);
  return draw_square(numbers);
}

// For the samplers of a pixel's paths.
SHARED uint pixel_seed(uint seed, ivec2 pixel) {
  const uint row_length = 32768u;  // Twice the widest picture's.
  return mix_bits(seed ^ mix_bits(uint(pixel.y) * row_length + uint(pixel.x)));
}

// Whitted's points in a pixel: Hammersley's, centred in their cells. One is at its centre, and four are a rotated grid.
SHARED vec2 whitted_point(uint index, uint count) {
  vec2 point = vec2(float(index) / float(count), float(reverse_bits(index) >> 8u) * (1.0f / 16777216.0f));
  return fract(point + 0.5f / float(count));
}

SHARED_END
#endif
