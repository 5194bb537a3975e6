// What guides the denoiser at a mirror or at clear glass is the surface that is seen in it.
#ifndef RUSHLIGHT_OPTICS_GUIDES_H
#define RUSHLIGHT_OPTICS_GUIDES_H

#include "optics/bsdf_sampling.h"

SHARED_BEGIN

// A guide's ray ends at this surface, whatever it is. That sees through two glass balls, or a glass in a mirror.
SHARED_CONSTANT uint MOST_GUIDE_SURFACES = 6u;

// The smooth lobe that a guide's ray goes on by, or LOBE_DIFFUSE if it ends here. Choosing by chance would put noise in
// the guides. It keeps to what passes through glass, since a change of lobe at some angle would show as a seam.
SHARED uint guide_lobe(SHARED_IN(Bsdf) bsdf, SHARED_IN(LobeProbabilities) lobes) {
  const float most_diffuse = 0.1f;
  float matte = lobes.of[LOBE_DIFFUSE] + lobes.of[LOBE_SHEEN] + lobes.of[LOBE_DIFFUSE_TRANSMISSION];
  if (!lobes.scatters || matte > most_diffuse || !is_smooth(bsdf, LOBE_SPECULAR)) return LOBE_DIFFUSE;
  if (lobes.of[LOBE_TRANSMISSION] > 0.0f) return LOBE_TRANSMISSION;
  return bsdf.base.metallic > 0.5f || matte == 0.0f ? LOBE_SPECULAR : LOBE_DIFFUSE;
}

SHARED_END
#endif
