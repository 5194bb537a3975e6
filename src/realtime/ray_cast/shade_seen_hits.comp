#version 460
// Lights each hit of a round. It lists a shadow ray for each light, one path for all the rough lobes, and the ray that
// goes on through glass or off a mirror. gather_seen_light.comp adds what the first two find.
#include "optics/subject.h"
#include "realtime/environment/sky.glsl"
#include "realtime/environment/sun_response.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/paths/pick_light.glsl"
#include "realtime/radiance_cache/cells.glsl"
#include "realtime/ray_cast/seen_point.glsl"
#include "realtime/shading/occluded_share.glsl"
#include "realtime/shadow_rays/shadow_rays.glsl"
#include "realtime/tile_lights/ways.glsl"

layout(local_size_x = 64) in;

VARIANT(2) bool may_have_paths = true;
VARIANT(3) bool may_have_lamps = true;

ARGUMENTS {
  PathScene scene;
  WordsIn area_slots;
  CastViewsIn views;
  QuadsIn rays;
  QuadsIn hits;
  ShadowRays shadow_rays;
  PairsOut offers;  // In the places of the shadow rays' results.
  WorkListOut starts;
  QuadsOut path_weights;  // See gather_seen_light.comp.
  WorkListOut next_rays;
  QuadsOut waiting_rays;  // By place.
  VectorsOut sums;
  PathRules path_rules;
  CastRules rules;
  SkyFactors sky;
};

#include "realtime/ray_cast/seen_ways.glsl"

// As far as screen-space occlusion looks, in heights of the picture.
const float OCCLUSION_REACH = 0.3;

SeenRay ray;
Sampler numbers;
Subject subject;
vec4 sharp = vec4(0.0);
vec3 noisy = vec3(0.0);

// A view's samples are one sequence in Z-order, which makes their error blue noise (Ahmed and Wonka 2020).
Sampler sampler_at(ivec3 texel) {
  uvec2 bits = uvec2(texel.xy);
  bits = (bits | bits << 8u) & 0x00ff00ffu;
  bits = (bits | bits << 4u) & 0x0f0f0f0fu;
  bits = (bits | bits << 2u) & 0x33333333u;
  bits = (bits | bits << 1u) & 0x55555555u;
  return make_sampler(views.at[texel.z].seed,
                      ((bits.x | bits.y << 1u) << findMSB(2u * rules.samples - 1u)) + rules.sample_index);
}

bool has(uint flag) {
  return (ray.flags & flag) != 0u;
}

void add_light(vec3 light) {
  light = finite_light(light);
  if (has(SEEN_BLURRED)) {
    noisy += light;
  } else {
    sharp.rgb += light;
  }
}

// Returns whether one hides what the ray has hit. As in other paths, only the camera's own ray ends at a lamp.
bool meets_lamp(float reach) {
  float nearest = reach * (1.0 + 1e-5);
  vec3 light = vec3(0.0);
  for (uint index = 0u; may_have_lamps && index < rules.area_lights; ++index) {
    uint slot = area_slots.at[index];
    PlacedLamp lamp = scene.lights.placed.at[slot];
    float t = intersect_area_light(scene.lights.lamps.at[slot].source, lamp.position - ray.origin, ray.direction).x;
    if (!(t > ray.passed_order && t < nearest)) continue;
    nearest = t;
    light = lamp.strength;
  }
  if (light == vec3(0.0)) return false;
  add_light(ray.throughput * light);
  if (has(SEEN_STRAIGHT)) subject = with_lamp(subject, light);
  return has(SEEN_STRAIGHT);
}

void escape() {
  vec4 found = vec4(glossy_sky(sky, ray.direction, sqrt(0.5 * ray.spread)), 1.0);
  if (has(SEEN_STRAIGHT) || (has(SEEN_FORWARD) && (sky.has_backdrop != 0u || !has(SEEN_BLURRED))))
    found = background(sky, ray.direction);
  add_light(ray.throughput * found.rgb);
  sharp.a -= sum_of(ray.throughput) / 3.0 * (1.0 - found.a);
  subject.background += luminance(subject.through * found.rgb);
  // As in with_background(), the meter then passes the pixel over.
  if (has(SEEN_BEHIND_GLASS) && subject.through != vec3(0.0)) subject.coverage = -float(rules.samples);
}

void offer_by_ray(uint slot, SeenPoint point, vec3 light, uint kind, vec4 way) {
  light = finite_light(light);
  if (light == vec3(0.0)) return;
  uint place = slot * rules.places + THREAD_INDEX;
  offers.at[place] = pack_light(kind == OFFERS_NOISY_LIGHT ? padded(light) : light, kind);
  vec3 origin = origin_towards(point, normalize(way.xyz), false);
  // It ends where it would have from the surface, and so never behind a light that lies in a wall.
  if (way.w > 0.0 && way.w < 1e30) way = vec4(way.xyz * way.w + point.surface.position - origin, 1.0);
  add_shadow_ray(shadow_rays, place, origin, way.xyz, min(way.w, 1e30), 0u);
}

void add_direct_light(SeenPoint point, vec3 weight) {
  Bsdf bsdf = point.surface.bsdf;
  vec3 position = point.surface.position, face_normal = point.surface.face_normal;
  // One loop, so that the lobes are compiled once.
  for (uint slot = 0u; slot < rules.sun_rays + rules.lamp_rays; ++slot) {
    // A lone sample aims at the middle of the light.
    vec2 u = rules.samples > 1u ? draw_square(numbers) : vec2(0.5);
    bool is_sun = !may_have_lamps || slot < rules.sun_rays, is_punctual = true, is_noisy;
    Sun sun;
    vec3 lux, to_light;
    vec4 way;
    if (is_sun) {
      sun = scene.lights.suns.at[slot];
      lux = sun.source.strength;
      to_light = -sun.source.direction;
      way = way_to_sun(sun.source, face_normal, u);
      is_noisy = sun.source.radius > WIDEST_SHARP_LIGHT;
    } else {
      Reservoir picked = pick_among(scene, path_rules, LAMPS_AND_EMITTERS, slot - rules.sun_rays, rules.lamp_rays,
                                    position, bsdf.normal, SEEN_BY_ALL, vec4(u, draw_square(numbers)));
      if (picked.total == 0.0) continue;
      to_light = picked.direction;
      lux = picked.lux / max(dot(bsdf.normal, to_light), 1e-6);
      uint kind = picked.slot == ABSENT ? LIGHT_SPHERE : scene.lights.placed.at[picked.slot].kind;
      is_punctual = !has_area(kind);
      way = softened_way(vec4(to_light, picked.reach), scene.lights, kind, picked.slot, position, face_normal, u);
      is_noisy = !is_punctual || path_rules.walks > 0u || path_rules.listed_lamps > rules.lamp_rays ||
                 scene.lights.lamps.at[picked.slot].source.radius > WIDEST_SHARP_LIGHT * picked.reach;
    }
    vec3 response = vec3(0.0);
    [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
      // A sharp lobe's own ray finds the lights that have an area.
      bool takes = is_punctual ? shows_punctual_lights(bsdf, lobe)
                               : is_among(point.rough_lobes, lobe) &&
                                     (lobe == LOBE_DIFFUSE || lobe_roughness(bsdf, lobe) >= ROUGHEST_POLISHED);
      if (takes && (has_translucent || lobe != LOBE_TRANSMISSION))
        response += evaluate_lobe(bsdf, lobe, to_light).value * (is_sun ? sun_lobe_share(sun, bsdf, lobe) : 1.0);
    }
    if (rules.has_shadows == 0u) way.w = 0.0;
    bool is_filtered = rules.has_noise != 0u && (is_noisy || has(SEEN_BLURRED));
    offer_by_ray(slot, point, weight * response * lux, is_filtered ? OFFERS_NOISY_LIGHT : OFFERS_SHARP_LIGHT, way);
  }
}

// One direction serves all rough lobes. `shares` is how often each is to choose it.
void start_rough_path(SeenPoint point, vec3 weight, LobeProbabilities shares) {
  Bsdf bsdf = point.surface.bsdf;
  float u = draw_line(numbers);
  uint picked = pick_lobe(shares, u);
  vec3 direction = sample_lobe_direction(bsdf, picked, draw_square(numbers));
  vec3 diffuse = vec3(0.0), glossy = vec3(0.0);
  float pdf = 0.0;
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (lobe == LOBE_TRANSMISSION || shares.of[lobe] == 0.0) continue;
    LobeValue found = evaluate_lobe(bsdf, lobe, direction);
    pdf += shares.of[lobe] * found.pdf;
    if (is_diffuse(lobe) || has(SEEN_BLURRED)) {
      diffuse += found.value;
    } else {
      glossy += found.value;
    }
  }
  if (direction == vec3(0.0) || !(pdf > 0.0)) return;
  diffuse = finite_light(diffuse * weight / pdf);
  glossy = finite_light(glossy * weight / pdf);
  if (dot(direction, point.surface.face_normal) < 0.0) direction = reflect(direction, point.surface.face_normal);
  vec3 from_sky = padded(diffuse) * glossy_sky(sky, direction, sky.path_roughness);
  // Diffuse rays tell a little of what a glossy lobe sees, and are all that there is where that is weak.
  float seeks_sky = luminance(glossy + 0.02 * diffuse);
  path_weights.at[THREAD_INDEX] =
      uvec4(pack_light(padded(diffuse + glossy), to_spare_bits(seeks_sky)), pack_light(finite_light(from_sky), 0u));
  float spread = is_diffuse(picked) ? DIFFUSE_SPREAD : min(2.0 * square(lobe_roughness(bsdf, picked)), DIFFUSE_SPREAD);
  start_path(starts, PathStart(origin_towards(point, direction, false), direction, spread,
                               LAST_GENERATION | PATH_LEAVES_SKY, ray.volume, THREAD_INDEX,
                               mix_bits(numbers.seed + mix_bits(numbers.reversed_index + rules.round))));
}

// What the filter is to know of a surface whose light is noisy.
void add_guides(SeenPoint point, vec3 albedo, float gloss) {
  float weight = luminance(albedo);
  if (!(weight > 0.0)) return;
  const float least_cosine = 0.8, most_height = 1.5;  // In widths of the pixel.
  vec4 sum = sums.at[SUM_ALBEDO * rules.places + ray.place];
  uvec4 main_point = QuadsOut(sums).at[MAIN_POINT * rules.places + ray.place];
  vec3 main_normal = unpack_direction(main_point.w);
  bool is_first = sum.rgb == vec3(0.0);
  bool is_other = !is_first && (dot(main_normal, point.surface.face_normal) < least_cosine ||
                                abs(dot(point.surface.position - uintBitsToFloat(main_point.xyz), main_normal)) >
                                    most_height * point.width);
  sums.at[SUM_ALBEDO * rules.places + ray.place] = sum + vec4(albedo, is_other ? weight : 0.0);
  add_to_sum(sums, rules, SUM_NORMAL, ray.place, weight * vec4(point.surface.bsdf.normal, gloss));
  if (is_first || (is_other && weight > sum.a)) {
    QuadsOut(sums).at[(is_first ? MAIN_POINT : OTHER_POINT) * rules.places + ray.place] =
        uvec4(floatBitsToUint(point.surface.position), pack_direction(point.surface.face_normal));
  }
}

void add_ambient_light(SeenPoint point, vec3 weight) {
  Bsdf bsdf = point.surface.bsdf;
  bool has_paths = may_have_paths && rules.ambient == AMBIENT_PATHS;
  float occlusion = has_paths ? 1.0 : point.surface.occlusion, gloss = 0.0;
  LobeProbabilities shares = no_lobes();
  vec3 albedo = vec3(0.0), from_sky = vec3(0.0);
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (lobe == LOBE_TRANSMISSION || !is_among(point.rough_lobes, lobe)) continue;
    vec3 own = lobe_albedo(bsdf, lobe);
    albedo += own;
    shares.of[lobe] = sum_of(own);
    float roughness = sharpest_roughness(bsdf, lobe);
    if (is_diffuse(lobe)) {
      if (!has_paths) from_sky += own * diffuse_sky(sky, lobe_normal(bsdf, lobe)) * occlusion;
    } else {
      gloss += shares.of[lobe] * square(1.0 - roughness);
      from_sky +=
          own * glossy_sky(sky, dominant_direction(bsdf, lobe), roughness) *
          (has_paths ? 1.0 : specular_occlusion(dot(lobe_normal(bsdf, lobe), bsdf.to_eye), roughness, occlusion));
    }
  }
  float total = sum_of(albedo);
  if (!(total > MIN_TOTAL_LOBE_WEIGHT)) return;
  from_sky = finite_light(weight * from_sky);
  if (rules.has_noise != 0u && !has(SEEN_BLURRED)) add_guides(point, weight * albedo, gloss / total);
  if (rules.ambient == AMBIENT_SKY || has(SEEN_BLURRED)) {
    if (!has_paths) add_light(from_sky);
  } else {
    add_to_sum(sums, rules, SUM_SKY, ray.place, vec4(from_sky, 0.0));
  }
  if (has_paths) {
    [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) shares.of[lobe] /= total;
    start_rough_path(point, weight, shares);
  } else if (rules.ambient == AMBIENT_OCCLUDED_SKY) {
    vec3 direction = basis_around(point.surface.face_normal) * sample_cosine(draw_square(numbers));
    offer_by_ray(rules.sun_rays + rules.lamp_rays, point, vec3(luminance(weight * albedo)), OFFERS_OPENNESS,
                 vec4(direction, OCCLUSION_REACH * float(rules.size.y) * point.width));
  }
}

// Returns the ray that goes on, which carries nothing if there is none.
SeenRay shade(uvec4 found, int layer) {
  SeenPoint point = seen_point(scene.world, rules, ray, found, path_rules.tops.origin, views.at[layer].axes[1],
                               path_rules.emission_scale);
  // Beer's law. A ray that leaves a volume that it never entered started inside it.
  uint volume = point.bounds_volume && point.is_back && ray.volume == ABSENT ? point.material : ray.volume;
  if (has_translucent && volume != ABSENT) {
    vec3 left = exp(-scene.world.materials.at[volume].factors.absorption *
                    max(uintBitsToFloat(found.y) - ray.passed_order, 0.0));
    ray.throughput *= left;
    subject.through *= left;
  }
  vec3 weight = ray.throughput * point.alpha;
  add_light(weight * point.emitted);
  if (point.is_unlit) {
    subject = with_unlit(subject, point.emitted, point.alpha);
  } else {
    subject = with_surface(subject, point.surface.bsdf, point.alpha, point.emitted, point.bounds_volume);
    add_ambient_light(point, weight);
    add_direct_light(point, weight);
  }
  SeenRay onward = ray;
  onward.throughput = vec3(0.0);
  if (rules.round + 1u == rules.rounds || (point.sharp_lobes == 0u && point.alpha == 1.0)) return onward;
  onward = choose_way(ray, point, found, vec4(draw_square(numbers), draw_square(numbers)));
  if (!has(SEEN_BLURRED) && (onward.flags & SEEN_BLURRED) != 0u) add_guides(point, onward.throughput, 0.0);
  return onward;
}

void main() {
  if (THREAD_INDEX >= rays_in_round(rules, rays)) return;
  for (uint slot = 0u; slot < shadow_rays_at_surface(rules); ++slot)
    offers.at[slot * rules.places + THREAD_INDEX] = uvec2(0u);
  if (may_have_paths && rules.ambient == AMBIENT_PATHS) path_weights.at[THREAD_INDEX] = uvec4(0u);
  ray = read_seen_ray(rays, THREAD_INDEX);
  if (has(SEEN_NOTHING)) return;
  ivec3 texel = texel_of(rules, ray.place);
  numbers = sampler_at(texel);
  start_vertex(numbers, rules.round);
  subject = no_subject();
  subject.through = has(SEEN_FORWARD) ? ray.throughput : vec3(0.0);
  subject.is_behind_glass = has(SEEN_BEHIND_GLASS);
  subject.is_displaced = has(SEEN_DISPLACED);
  sharp.a = float(rules.round == 0u);

  uvec4 found = hits.at[THREAD_INDEX];
  SeenRay onward = ray;
  onward.throughput = vec3(0.0);
  if (!meets_lamp(found.x >= UNFINISHED ? reach_of(ray, views, texel.z) : uintBitsToFloat(found.y))) {
    if (found.x == ABSENT) escape();
    if (found.x < UNFINISHED) onward = shade(found, texel.z);
  }
  send_on(onward);

  add_to_sum(sums, rules, SUM_SHARP, ray.place, sharp);
  add_to_sum(sums, rules, SUM_SUBJECT, ray.place,
             vec4(subject.coverage, subject.reflectance, subject.emitted, subject.background));
  if (has_translucent) add_to_sum(sums, rules, SUM_NOISY, ray.place, vec4(noisy, square(min(luminance(noisy), 1e18))));
  if (rules.has_unlit != 0u) add_to_sum(sums, rules, unlit_sum(rules), ray.place, subject.unlit);
}
