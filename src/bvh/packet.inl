// Rays from one origin, walked together (Wald, Boulos and Shirley 2007, "Ray Tracing Deformable Scenes Using Dynamic
// Bounding Volume Hierarchies"). Their frustum culls eight boxes or triangles at a time, and what is left is tested
// against a vector of rays at a time. traverse.cpp includes this once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace rushlight::bvh::HWY_NAMESPACE {

using Directions = float[3][Packet::size];

/// A packet in a tree's space.
struct Frustum {
  HWY_INLINE Frustum(vec3 from, const Directions& directions, float start) : origin(from), t_min(start) {
    slack = glm::abs(origin) * box_slack + least_slack;
    for (int axis = 0; axis < 3; ++axis) {
      for (int first = 0; first < Packet::size; first += lanes) {
        const Floats way = load(directions[axis] + first);
        hn::Store(splat(1) / hn::CopySignToAbs(hn::Max(hn::Abs(way), splat(least_direction)), way), floats,
                  inverses[axis] + first);
      }
      inverse_ranges[axis] = range_of(inverses[axis]);
      octant |= (inverses[axis][0] < 0) << axis;
    }
    kz = longest_axis({directions[0][0], directions[1][0], directions[2][0]});
  }

  /// Whether all rays run the same way along the first one's longest axis, and none nearly across it.
  HWY_INLINE bool is_narrow() const {
    const vec2 range = inverse_ranges[kz];
    return range.x > 0 ? range.y < 2 * range.x : range.y < 0 && range.x > 2 * range.y;
  }

  /// The slots whose boxes may hold a point of some ray up to `t_max`.
  HWY_INLINE unsigned cull(const Node& node, float t_max) const {
    unsigned entered = 0;
    for (int slot = 0; slot < node_width; slot += lanes) {
      Floats entry = splat(t_min), exit = splat(t_max);
      HWY_UNROLL(3)
      for (int axis = 0; axis < 3; ++axis) {
        const vec2 range = inverse_ranges[axis];
        const Floats low = load(node.planes[axis][0] + slot) - splat(origin[axis] + slack[axis]);
        const Floats high = load(node.planes[axis][1] + slot) - splat(origin[axis] - slack[axis]);
        if (range.x > 0) {
          entry = hn::Max(entry, low * splat(range.x));
          exit = hn::Min(exit, high * splat(range.y));
        } else if (range.y < 0) {
          entry = hn::Max(entry, high * splat(range.y));
          exit = hn::Min(exit, low * splat(range.x));
        }
      }
      entered |= bits_of(floats, entry <= exit) << slot;
    }
    return entered;
  }

  /// A box relative to the origin.
  struct Target {
    Floats low[3], high[3];
  };

  HWY_INLINE Target target(const Node& node, unsigned slot) const {
    Target box;
    HWY_UNROLL(3)
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = splat(node.planes[axis][0][slot] - (origin[axis] + slack[axis]));
      box.high[axis] = splat(node.planes[axis][1][slot] - (origin[axis] - slack[axis]));
    }
    return box;
  }

  /// Which of the vector of rays from `first` enter a box before their hits.
  HWY_INLINE unsigned entering(const Target& box, int first, const PacketHits& hits) const {
    Floats entry = splat(t_min), exit = load(hits.order + first);
    HWY_UNROLL(3)
    for (int axis = 0; axis < 3; ++axis) {
      const Floats low = box.low[axis] * load(inverses[axis] + first);
      const Floats high = box.high[axis] * load(inverses[axis] + first);
      entry = hn::Max(entry, hn::Min(low, high));
      exit = hn::Min(exit, hn::Max(low, high));
    }
    return bits_of(floats, entry <= exit);
  }

  alignas(32) Directions inverses;
  vec2 inverse_ranges[3];
  vec3 origin, slack;
  float t_min;
  unsigned octant = 0;
  int kz;
};

struct PacketSearch {
  /// A bit for each ray.
  using Rays = std::uint64_t;

  const SceneTree& scene;
  const Packet& packet;
  HitFilter& filter;
  PacketHits& hits;

  /// Calls `visit(leaf, rays)` with the rays that enter each leaf, near leaves first.
  template <class Visit>
  HWY_INLINE void walk(const Node* nodes, const Frustum& frustum, const Visit& visit) {
    struct Waiting {
      std::uint32_t node;
      std::uint16_t slot, first_ray;  ///< The rays before it missed an ancestor.
    } stack[stack_size];
    int count = 0;
    float t_max = range_of(hits.order).y;
    const auto open = [&](std::uint32_t index, int first_ray) HWY_ATTR {
      const unsigned entered = frustum.cull(nodes[index], t_max);
      HWY_UNROLL(8)
      for (const std::uint32_t order : nodes[index].order) {
        const auto slot = static_cast<std::uint16_t>(order >> 3 * frustum.octant & 7);
        stack[count] = {index, slot, static_cast<std::uint16_t>(first_ray)};
        count += entered >> slot & 1;
      }
    };
    open(0, 0);
    while (count > 0) {
      const Waiting next = stack[--count];
      const std::uint32_t child = nodes[next.node].children[next.slot];
      const Frustum::Target box = frustum.target(nodes[next.node], next.slot);
      int first = next.first_ray;
      if (child & leaf_bit) {
        Rays rays = 0;
        for (; first < Packet::size; first += lanes) rays |= Rays{frustum.entering(box, first, hits)} << first;
        if (rays == 0) continue;
        visit(child & ~leaf_bit, rays);
        t_max = range_of(hits.order).y;
      } else {
        while (first < Packet::size && frustum.entering(box, first, hits) == 0) first += lanes;
        if (first < Packet::size) open(child, first);
      }
    }
  }

  /// Offers one triangle's crossings to the vector of rays from `first`.
  HWY_INLINE void offer(const ShearedTriangles::Crossing& crossing, Mask found, Primitive primitive, int first) {
    if (scene.is_overlooked(primitive.object, packet.unseen_layers)) return;
    const Floats earlier = load(hits.order + first);
    const unsigned all_traits = scene.traits[primitive.object], traits = all_traits & packet.heeds;
    Floats order = crossing.t;
    if (packet.heeds & faces_clockwise) {
      order *= hn::IfThenElse(crossing.clockwise, splat(order_factor(all_traits, true)),
                              splat(order_factor(all_traits, false)));
    }
    found = hn::And(found, hn::And(crossing.t > splat(packet.t_min), order <= earlier));
    if (traits & hides_clockwise) found = hn::AndNot(crossing.clockwise, found);
    if (traits & hides_anticlockwise) found = hn::And(crossing.clockwise, found);
    if (HWY_UNLIKELY(traits & (has_holes | passes_light) || !hn::AllFalse(floats, hn::And(found, order == earlier)))) {
      return offer_one_by_one(crossing, found, primitive, first);
    }
    const auto found_words = hn::RebindMask(words, found);
    const auto keep = [&](Floats value, float* to)
                          HWY_ATTR { hn::Store(hn::IfThenElse(found, value, load(to)), floats, to); };
    const auto keep_word = [&](std::uint32_t value, std::uint32_t* to) HWY_ATTR {
      hn::Store(hn::IfThenElse(found_words, hn::Set(words, value), hn::Load(words, to)), words, to);
    };
    keep(crossing.t, hits.t + first);
    keep(order, hits.order + first);
    keep(crossing.second, hits.barycentrics[0] + first);
    keep(crossing.third, hits.barycentrics[1] + first);
    keep_word(primitive.object, hits.objects + first);
    keep_word(primitive.triangle, hits.triangles + first);
  }

  HWY_INLINE void offer_one_by_one(const ShearedTriangles::Crossing& crossing, Mask found, Primitive primitive,
                                   int first) {
    alignas(32) float t[lanes], second[lanes], third[lanes];
    hn::Store(crossing.t, floats, t);
    hn::Store(crossing.second, floats, second);
    hn::Store(crossing.third, floats, third);
    const unsigned clockwise = bits_of(floats, crossing.clockwise);
    one_by_one(Rays{bits_of(floats, found)} << first, [&](Search<Goal::nearest>& search, int index) HWY_ATTR {
      const int lane = index - first;
      search.offer(t[lane], primitive, {second[lane], third[lane]}, clockwise >> lane & 1);
    });
  }

  template <class Work>
  HWY_NOINLINE void one_by_one(Rays rays, const Work& work) {
    for (; rays != 0; rays &= rays - 1) {
      const int index = std::countr_zero(rays);
      const Ray ray = packet.ray(index);
      Hit hit = hits.get(index);
      Search<Goal::nearest> search{scene, ray, filter, hit};
      work(search, index);
      hits.set(index, hit);
    }
  }

  HWY_INLINE void search_tree(const TriangleTree& tree, const Frustum& frustum, const Directions& directions,
                              std::uint32_t object) {
    const int kz = frustum.kz, axes[3] = {(kz + 1) % 3, (kz + 2) % 3, kz};
    alignas(32) float shears[2][Packet::size];
    vec2 shear_ranges[2];
    for (int across = 0; across < 2; ++across) {
      for (int first = 0; first < Packet::size; first += lanes) {
        hn::Store(load(directions[axes[across]] + first) * load(frustum.inverses[kz] + first), floats,
                  shears[across] + first);
      }
      shear_ranges[across] = range_of(shears[across]);
    }
    walk(tree.nodes.data(), frustum, [&](std::uint32_t leaf, Rays rays) HWY_ATTR {
      const TriangleBlock& block = tree.blocks[leaf];
      alignas(32) float corners[3][3][leaf_width];
      for (int axis = 0; axis < 3; ++axis) {
        for (int corner = 0; corner < 3; ++corner) {
          for (int lane = 0; lane < leaf_width; lane += lanes) {
            const Floats relative = load(block.corners[axes[axis]][corner] + lane) - splat(frustum.origin[axes[axis]]);
            hn::Store(relative, floats, corners[axis][corner] + lane);
          }
        }
      }
      for (unsigned left = cull_triangles(corners, shear_ranges); left != 0; left &= left - 1) {
        const int lane = std::countr_zero(left);
        const Primitive primitive{object == no_index ? block.objects[lane] : object, block.triangles[lane]};
        const Floats x[3] = {splat(corners[0][0][lane]), splat(corners[0][1][lane]), splat(corners[0][2][lane])};
        const Floats y[3] = {splat(corners[1][0][lane]), splat(corners[1][1][lane]), splat(corners[1][2][lane])};
        const Floats z[3] = {splat(corners[2][0][lane]), splat(corners[2][1][lane]), splat(corners[2][2][lane])};
        const int end = std::bit_width(rays);
        for (int first = std::countr_zero(rays) & -lanes; first < end; first += lanes) {
          const ShearedTriangles triangle(x, y, z, load(shears[0] + first), load(shears[1] + first));
          const Mask inside = triangle.inside();
          if (hn::AllFalse(floats, inside)) continue;
          offer(triangle.crossing(z, load(frustum.inverses[kz] + first)), inside, primitive, first);
        }
      }
    });
  }

  /// The triangles that do not lie wholly to one side of every ray.
  static HWY_INLINE unsigned cull_triangles(const float (&corners)[3][3][leaf_width], const vec2 (&shear_ranges)[2]) {
    unsigned kept = 0;
    for (int lane = 0; lane < leaf_width; lane += lanes) {
      Mask straddles[2];
      HWY_UNROLL(2)
      for (int across = 0; across < 2; ++across) {
        Floats low[3], high[3];
        HWY_UNROLL(3)
        for (int corner = 0; corner < 3; ++corner) {
          const Floats side = load(corners[across][corner] + lane), depth = load(corners[2][corner] + lane);
          const Floats one = hn::NegMulAdd(splat(shear_ranges[across].x), depth, side);
          const Floats other = hn::NegMulAdd(splat(shear_ranges[across].y), depth, side);
          low[corner] = hn::Min(one, other);
          high[corner] = hn::Max(one, other);
        }
        straddles[across] = hn::And(hn::Min(hn::Min(low[0], low[1]), low[2]) <= hn::Zero(floats),
                                    hn::Max(hn::Max(high[0], high[1]), high[2]) >= hn::Zero(floats));
      }
      kept |= bits_of(floats, hn::And(straddles[0], straddles[1])) << lane;
    }
    return kept;
  }

  HWY_NOINLINE void search_instance(const Instance& instance, Rays rays) {
    // Setting a packet up costs about as much as tracing this many rays alone.
    constexpr int few_rays = 4;
    if (instance.tree != no_index && std::popcount(rays) > few_rays) {
      alignas(32) Directions turned;
      const mat3 to_local(instance.to_local);
      for (int axis = 0; axis < 3; ++axis) {
        for (int first = 0; first < Packet::size; first += lanes) {
          Floats sum = load(packet.directions[0] + first) * splat(to_local[0][axis]);
          sum = hn::MulAdd(load(packet.directions[1] + first), splat(to_local[1][axis]), sum);
          sum = hn::MulAdd(load(packet.directions[2] + first), splat(to_local[2][axis]), sum);
          hn::Store(sum, floats, turned[axis] + first);
        }
      }
      const Frustum frustum(instance.to_local * (packet.origin - instance.origin), turned, packet.t_min);
      if (frustum.is_narrow()) return search_tree(scene.trees[instance.tree], frustum, turned, instance.object);
    }
    one_by_one(rays, [&](Search<Goal::nearest>& search, int) HWY_ATTR { search.search_instance(instance); });
  }
};

void find_for_packet(const SceneTree& scene, const Packet& packet, HitFilter& filter, PacketHits& hits) {
  for (int index = 0; index < Packet::size; ++index) hits.set(index, {});
  if (scene.instances.empty()) return;
  PacketSearch search{scene, packet, filter, hits};
  constexpr PacketSearch::Rays all = ~PacketSearch::Rays{0};
  if (scene.instances.size() == 1) return search.search_instance(scene.instances[0], all);
  const Frustum frustum(packet.origin - scene.origin, packet.directions, packet.t_min);
  if (!frustum.is_narrow()) {
    return search.one_by_one(all, [](Search<Goal::nearest>& single, int) HWY_ATTR { single.search_scene(); });
  }
  search.walk(scene.nodes.data(), frustum, [&](std::uint32_t leaf, PacketSearch::Rays rays) HWY_ATTR {
    search.search_instance(scene.instances[leaf], rays);
  });
}

}  // namespace rushlight::bvh::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
