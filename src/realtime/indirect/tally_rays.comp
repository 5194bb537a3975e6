#version 460
// A group takes in one tile's paths. It gives each its light, trains the tile's guide, and sums how far they are from
// what the last frame showed.
#include "gpu/group_scan.glsl"
#include "realtime/environment/sky.glsl"
#include "realtime/indirect/guide.glsl"
#include "realtime/indirect/signals.glsl"
#include "realtime/indirect/tallies.glsl"
#include "realtime/paths/light_changes.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/reflections/emitter_highlights.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = TILE_RAYS, local_size_y = TILE_RAYS) in;

ARGUMENTS {
  QuadsIn ends;
  PairsIn changes;
  LightTree sampled_tree;
  WordsIn past_guides;
  TalliesIn past_tallies;
  WordsOut guides;
  TalliesOut tallies;
  View view;
  View before;
  RayGrid grid;
  SkyFactors sky;
  uint has_past;
  uint has_moved;
  uint has_changes;
};

IMAGE utexture2D aimed_rays;
IMAGE texture2D motions;
IMAGE utexture2D past_gathered;
IMAGE utexture2D past_signals;
IMAGE utexture2D past_features;
OUTPUT(rgba32ui) writeonly uimage2D samples;

const float GUIDE_FRAMES = 12.0, NOISE_FRAMES = 16.0;

shared uint bins[GUIDE_BINS];
shared vec4 sums_by_subgroup[4][GUIDE_BINS / 4u];

mat4 tile_sum(mat4 terms) {
  [[unroll]] for (int i = 0; i < 4; ++i) {
    vec4 sum = subgroupAdd(terms[i]);
    if (subgroupElect()) sums_by_subgroup[i][gl_SubgroupID] = sum;
  }
  barrier();
  mat4 sums = mat4(0.0);
  for (uint other = 0u; other < gl_NumSubgroups; ++other)
    sums += mat4(sums_by_subgroup[0][other], sums_by_subgroup[1][other], sums_by_subgroup[2][other],
                 sums_by_subgroup[3][other]);
  return sums;
}

// This thread's bin of the guides that were where the tile was. They blend a little, so that finds spread.
float past_bin(ivec2 tile) {
  ivec2 tile_pixels = TILE_RAYS * grid.block;
  vec2 place = vec2(tile) + 0.3 * (vec2(grid.pass & 1u, grid.pass >> 1u & 1u) - 0.5);
  if (has_moved != 0u)
    place -= texelFetch(motions, min(tile * tile_pixels + tile_pixels / 2, view.size - 1), 0).xy / vec2(tile_pixels);
  float sum = 0.0;
  [[unroll]] for (int i = 0; i < 4; ++i) {
    ivec2 other = ivec2(floor(place)) + ivec2(i & 1, i >> 1);
    vec2 tent = 1.0 - abs(vec2(other) - place);
    sum += tent.x * tent.y * light_in_bin(past_guides, first_bin(grid, other), gl_LocalInvocationIndex);
  }
  return sum;
}

// The pixel that showed the same surface in the last pass, or (-1, -1).
ivec2 past_pixel(ivec2 pixel) {
  const float depth_tolerance = 0.03;
  if (has_moved == 0u) return has_past != 0u ? pixel : ivec2(-1);
  vec4 motion = texelFetch(motions, pixel, 0);
  ivec2 place = ivec2(floor(vec2(pixel) + 0.5 - motion.xy));
  if (any(greaterThanEqual(uvec2(place), uvec2(view.size)))) return ivec2(-1);
  float past_depth = unpack_features(texelFetch(past_features, place, 0)).depth;
  return abs(past_depth - before.near_plane - exp2(motion.z)) < depth_tolerance * exp2(motion.z) ? place : ivec2(-1);
}

void main() {
  ivec2 ray = ivec2(gl_GlobalInvocationID.xy), tile = ivec2(gl_WorkGroupID.xy);
  ivec2 pixel = pixel_of_ray(grid, ray);
  bool is_inside = all(lessThan(ray, grid.size));
  bins[gl_LocalInvocationIndex] = 0u;
  AimedRay aimed = unpack_aimed_ray(is_inside ? texelFetch(aimed_rays, ray, 0) : uvec4(0u));
  PathSample found = PathSample(mat2x3(0.0), vec2(0.0), false);
  mat4 terms = mat4(0.0);
  if (aimed.weights != vec2(0.0)) {
    PathEnd end = read_path_end(ends, uint(ray.y * grid.size.x + ray.x));
    ivec2 past = past_pixel(pixel);
    Signal own = unpack_signal(past.x >= 0 ? texelFetch(past_signals, past, 0).xy : pack_light(vec3(0.0), 0u));
    // A mean of few paths is mostly of the guided ones, and too bright.
    const float least_paths = 2.0;
    end.light = own.weight > least_paths ? end.light + end.remainder * own.light : extrapolated_light(end);
    found = PathSample(mat2x3(end.light, end.light), aimed.weights * float(end.is_finished), end.has_escaped);
    if (end.has_escaped) {
      found.light[0] = finite_light(end.light * glossy_sky(sky, aimed.direction, sky.path_roughness) + end.glow);
      found.light[1] = finite_light(
          end.light * glossy_sky(sky, aimed.sky_direction, min(aimed.roughness, sky.path_roughness)) + end.glow);
    } else if (end.inverse_luminance == 0.0) {
      found.light[1] += end.glow;
    } else if (end.glow != vec3(0.0) && aimed.top_share > 0.0) {
      vec3 position = position_at(view, vec2(pixel) + 0.5, depth_at(pixel));
      HighlightSplit split = split_highlights(sampled_tree, position, aimed.roughness);
      found.light[1] += end.glow * (aimed.top_share * reflected_highlight_share(split, end.inverse_luminance));
    }
    terms[0] = vec4(luminance(found.light[0]), 1.0, float(end.met_motion), 0.0) * found.weights.x;
    if (has_moved != 0u && past.x >= 0) {
      // Glossy light changes with the view alone, so only the diffuse light is asked.
      vec3 shown = min(unpack_light(texelFetch(past_gathered, past, 0).xy) * found.weights.x, 1e18);
      vec3 difference = min(found.light[0] * found.weights.x, 1e18) - shown;
      vec4 change = has_changes != 0u ? unpack_change(changes.at[ray.y * grid.size.x + ray.x]) : vec4(0.0);
      change.rgb *= found.weights.x;
      terms[0].w = length(shown);
      terms[1] = vec4(difference, dot(difference, difference));
      terms[2] = vec4(change.rgb, min(dot(change.rgb, change.rgb), 1e36));
      terms[3].rgb = change.a * shown;
    }
  }
  if (is_inside) imageStore(samples, ray, pack_sample(found));

  mat4 sums = tile_sum(terms);
  if (gl_LocalInvocationIndex == 0u) {
    uint place = first_bin(grid, tile) / GUIDE_BINS;
    float noise = min(sums[1].a / max(square(min(sums[0].w, 1e18)), 1e-36), 1.0);
    if (has_past != 0u) noise = mix(past_tallies.at[place].usual_noise, noise, 1.0 / NOISE_FRAMES);
    tallies.at[place] =
        Tally(sums[1], sums[2], sums[3].rgb, sums[0].w, sums[0].z / max(sums[0].y, 1e-9), noise, vec2(0.0));
  }
  // What is above the mean is what the lobes' own paths serve badly (Karlík et al. 2019).
  float excess = terms[0].x - terms[0].y * sums[0].x / max(sums[0].y, 1e-9);
  if (excess > 0.0) atomicAdd(bins[bin_of(aimed.direction)], uint(GUIDE_UNIT * min(excess / sums[0].x, 1.0)));
  barrier();
  float light = float(bins[gl_LocalInvocationIndex]);
  if (has_past != 0u) light = mix(past_bin(tile), light, 1.0 / min(float(grid.pass + 1u), GUIDE_FRAMES));
  uint rounded = uint(light);
  guides.at[first_bin(grid, tile) + gl_LocalInvocationIndex] = scan_group(rounded).before + rounded;
}
