// Probes stand on the surfaces in view, one in each square of a few pixels, and keep the bounce light that reaches
// them.
#ifndef RUSHLIGHT_REALTIME_INDIRECT_RECORDS_H
#define RUSHLIGHT_REALTIME_INDIRECT_RECORDS_H

#include "realtime/shared.h"

REALTIME_BEGIN

struct Probe {
  vec3 position;
  uint normal;  // pack_direction() of the triangle's; zero where there is no surface.
  mat3 light;   // For red, green and blue: dotted with a normal, the irradiance over pi.
  vec2 sky;     // The luminance of the sky that its rays saw, and of all that they were aimed at.
  float paths;  // How many it is the mean of.
};
SHARED_SIZE(Probe, 64)

struct ProbeGrid {
  ivec2 size;
  int spacing;  // Pixels.
};

struct PathSample {
  vec3 light;
  uint direction;  // Zero if the path was left unfinished.
  vec2 sky;
};

SHARED_END
#endif
