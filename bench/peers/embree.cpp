// bench_embree MODEL [THREADS...]: builds and traces one model with our hierarchy and with Embree's, in turns, on the
// same rays. The camera looks along the model's longest side from inside it.
#include <algorithm>
#include <chrono>
#include <ctime>
#include <functional>

#include <tbb/global_control.h>
#include <tbb/parallel_reduce.h>

#include "core/files.hpp"
#include "core/random.hpp"
#include "optics/sampling.h"
#include "peers/embree_scene.hpp"
#include "rushlight/load.hpp"
#include "trace/camera/camera_rays.hpp"

namespace rushlight::peers {
namespace {

using bvh::Hit, bvh::Packet, bvh::Ray;

constexpr Size picture{1280, 720};
constexpr int rounds = 3;
/// As many as a tracer has in flight.
constexpr std::size_t batch = 128;

struct Rays {
  std::vector<Packet> primary;
  std::vector<Ray> diffuse;  ///< Cosine-weighted, from where the primary rays and the first diffuse rays hit.
  std::vector<Ray> shadow;   ///< From the same points, each to a random point in the middle of the model.
};

Rays make_rays(const SceneData& scene) {
  trace::World world;
  world.update(scene, 1, true);
  const Aabb box = scene.bounds();
  const dvec3 half = box.half_size(), middle = box.center() - dvec3(0, 0.55 * half.y, 0);
  const dvec3 along = half.x > half.z ? dvec3(0.55 * half.x, 0, 0) : dvec3(0, 0, 0.55 * half.z);
  const Projection projection = make_projection(
      scene, Camera::looking_at(to_point(middle + along), to_point(middle), Perspective{radians(60)}), picture);
  Random random(1);
  const auto draw = [&] { return random.between(0, 1); };
  NoFilter filter;
  Rays rays;
  for (int tile = 0; tile < picture.width * picture.height / Packet::size; ++tile) {
    Packet& packet = rays.primary.emplace_back(Packet{projection.origin});
    const ivec2 corner = ivec2(tile % (picture.width / 8), tile / (picture.width / 8)) * 8;
    for (int index = 0; index < Packet::size; ++index) {
      const vec3 way = projection.ray_through(dvec2(corner + ivec2(index % 8, index / 8)) + 0.5).direction;
      for (int axis = 0; axis < 3; ++axis) packet.directions[axis][index] = way[axis];
      Ray ray = packet.ray(index);
      for (int bounce = 0; bounce < 2 && index % 2 == 0; ++bounce) {
        const Hit hit = nearest_hit(world.tree(), ray, filter);
        if (!hit) break;
        const trace::Surface surface = surface_at(world, ray, hit);
        // Embree cannot skip the triangle that a ray leaves, so both start well clear of it.
        const dvec3 origin = surface.position + dvec3(surface.geometric_normal) * (1e-5 * glm::length(half));
        ray = {origin, optics::basis_around(surface.geometric_normal) * optics::sample_cosine({draw(), draw()})};
        rays.diffuse.push_back(ray);
        rays.shadow.push_back({origin, box.center() + half * (dvec3{draw(), draw(), draw()} - 0.5) - origin, 0, 1});
      }
    }
  }
  return rays;
}

/// The sum of `count(some of the items)`, in parallel.
template <class Item, class Count>
std::size_t count_over(const std::vector<Item>& items, std::size_t step, const Count& count) {
  const auto add = [&](const tbb::blocked_range<std::size_t>& steps, std::size_t sum) {
    for (std::size_t first = steps.begin() * step; first < steps.end() * step; first += step) {
      sum += count(std::span(items).subspan(first, std::min(step, items.size() - first)));
    }
    return sum;
  };
  return tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, (items.size() + step - 1) / step), std::size_t{0}, add,
                              std::plus());
}

/// It returns how many of its rays hit, as a check that both sides did the same work.
using Work = std::function<std::size_t()>;

/// One thread is timed by the processor time that it gets, which other programs disturb less.
double seconds_now() {
  if (tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism) == 1) {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Prints each side's best time of several. With no rays, it is a build.
void race(std::string_view name, std::size_t rays, const Work& ours, const Work& theirs) {
  double best[2] = {1e9, 1e9};
  std::size_t hits[2] = {};
  for (int round = 0; round < 2 * rounds; ++round) {
    const double start = seconds_now();
    hits[round % 2] = round % 2 == 0 ? ours() : theirs();
    best[round % 2] = std::min(best[round % 2], seconds_now() - start);
  }
  if (rays == 0)
    return fmt::print("  {:24}{:9.1f}{:9.1f} ms      {:6.2f}x its time\n", name, best[0] * 1e3, best[1] * 1e3,
                      best[0] / best[1]);
  const double millions = static_cast<double>(rays) / 1e6;
  fmt::print("  {:24}{:9.2f}{:9.2f} Mrays/s {:6.2f}x its speed; {} and {} hits\n", name, millions / best[0],
             millions / best[1], best[1] / best[0], hits[0], hits[1]);
}

void race_all(const SceneData& scene, const Rays& rays) {
  EmbreeScene embree(scene);
  trace::Geometry geometry;
  race(
      "build", 0, [&] { return (geometry = {}).update(scene, true), 0; }, [&] { return embree.build(), 0; });
  const bvh::SceneTree& tree = geometry.tree();
  NoFilter filter;

  const auto in_packets = [&](const auto& find) -> Work {
    return [&rays, find] {
      return count_over(rays.primary, 1, [&](std::span<const Packet> one) {
        bvh::PacketHits hits;
        find(one[0], hits);
        return Packet::size - std::ranges::count(hits.objects, bvh::no_index);
      });
    };
  };
  race("primary, packets", rays.primary.size() * Packet::size,
       in_packets([&](const Packet& packet, bvh::PacketHits& hits) { nearest_hits(tree, packet, filter, hits); }),
       in_packets([&](const Packet& packet, bvh::PacketHits& hits) { embree.nearest_hits(packet, hits); }));

  const auto singly = [](const std::vector<Ray>& all, const auto& hits) -> Work {
    return [&all, hits] {
      return count_over(all, batch, [&](std::span<const Ray> some) { return std::ranges::count_if(some, hits); });
    };
  };
  const Work their_diffuse = singly(rays.diffuse, [&](const Ray& ray) { return !!embree.nearest_hit(ray); });
  const Work their_shadow = singly(rays.shadow, [&](const Ray& ray) { return embree.is_blocked(ray); });
  const auto stream_diffuse = [&](std::span<const Ray> some) {
    Hit hits[batch];
    nearest_hits(tree, some, filter, hits);
    return std::ranges::count_if(hits, &Hit::operator bool);
  };
  const auto stream_shadow = [&](std::span<const Ray> some) {
    bool blocked[batch] = {};
    find_blocked(tree, some, filter, blocked);
    return std::ranges::count(blocked, true);
  };
  race(
      "diffuse, streams", rays.diffuse.size(), [&] { return count_over(rays.diffuse, batch, stream_diffuse); },
      their_diffuse);
  race(
      "shadow, streams", rays.shadow.size(), [&] { return count_over(rays.shadow, batch, stream_shadow); },
      their_shadow);
  race("diffuse, one at a time", rays.diffuse.size(),
       singly(rays.diffuse, [&](const Ray& ray) { return !!nearest_hit(tree, ray, filter); }), their_diffuse);
  race("shadow, one at a time", rays.shadow.size(),
       singly(rays.shadow, [&](const Ray& ray) { return is_blocked(tree, ray, filter); }), their_shadow);
}

}  // namespace
}  // namespace rushlight::peers

int main(int count, char** words) try {
  using namespace rushlight;
  if (count < 2) {
    fmt::print(stderr, "usage: bench_embree MODEL [THREADS...]\n");
    return 2;
  }
  const Scene scene = load_scene(path_from_utf8(words[1]));
  const peers::Rays rays = peers::make_rays(SceneData::of(scene));
  for (int index = 2; index < std::max(count, 3); ++index) {
    const int threads = index < count ? std::max(std::atoi(words[index]), 1) : 1;
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    fmt::print("{:26}{:>9}{:>9}\n", fmt::format("threads: {}", threads), "ours", "Embree");
    peers::race_all(SceneData::of(scene), rays);
  }
} catch (const rushlight::Error& error) {
  fmt::print(stderr, "bench_embree: {}\n", error.what());
  return 1;
}
