// A texel of tint has the depth of the nearest translucent caster, and the optical depth of all of them that stand in
// front of the static opaque one: ten bits for each colour.
#ifndef RUSHLIGHT_REALTIME_SHADOWS_TINT_TEXEL_GLSL
#define RUSHLIGHT_REALTIME_SHADOWS_TINT_TEXEL_GLSL

const float TINT_STEPS_PER_STOP = 100.0;
const uint DARKEST_TINT = 1023u;

uvec3 tint_steps(uint word) {
  return uvec3(word) >> uvec3(0u, 10u, 20u) & DARKEST_TINT;
}

vec3 light_through_tint(uint word) {
  uvec3 steps = tint_steps(word);
  return mix(exp2(-vec3(steps) / TINT_STEPS_PER_STOP), vec3(0.0), equal(steps, uvec3(DARKEST_TINT)));
}

#endif
