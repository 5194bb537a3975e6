#version 460
// Starts a pixel's paths from its layers, and looks up the bounce light on the nearest.
#include "optics/bsdf_sampling.h"
#include "realtime/noise.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/radiance_cache/visit.glsl"
#include "realtime/surfaces/packed_surface.glsl"
#include "realtime/surfaces/ray_offsets.glsl"
#include "realtime/translucent/layer_paths.glsl"
#include "realtime/translucent/shown_layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  World world;
  Trees trees;
  Layers layers;
  RadianceCache cache;
  WorkListOut starts;
  TreeTops tops;
  CacheGrid grid;
  View view;
  uint reflects;
  uint refracts;
};

OUTPUT(rgba32ui) writeonly uimage2D layer_paths;

// Between these a lobe fades from its path, which only TAA denoises, to the cache's light.
const vec2 REFLECTED_ROUGHNESS = vec2(0.2, 0.3);

uint seed_of(ivec2 pixel, uint path) {
  return mix_bits(2u * uint(pixel.y * view.size.x + pixel.x) + path + mix_bits(view.tick + 7u));
}

void start_from(ivec2 pixel, uint path, Hit hit, Surface surface, uint lobe, vec3 direction, uint flags, uint volume) {
  vec3 side = dot(direction, surface.face_normal) < 0.0 ? -surface.face_normal : surface.face_normal;
  float spread = square(lobe_roughness(surface.bsdf, lobe)) + 0.5 / abs(view.focal.y);
  start_path(starts, PathStart(surface.position + side * clearance_of(hit, view), direction, spread, flags, volume,
                               place_of_path(view, pixel, path), seed_of(pixel, min(path, REFRACTED_PATH))));
}

void find_ambient(ivec2 pixel, Surface surface, inout LayerPaths paths) {
  vec3 jitter = basis_around(surface.face_normal) * vec3(noise_at(view, pixel.yx) - 0.5, 0.0);
  float size = cell_size_at(cache, grid, surface.position);
  vec3 lookout = lookout_before(surface.position, -surface.bsdf.to_eye, length(surface.position), size);
  vec3 position = surface.position + surface.face_normal * (1e-4 * length(surface.position));
  uint cell = visit_cell(cache, grid, world, trees, tops,
                         Visitor(position, surface.face_normal, lookout, size, jitter, 0u,
                                 ~seed_of(pixel, REFLECTED_PATH), surface.object_layers));
  paths.has_ambient = cell != ABSENT;
  if (paths.has_ambient) paths.ambient = read_cell(cache.cells, cell, CELL_STEADY).rgb;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  uint head = first_layer(layers, pixel);
  if (head == ABSENT) return;

  LayerPaths paths = LayerPaths(vec3(0.0), 0.0, vec3(0.0), false);
  vec2 u = noise_at(view, pixel);
  Layer layer = BEFORE_ALL_LAYERS;
  float front_depth = NO_SURFACE;
  bool is_nearest = true;
  for (int count = 0; count < SORTED_LAYERS && (is_nearest || refracts != 0u); ++count) {
    layer = next_layer(layers, head, layer, false);
    if (layer.depth == 0.0) break;
    Hit hit = find_hit(world, view, layer.triangle_id, vec2(pixel) + 0.5);
    MaterialSample sampled = material_at(world, hit);
    Surface surface = resolve_surface(world, view, hit, sampled);
    bool is_boundary = refracts != 0u && bounds_a_volume(world, hit, sampled);
    if (!shows_as_layer(hit, sampled, surface, front_depth) && !is_boundary) continue;
    uint material = hit.triangle.instance.material;
    bool is_within = is_boundary && is_back_of(hit, surface);
    Bsdf sheet = surface.bsdf;
    if (is_boundary)
      set_volume_boundary(surface.bsdf, is_within ? 1.0 / sampled.factors.ior : sampled.factors.ior,
                          sampled.factors.ior);

    uint lobe = top_glossy_lobe(surface.bsdf);
    if (is_nearest && has_lobe(surface.bsdf, lobe)) {
      float roughness = lobe_roughness(surface.bsdf, lobe);
      // Seen from within, the surface of water is mostly a mirror.
      paths.reflected_share =
          is_within ? 1.0
                    : float(reflects) * (1.0 - smoothstep(REFLECTED_ROUGHNESS.x, REFLECTED_ROUGHNESS.y, roughness));
      vec3 direction = sample_lobe_direction(surface.bsdf, lobe, u);
      direction -= surface.face_normal * (2.0 * min(dot(direction, surface.face_normal), 0.0));
      if (paths.reflected_share > 0.0)
        start_from(pixel, REFLECTED_PATH, hit, surface, lobe, direction, is_within ? PATH_COUNTS_GLOW : 0u, ABSENT);
    }
    bool takes_ambient =
        base_lobe_share(surface.bsdf, LOBE_DIFFUSE) > 0.0 || surface.bsdf.base.roughness > REFLECTED_ROUGHNESS.x;
    if (is_nearest && takes_ambient && grid.least_size > 0.0) find_ambient(pixel, surface, paths);
    is_nearest = false;
    if (!is_boundary) continue;

    bool splits = is_dispersive(sampled.factors);
    for (uint channel = 0u; channel < (splits ? 3u : 1u); ++channel) {
      if (splits) {
        float ior = ior_at(sampled.factors, channel_wavelength(channel));
        surface.bsdf = sheet;
        set_volume_boundary(surface.bsdf, is_within ? 1.0 / ior : ior, sampled.factors.ior);
      }
      LobeSample passed = sample_lobe(surface.bsdf, LOBE_TRANSMISSION, u, surface.face_normal);
      paths.refraction_weight +=
          finite_light(passed.weight) * (splits ? vec3(equal(uvec3(0u, 1u, 2u), uvec3(channel))) : vec3(1.0));
      if (passed.weight != vec3(0.0))
        start_from(pixel, REFRACTED_PATH + channel, hit, surface, LOBE_TRANSMISSION, passed.direction,
                   PATH_SEES_BACKDROP | PATH_COUNTS_GLOW | (splits ? PATH_CHANNEL * (channel + 1u) : 0u),
                   is_within ? ABSENT : material);
    }
    break;
  }
  imageStore(layer_paths, pixel, pack_layer_paths(paths));
}
