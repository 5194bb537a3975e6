// Splits the highlights of emissive triangles between sampled light and reflected rays, by the power heuristic.
//
// Sampling finds a triangle with a pdf of about its luminance over the lux from the whole tree, and a ray with one over
// the lobe's solid angle. So small, bright emitters are sampled, and wide, dim ones are left to rays.
#ifndef RUSHLIGHT_REALTIME_REFLECTIONS_EMITTER_HIGHLIGHTS_GLSL
#define RUSHLIGHT_REALTIME_REFLECTIONS_EMITTER_HIGHLIGHTS_GLSL

#include "gpu_scene/lights/light_tree_walk.glsl"
#include "realtime/reflections/lobe.glsl"

// For the traced lobe of one pixel.
struct HighlightSplit {
  float even_luminance;  // Of an emitter that both find equally well.
  float most_reflected;  // The share that rays give of a far dimmer one. If it is 0, they need not look.
};

// `tree` is the one that is sampled.
HighlightSplit split_highlights(LightTree tree, vec3 position, float roughness) {
  // A mirror's image must be sharp, however small and bright. A rough lobe is sampled well enough, and saves its rays.
  const vec2 mirror_roughness = vec2(0.04, 0.1), sampled_roughness = vec2(0.3, ROUGHEST_FULLY_TRACED);
  // So is one that all the emitters together would fill no more of than this.
  const vec2 sampled_coverage = vec2(0.1, 0.3);
  EmitterNode root = read_emitter_node(tree, 0u);
  vec3 way = root.center - position;
  float lux = root.power / max(dot(way, way) + square(root.spread), MIN_DISTANCE_SQUARED);
  float lobe = 4.0 * PI * square(square(roughness)) * smoothstep(mirror_roughness.x, mirror_roughness.y, roughness);
  float even = min(lux / max(lobe, 1e-20), 1e30);
  return HighlightSplit(even,
                        smoothstep(sampled_coverage.x, sampled_coverage.y, min(even * root.inverse_luminance, 1.0)) *
                            (1.0 - smoothstep(sampled_roughness.x, sampled_roughness.y, roughness)));
}

HighlightSplit split_highlights(LightTree tree, vec3 position, Bsdf bsdf) {
  return split_highlights(tree, position, lobe_roughness(bsdf, top_glossy_lobe(bsdf)));
}

// The share that rays give. `inverse_luminance` is as in EmitterNode.
float reflected_highlight_share(HighlightSplit split, float inverse_luminance) {
  float odds = square(min(split.even_luminance * inverse_luminance, 1e6));
  return split.most_reflected * odds / (1.0 + odds);
}

// The shares that sampling gives, of the specular lobe and of the clearcoat. They are 1 for a lamp.
vec2 sampled_highlight_shares(HighlightSplit split, Bsdf bsdf, float inverse_luminance) {
  float share = 1.0 - reflected_highlight_share(split, inverse_luminance);
  return top_glossy_lobe(bsdf) == LOBE_CLEARCOAT ? vec2(1.0, share) : vec2(share, 1.0);
}

#endif
