// The compute rasteriser, in two stages. First a group takes a meshlet, and each thread draws its own triangle if it
// is small, or queues it. Then half a group takes each run of a queued triangle's tiles.
#include "gpu_scene/assets/cutout.glsl"
#include "realtime/raster/clipping.glsl"
#include "realtime/raster/coplanar.glsl"

VARIANT(1) bool has_masks = false;
VARIANT(2) bool draws_queue = false;

// The most pixels in the bounds of a triangle that one thread draws.
const uint SMALL_AREA = 96u;
const uint SMALL_SLOW_AREA = 8u;
// Listing runs is one thread's work, so a triangle that covers the screen gets longer runs, not more.
const uint MAX_RUNS = 512u;
const ivec2 RUN_THREADS = ivec2(8, 4);
const uint RUNS_PER_GROUP = 2u;

// What is the same for all of a triangle's fragments.
struct TriangleSetup {
  ivec2 corner;
  uint id;
  bool masked;
  mat3 corners;  // Their x, y and w.
  mat3 cutout_corners;
  Cutout cutout;
};

TriangleSetup set_up_triangle(Draw draw, uint number) {
  TriangleSetup setup;
  setup.corner = work.views.at[draw.view].corner;
  setup.id = draw.id * MESHLET_SIZE + number;
  setup.masked = has_masks && (draw.instance.flags & MASKED) != 0u;
  if (!setup.masked && !emit_takes_weights) return setup;
  uvec3 corners = corners_of(work.world, draw.meshlet, number);
  [[unroll]] for (int i = 0; i < 3; ++i) {
    setup.corners[i] = clip_position(work.world, work.views, draw, corners[i]).xyw;
    setup.cutout_corners[i] =
        cutout_corner(work.world, draw.instance, draw.mesh, draw.meshlet.first_vertex + corners[i]);
  }
  setup.cutout = cutout_on_triangle(work.world, cutout_of(work.world, draw.instance), setup.cutout_corners);
  return setup;
}

// Perspective-correct, and right for corners behind the eye (Olano and Greer 1997).
vec3 corner_weights(mat3 corners, vec2 point) {
  mat3 rows = transpose(corners);
  vec3 weights = cross(rows[0] - point.x * rows[2], rows[1] - point.y * rows[2]);
  weights = max(weights * sign(weights.x + weights.y + weights.z), 1e-30);
  return weights / (weights.x + weights.y + weights.z);
}

// `pixels` is the first and last of at most a tile. This thread takes every `stride`th from `lane`.
void draw_pixels(TriangleSetup setup, ScreenTriangle triangle, ivec4 pixels, ivec2 lane, ivec2 stride) {
  Edges edges = edges_at(triangle, pixels.xy);
  ivec2 reach = pixels.zw - pixels.xy;
  ivec3 best = edges.values + max(edges.step_x, 0) * reach.x + max(edges.step_y, 0) * reach.y;
  if ((best.x | best.y | best.z) < 0) return;

  vec2 slopes = depth_slopes(triangle);
  for (int y = lane.y; y <= reach.y; y += stride.y) {
    for (int x = lane.x; x <= reach.x; x += stride.x) {
      ivec3 values = edges.values + edges.step_x * x + edges.step_y * y;
      if ((values.x | values.y | values.z) < 0) continue;
      ivec2 pixel = pixels.xy + ivec2(x, y);
      float depth = depth_at(triangle, slopes, pixel);
      vec3 weights = setup.masked || emit_takes_weights ? corner_weights(setup.corners, vec2(pixel) + 0.5) : vec3(0.0);
      if (depth <= 0.0 ||
          (setup.masked && is_cut_out(work.world, setup.cutout, setup.cutout_corners * weights, setup.id, weights)))
        continue;
      emit(setup.corner + pixel, depth, setup.id, weights);
    }
  }
}

// Tiles start at the triangle's own first pixel. Returns how many there are in a row, in all, and in a run.
uvec3 tiling(ivec4 bounds) {
  uvec2 tiles = uvec2(bounds.zw - bounds.xy) / uint(TILE) + 1u;
  return uvec3(tiles.x, tiles.x * tiles.y, divide_up(tiles.x * tiles.y, MAX_RUNS));
}

void draw_tiles(TriangleSetup setup, ScreenTriangle triangle, ivec4 bounds, uint first, uint end, ivec2 lane,
                ivec2 stride) {
  uint in_row = tiling(bounds).x;
  for (uint tile = first; tile < end; ++tile) {
    ivec2 start = bounds.xy + ivec2(tile % in_row, tile / in_row) * TILE;
    draw_pixels(setup, triangle, ivec4(start, min(start + TILE - 1, bounds.zw)), lane, stride);
  }
}

// Returns the first tile that the queue had no room for.
uint enqueue(LargeTriangle triangle, uvec3 tiles) {
  uint place = atomicAdd(work.triangles.count, 1u);
  if (place >= work.triangles.capacity) return 0u;
  work.triangles.at[place] = triangle;
  uint wanted = divide_up(tiles.y, tiles.z);
  uint first = min(atomicAdd(work.runs.count, wanted), work.triangles.run_capacity);
  uint granted = min(wanted, work.triangles.run_capacity - first);
  request_groups(work.runs, divide_up(first + granted, RUNS_PER_GROUP));
  for (uint run = 0u; run < granted; ++run) work.runs.at[first + run] = uvec2(place, run * tiles.z);
  return granted * tiles.z;
}

// A forest's leaves must leave room for the large triangles, which one thread would take an age over.
bool is_worth_queueing(uint area, bool is_slow) {
  if (area > SMALL_AREA) return true;
  return is_slow && area > SMALL_SLOW_AREA && atomicAdd(work.triangles.small_count, 1u) < work.triangles.capacity / 4u;
}

void draw_or_enqueue(uvec2 entry, Draw draw, ScreenVertex a, ScreenVertex b, ScreenVertex c) {
  ivec4 bounds = pixel_bounds(a.position, b.position, c.position, work.views.at[draw.view].size);
  ivec2 extent = bounds.zw - bounds.xy + 1;
  if (extent.x <= 0 || extent.y <= 0) return;
  int64_t area = signed_area(a.position, b.position, c.position);
  uint view_flags = work.views.at[draw.view].flags;
  bool is_back = area > 0l != is_reversed(draw.instance.flags, view_flags);
  if (area == 0l || (is_back && !shows_backs(draw.instance.flags, view_flags))) return;
  ScreenTriangle triangle = area > 0l ? farthest_first(a, b, c) : farthest_first(a, c, b);
  float steps = coplanar_steps(draw.instance.flags, view_flags, is_back);
  if (steps != 0.0) {
    vec2 stride =
        coplanar_step(view_flags, depth_slopes(triangle) * float(PIXEL), max(triangle.depths.y, triangle.depths.z));
    triangle.depths += steps * (triangle.depths * stride.x + stride.y);
  }

  uvec3 tiles = tiling(bounds);
  uint first_tile = 0u;
  bool is_slow = emit_is_slow || (has_masks && (draw.instance.flags & MASKED) != 0u);
  if (is_worth_queueing(uint(extent.x * extent.y), is_slow))
    first_tile = enqueue(LargeTriangle(triangle, gl_LocalInvocationID.x, entry), tiles);
  if (first_tile >= tiles.y) return;
  draw_tiles(set_up_triangle(draw, gl_LocalInvocationID.x), triangle, bounds, first_tile, tiles.y, ivec2(0), ivec2(1));
}

shared ScreenVertex snapped[MESHLET_SIZE];
shared uint outcodes[MESHLET_SIZE];

void draw_meshlet() {
  if (GROUP_INDEX >= work.draws.count) return;
  uvec2 entry = work.draws.at[GROUP_INDEX];
  Draw draw = load_draw(work.world, work.views, entry);
  vec2 view_size = vec2(work.views.at[draw.view].size);
  uint thread = gl_LocalInvocationID.x;
  if (thread < vertex_count(draw.meshlet)) {
    vec4 clip = clip_position(work.world, work.views, draw, thread);
    snapped[thread] = snap(clip);
    outcodes[thread] = outcode(clip, view_size);
  }
  barrier();
  if (thread >= triangle_count(draw.meshlet)) return;

  uvec3 corners = corners_of(work.world, draw.meshlet, thread);
  uvec3 codes = uvec3(outcodes[corners.x], outcodes[corners.y], outcodes[corners.z]);
  if ((codes.x & codes.y & codes.z) != 0u) return;
  bool clipped = codes != uvec3(0u);
  ivec2 fan = ivec2(0, 3);
  if (clipped) {
    for (int i = 0; i < 3; ++i) polygon[i] = clip_position(work.world, work.views, draw, corners[i]);
    fan = clip_polygon(view_size);
  }
  for (int last = 2; last < fan.y; ++last) {
    draw_or_enqueue(entry, draw, clipped ? snap(polygon[fan.x]) : snapped[corners.x],
                    clipped ? snap(polygon[fan.x + last - 1]) : snapped[corners.y],
                    clipped ? snap(polygon[fan.x + last]) : snapped[corners.z]);
  }
}

void draw_run() {
  const uint threads = gl_WorkGroupSize.x / RUNS_PER_GROUP;
  if (THREAD_INDEX / threads >= min(work.runs.count, work.triangles.run_capacity)) return;
  uvec2 run = work.runs.at[THREAD_INDEX / threads];
  LargeTriangle large = work.triangles.at[run.x];
  Draw draw = load_draw(work.world, work.views, large.draw);
  ivec4 bounds = pixel_bounds(large.screen.a, large.screen.b, large.screen.c, work.views.at[draw.view].size);
  uvec3 tiles = tiling(bounds);
  int lane = int(THREAD_INDEX % threads);
  draw_tiles(set_up_triangle(draw, large.number), large.screen, bounds, run.y, min(run.y + tiles.z, tiles.y),
             ivec2(lane % RUN_THREADS.x, lane / RUN_THREADS.x), RUN_THREADS);
}

void main() {
  if (draws_queue) {
    draw_run();
  } else {
    draw_meshlet();
  }
}
