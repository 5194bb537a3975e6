// The layers of a material at one point, with its maps applied.
#ifndef RUSHLIGHT_OPTICS_LAYERS_H
#define RUSHLIGHT_OPTICS_LAYERS_H

#include "optics/material.h"
#include "optics/thin_film.h"

SHARED_BEGIN

// Those that every material has.
struct Reflectance {
  vec3 base_color;
  float metallic;
  vec3 dielectric_f0;
  float specular;  // The weight of a non-metal's specular layer.
  float roughness;
  float transmission;  // The share of a non-metal's base that passes light on instead of diffusing it.
};

// Those that few have, from the top down. Each takes its share by the eye's angle alone.
struct ExtraLayers {
  float clearcoat_share;  // Of the light that goes to the eye: the coat's weight times its Fresnel term.
  float clearcoat_roughness;
  vec3 clearcoat_normal;

  float sheen_share;  // The albedo of its brightest channel.
  float sheen_roughness;
  vec3 sheen_color;

  float iridescence;  // How far the film's two values stand in for the base's own Fresnel terms.
  vec3 film_reflectance;
  float film_transmittance;
  float film_ior;
  float film_thickness;

  float anisotropy;
  vec3 anisotropy_direction;

  float diffuse_transmission;
  vec3 diffuse_transmission_color;
};

SHARED ExtraLayers no_extra_layers() {
  ExtraLayers layers = {0.0f, 0.0f, vec3(0.0f), 0.0f, 0.0f,       vec3(0.0f), 0.0f,      vec3(0.0f),
                        0.0f, 0.0f, 0.0f,       0.0f, vec3(0.0f), 0.0f,       vec3(0.0f)};
  return layers;
}

SHARED bool has_sheen(SHARED_IN(ExtraLayers) layers) {
  return WITH_RARE_LAYERS && layers.sheen_share > 0.0f;
}

SHARED bool is_iridescent(SHARED_IN(ExtraLayers) layers) {
  return WITH_RARE_LAYERS && layers.iridescence > 0.0f;
}

SHARED bool is_anisotropic(SHARED_IN(ExtraLayers) layers) {
  return WITH_RARE_LAYERS && layers.anisotropy > 0.0f;
}

SHARED bool transmits_diffusely(SHARED_IN(ExtraLayers) layers) {
  return WITH_RARE_LAYERS && layers.diffuse_transmission_color != vec3(0.0f);
}

SHARED bool has_extra_layers(SHARED_IN(ExtraLayers) layers) {
  return layers.clearcoat_share > 0.0f || has_sheen(layers) || is_iridescent(layers) || is_anisotropic(layers) ||
         (WITH_RARE_LAYERS && layers.diffuse_transmission > 0.0f);
}

// The share of what lies under the coat, emission too, that gets to the eye.
SHARED float clearcoat_transmittance(SHARED_IN(ExtraLayers) layers) {
  return 1.0f - layers.clearcoat_share;
}

// The same for what the base reflects or transmits.
SHARED float extra_layers_transmittance(SHARED_IN(ExtraLayers) layers) {
  return clearcoat_transmittance(layers) * (WITH_RARE_LAYERS ? 1.0f - layers.sheen_share : 1.0f);
}

// `cosine` is on the side of the air.
SHARED void reflect_off_film(SHARED_INOUT(ExtraLayers) layers, SHARED_IN(Reflectance) base, float cosine) {
  ThinFilm film = thin_film(layers.film_ior, layers.film_thickness, cosine);
  vec3 dielectric = thin_film_reflectance(film, base.specular * base.dielectric_f0);
  layers.film_reflectance = mix(dielectric, thin_film_reflectance(film, base.base_color), base.metallic);
  layers.film_transmittance = 1.0f - max_component(dielectric);
}

SHARED_END
#endif
