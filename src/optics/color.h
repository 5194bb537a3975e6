// Luminance and the sRGB transfer function (IEC 61966-2-1).
#ifndef RUSHLIGHT_OPTICS_COLOR_H
#define RUSHLIGHT_OPTICS_COLOR_H

#include "optics/shared.h"

SHARED_BEGIN

SHARED float luminance(vec3 color) {
  return dot(color, vec3(0.2126f, 0.7152f, 0.0722f));
}

SHARED float srgb_to_linear(float encoded) {
  return encoded <= 0.04045f ? encoded / 12.92f : pow((encoded + 0.055f) / 1.055f, 2.4f);
}

SHARED float linear_to_srgb(float linear) {
  return linear <= 0.0031308f ? linear * 12.92f : 1.055f * pow(linear, 1.0f / 2.4f) - 0.055f;
}

SHARED vec3 linear_to_srgb(vec3 linear) {
  return vec3(linear_to_srgb(linear.x), linear_to_srgb(linear.y), linear_to_srgb(linear.z));
}

SHARED_END
#endif
