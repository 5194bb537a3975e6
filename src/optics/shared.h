// The prelude of every file that both C++ and GLSL read. Such files end in .h. In them, write `f` suffixes and
// whole-vector operations, and no swizzles or arrays as parameters. Pass a large struct as SHARED_IN(Type).
#ifndef RUSHLIGHT_OPTICS_SHARED_H
#define RUSHLIGHT_OPTICS_SHARED_H

#ifdef __cplusplus

#include <cstdint>
#include <limits>

#include <glm/exponential.hpp>
#include <glm/integer.hpp>
#include <glm/trigonometric.hpp>

#include "core/math.hpp"

#define SHARED inline
#define SHARED_CONSTANT inline constexpr
#define SHARED_BEGIN namespace rushlight::optics {
#define SHARED_END }
#define SHARED_SIZE(type, bytes) static_assert(sizeof(type) == (bytes));
#define SHARED_IN(type) const type&
#define SHARED_INOUT(type) type&
#define SHARED_UNROLL

namespace rushlight::optics {
using uint = std::uint32_t;
// By name: a bare abs(-0.5f) could pick the C library's integer function.
using glm::abs, glm::ceil, glm::clamp, glm::floor, glm::fract, glm::max, glm::min, glm::mix, glm::sign;
using glm::acos, glm::asin, glm::atan, glm::cos, glm::sin, glm::tan;
using glm::bitfieldReverse;
using glm::cross, glm::dot, glm::length, glm::normalize, glm::reflect, glm::smoothstep;
using glm::exp, glm::exp2, glm::inversesqrt, glm::log, glm::log2, glm::pow, glm::sqrt;
using std::expm1, std::log1p;
// For lengths along a ray: doubles here, and floats on the GPU.
using real = double;
using real2 = dvec2;
using real3 = dvec3;
inline constexpr float INFINITE_FLOAT = std::numeric_limits<float>::infinity();
}  // namespace rushlight::optics

#else

#extension GL_EXT_control_flow_attributes : require

#define SHARED
#define SHARED_CONSTANT const
#define SHARED_BEGIN
#define SHARED_END
#define SHARED_SIZE(type, bytes)
#define SHARED_IN(type) type
#define SHARED_INOUT(type) inout type
#define SHARED_UNROLL [[unroll]]
#define INFINITE_FLOAT uintBitsToFloat(0x7f800000u)
#define real float
#define real2 vec2
#define real3 vec3

// Series take over where the 1 would swamp x.
float expm1(float x) {
  return abs(x) < 0.05 ? x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x / 24.0))) : exp(x) - 1.0;
}

float log1p(float x) {
  return abs(x) < 0.05 ? x * (1.0 - x * (0.5 - x * (1.0 / 3.0 - x * 0.25))) : log(1.0 + x);
}

#endif

SHARED_BEGIN

SHARED_CONSTANT float PI = 3.14159265358979f;

SHARED float saturate(float x) {
  return clamp(x, 0.0f, 1.0f);
}

SHARED float square(float x) {
  return x * x;
}

SHARED float max_component(vec3 v) {
  return max(v.x, max(v.y, v.z));
}

SHARED float sum_of(vec3 v) {
  return v.x + v.y + v.z;
}

// The unit vector along v, or `fallback` where v is too short to have a direction.
SHARED vec3 normalize_or(vec3 v, vec3 fallback) {
  float length_squared = dot(v, v);
  return length_squared > 1e-30f ? v * inversesqrt(length_squared) : fallback;
}

// Columns: two tangents and the unit vector n (Duff et al. 2017, "Building an Orthonormal Basis, Revisited").
SHARED mat3 basis_around(vec3 n) {
  float side = n.z >= 0.0f ? 1.0f : -1.0f;
  float a = -1.0f / (side + n.z);
  float b = n.x * n.y * a;
  return mat3(vec3(1.0f + side * n.x * n.x * a, side * b, -side * n.x), vec3(b, side + n.y * n.y * a, -n.y), n);
}

SHARED_END
#endif
