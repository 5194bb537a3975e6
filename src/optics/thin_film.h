// The reflectance of a surface under a thin film, for KHR_materials_iridescence: the first three terms of Airy's sum,
// each integrated over the spectrum in closed form (Belcour and Barla 2017, "A Practical Extension to Microfacet Theory
// for the Modeling of Varying Iridescence").
#ifndef RUSHLIGHT_OPTICS_THIN_FILM_H
#define RUSHLIGHT_OPTICS_THIN_FILM_H

#include "optics/microfacet.h"

SHARED_BEGIN

// The colour of the fringes between two waves whose paths differ by so many micrometres. It is the Fourier transform of
// CIE's colour matching functions, as four Gaussians in the wave number: two for X, and one each for Y and Z.
SHARED vec3 fringe_color(float micrometres) {
  const vec4 areas = vec4(0.846590f, 0.153868f, 1.000222f, 1.001122f);
  const vec4 wave_numbers = vec4(1.6810f, 2.2399f, 1.7953f, 2.2084f);
  const vec4 variances = vec4(4.3278e-3f, 4.5282e-3f, 9.3046e-3f, 6.6121e-3f);
  float phase = 2.0f * PI * micrometres;
  vec4 bands = areas * cos(wave_numbers * phase) * exp(variances * -square(phase));
  return (bands.x + bands.y) * vec3(3.2404542f, -0.9692660f, 0.0556434f) +
         bands.z * vec3(-1.5371385f, 1.8760108f, -0.2040259f) + bands.w * vec3(-0.4985314f, 0.0415560f, 1.0572252f);
}

// A film in air, at one angle.
struct ThinFilm {
  float ior;
  float top;            // What its upper side reflects.
  float inner_weight;   // The schlick_weight() of the ray within it.
  vec3 first_fringes;   // Of waves that are one round trip apart,
  vec3 second_fringes;  // and two.
};

SHARED ThinFilm thin_film(float ior, float nanometres, float cosine) {
  float inner_cosine = sqrt(max(1.0f - (1.0f - cosine * cosine) / (ior * ior), 0.0f));
  // Fringes have faded long before this, and a GPU's cosine takes no large angle.
  float round_trip = min(2e-3f * ior * nanometres * inner_cosine, 20.0f);
  ThinFilm film = {ior, mix(fresnel_f0(ior), 1.0f, schlick_weight(cosine)), schlick_weight(inner_cosine),
                   fringe_color(round_trip), fringe_color(2.0f * round_trip)};
  return film;
}

// Over a base that by itself reflects `f0` head on.
SHARED vec3 thin_film_reflectance(SHARED_IN(ThinFilm) film, vec3 f0) {
  vec3 root = sqrt(min(f0, 0.9999f));
  // The amplitude that the base reflects into the film. Its sign says whether the wave is turned over.
  vec3 base_ior = (1.0f + root) / (1.0f - root);
  vec3 amplitude = (base_ior - film.ior) / (base_ior + film.ior);
  vec3 bottom = mix(amplitude * amplitude, vec3(1.0f), film.inner_weight);
  vec3 both = min(film.top * bottom, 0.9999f);
  vec3 from_within = square(1.0f - film.top) * bottom / (1.0f - both);
  vec3 beat = 2.0f * (from_within - (1.0f - film.top));
  return clamp(
      film.top + from_within + beat * (both * film.second_fringes - sign(amplitude) * sqrt(both) * film.first_fringes),
      0.0f, 1.0f);
}

SHARED_END
#endif
