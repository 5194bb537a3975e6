#version 460
// Shades a pixel's layers from the front, and lays them over the opaque light. Later batches of lamps add their part.
#include "realtime/blur/light_pyramid.glsl"
#include "realtime/fog/inscattering.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/shading/ambient.glsl"
#include "realtime/shading/direct.glsl"
#include "realtime/surfaces/surfaces.glsl"
#include "realtime/translucent/layer_paths.glsl"
#include "realtime/translucent/refraction.glsl"
#include "realtime/translucent/shown_layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  World world;
  Layers layers;
  Lights lights;
  Clusters clusters;
  Shadows shadows;
  Fog fog;
  QuadsIn path_ends;
  View view;
  SkyFactors sky;
  float emission_scale;
  uint has_paths;
  uint refracts;  // By a path.
};

IMAGE utexture2D layer_paths;
IMAGE texture2D opaque_light;
IMAGE texture2D light_pyramid;
OUTPUT(rgba32f) image2D light;

vec4 light_behind(ivec2 pixel, RefractedRay refracted) {
  if (!refracted.is_bent && refracted.spread == 0.0) return texelFetch(opaque_light, pixel, 0);
  float start = dot(refracted.origin, view.axes[2]);
  float rise = max(dot(refracted.direction, view.axes[2]), 0.1);
  float farthest = 10.0 * float(view.size.y) * pixel_size_at(view, start);
  // The depth of what it meets is not known until it is known where to look, so it takes a few tries.
  vec3 seen = vec3(vec2(pixel) + 0.5, 0.0);
  float metres = 0.0;
  for (int tries = 0; tries < 3; ++tries) {
    float depth = depth_at(clamp(ivec2(seen.xy), ivec2(0), view.size - 1));
    metres = mix(metres, clamp((depth - start) / rise, 0.0, tries == 0 ? 0.05 * farthest : farthest),
                 tries == 0 ? 1.0 : 0.5);
    seen = project(view, refracted.origin + refracted.direction * metres);
  }
  if (!refracted.is_bent) seen.xy = vec2(pixel) + 0.5;
  vec2 inside = clamp(seen.xy, vec2(0.5), vec2(view.size) - 0.5);
  // What stands in front of the glass is not seen through it.
  if (depth_at(ivec2(inside)) < refracted.entry_depth) inside = vec2(pixel) + 0.5;
  float width = 2.0 * refracted.spread * metres / pixel_size_at(view, max(seen.z, view.near_plane));
  vec4 found = read_blurred(opaque_light, light_pyramid, inside, width);
  float outside = seen.z < view.near_plane ? 1.0 : saturate(length(seen.xy - inside) / (0.5 * float(view.size.y)));
  if (sky.has_backdrop != 0u || depth_at(ivec2(inside)) != NO_SURFACE) return found;
  return mix(found, vec4(glossy_sky(sky, refracted.direction, sqrt(0.5 * min(refracted.spread, 1.0))), 1.0), outside);
}

// What a layer reflects of the sky and of other surfaces.
vec3 reflected_surroundings(ivec2 pixel, Surface surface, LayerPaths paths, bool is_nearest) {
  vec4 around = is_nearest && paths.has_ambient ? vec4(paths.ambient, 0.0) : indirect_light_at(pixel);
  vec3 sum = ambient_light(sky, surface, around, 1.0);
  if (!is_nearest || paths.reflected_share == 0.0) return sum;
  PathEnd end = read_path_end(path_ends, place_of_path(view, pixel, REFLECTED_PATH));
  end.light += end.remainder * mean_ambient(sky, indirect_light_at(pixel), surface.face_normal);
  uint lobe = top_glossy_lobe(surface.bsdf);
  bool is_exact = surface.bsdf.bounds_volume && (is_smooth(surface.bsdf, lobe) || surface.bsdf.eta < 1.0);
  vec3 albedo = lobe_albedo(surface.bsdf, lobe);
  vec3 weight =
      is_exact ? lobe_color(surface.bsdf, lobe, max(dot(surface.bsdf.normal, surface.bsdf.to_eye), MIN_VIEW_COSINE))
               : albedo;
  return sum + paths.reflected_share * float(end.is_finished) *
                   (weight * end.light - albedo * reflected_ambient(sky, surface, lobe, around, 1.0));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  bool is_first_batch = clusters.pool.at[POOL_FIRST_LAMP] == 0u;
  uint head = first_layer(layers, pixel);
  if (head == ABSENT) return;

  RefractedRay refracted =
      RefractedRay(vec3(0.0), normalize(ray_through(view, vec2(pixel) + 0.5).direction), 0.0, false, -NO_SURFACE);
  vec3 sum = vec3(0.0);
  vec3 through = vec3(1.0);
  vec3 overflow_sum = vec3(0.0);
  vec3 overflow_cover = vec3(1e-20);
  vec3 overflow_through = vec3(1.0);
  Layer last_sorted = BEFORE_ALL_LAYERS;
  float front_depth = NO_SURFACE;
  LayerPaths paths = LayerPaths(vec3(0.0), 0.0, vec3(0.0), false);
  if (has_paths != 0u) paths = unpack_layer_paths(texelFetch(layer_paths, pixel, 0));
  bool is_nearest = true, may_refract = refracts != 0u;
  float transparency = 0.0;
  for (int count = 0; head != ABSENT && max_component(through) > 1e-4; ++count) {
    bool sorted = count < SORTED_LAYERS;
    Layer layer = next_layer(layers, head, last_sorted, !sorted);
    if (layer.depth == 0.0) break;
    if (sorted) last_sorted = layer;
    if (!sorted) head = layer.next;

    Hit hit = find_hit(world, view, layer.triangle_id, vec2(pixel) + 0.5);
    MaterialSample sampled = material_at(world, hit);
    Surface surface = resolve_surface(world, view, hit, sampled);
    bool is_boundary = may_refract && sorted && bounds_a_volume(world, hit, sampled);
    if (!shows_as_layer(hit, sampled, surface, front_depth) && !is_boundary) continue;
    bool is_within = is_boundary && is_back_of(hit, surface);
    if (is_within)
      through *= exp(-sampled.factors.absorption * distance(hit.position, ray_through(view, vec2(pixel) + 0.5).origin));
    vec3 own = is_within ? vec3(0.0) : direct_light(lights, clusters, shadows, fog, view, pixel, surface);
    vec3 passed = pass_through(world, hit, surface, sampled.factors, refracted);
    float alpha = sampled.factors.base_color.a, ior = sampled.factors.ior;
    if (is_boundary) set_volume_boundary(surface.bsdf, is_within ? 1.0 / ior : ior, ior);
    if (is_first_batch)
      own +=
          emitted_light(sampled, surface, emission_scale) + reflected_surroundings(pixel, surface, paths, is_nearest);
    own = finite_light(own) * alpha;
    is_nearest = false;
    vec3 refracted_share = vec3(0.0);
    if (is_boundary) {
      may_refract = refracted.is_bent = false;
      passed = vec3(1.0 - alpha);
      refracted_share = alpha * paths.refraction_weight;
    }
    bool splits = is_dispersive(sampled.factors);
    for (uint channel = 0u; channel < (splits ? 3u : 1u) && is_first_batch; ++channel) {
      vec3 share = through * refracted_share * (splits ? vec3(equal(uvec3(0u, 1u, 2u), uvec3(channel))) : vec3(1.0));
      if (share == vec3(0.0)) continue;
      PathEnd end = read_path_end(path_ends, place_of_path(view, pixel, REFRACTED_PATH + channel));
      sum += share * (end.light + end.remainder * mean_ambient(sky, indirect_light_at(pixel), surface.face_normal));
      transparency += sum_of(share) / 3.0 * end.transparency;
    }
    if (has_fog) {
      // The opaque light behind already has all of the haze, of which this layer hides only the part beyond it.
      FogRay ray = fog_ray(fog, view, pixel, hit.depth);
      own *= transmittance(fog, ray.origin, ray.direction, ray.metres);
      if (is_first_batch)
        own += max(1.0 - passed - refracted_share, 0.0) *
               inscattering_within(inscattering_at(fog, pixel, fog_ray(fog, view, pixel, depth_at(pixel)).metres),
                                   ray.metres);
    }
    if (sorted) {
      sum += through * own;
      through *= passed;
    } else {
      overflow_sum += own;
      overflow_cover += max(1.0 - passed, 1e-4);
      overflow_through *= min(passed, 1.0 - 1e-4);
    }
  }
  sum += through * overflow_sum * (1.0 - overflow_through) / overflow_cover;
  through *= overflow_through;

  if (!is_first_batch) {
    imageStore(light, pixel, imageLoad(light, pixel) + vec4(sum, 0.0));
    return;
  }
  vec4 behind = light_behind(pixel, refracted);
  imageStore(light, pixel,
             vec4(sum + through * behind.rgb, mix(1.0, behind.a, dot(through, vec3(1.0 / 3.0))) - transparency));
}
