#version 460
// Looks up the bounce light at one point of each cell's ray, chosen by how much the fog there shows.
#include "realtime/fog/cells.glsl"
#include "realtime/radiance_cache/visit.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  Fog fog;
  World world;
  Trees trees;
  RadianceCache cache;
  TreeTops tops;
  CacheGrid grid;
  View view;
};

OUTPUT(rgba32f) writeonly image2D air_light;  // Its mean luminance, and whether that is known.

// Air fills a volume, and its light changes slowly, so its cells are this many times as wide as those of surfaces.
const float AIR_CELL_SCALE = 4.0;
// Nearer than this share of the way, cells would be too small to be worth their paths.
const float NEAREST_SHARE = 0.1;

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(cell, imageSize(air_light)))) return;
  ivec2 pixel = pixel_of(fog, view, cell);
  FogRay ray = fog_ray(fog, view, pixel, depth_at(pixel));
  vec2 span = foggy_span(fog, ray);
  vec4 found = vec4(0.0);
  if (span.x < span.y) {
    // By bisection, since the fog may be uneven.
    float wanted = -log(1.0 - mix(NEAREST_SHARE, 0.999, noise_at(view, cell).y) * opacity_of(fog, ray));
    for (int halving = 0; halving < 7; ++halving) {
      float middle = 0.5 * (span.x + span.y);
      span =
          optical_depth(fog, ray.origin, ray.direction, middle) < wanted ? vec2(middle, span.y) : vec2(span.x, middle);
    }
    vec3 position = point_in_air(ray, 0.5 * (span.x + span.y));
    uint seed = uint(cell.y * 32768 + cell.x) + view.tick * 0x9e3779b9u;
    vec3 jitter = random_triple(seed) - 0.5;
    float size = AIR_CELL_SCALE * cell_size_at(cache, grid, position);
    // Of the last generation that visits, so that fog does not spread the cache.
    uint slot =
        visit_cell(cache, grid, world, trees, tops,
                   Visitor(position, vec3(0.0), position, size, jitter, LAST_GENERATION - 1u, seed, SEEN_BY_ALL));
    if (slot != ABSENT) found = vec4(read_cell(cache.cells, slot, CELL_STEADY).rgb, 1.0);
  }
  imageStore(air_light, cell, found);
}
