// The unshadowed light of one entry of a cut: exact for a lamp or a sun, and an estimate for a group of lights.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_UNSHADOWED_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_UNSHADOWED_GLSL

#include "optics/projected_solid_angle.h"
#include "realtime/environment/sun_response.glsl"
#include "realtime/sampled_light/block_lights.glsl"
#include "realtime/sampled_light/sample_points.glsl"
#include "realtime/shading/area_lights.glsl"

VARIANT(2) bool has_area_lights = false;

// Of a GGX lobe, widened by a light of some angular size, for each lux on the surface.
float widened_highlight(Bsdf bsdf, uint lobe, vec3 to_light, float sine) {
  vec3 normal = lobe_normal(bsdf, lobe);
  float alpha = min(length(vec2(ggx_alpha(lobe_roughness(bsdf, lobe)), 0.5 * sine)), 1.0);
  vec3 sum = to_light + bsdf.to_eye;
  float cosine_squared = square(dot(normal, sum)) / max(dot(sum, sum), 1e-12);
  float distribution = square(alpha / max(1.0 + cosine_squared * (alpha * alpha - 1.0), alpha * alpha)) / PI;
  // Hammon 2017, "PBR Diffuse Lighting for GGX+Smith Microsurfaces".
  vec2 cosines = max(vec2(dot(normal, bsdf.to_eye), dot(normal, to_light)), vec2(1e-3, 0.25 * sine + 1e-3));
  return distribution * 0.5 / mix(2.0 * cosines.x * cosines.y, cosines.x + cosines.y, alpha);
}

// For lux on the surface from a light of some angular size.
LobeLight wide_response(LitSurface surface, vec3 to_light, float sine) {
  // A matte surface still needs a guide for its neighbours to be carried by.
  float highlight = widened_highlight(surface.bsdf, LOBE_SPECULAR, to_light, sine);
  if (has_lobe(surface.bsdf, LOBE_CLEARCOAT))
    highlight = 0.5 * (highlight + widened_highlight(surface.bsdf, top_glossy_lobe(surface.bsdf), to_light, sine));
  if (has_sheen(surface.bsdf.layers)) highlight = 0.5 * (highlight + 1.0 / PI);
  return LobeLight(vec3(1.0 / PI), vec3(highlight));
}

// It is above 0 wherever any of the lights may reach.
LobeLight group_light(BlockLight group, LitSurface surface) {
  const float least_share = 0.03;
  vec3 to_box = group.middle - surface.position;
  vec3 gap = max(abs(to_box) - group.half_size, 0.0);
  float nearest_squared = dot(gap, gap);
  if (dot(to_box, surface.horizon) + dot(group.half_size, abs(surface.horizon)) <= 0.0 ||
      nearest_squared * group.inverse_range_squared >= 1.0)
    return LobeLight(0.0);
  vec3 offset = group.center - surface.position;
  float distance_squared = dot(offset, offset) + square(group.spread) + MIN_DISTANCE_SQUARED;
  float inverse_distance = inversesqrt(distance_squared);
  float sine = max(group.spread * inverse_distance, 1e-3);
  vec3 to_light = offset * inverse_distance;
  float cosine = dot(surface.bsdf.normal, to_light);
  cosine = max(cosine >= sine ? cosine : square(max(cosine + sine, 0.0)) / (4.0 * sine), least_share * sine);
  // As a mixture of points and of one-sided triangles, which have a lean of 2/3.
  float leaning = max(1.0 - 1.5 * length(group.lean), 0.0) + 6.0 * max(-dot(group.lean, to_light), 0.0);
  float window = max(range_window(distance_squared, group.inverse_range_squared),
                     least_share * range_window(nearest_squared, group.inverse_range_squared));
  float lux = (leaning + max(sine, least_share)) * window * cosine / distance_squared;
  return tinted(wide_response(surface, normalize_or(offset, surface.horizon), sine), group.strength * lux);
}

// The integral of the cosine over the part of a triangle that is above the horizon (Lambert 1760).
float triangle_projected_solid_angle(mat3 corners, vec3 normal) {
  vec3 heights = normal * corners;
  vec3 sets = vec3(0.0);
  vec3 rises = vec3(0.0);
  float sum = 0.0;
  [[unroll]] for (int side = 0; side < 3; ++side) {
    int next = (side + 1) % 3;
    vec3 from = corners[side];
    vec3 to = corners[next];
    if ((heights[side] > 0.0) != (heights[next] > 0.0)) {
      vec3 on_horizon = mix(from, to, heights[side] / (heights[side] - heights[next]));
      if (heights[side] > 0.0) sets = to = on_horizon;
      if (heights[next] > 0.0) rises = from = on_horizon;
    }
    if (max(heights[side], heights[next]) > 0.0) sum += edge_integral(from, to - from, normal);
  }
  return 0.5 * abs(sum + edge_integral(sets, rises - sets, normal));
}

// Its diffuse light is exact, if it glows evenly.
LobeLight triangle_light(LightTree tree, BlockLight triangle, LitSurface surface) {
  // A triangle that looks smaller than this is as good as a point, within half a percent.
  const float point_like_sine = 0.1;
  vec3 offset = triangle.center - surface.position;
  float inverse_distance = inversesqrt(max(dot(offset, offset), MIN_DISTANCE_SQUARED));
  vec3 to_light = offset * inverse_distance;
  float facing = -dot(triangle.lean, to_light);
  bool glows_both_ways = triangle.spread > 0.0;
  if (facing <= 0.0 && !glows_both_ways) return LobeLight(0.0);
  float radius = length(triangle.half_size);
  float sine = radius * inverse_distance;
  float cosine = dot(surface.bsdf.normal, to_light);
  if (cosine < -2.0 * sine) return LobeLight(0.0);
  float per_area = abs(facing) * cosine * square(inverse_distance);
  if (sine > point_like_sine || cosine < 2.0 * sine) {
    mat3 corners =
        (emitter_corners(tree, triangle.node) - outerProduct(surface.position, vec3(1.0))) * inverse_distance;
    float area = 0.5 * length(cross(corners[1] - corners[0], corners[2] - corners[0]));
    per_area =
        triangle_projected_solid_angle(corners, surface.bsdf.normal) * square(inverse_distance) / max(area, 1e-30);
  }
  LobeLight light = wide_response(surface, to_light, min(sine, 1.0));
  light[0] *= diffuse_transmittance(surface.bsdf,
                                    normalize_or(mix(to_light, surface.bsdf.normal, min(square(sine), 0.5)), to_light));
  // Its intensity head on is four times the mean, or twice if both sides have that.
  return tinted(light, triangle.strength * (per_area * (glows_both_ways ? 2.0 : 4.0)));
}

LobeLight area_light(Lights lights, BlockLight lamp, LitSurface surface) {
  vec3 offset = lamp.center - surface.position;
  float window = range_window(dot(offset, offset), lamp.inverse_range_squared);
  LightSource source = lights.lamps.at[lamp.link].source;
  if (window == 0.0 || overlooks(source.unseen_layers, surface.object_layers) ||
      (source.kind == LIGHT_RECTANGLE && dot(offset, source.direction) >= 0.0))
    return LobeLight(0.0);
  float diffuse = diffuse_share(source, offset, surface.bsdf.normal);
  if (diffuse == 0.0) return LobeLight(0.0);
  Bsdf white = surface.bsdf;
  float whole = max_component(white.base.base_color) * base_lobe_share(white, LOBE_DIFFUSE);
  if (whole > 0.0) diffuse *= max_component(lobe_albedo(white, LOBE_DIFFUSE)) / whole;
  return tinted(
      LobeLight(vec3(diffuse), glossy_area_response(source, offset, surface.bsdf) * surface.per_glossy_albedo),
      lamp.strength * window);
}

// Of a point or spot light, across its beam. Returns false if it gives none.
bool find_lamp_lux(Lights lights, uint slot, PlacedLamp lamp, LitSurface surface, out vec3 to_light, out vec3 lux) {
  vec3 offset = lamp.position - surface.position;
  float distance_squared = max(dot(offset, offset), MIN_DISTANCE_SQUARED);
  if (distance_squared * lamp.inverse_range_squared >= 1.0 || dot(offset, surface.horizon) <= 0.0) return false;
  to_light = offset * inversesqrt(distance_squared);
  lux = lamp.strength * distance_falloff(distance_squared, lamp.inverse_range_squared) *
        spot_filter(lights, slot, lamp.kind, -to_light);
  return lux != vec3(0.0) && !lamp_overlooks(lights, slot, surface.object_layers);
}

// Returns false, and may leave `light` undefined, if it gives none. `sun` is the number of one of its suns, if it has
// any.
bool find_unshadowed_light(Lights lights, LightTree tree, BlockLight entry, uint sun, LitSurface surface,
                           out LobeLight light) {
  vec3 to_light, lux;
  vec2 glossy_shares = vec2(1.0);
  if (entry.kind < LIGHT_SUN) {
    PlacedLamp lamp = PlacedLamp(entry.center, entry.inverse_range_squared, entry.strength, entry.kind);
    if (!find_lamp_lux(lights, entry.link, lamp, surface, to_light, lux)) return false;
  } else if (entry.kind == LIGHT_SUN) {
    Sun record = lights.suns.at[sun];
    to_light = -record.source.direction;
    if (dot(to_light, surface.horizon) <= 0.0 || overlooks(record.source.unseen_layers, surface.object_layers))
      return false;
    lux = record.source.strength;
    glossy_shares = vec2(sun_lobe_share(record, surface.bsdf, LOBE_SPECULAR),
                         sun_lobe_share(record, surface.bsdf, top_glossy_lobe(surface.bsdf)));
  } else {
    light = LobeLight(0.0);
    if (entry.kind == INNER_EMITTER_NODE) {
      light = group_light(entry, surface);
    } else if (entry.kind == LIGHT_TRIANGLE) {
      if (has_glowing_triangles) light = triangle_light(tree, entry, surface);
    } else if (has_area_lights) {
      light = area_light(lights, entry, surface);
    }
    // What is left to reflected rays. A group's own share is only a guess, so it keeps a little.
    const float least_share = 0.01;
    if (has_glowing_triangles)
      light[1] *= max(1.0 - reflected_highlight_share(surface.highlights, entry.inverse_luminance), least_share);
    return light[0] != vec3(0.0);
  }
  light = tinted(point_response(surface, to_light, glossy_shares), lux);
  return true;
}

#endif
