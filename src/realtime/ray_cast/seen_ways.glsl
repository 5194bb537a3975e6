// Where a seen ray goes on from a surface. A pixel has one ray in a round, so of two ways the weaker waits until the
// stronger has ended. It follows the ARGUMENTS of shade_seen_hits.comp.

// A way that carries less is not worth its rays.
const float FAINTEST_WAY = 0.004;
// One that cannot wait is left to the other, unless it has this share of the two. Then either is taken by chance.
const float HEAVY_SHARE = 0.15;
// Rounds that are kept for a ray that waits.
const uint ROUNDS_FOR_BRANCH = 3u;

SeenRay scattered(SeenRay from, SeenPoint point, uint lobe, LobeSample onward) {
  SeenRay next = from;
  next.direction = normalize_or(onward.direction, from.direction);
  next.origin = origin_towards(point, next.direction, true);
  next.throughput *= point.alpha * finite_light(onward.weight);
  next.width = point.width;
  next.spread = min(from.spread + 2.0 * square(lobe_roughness(point.surface.bsdf, lobe)), DIFFUSE_SPREAD);
  next.flags &= ~SEEN_STRAIGHT;
  next.passed_id = ABSENT;
  next.passed_order = 0.0;
  return next;
}

SeenRay mirror_way(SeenRay from, SeenPoint point, vec2 u) {
  // A clearcoat and the layer under it share a ray.
  uint top = is_among(point.sharp_lobes, LOBE_CLEARCOAT) ? LOBE_CLEARCOAT : LOBE_SPECULAR;
  Bsdf bsdf = point.surface.bsdf;
  vec3 weight = vec3(0.0);
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (!is_glossy_reflection(lobe) || !is_among(point.sharp_lobes, lobe)) continue;
    vec3 own = lobe_color(bsdf, lobe, max(dot(bsdf.to_eye, lobe_normal(bsdf, lobe)), MIN_VIEW_COSINE));
    if (sum_of(own) > sum_of(weight)) top = lobe;
    weight += own;
  }
  LobeSample ray = LobeSample(sample_lobe_direction(bsdf, top, u), weight, 0.0);
  keep_to_side(ray, top, point.surface.face_normal);
  SeenRay next = scattered(from, point, top, ray);
  next.flags &= ~SEEN_FORWARD;
  return next;
}

// Through the glass, or through the part of a blended surface that is not there.
SeenRay forward_way(SeenRay from, SeenPoint point, uvec4 found, vec3 u) {
  SeenRay next = from;
  next.throughput *= 1.0 - point.alpha;
  next.passed_id = found.x;
  next.passed_order = uintBitsToFloat(found.z);
  if (!is_among(point.sharp_lobes, LOBE_TRANSMISSION)) return next;
  Bsdf bsdf = point.surface.bsdf;
  SeenRay bent =
      scattered(from, point, LOBE_TRANSMISSION, sample_lobe(bsdf, LOBE_TRANSMISSION, u.xy, point.surface.face_normal));
  if (point.bounds_volume) bent.volume = point.is_back ? ABSENT : point.material;
  bent.flags |= SEEN_BEHIND_GLASS | (point.bounds_volume || !is_smooth(bsdf, LOBE_TRANSMISSION) ? SEEN_DISPLACED : 0u) |
                (lobe_roughness(bsdf, LOBE_TRANSMISSION) >= ROUGHEST_POLISHED ? SEEN_BLURRED : 0u);
  vec3 both = next.throughput + bent.throughput;
  if (u.z * sum_of(both) < sum_of(bent.throughput)) next = bent;
  next.throughput = both;
  return next;
}

SeenRay choose_way(SeenRay from, SeenPoint point, uvec4 found, vec4 u) {
  SeenRay strong = mirror_way(from, point, u.xy);
  if (!has_translucent) return strong;
  SeenRay weak = forward_way(from, point, found, u.xyz);
  if (sum_of(weak.throughput) > sum_of(strong.throughput)) {
    SeenRay mirrored = strong;
    strong = weak;
    weak = mirrored;
  }
  vec3 both = strong.throughput + weak.throughput;
  if ((from.flags & SEEN_BRANCHED) == 0u && max_component(weak.throughput) > FAINTEST_WAY &&
      rules.round + ROUNDS_FOR_BRANCH + 2u < rules.rounds && (weak.flags & ~from.flags & SEEN_BLURRED) == 0u) {
    write_seen_ray(waiting_rays, from.place, weak);
    strong.flags |= SEEN_BRANCHED;
    return strong;
  }
  float share = sum_of(weak.throughput) / max(sum_of(both), 1e-30);
  if (share <= HEAVY_SHARE) {
    strong.throughput = both;
    return strong;
  }
  if (u.w < share) strong = weak;
  strong.throughput /= u.w < share ? share : 1.0 - share;
  return strong;
}

void send_on(SeenRay onward) {
  bool has_ended = max_component(onward.throughput) < FAINTEST_WAY;
  if (has_translucent && (onward.flags & SEEN_BRANCHED) != 0u &&
      (has_ended || rules.round + ROUNDS_FOR_BRANCH + 1u >= rules.rounds)) {
    onward = read_seen_ray(QuadsIn(waiting_rays), onward.place);
    has_ended = false;
  }
  if (!has_ended) write_seen_ray(QuadsOut(next_rays), reserve(next_rays, 1u, 64u), onward);
}
