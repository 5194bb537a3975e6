#include "realtime/ray_cast/ray_cast.hpp"

#include "realtime/exposure/exposure.hpp"
#include "realtime/ray_cast/cast_view.hpp"
#include "realtime/shadow_rays/shadow_rays.hpp"
#include "realtime/shadows/light_split.hpp"
#include "realtime/surfaces/labels.hpp"
#include "scene/scene_data.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// A larger picture fills a GPU by itself.
constexpr std::int64_t most_cast_pixels = 1 << 20;
constexpr std::uint32_t most_sun_rays = 8, most_lamp_rays = 4;
constexpr std::uint32_t rounds_among_mirrors = 3, rounds_among_glass = 12;
// Of a path that finds no cell to end in.
constexpr std::uint32_t most_turns = 1;

std::uint32_t samples_for(const Job& job, bool has_noise) {
  // The filter has fewer neighbours to draw on in a small picture, where most pixels are near an edge.
  constexpr int most_small_pixels = 256 * 256;
  // All are in one submission. Past this many, the path tracer is the better use of the time.
  constexpr int most_samples = 64;
  if (job.shot.samples) return std::min(*job.shot.samples, most_samples);
  const Size size = job.projection.size;
  const std::uint32_t samples = has_noise && size.width * size.height <= most_small_pixels ? 8 : 4;
  if (!has_noise && job.settings.antialiasing != Antialiasing::taa) return 1;
  return job.settings.quality == Quality::low ? samples / 2 : samples;
}

bool has_rough_glass(const SceneData& scene) {
  bool found = false;
  scene.materials.for_each([&](MaterialId, const MaterialRecord& record) {
    found = found ||
            (record.objects > 0 && record.material.transmission > 0 && record.material.roughness >= ROUGHEST_POLISHED);
  });
  return found;
}

bool has_soft_suns(const Job& job, const Sky& sky) {
  const auto is_soft = [&](std::uint32_t slot) { return job.scene.lights.at(slot)->world.radius > WIDEST_SHARP_LIGHT; };
  return !sky.suns.empty() || std::ranges::any_of(job.scene.directional_lights, is_soft);
}

CastRules rules_for(const Job& job, const PathScene& scene, std::size_t views) {
  const SettingValues& settings = job.settings;
  const Size size = job.projection.size;
  const std::uint32_t ambient = settings.indirect                                  ? AMBIENT_PATHS
                                : settings.ambient_occlusion && scene.sky.shines() ? AMBIENT_OCCLUDED_SKY
                                                                                   : AMBIENT_SKY;
  // Suns have slots among the lamps too, which are empty.
  const bool has_lamps = job.scene.lights.size() > job.scene.directional_lights.size();
  const std::uint32_t candidates =
      has_lamps || scene.tree.has_triangles ? scene.rules.listed_lamps + scene.rules.walks : 0;
  const bool has_noise = ambient != AMBIENT_SKY || has_soft_suns(job, scene.sky) || candidates > 0 ||
                         (scene.world.has(TRANSLUCENT) && has_rough_glass(job.scene));
  return {.size = {size.width, size.height},
          .places = static_cast<std::uint32_t>(views * cast_pixels_of(size)),
          .samples = samples_for(job, has_noise),
          .rounds = scene.world.has(TRANSLUCENT)                        ? rounds_among_glass
                    : scene.world.has(POLISHED) && settings.reflections ? rounds_among_mirrors
                                                                        : 1,
          .sun_rays = sun_count(scene.lights),
          .lamp_rays = std::min(candidates, most_lamp_rays),
          .area_lights = static_cast<std::uint32_t>(scene.lights.areas.bytes / sizeof(std::uint32_t)),
          .ambient = ambient,
          .is_jittered = settings.antialiasing == Antialiasing::taa,
          .has_shadows = settings.shadows,
          .has_reflections = settings.reflections,
          .has_noise = has_noise,
          .has_unlit = scene.world.has(UNLIT)};
}

/// What all the samples of some views use.
struct Casting {
  gpu::BufferId views, sums, waiting;
  CastRules rules;
};

/// Returns the next round's rays.
gpu::BufferId add_round(gpu::FrameGraph& graph, const Bounces& bounces, const Casting& casting, gpu::BufferId rays) {
  const PathScene& scene = bounces.scene;
  const CastRules& rules = casting.rules;
  const std::size_t places = rules.places, shadow_count = places * shadow_rays_at_surface(rules);
  const std::size_t path_count = rules.ambient == AMBIENT_PATHS ? places : 0;
  const auto cover = [&](gpu::Pass& pass, double nanoseconds) {
    rules.round == 0 ? pass.cost(nanoseconds).cover(places) : cover_list(pass, rays, places, nanoseconds);
  };

  graph.section("seen rays");
  const gpu::BufferId hits = graph.buffer(places * sizeof(uvec4));
  cover(graph.compute(shaders::find_seen_hits)
            .variant(scene.world.texture_pools)
            .read(scene.world, scene.trees, casting.views)
            .write(rays, hits)
            .constants(scene.trees.tops, rules),
        nanoseconds_per_ray);

  graph.section("seen surfaces");
  const ShadowRays shadow_rays(graph, shadow_count);
  const PathList paths = make_path_list(graph, path_count);
  const gpu::BufferId offers = graph.buffer(shadow_count * sizeof(uvec2)),
                      weights = graph.buffer(path_count * sizeof(uvec4));
  const gpu::BufferId next = graph.work_list(rules.round + 1 < rules.rounds ? places : 0, SEEN_RAY_BYTES);
  // A software driver takes longer to compile a variant than it saves.
  const bool keeps_all = graph.capabilities().software;
  cover(graph.compute(shaders::shade_seen_hits)
            .variant(scene.world.texture_pools, scene.world.has(TRANSLUCENT), keeps_all || path_count > 0,
                     keeps_all || rules.lamp_rays > 0)
            .read(scene, scene.lights.areas, casting.views, rays, hits, scene.sky)
            .write(shadow_rays, offers, paths.starts, weights, next, casting.waiting, casting.sums)
            .constants(scene.rules, rules, scene.sky.factors),
        scene.nanoseconds_per_surface);

  graph.section("shadow rays");
  if (shadow_count > 0) add_shadow_tracing(graph, scene.world, scene.trees, shadow_rays);
  graph.section("indirect paths");
  if (path_count > 0) follow_rough_paths(graph, bounces, paths, most_turns);
  graph.section("seen light");
  cover(graph.compute(shaders::gather_seen_light)
            .read(rays, offers, shadow_rays.results, weights, paths.ends)
            .write(casting.sums)
            .constants(rules),
        nanoseconds_per_lamp);
  return next;
}

gpu::BufferId add_filter(gpu::FrameGraph& graph, const Casting& casting, int layers) {
  // Wider steps would blur what a small picture shows of the light's shape.
  constexpr int least_strides_in_side = 16, widest_stride = 16;
  graph.section("filter");
  const CastRules& rules = casting.rules;
  const std::size_t plane = rules.places * sizeof(uvec4);
  gpu::BufferId noisy = graph.buffer(plane);
  graph.compute(shaders::demodulate_sums).write(casting.sums, noisy).constants(rules).cover(rules.places);
  for (int stride = 1;
       stride <= 2 || stride <= std::min(std::min(rules.size.x, rules.size.y) / least_strides_in_side, widest_stride);
       stride *= 2) {
    const gpu::BufferId filtered = graph.buffer(plane);
    graph.compute(shaders::filter_noisy_light)
        .read(casting.sums.part(MAIN_POINT * plane, plane), noisy)
        .write(filtered)
        .constants(rules, stride)
        .cover(Size{rules.size.x, rules.size.y}, layers);
    noisy = filtered;
  }
  return noisy;
}

}  // namespace

std::size_t cast_pixels_of(Size size) {
  const Size tiles = divide_up(size, CAST_TILE);
  return std::size_t{CAST_TILE} * CAST_TILE * tiles.width * tiles.height;
}

bool suits_ray_casting(const Job& job) {
  const SettingValues& settings = job.settings;
  // Flow is found afterwards, from the labels.
  const auto is_made = [](const std::string& buffer) {
    return buffer == "picture" || buffer == "light" || is_label(buffer) || buffer == "flow" || buffer == "occlusion";
  };
  const bool has_air = settings.fog_density > 0 || job.scene.fogs.size() > 0 || settings.particle_count > 0;
  const bool has_plain_paths = settings.indirect_bounces == IndirectBounces::many && settings.reflections;
  const bool has_masks = job.projection.unseen_layers != 0 || job.scene.masked_lights > 0;
  return !has_masks && job.scene.decals.size() == 0 && job.scene.billboard_count == 0 &&
         std::int64_t{job.projection.size.width} * job.projection.size.height <= most_cast_pixels && !has_air &&
         !job.ground && !job.environment.is_cut_out && job.scene.camera_lights.empty() &&
         job.projection.aperture_radius == 0 && settings.antialiasing != Antialiasing::fxaa &&
         (!settings.indirect || has_plain_paths) && std::ranges::all_of(job.shot.buffers, is_made);
}

bool suits_ray_casting(const World& world, const Lights& lights) {
  return !world.has(BACKLIT | DISPERSIVE) && sun_count(lights) <= most_sun_rays &&
         lights.areas.bytes <= few_area_lights * sizeof(std::uint32_t);
}

CastLight add_cast_light(gpu::FrameGraph& graph, const Job& job, const Bounces& bounces,
                         std::span<const Projection> cameras) {
  graph.section("seen rays");
  std::vector<CastView> views;
  for (const Projection& camera : cameras) views.push_back(make_cast_view(job, camera));
  Casting casting{.views = graph.upload(gpu::bytes_of(views)), .rules = rules_for(job, bounces.scene, cameras.size())};
  CastRules& rules = casting.rules;
  casting.sums = graph.buffer(sizeof(vec4) * rules.places * (unlit_sum(rules) + rules.has_unlit));
  casting.waiting =
      graph.buffer(bounces.scene.world.has(TRANSLUCENT) ? std::size_t{SEEN_RAY_BYTES} * (rules.places + 1) : 0);
  graph.fill(casting.sums);
  for (rules.sample_index = 0; rules.sample_index < rules.samples; ++rules.sample_index) {
    gpu::BufferId rays = graph.work_list(rules.places, SEEN_RAY_BYTES);
    for (rules.round = 0; rules.round < rules.rounds; ++rules.round) rays = add_round(graph, bounces, casting, rays);
  }

  const auto layers = static_cast<int>(cameras.size());
  const gpu::BufferId filtered = rules.has_noise ? add_filter(graph, casting, layers) : graph.buffer(0);
  const gpu::ImageSpec spec{.format = gpu::Format::rgba32f, .size = job.projection.size, .layers = layers};
  const CastLight cast{graph.image(spec), rules.has_unlit ? graph.image(spec) : gpu::ImageId{},
                       make_histograms(graph, layers)};
  graph.compute(shaders::resolve_sums)
      .read(casting.sums, filtered)
      .write(cast.histograms)
      .write("light", cast.light)
      .write("unlit", cast.unlit ? cast.unlit : graph.image(spec.format, {1, 1}))
      .constants(rules, std::uint32_t{job.environment.is_metered()})
      .cover(spec.size, layers);
  return cast;
}

}  // namespace rushlight::realtime
