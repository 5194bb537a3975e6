#version 460
// Blends each of the picture's pixels with the samples that fell near it in this frame, by how near they fell. Whether
// its past still holds has been judged at the samples, by antialiasing/taa.comp.
#include "realtime/antialiasing/past_light.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

ARGUMENTS {
  FloatsIn exposure;
  vec2 jitter;
  uint has_past_weights;  // A past that was drawn at full size has none, and is settled.
};

IMAGE texture2D light;
IMAGE texture2D least_light;  // Both are compressed.
IMAGE texture2D most_light;
IMAGE texture2DArray verdicts;
IMAGE texture2D past_weights;
OUTPUT(rgba32f) writeonly image2D blend;
OUTPUT(r16f) writeonly image2D weights;

// Of the Gaussian that weighs a sample, in the picture's pixels. A box of one pixel has 0.29.
const float DEVIATION = 0.3;
// It is up to this many drawn pixels, until the past has that weight.
const float WIDEST_DEVIATION = 0.33, SETTLED_WEIGHT = 2.0;
// Where the past is dropped, the enlarged frame takes its place, and counts as this much of a sample.
const float ENLARGED_WEIGHT = 0.3;
// Past this share in a frame, light is changing too fast to wait for a sample.
const float RESTLESS = 0.2;

Verdict verdict_at(vec2 place, ivec2 drawn) {
  vec2 uv = place / vec2(drawn);
  vec4 first = textureLod(sampler2DArray(verdicts, linear_clamp), vec3(uv, 0.0), 0.0);
  vec4 second = textureLod(sampler2DArray(verdicts, linear_clamp), vec3(uv, 1.0), 0.0);
  // A mean of two surfaces' motions would be that of neither.
  vec2 motion = texelFetch(verdicts, ivec3(clamp(ivec2(place), ivec2(0), drawn - 1), 1), 0).xy;
  return Verdict(first.rgb, saturate(2.0 * first.a), motion, second.z, second.w);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(blend), drawn = textureSize(light, 0);
  if (any(greaterThanEqual(pixel, size))) return;
  float scale = exposure.at[0];
  vec2 ratio = vec2(size) / vec2(drawn);
  vec2 place = (vec2(pixel) + 0.5) / ratio + jitter;

  Verdict verdict = verdict_at(place, drawn);
  vec2 then = vec2(pixel) + 0.5 - verdict.motion * ratio, uv = place / vec2(drawn);
  float dropped = mix(saturate(verdict.renewed - RESTLESS), 1.0, verdict.rejection);

  // Samples come more seldom than at full size. The memory is longer by half of that, in stops: between lag and noise.
  float usual_total = 2.0 * PI * square(DEVIATION) / (ratio.x * ratio.y);
  float weight = usual_total * ratio.y / verdict.renewed;
  if (has_past_weights != 0u)
    weight = min(weight, textureLod(sampler2D(past_weights, linear_clamp), then / vec2(size), 0.0).x);
  weight = max(weight * (1.0 - dropped), ENLARGED_WEIGHT);
  // With little past to hide it, a narrow filter would show the grid of the samples.
  float deviation = mix(max(WIDEST_DEVIATION * ratio.y, DEVIATION), DEVIATION, saturate(weight / SETTLED_WEIGHT));

  vec4 sum = vec4(0.0), enlarged = vec4(0.0);
  float total = 0.0;
  [[unroll]] for (int i = 0; i < 4; ++i) {
    ivec2 tap = ivec2(floor(place - 0.5)) + ivec2(i & 1, i >> 1);
    vec4 color = compressed(texelFetch(light, clamp(tap, ivec2(0), drawn - 1), 0), scale);
    vec2 apart = abs(vec2(tap) + 0.5 - place);
    float share = square(DEVIATION / deviation) * exp(-0.5 / square(deviation) * dot(apart * ratio, apart * ratio));
    sum += share * color;
    total += share;
    enlarged += (1.0 - apart.x) * (1.0 - apart.y) * color;
  }

  vec4 past = compressed(read_past(then, vec2(size)) * vec4(verdict.gain, 1.0), scale);
  vec4 believed = clamp(past, textureLod(sampler2D(least_light, linear_clamp), uv, 0.0),
                        textureLod(sampler2D(most_light, linear_clamp), uv, 0.0));
  past = mix(mix(past, believed, verdict.doubt), enlarged, dropped);
  vec4 result = (weight * past + sum) / (weight + total);
  // Light too bright to squeeze stays as it is.
  imageStore(blend, pixel,
             max_component(result.rgb) > 0.999 ? textureLod(sampler2D(light, linear_clamp), uv, 0.0)
                                               : expanded(result, scale));
  imageStore(weights, pixel, vec4(weight + total));
}
