// From pixels to rays and back, for every kind of camera. Eye space has x right, y down and z forward. Pixels count
// from the top left corner, with centres at +0.5. The distortions are those of OpenCV: Brown and Conrady's with a
// rational radial part, a thin prism and a tilted sensor; and Kannala and Brandt's (2006) for fisheyes.
#ifndef RUSHLIGHT_OPTICS_LENS_H
#define RUSHLIGHT_OPTICS_LENS_H

#include "optics/sampler.h"
#include "optics/sampling.h"

SHARED_BEGIN

SHARED_CONSTANT uint DISTORTION_NONE = 0u;
SHARED_CONSTANT uint DISTORTION_RATIONAL = 1u;
// These are wide. They may see behind themselves, so their depth is the distance from the eye.
SHARED_CONSTANT uint DISTORTION_FISHEYE = 2u;
SHARED_CONSTANT uint DISTORTION_EQUIRECTANGULAR = 3u;

// How a lens bends directions on their way to the sensor, whose unit is the focal length.
struct Distortion {
  uint kind;
  float fold;        // The tangent of the widest angle that it sees, or for a fisheye that angle.
  vec4 numerator;    // k1, k2, k3, and a fisheye's k4.
  vec3 denominator;  // k4, k5, k6.
  vec2 tangential;   // p1, p2.
  vec4 prism;        // s1 to s4.
  // The tilt takes (x, y) to (tilt.x * x, tilt.y * x + tilt.z * y) / (1 + dot(keystone, (x, y))).
  vec3 tilt;
  vec2 keystone;
#ifdef __cplusplus
  bool operator==(const Distortion&) const = default;
#endif
};
SHARED_SIZE(Distortion, 80)

// A Projection (view/projection.hpp) in floats, less its pose.
struct LensModel {
  vec2 focal;
  vec2 center;
  float skew;
  uint orthographic;
  float aperture_radius;  // Metres; 0 if all is sharp.
  float inverse_focus;    // 1 over the depth that is sharp.
  Distortion distortion;
};
SHARED_SIZE(LensModel, 112)

SHARED bool is_wide(SHARED_IN(Distortion) distortion) {
  return distortion.kind >= DISTORTION_FISHEYE;
}

SHARED bool may_miss_pixels(SHARED_IN(Distortion) distortion) {
  return distortion.kind == DISTORTION_RATIONAL || distortion.kind == DISTORTION_FISHEYE;
}

// What a radius is multiplied by, and the derivative of that by the squared radius.
SHARED vec2 radial_factor(SHARED_IN(Distortion) distortion, float squared) {
  vec4 k = distortion.numerator;
  vec3 d = distortion.denominator;
  float above = 1.0f + squared * (k.x + squared * (k.y + squared * (k.z + squared * k.w)));
  float below = 1.0f + squared * (d.x + squared * (d.y + squared * d.z));
  float above_slope = k.x + squared * (2.0f * k.y + squared * (3.0f * k.z + squared * 4.0f * k.w));
  float below_slope = d.x + squared * (2.0f * d.y + squared * 3.0f * d.z);
  float factor = above / below;
  return vec2(factor, (above_slope - factor * below_slope) / below);
}

// The radius that the radial part takes to `distorted`, or the fold if none short of it does. It is Newton's method,
// kept within a bracket by bisection.
SHARED float undistort_radius(SHARED_IN(Distortion) distortion, float distorted) {
  float low = 0.0f;
  float high = distortion.fold;
  float radius = min(distorted, 0.75f * high);
  float last_step = high;
  for (int count = 0; count < 40 && last_step > 2e-7f * radius; ++count) {
    vec2 factor = radial_factor(distortion, radius * radius);
    float excess = radius * factor.x - distorted;
    if (excess > 0.0f) {
      high = radius;
    } else {
      low = radius;
    }
    float next = radius - excess / (factor.x + 2.0f * radius * radius * factor.y);
    if (!(next >= low && next <= high && abs(next - radius) < 0.9f * last_step)) next = 0.5f * (low + high);
    last_step = abs(next - radius);
    radius = next;
  }
  return radius;
}

// A point before the tilt, and its derivatives by the undistorted x and y.
struct DistortedPoint {
  vec2 point;
  vec2 by_x;
  vec2 by_y;
  float determinant;
  bool is_unfolded;  // Past a fold the polynomials mirror the picture, which no lens does.
};

SHARED DistortedPoint distort(SHARED_IN(Distortion) distortion, vec2 at) {
  float squared = dot(at, at);
  vec2 factor = radial_factor(distortion, squared);
  vec2 decentring = vec2(distortion.tangential.y, distortion.tangential.x);
  vec2 linear = decentring + vec2(distortion.prism.x, distortion.prism.z);
  vec2 quadratic = vec2(distortion.prism.y, distortion.prism.w);
  float scale = factor.x + 2.0f * dot(decentring, at);
  vec2 by_squared = at * factor.y + linear + quadratic * (2.0f * squared);
  DistortedPoint bent;
  bent.point = at * scale + (linear + quadratic * squared) * squared;
  bent.by_x = vec2(scale, 0.0f) + 2.0f * (at * decentring.x + by_squared * at.x);
  bent.by_y = vec2(0.0f, scale) + 2.0f * (at * decentring.y + by_squared * at.y);
  bent.determinant = bent.by_x.x * bent.by_y.y - bent.by_x.y * bent.by_y.x;
  bent.is_unfolded = squared <= square(distortion.fold) && bent.determinant > 0.0f && bent.by_x.x + bent.by_y.y > 0.0f;
  return bent;
}

// (cos, sin) of an angle from -pi to pi. A GPU's own may be off by a pixel.
SHARED vec2 cosine_and_sine(float angle) {
  return on_circle(abs(angle) / (2.0f * PI)) * vec2(1.0f, sign(angle));
}

// The direction that comes to a point of the sensor, with a depth of 1; or zero if none does.
SHARED vec3 direction_at_sensor(SHARED_IN(Distortion) distortion, vec2 sensor) {
  if (distortion.kind == DISTORTION_NONE) return vec3(sensor, 1.0f);
  if (distortion.kind == DISTORTION_EQUIRECTANGULAR) {
    vec2 around = cosine_and_sine(sensor.x);
    vec2 down = cosine_and_sine(sensor.y);
    return vec3(down.x * around.y, down.y, down.x * around.x);
  }
  float x = sensor.x / distortion.tilt.x;
  vec2 wanted = vec2(x, (sensor.y - distortion.tilt.y * x) / distortion.tilt.z);
  float nearness = 1.0f - dot(distortion.keystone, wanted);
  if (!(nearness > 0.0f)) return vec3(0.0f);
  wanted /= nearness;

  float distorted = length(wanted);
  float radius = undistort_radius(distortion, distorted);
  vec2 outward = distorted > 0.0f ? wanted / distorted : vec2(0.0f);
  float tolerance = 2e-5f * max(distorted, 0.01f);
  if (distortion.kind == DISTORTION_FISHEYE) {
    vec2 turn = cosine_and_sine(radius);
    bool is_met = abs(radius * radial_factor(distortion, radius * radius).x - distorted) <= tolerance;
    return is_met ? vec3(outward * turn.y, turn.x) : vec3(0.0f);
  }
  // Newton's method again, for the small parts that are not radial. It cannot start on the fold, which has no slope.
  vec2 at = outward * min(radius, 0.95f * distortion.fold);
  for (int count = 0; count < 12; ++count) {
    DistortedPoint bent = distort(distortion, at);
    if (!bent.is_unfolded) break;
    vec2 miss = wanted - bent.point;
    if (length(miss) <= (count < 4 ? 0.02f * tolerance : tolerance)) return vec3(at, 1.0f);
    at += vec2(bent.by_y.y * miss.x - bent.by_y.x * miss.y, bent.by_x.x * miss.y - bent.by_x.y * miss.x) /
          bent.determinant;
  }
  return vec3(0.0f);
}

// Where a point in eye space comes to the sensor, and its depth. That is 0 or less if the lens cannot see it.
SHARED vec3 sensor_point_of(SHARED_IN(Distortion) distortion, vec3 eye) {
  if (distortion.kind == DISTORTION_EQUIRECTANGULAR) {
    float level = length(vec2(eye.x, eye.z));
    if (level == 0.0f) return vec3(0.0f, sign(eye.y) * PI / 2.0f, abs(eye.y));
    return vec3(atan(eye.x, eye.z), atan(eye.y, level), length(eye));
  }
  if (distortion.kind == DISTORTION_FISHEYE) {
    float aside = length(vec2(eye));
    if (aside == 0.0f) return vec3(0.0f, 0.0f, eye.z);
    float angle = atan(aside, eye.z);
    if (angle > distortion.fold) return vec3(0.0f);
    return vec3(vec2(eye) * (angle * radial_factor(distortion, angle * angle).x / aside), length(eye));
  }
  if (!(eye.z > 0.0f)) return vec3(0.0f, 0.0f, eye.z);
  if (distortion.kind == DISTORTION_NONE) return vec3(vec2(eye) / eye.z, eye.z);
  DistortedPoint bent = distort(distortion, vec2(eye) / eye.z);
  float divisor = 1.0f + dot(distortion.keystone, bent.point);
  if (!bent.is_unfolded || !(divisor > 0.0f)) return vec3(0.0f);
  vec3 tilt = distortion.tilt;
  return vec3(vec2(tilt.x * bent.point.x, tilt.y * bent.point.x + tilt.z * bent.point.y) / divisor, eye.z);
}

// (pixel x, pixel y, depth) of a point in eye space. But for an orthographic lens, a depth of 0 or less means that no
// pixel has it, in the picture or outside.
SHARED vec3 project_through_lens(SHARED_IN(LensModel) lens, vec3 eye) {
  vec3 sensor = lens.orthographic != 0u ? eye : sensor_point_of(lens.distortion, eye);
  return vec3(lens.center + vec2(lens.focal.x * sensor.x + lens.skew * sensor.y, lens.focal.y * sensor.y), sensor.z);
}

SHARED vec2 sensor_at_pixel(SHARED_IN(LensModel) lens, vec2 pixel) {
  float y = (pixel.y - lens.center.y) / lens.focal.y;
  return vec2((pixel.x - lens.center.x - lens.skew * y) / lens.focal.x, y);
}

// `origin + t * direction` is at depth t, counted from the eye.
struct LensRay {
  vec3 origin;
  vec3 direction;
  bool exists;  // If not, it runs along the axis, and must show nothing.
};

// The ray through a point of the picture and the middle of the aperture. `axes` turn it from eye space into another.
SHARED LensRay lens_ray(SHARED_IN(LensModel) lens, mat3 axes, vec2 pixel) {
  vec2 sensor = sensor_at_pixel(lens, pixel);
  vec3 across = axes[0] * sensor.x + axes[1] * sensor.y;
  LensRay ray = {vec3(0.0f), axes[2], true};
  if (lens.orthographic != 0u) {
    ray.origin = across;
  } else if (lens.distortion.kind == DISTORTION_NONE) {
    ray.direction += across;
  } else {
    vec3 direction = direction_at_sensor(lens.distortion, sensor);
    ray.exists = direction != vec3(0.0f);
    if (ray.exists) ray.direction = axes * direction;
  }
  return ray;
}

// The same ray from a point of the aperture, which is the unit disc: a thin lens. They cross at the depth in focus.
SHARED LensRay through_aperture(SHARED_IN(LensModel) lens, mat3 axes, LensRay ray, vec2 aperture) {
  // The pupil of a wide lens faces each ray.
  mat3 pupil = is_wide(lens.distortion) ? basis_around(ray.direction) : axes;
  vec3 offset = (pupil[0] * aperture.x + pupil[1] * aperture.y) * lens.aperture_radius;
  ray.origin += offset;
  ray.direction -= offset * lens.inverse_focus;
  return ray;
}

// Where a pixel's sample passes the aperture. It takes no draw from the sample's path.
SHARED vec2 aperture_point(uint seed, uint index) {
  return sample_disc(first_square(~seed, index));
}

// The ray of a pixel's sample, at `within` it, from (0, 0) to (1, 1). A pixel is in the lens's circle whole or not at
// all, as its centre is, so that its light and its labels agree.
SHARED LensRay sample_lens(SHARED_IN(LensModel) lens, mat3 axes, ivec2 pixel, vec2 within, uint seed, uint index) {
  LensRay ray = lens_ray(lens, axes, vec2(pixel) + within);
  if (may_miss_pixels(lens.distortion)) {
    LensRay central = lens_ray(lens, axes, vec2(pixel) + 0.5f);
    if (!central.exists || !ray.exists) ray = central;
  }
  if (lens.aperture_radius > 0.0f) ray = through_aperture(lens, axes, ray, aperture_point(seed, index));
  return ray;
}

SHARED_END
#endif
