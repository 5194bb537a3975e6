// One ray against eight boxes or triangles at a time. traverse.cpp includes this once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace rushlight::trace::HWY_NAMESPACE {

enum class Goal { nearest, any };

/// A ray in a tree's space, as the slab test wants it.
struct Slabs {
  HWY_INLINE Slabs(vec3 origin, vec3 direction, float t_min) : start(as_ints(splat(t_min))) {
    constexpr hn::FixedTag<float, 4> four;
    alignas(16) const float origins[4] = {origin.x, origin.y, origin.z, 0};
    alignas(16) const float directions[4] = {direction.x, direction.y, direction.z, 1};
    const auto from = hn::Load(four, origins), way = hn::Load(four, directions);
    const auto inverses =
        hn::Set(four, 1) / hn::CopySignToAbs(hn::Max(hn::Abs(way), hn::Set(four, least_direction)), way);
    const auto slack =
        hn::CopySignToAbs(hn::MulAdd(hn::Abs(from), hn::Set(four, box_slack), hn::Set(four, least_slack)), way);
    alignas(16) float values[3][4];
    hn::Store(inverses, four, values[0]);
    hn::Store((from + slack) * inverses, four, values[1]);
    hn::Store((from - slack) * inverses, four, values[2]);
    octant = bits_of(four, inverses < hn::Zero(four));
    HWY_UNROLL(3)
    for (int axis = 0; axis < 3; ++axis) {
      inverse[axis] = splat(values[0][axis]);
      near_offset[axis] = splat(values[1][axis]);
      far_offset[axis] = splat(values[2][axis]);
      near_planes[axis] = (2 * axis + (octant >> axis & 1)) * node_width;
    }
  }

  struct Span {
    Ints entry, exit;
  };

  HWY_INLINE Span through(const Node& node, int first_slot, Ints end) const {
    const float* planes = reinterpret_cast<const float*>(&node) + first_slot;
    Ints entry[3], exit[3];
    HWY_UNROLL(3)
    for (int axis = 0; axis < 3; ++axis) {
      entry[axis] = as_ints(hn::MulSub(load(planes + near_planes[axis]), inverse[axis], near_offset[axis]));
      exit[axis] =
          as_ints(hn::MulSub(load(planes + (near_planes[axis] ^ node_width)), inverse[axis], far_offset[axis]));
    }
    return {hn::Max(hn::Max(entry[0], entry[1]), hn::Max(entry[2], start)),
            hn::Min(hn::Min(exit[0], exit[1]), hn::Min(exit[2], end))};
  }

  Floats inverse[3], near_offset[3], far_offset[3];
  Ints start;
  std::size_t near_planes[3];
  unsigned octant;
};

/// The state of one ray's search through both levels.
template <Goal goal>
struct Search {
  const SceneTree& scene;
  const Ray& ray;
  HitFilter& filter;
  Hit& hit;
  std::uint32_t steps = 0;

  /// Takes a hit that is in range, unless the ray passes it. Returns whether the search is over.
  HWY_INLINE bool offer(const Hit& candidate, bool clockwise) {
    if constexpr (goal == Goal::nearest) {
      if (candidate.t > hit.t || (candidate.t == hit.t && hit.primitive < candidate.primitive)) return false;
    }
    if (const unsigned traits = scene.traits[candidate.primitive.object] & ray.heeds; HWY_UNLIKELY(traits != 0)) {
      if (traits & (clockwise ? hides_clockwise : hides_anticlockwise)) return false;
      if (traits & (has_holes | passes_light) && !filter.stops(ray, candidate)) return false;
    }
    if constexpr (goal == Goal::nearest) hit = candidate;
    return goal == Goal::any;
  }

  /// Calls `visit(leaf)` for the leaves that the ray enters before `hit`, near ones first, until it returns true.
  template <class Visit>
  HWY_INLINE bool walk(const Node* nodes, vec3 origin, vec3 direction, const Visit& visit) {
    const Slabs slabs(origin, direction, ray.t_min);
    std::uint32_t waiting[stack_size];
    float entries[stack_size];
    std::size_t count = 0;
    std::uint32_t current = 0;
    Ints end = as_ints(splat(hit.t));
    while (true) {
      ++steps;
      if (current & leaf_bit) {
        if (visit(current & ~leaf_bit)) return true;
        if constexpr (goal == Goal::nearest) end = as_ints(splat(hit.t));
      } else {
        const Node& node = nodes[current];
#if HWY_MAX_BYTES >= 32
        const auto [entry, exit] = slabs.through(node, 0, end);
        const unsigned entered = bits_of(ints, entry > exit) ^ 0xff;
        if (entered != 0) {
          if ((entered & (entered - 1)) == 0) {
            current = node.children[std::countr_zero(entered)];
            continue;
          }
          const auto slots = hn::ShiftRightSame(hn::Load(words, node.order), 3 * slabs.octant) & hn::Set(words, 7);
          const auto order = hn::IndicesFromVec(ints, slots);
          const auto kept = hn::Not(hn::MaskFromVec(hn::TableLookupLanes(hn::VecFromMask(ints, entry > exit), order)));
          const auto picks = hn::IndicesFromVec(ints, hn::Compress(hn::BitCast(ints, slots), kept));
          const Ints children = hn::TableLookupLanes(hn::BitCast(ints, hn::Load(words, node.children)), picks);
          hn::StoreU(hn::BitCast(words, children), words, waiting + count);
          if constexpr (goal == Goal::nearest) {
            hn::StoreU(hn::BitCast(floats, hn::TableLookupLanes(entry, picks)), floats, entries + count);
          }
          count += std::popcount(entered) - 1;
          current = waiting[count];
          continue;
        }
#else
        alignas(32) float distances[node_width];
        unsigned missed = 0;
        for (int slot = 0; slot < node_width; slot += lanes) {
          const auto [entry, exit] = slabs.through(node, slot, end);
          hn::Store(hn::BitCast(floats, entry), floats, distances + slot);
          missed |= bits_of(ints, entry > exit) << slot;
        }
        for (int rank = 0; rank < node_width && missed != 0xff; ++rank) {
          const unsigned slot = node.order[rank] >> 3 * slabs.octant & 7;
          waiting[count] = node.children[slot];
          entries[count] = distances[slot];
          count += ~missed >> slot & 1;
        }
#endif
      }
      do {
        if (count == 0) return false;
        current = waiting[--count];
      } while (goal == Goal::nearest && entries[count] > hit.t);
    }
  }

  /// `object` is that of every triangle, or `no_index` where the blocks name their own.
  HWY_INLINE bool search_tree(const TriangleTree& tree, vec3 origin, vec3 direction, std::uint32_t object) {
    const int kz = longest_axis(direction), kx = kz == 2 ? 0 : kz + 1, ky = 3 - kz - kx;
    const float from[3] = {origin.x, origin.y, origin.z}, way[3] = {direction.x, direction.y, direction.z};
    const float inverse_z = 1 / way[kz];
    const float shear_x = way[kx] * inverse_z, shear_y = way[ky] * inverse_z;
    const TriangleBlock* blocks = tree.blocks.data();
    return walk(tree.nodes.data(), origin, direction, [&](std::uint32_t leaf) HWY_ATTR {
      const TriangleBlock& block = blocks[leaf];
      for (int first = 0; first < leaf_width; first += lanes) {
        Floats x[3], y[3], z[3];
        HWY_UNROLL(3)
        for (int corner = 0; corner < 3; ++corner) {
          x[corner] = load(block.corners[kx][corner] + first) - splat(from[kx]);
          y[corner] = load(block.corners[ky][corner] + first) - splat(from[ky]);
          z[corner] = load(block.corners[kz][corner] + first) - splat(from[kz]);
        }
        const ShearedTriangles triangles(x, y, z, splat(shear_x), splat(shear_y));
        const Mask inside = triangles.inside();
        if (hn::AllFalse(floats, inside)) continue;

        const ShearedTriangles::Crossing crossing = triangles.crossing(z, splat(inverse_z));
        const Mask in_range = hn::And(crossing.t > splat(ray.t_min), crossing.t <= splat(hit.t));
        alignas(32) float t[lanes], second[lanes], third[lanes];
        hn::Store(crossing.t, floats, t);
        hn::Store(crossing.second, floats, second);
        hn::Store(crossing.third, floats, third);
        const unsigned clockwise = bits_of(floats, crossing.clockwise);
        for (unsigned found = bits_of(floats, hn::And(inside, in_range)); found != 0; found &= found - 1) {
          const int lane = std::countr_zero(found);
          const Primitive primitive{object == no_index ? block.objects[first + lane] : object,
                                    block.triangles[first + lane]};
          if (primitive == ray.leaving) continue;
          if (offer({t[lane], primitive, {second[lane], third[lane]}}, clockwise >> lane & 1)) return true;
        }
      }
      return false;
    });
  }

  HWY_INLINE bool search_sphere(dvec3 origin, dvec3 direction, std::uint32_t object) {
    const std::optional<dvec2> crossings = cross_unit_sphere(origin, direction);
    for (int side = 0; side < 2 && crossings; ++side) {
      const auto t = static_cast<float>((*crossings)[side]);
      if (t > ray.t_min && t <= hit.t && offer({t, {object, 0}}, side == 1)) return true;
    }
    return false;
  }

  HWY_NOINLINE bool search_instance(const Instance& instance) {
    dvec3 origin = ray.origin - instance.origin;
    vec3 direction = ray.direction;
    if (instance.object != no_index) {
      origin = instance.to_local * origin;
      const dvec3 local_direction = instance.to_local * dvec3(direction);
      if (instance.tree == no_index) return search_sphere(origin, local_direction, instance.object);
      direction = local_direction;
    }
    return search_tree(scene.trees[instance.tree], origin, direction, instance.object);
  }

  HWY_INLINE bool search_scene() {
    if (scene.instances.size() <= 1) return !scene.instances.empty() && search_instance(scene.instances[0]);
    return walk(scene.nodes.data(), ray.origin - scene.origin, ray.direction,
                [&](std::uint32_t leaf) HWY_ATTR { return search_instance(scene.instances[leaf]); });
  }
};

std::uint32_t find_nearest(const SceneTree& scene, const Ray& ray, HitFilter& filter, Hit& hit) {
  hit.t = ray.t_max;
  Search<Goal::nearest> search{scene, ray, filter, hit};
  search.search_scene();
  return search.steps;
}

bool find_any(const SceneTree& scene, const Ray& ray, HitFilter& filter) {
  Hit hit{ray.t_max};
  return Search<Goal::any>{scene, ray, filter, hit}.search_scene();
}

}  // namespace rushlight::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
