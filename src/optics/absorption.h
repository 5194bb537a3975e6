// Beer's law along a straight ray through volumes that may overlap.
#ifndef RUSHLIGHT_OPTICS_ABSORPTION_H
#define RUSHLIGHT_OPTICS_ABSORPTION_H

#include "optics/material.h"

SHARED_BEGIN

// Of a material before its maps, which cannot open a volume.
SHARED bool is_volume(SHARED_IN(MaterialFactors) factors) {
  return factors.transmission > 0.0f && factors.thickness > 0.0f && factors.ior >= 1.0f;
}

// A mesh that transmits diffusely, and has a thickness, absorbs what crosses it too. It bends nothing.
SHARED bool is_diffusing_volume(SHARED_IN(MaterialFactors) factors) {
  return WITH_RARE_LAYERS && factors.diffuse_transmission > 0.0f && factors.thickness > 0.0f;
}

struct Absorption {
  vec3 optical_depth;  // Up to `metres`.
  float metres;
  vec3 per_metre;  // From there on.
  int volumes;     // That the ray is in.
};

SHARED Absorption no_absorption() {
  Absorption absorption = {vec3(0.0f), 0.0f, vec3(0.0f), 0};
  return absorption;
}

SHARED void absorb_up_to(SHARED_INOUT(Absorption) absorption, float metres) {
  absorption.optical_depth += absorption.per_metre * max(metres - absorption.metres, 0.0f);
  absorption.metres = metres;
}

// Takes the boundaries in order. A ray that leaves a volume that it never entered started inside it.
SHARED void cross_boundary(SHARED_INOUT(Absorption) absorption, float metres, vec3 per_metre, bool enters) {
  if (absorption.volumes == 0 && !enters) absorption.per_metre = per_metre;
  absorb_up_to(absorption, metres);
  absorption.volumes = max(absorption.volumes + (enters ? 1 : -1), 0);
  absorption.per_metre =
      absorption.volumes == 0 ? vec3(0.0f) : max(absorption.per_metre + (enters ? per_metre : -per_metre), 0.0f);
}

SHARED_END
#endif
