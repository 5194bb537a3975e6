// Makes the light tree's leaves from lamps and triangles, and its inner nodes from their children.
#ifndef RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHT_TREE_LEAVES_GLSL
#define RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHT_TREE_LEAVES_GLSL

#include "gpu_scene/lights/light_tree_glow.glsl"
#include "gpu_scene/lights/light_tree_node.glsl"
#include "gpu_scene/lights/lights.glsl"

const float MOST_CANDELA = 1e30;  // Of a leaf, so that the sum of all is a float.

EmitterNode dark_emitter_node() {
  return unpack_emitter_node(PackedEmitterNode(uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u)));
}

void set_intensity(inout EmitterNode node, vec3 intensity) {
  node.intensity = intensity;
  node.power = max_component(intensity) > 0.0 ? max(luminance(intensity), 1e-30) : 0.0;
}

// Scales a spot's intensity by the mean of its cone, cookie and profile, and finds its lean.
void narrow_to_beam(Lights lights, uint slot, LightSource source, inout vec3 intensity, out vec3 lean) {
  float outer = max(source.cos_outer, -1.0), inner = clamp(source.cos_outer + 1.0 / source.cone_scale, outer, 1.0);
  float ramp = inner - outer;
  float height = max(1.0 - inner + ramp / 3.0, 1e-9);
  intensity *= 0.5 * height;
  lean = source.direction * ((1.0 - inner) * 0.5 * (1.0 + inner) + ramp / 3.0 * (outer + 0.75 * ramp)) / height;
  if (lights.lamps.at[slot].pattern == ABSENT) return;

  const int probes = 32;
  const float unprobed_share = 0.05;  // For a bright spot between the probes.
  vec3 mean = vec3(unprobed_share);
  lean *= unprobed_share;
  mat3 basis = basis_around(source.direction);
  for (int probe = 0; probe < probes; ++probe) {
    vec3 away = basis * sample_cone(lattice_point(probe, probes, vec2(0.5)), 1.0 - outer);
    vec3 passed = spot_filter(lights, slot, LIGHT_SPOT, away) * ((1.0 - outer) / (height * float(probes)));
    mean += passed;
    lean += away * luminance(passed);
  }
  intensity *= mean;
  lean /= luminance(mean);
}

EmitterNode lamp_leaf(Lights lights, uint slot) {
  PlacedLamp placed = lights.placed.at[slot];
  LightSource source = lights.lamps.at[slot].source;
  EmitterNode node = dark_emitter_node();
  node.kind = placed.kind;
  node.link = slot;
  node.range =
      placed.inverse_range_squared > 0.0 ? min(inversesqrt(placed.inverse_range_squared), BOUNDLESS) : BOUNDLESS;
  node.axis = source.direction;
  node.reach = PI;
  node.lean = vec3(0.0);
  vec3 intensity = placed.strength, half_size = vec3(0.0);
  if (placed.kind == LIGHT_SPOT) {
    narrow_to_beam(lights, slot, source, intensity, node.lean);
    if (source.cos_outer > -1.0) node.reach = atan(sqrt(max(1.0 - square(source.cos_outer), 0.0)), source.cos_outer);
  } else if (placed.kind == LIGHT_SPHERE) {
    intensity *= facing_area(source);
    half_size = vec3(source.radius);
    node.spread = source.radius;
  } else if (placed.kind == LIGHT_RECTANGLE) {
    intensity *= 0.25 * facing_area(source);
    half_size = abs(half_width_of(source)) + abs(half_height_of(source));
    node.spread = length(source.half_size) / sqrt(3.0);
    node.reach = 0.5 * PI;
    node.lean = source.direction * (2.0 / 3.0);
  }
  node.center = placed.position;
  node.low = placed.position - half_size;
  node.high = placed.position + half_size;
  set_intensity(node, min(intensity, MOST_CANDELA));
  return node;
}

vec3 mean_glow_filter(World world, Triangle triangle) {
  // A triangle that looks dark where it was probed keeps this share, in case it is not.
  const float least_share = 0.003;
  vec3 sum = vec3(0.0);
  // The middles of its four quarters.
  for (int probe = 0; probe < 4; ++probe) {
    vec2 at = probe == 3 ? vec2(1.0 / 3.0) : 1.0 / 6.0 + 0.5 * vec2(probe == 1, probe == 2);
    sum += glow_filter(world, triangle, at, 0.5);
  }
  return max(0.25 * sum, least_share);
}

// `corners` are anticlockwise from the glowing side, and `glow` is the mean of its emission.
EmitterNode triangle_leaf(uint id, mat3 corners, vec3 glow, bool is_double_sided) {
  EmitterNode node = dark_emitter_node();
  node.kind = LIGHT_TRIANGLE;
  node.link = id;
  node.range = BOUNDLESS;
  node.low = min(corners[0], min(corners[1], corners[2]));
  node.high = max(corners[0], max(corners[1], corners[2]));
  mat3 edges = mat3(corners[1] - corners[0], corners[2] - corners[0], corners[2] - corners[1]);
  node.center = corners[0] + (edges[0] + edges[1]) / 3.0;
  node.spread = sqrt(dot(edges[0], edges[0]) + dot(edges[1], edges[1]) + dot(edges[2], edges[2])) / 6.0;
  vec3 across = cross(edges[0], edges[1]);
  float twice_area = length(across);
  if (!(twice_area > 0.0 && twice_area < BOUNDLESS)) return node;
  node.axis = across / twice_area;
  node.reach = is_double_sided ? PI : 0.5 * PI;
  node.lean = is_double_sided ? vec3(0.0) : node.axis * (2.0 / 3.0);
  set_intensity(node, min(glow * (twice_area * (is_double_sided ? 0.25 : 0.125)), MOST_CANDELA));
  return node;
}

// The axis and the angle of a cone that holds two others.
vec4 cone_round(vec4 one, vec4 other) {
  vec4 wide = one.w >= other.w ? one : other, narrow = one.w >= other.w ? other : one;
  if (wide.w > PI - 1e-3) return wide;
  float cosine = dot(wide.xyz, narrow.xyz);
  vec3 aside = narrow.xyz - wide.xyz * cosine;
  float apart = atan(length(aside), cosine);
  if (apart + narrow.w <= wide.w + 1e-4) return wide;
  float angle = 0.5 * (wide.w + narrow.w + apart);
  if (angle >= PI || apart > PI - 1e-2) return vec4(wide.xyz, PI);
  return vec4(wide.xyz * cos(angle - wide.w) + normalize(aside) * sin(angle - wide.w), angle);
}

// Both children shine.
EmitterNode parent_of(EmitterNode first, EmitterNode second) {
  EmitterNode node = first;
  float share = second.power / (first.power + second.power);
  node.low = min(first.low, second.low);
  node.high = max(first.high, second.high);
  node.range = max(first.range, second.range);
  vec3 apart = second.center - first.center;
  node.center = first.center + apart * share;
  node.spread = sqrt(mix(square(first.spread), square(second.spread), share) +
                     share * (1.0 - share) * min(dot(apart, apart), square(BOUNDLESS)));
  node.lean = mix(first.lean, second.lean, share);
  vec4 cone = cone_round(vec4(first.axis, first.reach), vec4(second.axis, second.reach));
  node.axis = cone.xyz;
  node.reach = cone.w;
  node.count = first.count + second.count;
  node.inverse_luminance = mix(first.inverse_luminance, second.inverse_luminance, share);
  node.new_share = mix(first.new_share, second.new_share, share);
  node.changed_share = mix(first.changed_share, second.changed_share, share);
  set_intensity(node, first.intensity + second.intensity);
  return node;
}

#endif
