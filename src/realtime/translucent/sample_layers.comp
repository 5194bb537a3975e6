#version 460
// Lights a pixel's layers with the traced lights, unshadowed, and resamples all that for a few shadow rays. Suns,
// the tile's listed lamps and the highlights of polished lobes are summed exactly. One more lamp stands for the rest.
#include "optics/color.h"
#include "optics/transport.h"
#include "realtime/environment/sun_response.glsl"
#include "realtime/fog/media.glsl"
#include "realtime/shading/sheets.glsl"
#include "realtime/surfaces/packed_surface.glsl"
#include "realtime/surfaces/ray_offsets.glsl"
#include "realtime/translucent/highlights.glsl"
#include "realtime/translucent/layer_samples.glsl"
#include "realtime/translucent/refraction.glsl"
#include "realtime/translucent/shown_layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  World world;
  Layers layers;
  Lights lights;
  LightTree tree;
  Fog fog;
  LightTilesIn tiles;
  ShadowRays list;
  QuadsOut samples;
  View view;
  LayerPass pass;
  uint refracts;  // By a path, which lights the layers behind.
};

VARIANT(2) bool has_area_lights = false;
VARIANT(3) bool has_fog = false;

// The albedo of the lobes that are not polished, over all layers, and the depth of the first. It guides the filter.
OUTPUT(rgba32f) writeonly image2D guide;

// A lamp that stands for many others shines on no sharper a lobe than this, or it would make a spark.
const float UNLISTED_ROUGHNESS = 0.5;

struct Reservoir {
  vec3 light;  // Over its weight.
  vec3 origin;
  vec4 way;
  uint entry;
  float total;
  float surest;  // The largest weight of a candidate that was itself found with no noise.
  float u;
  uint unseen_layers;
};

Reservoir reservoirs[RAYS_FOR_LAYERS];

// What one light gives to one layer.
struct Arrival {
  vec3 light;
  vec4 way;
  float preference;
  uint entry;
  bool is_exact;
  uint unseen_layers;
};

void offer(uint ray, Arrival arrival, vec3 origin) {
  float weight = luminance(arrival.light) * arrival.preference;
  if (arrival.is_exact) reservoirs[ray].surest = max(reservoirs[ray].surest, weight);
  if (!replaces(weight, reservoirs[ray].total, reservoirs[ray].u)) return;
  reservoirs[ray].light = arrival.light / weight;
  reservoirs[ray].origin = origin;
  reservoirs[ray].way = arrival.way;
  reservoirs[ray].unseen_layers = arrival.unseen_layers;
  reservoirs[ray].entry = arrival.entry;
}

// A layer that is being lit.
struct Receiver {
  Surface surface;
  vec3 share;       // Of its light, that gets to the eye.
  float clearance;  // See ray_offsets.glsl.
  float bulge;
  uint polished;
  uint rough;
};

Receiver make_receiver(Hit hit, Surface surface, vec3 share) {
  Receiver receiver = Receiver(surface, share, clearance_of(hit, view), bulge_of(world, hit, surface),
                               polished_lobes(surface.bsdf), 0u);
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    bool shows = lobe == LOBE_DIFFUSE ? lobe_tint(surface.bsdf, lobe, 0.0) != vec3(0.0)
                                      : shows_punctual_lights(surface.bsdf, lobe);
    receiver.rough |= uint(shows) << lobe & ~receiver.polished;
  }
  return receiver;
}

// On the side that the ray leaves by, so that the layer neither stops nor tints it.
vec3 origin_towards(Receiver receiver, vec3 direction) {
  Surface surface = receiver.surface;
  bool is_beyond = dot(surface.face_normal, surface.is_curved ? lit_side(surface, direction) : direction) < 0.0;
  float grazing = saturate(1.0 - dot(direction, surface.face_normal) / GRAZING_SINE);
  return surface.position +
         surface.face_normal * (is_beyond ? -receiver.clearance : receiver.clearance + receiver.bulge * grazing);
}

// A light as one layer sees it. Lobes integrate a shape, and take anything else for a point.
struct Source {
  uint kind;
  bool is_shape;
  vec3 light;  // cd/m² of a shape, else lux.
  vec3 direction;
  vec4 way;
  uint number;   // Of a sun, or the slot of a sphere or a rectangle.
  mat3 corners;  // Of a triangle, from the layer; else the first is the light's centre.
};

Source see_sun(Receiver receiver, uint number, vec2 u) {
  LightSource sun = lights.suns.at[number].source;
  return Source(LIGHT_SUN, false, sun.strength, -sun.direction,
                way_to_sun(sun, lit_side(receiver.surface, -sun.direction), u), number, mat3(0.0));
}

// The ray goes where the lobe looks. An opaque triangle that fills the lobe hides what lies further on.
Source see_mirrored_triangle(Receiver receiver, PickedEmitter picked, inout MirrorCone cone) {
  mat3 corners = emitter_corners(tree, picked.node);
  vec2 at = mirrored_point(cone, corners);
  mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
  vec3 normal = unit_or(cross(edges[0], edges[1]), cone.axis);
  vec4 way = way_to_glow(cone.origin, corners[0] + edges * at, normal);
  float height = dot(cone.origin - corners[0], normal);
  if (read_emitter_node(tree, picked.node).cos_reach == -1.0) height = abs(height);
  bool is_facing = height > receiver.clearance;
  bool fills_lobe =
      distance(way.xyz, cone.axis) < cone.alpha && length(cross(edges[0], edges[1])) > square(8.0 * cone.alpha * way.w);
  if (is_facing && fills_lobe && (find_triangle(world, picked.link).instance.flags & (MASKED | TRANSLUCENT)) == 0u)
    cone.reach = min(cone.reach, 1.1 * way.w);
  return Source(LIGHT_TRIANGLE, true, emitter_radiance(world, tree, picked.node, at) * float(is_facing), way.xyz, way,
                0u, corners - mat3(cone.origin, cone.origin, cone.origin));
}

Source see_lamp(Receiver receiver, PickedEmitter picked, vec2 u) {
  vec3 position = receiver.surface.position;
  EmitterSample sampled = sample_picked_emitter(world, lights, tree, picked, position, u);
  vec4 way = softened_way(vec4(sampled.direction, sampled.reach), lights, picked.kind, picked.link, position,
                          lit_side(receiver.surface, sampled.direction), u);
  Source source = Source(picked.kind, false, sampled.lux, sampled.direction, way, picked.link, mat3(0.0));
  if (has_area_lights && has_area(picked.kind) && picked.kind != LIGHT_TRIANGLE && sampled.lux != vec3(0.0)) {
    PlacedLamp lamp = lights.placed.at[picked.link];
    source.is_shape = true;
    source.corners[0] = lamp.position - position;
    source.light = lamp.strength * range_window(dot(source.corners[0], source.corners[0]), lamp.inverse_range_squared);
  }
  return source;
}

// What some of its lobes send to the eye.
vec3 reflected(Bsdf bsdf, uint lobes, Source source) {
  // Refraction already shows what has an area.
  if (has_area(source.kind)) lobes &= ~(1u << LOBE_TRANSMISSION);
  vec3 sum = vec3(0.0);
  for (; lobes != 0u; lobes &= lobes - 1u) {
    uint lobe = uint(findLSB(lobes));
    vec3 normal = lobe_normal(bsdf, lobe);
    float roughness = lobe_roughness(bsdf, lobe);
    if (!source.is_shape) {
      sum += evaluate_lobe(bsdf, lobe, source.direction).value *
             (source.kind == LIGHT_SUN ? sun_lobe_share(lights.suns.at[source.number], bsdf, lobe) : 1.0);
    } else {
      float share = 0.0;
      if (source.kind == LIGHT_TRIANGLE) {
        share = triangle_lobe_share(source.corners, normal, bsdf.to_eye, roughness);
      } else if (has_area_lights) {
        LightSource lamp = lights.lamps.at[source.number].source;
        share = diffuse_share(lamp, source.corners[0], normal);
        if (is_glossy_reflection(lobe) && share > 0.0)
          share = glossy_share(lamp, source.corners[0], normal, bsdf.to_eye, roughness);
      }
      sum += share * lobe_albedo(bsdf, lobe);
    }
  }
  return !source.is_shape && bsdf.base.transmission > 0.0 && max_component(sum) < FAINTEST_ON_GLASS
             ? vec3(0.0)
             : sum * source.light;
}

// One loop takes the suns, for each kind of lobe; the tile's lamps; and the mirrored ones. So each part is compiled
// once.
void light_layer(Receiver receiver, uint tile, vec3 random) {
  Bsdf bsdf = receiver.surface.bsdf;
  vec3 position = receiver.surface.position;
  uint sun_turns = 2u * lights.suns.count;
  uint listed = tiles.at[tile].listed;
  uint tile_turns = receiver.rough != 0u ? min(listed + 1u, tiles.at[tile].count) : 0u;
  MirrorCone cone = mirror_cone(tree, position, bsdf, receiver.polished);
  start_search(receiver.polished != 0u);
  for (uint turn = 0u; turn < sun_turns + tile_turns || search_depth > 0; ++turn) {
    bool is_highlight = turn < sun_turns ? turn % 2u == 1u : turn >= sun_turns + tile_turns;
    Arrival arrival = Arrival(receiver.share, vec4(0.0), 1.0, TILE_ENTRIES, true, 0u);
    Bsdf lit = bsdf;
    Source source;
    if (turn < sun_turns) {
      source = see_sun(receiver, turn / 2u, random.xy);
      arrival.unseen_layers = lights.suns.at[turn / 2u].source.unseen_layers;
    } else {
      PickedEmitter picked;
      if (is_highlight) {
        picked = next_mirrored(tree, cone);
      } else {
        float u = random.z;
        float probability = 1.0;
        arrival.entry = turn - sun_turns;
        if (arrival.entry == listed) {
          arrival.entry = pick_unlisted(tiles, tile, u, probability);
          lit.base.roughness = max(lit.base.roughness, UNLISTED_ROUGHNESS);
          lit.layers.clearcoat_roughness = max(lit.layers.clearcoat_roughness, UNLISTED_ROUGHNESS);
        }
        arrival.preference = tiles.at[tile].entries[arrival.entry].preference;
        picked = pick_emitter(tree, tiles.at[tile].entries[arrival.entry].node, position, receiver_normal(bsdf), u);
        picked.probability *= probability;
        arrival.is_exact = picked.probability == 1.0 && picked.kind != LIGHT_TRIANGLE;
      }
      if (!(picked.probability > 0.0)) continue;
      arrival.unseen_layers = unseen_by_emitter(lights, picked.kind, picked.link);
      if (is_highlight && picked.kind == LIGHT_TRIANGLE) {
        source = see_mirrored_triangle(receiver, picked, cone);
      } else {
        source = see_lamp(receiver, picked, random.xy);
      }
      arrival.light /= picked.probability;
      if (has_fog) arrival.light *= transmittance(fog, position, source.direction, source.way.w);
      if (is_highlight && !(source.is_shape && source.kind != LIGHT_TRIANGLE))
        arrival.light *= cone_window(cone, source.direction);
    }
    if (source.light == vec3(0.0) || overlooks(arrival.unseen_layers, receiver.surface.object_layers)) continue;
    arrival.light =
        finite_light(arrival.light * reflected(lit, is_highlight ? receiver.polished : receiver.rough, source));
    arrival.way = source.way;
    uint ray = is_highlight ? HIGHLIGHT_RAY : turn < sun_turns ? SUN_RAY : FIRST_LAMP_RAY;
    vec3 origin = origin_towards(receiver, source.direction);
    [[unroll]] for (uint other = 0u; other < RAYS_FOR_LAYERS; ++other) {
      if (min(other, FIRST_LAMP_RAY) == ray) offer(other, arrival, origin);
    }
  }
}

void main() {
  ivec2 pixel;
  if (!find_pixel(view, pass, pixel)) return;
  uint head = first_layer(layers, pixel);
  if (head == ABSENT) {
    if (pass.number == 0u) imageStore(guide, pixel, vec4(0.0));
    return;
  }
  uint seed = uint(pixel.y * 32768 + pixel.x) + 0x9e3779b9u * (view.tick * pass.count + pass.number);
  vec2 noise = fract(noise_at(view, pixel) + 0.01 * random_triple(seed).xy);
  float stratified = min(fract(noise.x + float(pass.number) / float(pass.count)), ONE_MINUS_EPSILON);
  const float lamp_rays = float(RAYS_FOR_LAYERS - FIRST_LAMP_RAY);
  [[unroll]] for (uint ray = 0u; ray < RAYS_FOR_LAYERS; ++ray) {
    float u = ray < FIRST_LAMP_RAY ? stratified : (float(ray - FIRST_LAMP_RAY) + stratified) / lamp_rays;
    reservoirs[ray] = Reservoir(vec3(0.0), vec3(0.0), vec4(0.0), TILE_ENTRIES, 0.0, 0.0, u, 0u);
  }
  vec3 random = fract(vec3(noise_at(view, pixel.yx + 13), noise.y) + float(pass.number) * vec3(0.25, 0.618034, 0.25));

  uint tile = tile_of(view, pixel);
  vec4 albedo = vec4(0.0);
  vec3 through = vec3(1.0);
  RefractedRay unused = RefractedRay(vec3(0.0), vec3(0.0), 0.0, true, 0.0);
  Layer last_in_order = BEFORE_ALL_LAYERS;
  float front_depth = NO_SURFACE;
  // Finding the next one takes a walk through them all. Those behind these are taken as they come.
  const int layers_in_order = 64;
  for (int count = 0; max_component(through) > 1e-3; ++count) {
    Layer layer = next_layer(layers, head, last_in_order, count >= layers_in_order);
    if (layer.depth == 0.0) break;
    if (count < layers_in_order) last_in_order = layer;
    if (count >= layers_in_order) head = layer.next;
    Hit hit = find_hit(world, view, layer.triangle_id, vec2(pixel) + 0.5);
    MaterialSample sampled = material_at(world, hit);
    Surface surface = resolve_surface(world, view, hit, sampled);
    bool is_boundary = refracts != 0u && count < SORTED_LAYERS && bounds_a_volume(world, hit, sampled);
    if (is_boundary && is_back_of(hit, surface)) break;
    if (!shows_as_layer(hit, sampled, surface, front_depth)) continue;
    vec3 share = through * sampled.factors.base_color.a;
    if (has_fog) {
      FogRay ray = fog_ray(fog, view, pixel, hit.depth);
      share *= transmittance(fog, ray.origin, ray.direction, ray.metres);
    }
    through *= is_boundary ? vec3(1.0 - sampled.factors.base_color.a)
                           : pass_through(world, hit, surface, sampled.factors, unused);
    Receiver receiver = make_receiver(hit, surface, share);
    if (receiver.rough != 0u)
      albedo = vec4(albedo.rgb + share * approximate_albedo(surface.bsdf.base),
                    albedo.rgb == vec3(0.0) ? hit.depth : albedo.a);
    light_layer(receiver, tile, random);
  }

  if (pass.number == 0u) imageStore(guide, pixel, albedo);
  [[unroll]] for (uint ray = 0u; ray < RAYS_FOR_LAYERS; ++ray) {
    Reservoir kept = reservoirs[ray];
    uint place = sample_index(view, pass, pixel, ray);
    vec3 light = finite_light(kept.light * kept.total / (ray < FIRST_LAMP_RAY ? 1.0 : lamp_rays));
    float noisiness = kept.total > 0.0 ? 1.0 - kept.surest / kept.total : 0.0;
    samples.at[place] = uvec4(floatBitsToUint(light), kept.entry | packHalf2x16(vec2(0.0, noisiness)));
    add_shadow_ray(list, place, kept.origin, kept.way.xyz, pass.has_shadows != 0u ? kept.way.w : 0.0,
                   kept.unseen_layers);
  }
}
