#version 460
// A group lays a tile's splats over the light, from the nearest, until nothing more shows through. It fetches them in
// batches, and each subgroup passes over those that miss its own pixels.
#include "gpu/group_scan.glsl"
#include "gpu_scene/billboards/billboards.glsl"
#include "realtime/billboards/splats.glsl"
#include "realtime/fog/inscattering.glsl"
#include "realtime/shadow_rays/shadow_rays.glsl"

const uint THREADS = uint(SPLAT_TILE * SPLAT_TILE);
layout(local_size_x = THREADS) in;

VARIANT(1) bool has_panes = false;
VARIANT(3) bool has_fog = false;

ARGUMENTS {
  SortedSplats sorted;
  QuadsIn splats;
  PairsIn tiles;
  Fog fog;
  View view;
  SplatLines lines;
  LightGrid grid;
  uint has_unlit;
};
IMAGE texture2D edges;   // See find_edge_depths.comp.
IMAGE utexture2D panes;  // See find_panes.comp.
IMAGE texture2DArray cell_light;
IMAGE texture2D depths;
IMAGE texture2D aliased_light;
IMAGE texture2D light;
IMAGE texture2D unlit;
OUTPUT(rgba32f) writeonly image2D covered_light;
OUTPUT(rgba32f) writeonly image2D covered_unlit;

const uint BATCH = 128u;
// Where less than this share shows through, none does.
const float LEAST_CLEAR = 0.002;

shared uvec4 tile_bits[THREADS];
shared uint bits_before[THREADS];
shared uvec4 batch_boxes[BATCH];
shared uvec4 batch[QUADS_IN_SPLAT][BATCH];
shared uint open_in_turn;  // The last turn before which any pixel could still change.

// The billboards in front of one depth.
struct Cover {
  vec3 light;
  float clear;
  float hidden;  // The share of the pixel's own light. That is less than the rest of `clear`, if panes are in front.
  float metres;  // Their distances, times their parts of that.
};

ivec2 pixel;
vec3 ray;       // The pixel, as the rows of a splat take it.
float stretch;  // The metres along its ray for each of depth.
vec4 edge;
uvec4 pane;
// Of the nearest and of the farthest surface round the pixel.
Cover near = Cover(vec3(0.0), 1.0, 0.0, 0.0), far = near;

// Splats come by distance, so most lie between the same two slices as the last.
float held_slice = -1.0;
vec4 held_light[2];

vec3 light_at(float metres) {
  float slice = clamp(slice_at(grid, view, metres), 0.0, float(LIGHT_SLICES) - 1.001);
  if (floor(slice) != held_slice) {
    held_slice = floor(slice);
    [[unroll]] for (int side = 0; side < 2; ++side) {
      held_light[side] = textureLod(sampler2DArray(cell_light, linear_clamp),
                                    vec3((vec2(pixel) + 0.5) / vec2(view.size), held_slice + float(side)), 0.0);
    }
  }
  vec4 found = mix(held_light[0], held_light[1], slice - held_slice);
  return found.rgb / max(found.a, 1e-9);
}

void lay(inout Cover cover, vec3 radiance, float alpha, bool is_additive, float through, float metres) {
  float share = cover.clear * alpha;
  if (!is_additive) {
    if (cover.clear - share < LEAST_CLEAR) share = cover.clear;
    cover.clear -= share;
    cover.hidden += share * through;
    cover.metres += share * through * metres;
  }
  cover.light += radiance * share;
}

void draw_splat(uint entry) {
  vec4 u = uintBitsToFloat(batch[SPLAT_U][entry]), v = uintBitsToFloat(batch[SPLAT_V][entry]),
       w = uintBitsToFloat(batch[SPLAT_W][entry]);
  float scale = 1.0 / dot(w.xyz, ray), depth = u.w * scale;
  if (!(depth > view.near_plane && depth < edge.y)) return;
  vec4 color = uintBitsToFloat(batch[SPLAT_COLOR][entry]), emission = uintBitsToFloat(batch[SPLAT_EMISSION][entry]);
  uvec4 picture = batch[SPLAT_PICTURE][entry];
  vec4 texel = billboard_texel(tiles, BillboardPicture(TextureRef(picture.x, picture.y), picture.z, picture.w),
                               vec2(dot(u.xyz, ray), dot(v.xyz, ray)) * scale, vec2(color.w, emission.w));
  if (!(texel.a > 0.0)) return;

  vec3 radiance = emission.rgb;
  if (color.rgb != vec3(0.0)) radiance += color.rgb * light_at(depth * stretch);
  radiance *= texel.rgb;
  vec3 through = has_panes && depth > uintBitsToFloat(pane.x)
                     ? unpack_transmittance(depth > uintBitsToFloat(pane.y) ? pane.w : pane.z)
                     : vec3(1.0);
  vec2 alphas = abs(w.w) * texel.a * clamp((min(edge.xy, 1e20) - depth) * (stretch * v.w), 0.0, 1.0);
  lay(near, radiance * through, alphas.x, w.w < 0.0, max_component(through), depth * stretch);
  lay(far, radiance * through, alphas.y, w.w < 0.0, max_component(through), depth * stretch);
}

// The rank, from the first of `tile_bits`, of the splat that has so many before it there.
uint find_rank(uint before) {
  uint quad = 0u;
  [[unroll]] for (uint step = THREADS / 2u; step > 0u; step /= 2u) quad +=
      bits_before[quad + step] <= before ? step : 0u;
  before -= bits_before[quad];
  uvec4 words = tile_bits[quad];
  uint rank = quad * SPLATS_IN_QUAD, bits = words.x;
  [[unroll]] for (uint word = 1u; word < 4u; ++word) {
    if (before < uint(bitCount(bits))) continue;
    before -= uint(bitCount(bits));
    bits = words[word];
    rank += 32u;
  }
  [[unroll]] for (uint width = 16u; width > 0u; width /= 2u) {
    uint lower = uint(bitCount(bits & (1u << width) - 1u));
    if (before < lower) continue;
    before -= lower;
    bits >>= width;
    rank += width;
  }
  return rank;
}

// `own` is round the subgroup's pixels, and has their farthest depth.
void draw_batch(uint count, SplatBox own) {
  uint width = min(gl_SubgroupSize, 32u);
  for (uint first = 0u; first < count && subgroupMax(far.clear) > 0.0; first += width) {
    uint tested = first + gl_SubgroupInvocationID;
    SplatBox box = unpack_box(batch_boxes[min(tested, BATCH - 1u)]);
    bool touches = tested < count && box.nearest < own.nearest &&
                   all(lessThanEqual(max(box.first, own.first), min(box.last, own.last)));
    for (uint left = subgroupBallot(touches).x; left != 0u; left &= left - 1u) {
      if (far.clear > 0.0) draw_splat(first + uint(findLSB(left)));
    }
  }
}

// The share of an edge pixel's light that is the near surface's.
vec3 near_share_of_light() {
  ivec2 size = textureSize(depths, 0), own = pixel_in(size, view, pixel);
  vec3 nearest = vec3(0.0), farthest = vec3(0.0);
  for (int i = 0; i < 9; ++i) {
    ivec2 other = clamp(own + ivec2(i % 3, i / 3) - 1, ivec2(0), size - 1);
    float depth = texelFetch(depths, other, 0).x;
    if (depth == edge.x) nearest = texelFetch(aliased_light, other, 0).rgb;
    if (depth == edge.y) farthest = texelFetch(aliased_light, other, 0).rgb;
  }
  nearest = (max(nearest, 0.0) + 1e-20) * edge.z;
  return nearest / (nearest + (max(farthest, 0.0) + 1e-20) * (1.0 - edge.z));
}

void write_pixel() {
  float hidden = mix(far.hidden, near.hidden, edge.z);
  vec3 kept = 1.0 - (far.hidden - near.hidden > 0.01 ? mix(vec3(far.hidden), vec3(near.hidden), near_share_of_light())
                                                     : vec3(hidden));
  vec3 added = mix(far.light, near.light, edge.z);
  if (has_fog && hidden > 0.0) {
    // The haze in front of them was a part of the light that they hide.
    ivec2 own = pixel_in(textureSize(depths, 0), view, pixel);
    float whole = clamp(min(texelFetch(depths, own, 0).x, 1e30) * stretch, 0.0, fog.media.header.distance);
    added +=
        hidden * inscattering_within(inscattering_at(fog, own, whole), mix(far.metres, near.metres, edge.z) / hidden);
  }
  vec4 behind = texelFetch(light, pixel, 0);
  imageStore(covered_light, pixel,
             vec4(behind.rgb * max(kept, 0.0) + added, min(behind.a + (1.0 - behind.a) * hidden, 1.0)));
  if (has_unlit != 0u) imageStore(covered_unlit, pixel, texelFetch(unlit, pixel, 0) * max(1.0 - hidden, 0.0));
}

void main() {
  uint thread = gl_LocalInvocationIndex;
  // Each run of 32 threads has 8 by 4 pixels.
  ivec2 tile = ivec2(gl_WorkGroupID.xy);
  ivec2 wanted = tile * SPLAT_TILE + ivec2(thread % 8u + thread / 32u % 2u * 8u, thread / 8u % 4u + thread / 64u * 4u);
  pixel = min(wanted, view.size - 1);
  ray = vec3(vec2(pixel) + 0.5 - view.center, 1.0);
  stretch = length(ray_through(view, vec2(pixel) + 0.5).direction);
  edge = texelFetch(edges, pixel, 0);
  if (has_panes) pane = texelFetch(panes, pixel_in(textureSize(panes, 0), view, pixel), 0);
  SplatBox own = SplatBox(subgroupMin(pixel), subgroupMax(pixel), subgroupMax(edge.y), uvec2(0u));

  uint turn = 0u;
  bool is_open = true;
  if (thread == 0u) open_in_turn = 0u;
  for (uint first_quad = 0u; is_open && first_quad * SPLATS_IN_QUAD < sorted.count.at[0]; first_quad += THREADS) {
    uvec4 bits = splats_in(sorted, lines, 0, lines.tiles.x, tile, first_quad + thread);
    ivec4 counts = bitCount(bits);
    Scan scan = scan_group(uint(counts.x + counts.y + counts.z + counts.w));
    tile_bits[thread] = bits;
    bits_before[thread] = scan.before;
    for (uint first = 0u; is_open && first < scan.total; first += BATCH) {
      ++turn;
      if (far.clear > 0.0) atomicMax(open_in_turn, turn);
      barrier();
      is_open = open_in_turn == turn;
      uint count = is_open ? min(scan.total - first, BATCH) : 0u;
      if (thread < count) {
        uint rank = first_quad * SPLATS_IN_QUAD + find_rank(first + thread);
        batch_boxes[thread] = sorted.boxes.at[rank];
        uint place = QUADS_IN_SPLAT * sorted.order.at[rank].y;
        [[unroll]] for (uint quad = 0u; quad < QUADS_IN_SPLAT; ++quad) batch[quad][thread] = splats.at[place + quad];
      }
      barrier();
      draw_batch(count, own);
    }
  }
  if (wanted == pixel) write_pixel();
}
