// A node of the light tree, and its 64 bytes. A walk needs only the first 48.
#ifndef RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHT_TREE_NODE_GLSL
#define RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHT_TREE_NODE_GLSL

#include "gpu_scene/lights/light_tree_records.h"
#include "gpu_scene/lights/records.h"
#include "gpu_scene/packing.h"
#include "optics/color.h"

const uint INNER_EMITTER_NODE = 7u;

// All of it counts only the emitters that shine. Places are relative to the camera.
struct EmitterNode {
  vec3 low, high;
  float range;     // The longest, rounded up by at most 2%. BOUNDLESS for none.
  vec3 center;     // Weighted by power.
  float spread;    // The root mean square distance of the power from `center`.
  vec3 intensity;  // Candela, the mean over all directions. Exactly 0 only if nothing below shines.
  float power;     // Its luminance, rounded up by at most 1%.
  vec3 lean;       // The mean direction of the light: 0 for a point, 2/3 long for a one-sided triangle.
  vec3 axis;       // No light leaves further from it than `reach`. A triangle's is its normal, and one that
                   // glows on both sides has a `cos_reach` of -1.
  float reach;     // Radians.
  float cos_reach;
  float count;        // Of leaves, roughly.
  float least_share;  // 1 / count, within a factor of two.
  // The mean, by power, of 1 / the luminance of triangles' materials before their maps. A lamp counts as 0.
  float inverse_luminance;
  uint kind;  // From LIGHT_POINT to LIGHT_TRIANGLE, or INNER_EMITTER_NODE.
  uint link;  // The first child, which the second follows; a lamp's slot; or a triangle's id.
  // Shares of the power, since the view's last frame; and whether they are most of it. A still has neither.
  float new_share;      // That is new to this place in the tree, has come on, or has jumped.
  float changed_share;  // That moved, turned or changed its strength.
  bool is_new;
  bool has_changed;
};

struct PackedEmitterNode {
  uvec4 low;    // And the link.
  uvec4 high;   // And 14 bits of range, 10 of reach, 5 of the count's logarithm and 3 of kind.
  uvec4 shape;  // Power and spread; centre; axis; lean.
  uvec4 light;  // Intensity; and 9 bits of count, 13 of inverse luminance and 5 of each share.
};

const float TEN_BIT_STEPS = 1022.0;  // Even, so that a half is exact.
// Radians: more than rounding can turn a cone by on its way from a leaf to the root.
const float REACH_SLACK = 6e-3;

uint pack_fractions(vec3 fractions) {
  uvec3 steps = uvec3(clamp(fractions, 0.0, 1.0) * TEN_BIT_STEPS + 0.5);
  return steps.x | steps.y << 10u | steps.z << 20u;
}

// From -1 to 1.
vec3 unpack_signed_fractions(uint word) {
  return vec3(ivec3(uvec3(word, word >> 10u, word >> 20u) & 1023u) - 511) / 511.0;
}

// The first `bits` of a float that is not negative, without its sign, rounded up.
uint leading_bits(float value, uint bits) {
  return ((floatBitsToUint(value) & 0x7fffffffu) + (1u << 31u - bits) - 1u) >> 31u - bits;
}

float from_leading_bits(uint word, uint bits) {
  return uintBitsToFloat((word & (1u << bits) - 1u) << 31u - bits);
}

// EmitterNode.inverse_luminance of a triangle whose material has this emission, with `emission.scale`.
float inverse_luminance_of(vec3 emission) {
  return from_leading_bits(leading_bits(1.0 / clamp(luminance(emission), 1e-15, 1e30), 13u), 13u);
}

PackedEmitterNode pack_emitter_node(EmitterNode node) {
  uint reach = uint(clamp(ceil(node.reach * (TEN_BIT_STEPS / PI) - 0.01), 0.0, TEN_BIT_STEPS));
  uint count = min((floatBitsToUint(max(node.count, 1.0)) + (1u << 18u) >> 19u) - (127u << 4u), 511u);
  uvec2 shares = uvec2(vec2(node.new_share, node.changed_share) * 31.0 + 0.5);
  return PackedEmitterNode(
      uvec4(floatBitsToUint(node.low), node.link),
      uvec4(floatBitsToUint(node.high),
            leading_bits(node.range, 14u) | reach << 14u | count >> 4u << 24u | node.kind << 29u),
      uvec4(leading_bits(node.power, 16u) | leading_bits(node.spread, 16u) << 16u,
            pack_fractions((node.center - node.low) / max(node.high - node.low, 1e-30)), pack_direction(node.axis),
            pack_fractions(0.5 * node.lean + 0.5)),
      uvec4(floatBitsToUint(node.intensity),
            count | leading_bits(node.inverse_luminance, 13u) << 9u | shares.x << 22u | shares.y << 27u));
}

EmitterNode unpack_emitter_node(PackedEmitterNode words) {
  EmitterNode node;
  node.low = uintBitsToFloat(words.low.xyz);
  node.high = uintBitsToFloat(words.high.xyz);
  node.range = min(from_leading_bits(words.high.w, 14u), BOUNDLESS);
  node.center = node.low + (node.high - node.low) * (0.5 * unpack_signed_fractions(words.shape.y) + 0.5);
  node.spread = from_leading_bits(words.shape.x >> 16u, 16u);
  node.intensity = uintBitsToFloat(words.light.xyz);
  node.power = from_leading_bits(words.shape.x, 16u);
  node.lean = unpack_signed_fractions(words.shape.w);
  node.axis = unpack_direction(words.shape.z);
  node.reach = float(words.high.w >> 14u & 1023u) * (PI / TEN_BIT_STEPS);
  node.cos_reach = node.reach + REACH_SLACK < PI ? cos(node.reach + REACH_SLACK) : -1.0;
  node.count = uintBitsToFloat((words.light.w & 511u) + (127u << 4u) << 19u);
  node.inverse_luminance = from_leading_bits(words.light.w >> 9u, 13u);
  node.least_share = uintBitsToFloat(127u - (words.high.w >> 24u & 31u) << 23u);
  node.kind = words.high.w >> 29u;
  node.link = words.low.w;
  node.new_share = float(words.light.w >> 22u & 31u) / 31.0;
  node.changed_share = float(words.light.w >> 27u) / 31.0;
  node.is_new = node.new_share > 0.5;
  node.has_changed = node.changed_share > 0.5;
  return node;
}

// A triangle leaf also has three vectors: its corners, with its emission in their w. The signs of those say:
const int EMITS_BOTH_WAYS = 0, EMITS_UNEVENLY = 1, HAS_SWAPPED_CORNERS = 2;

#endif
