#include "realtime/frame.hpp"

#include <algorithm>

#include "realtime/antialiasing/antialiasing.hpp"
#include "realtime/backdrop/backdrop.hpp"
#include "realtime/backlight/backlight.hpp"
#include "realtime/bloom/bloom.hpp"
#include "realtime/blur/light_pyramid.hpp"
#include "realtime/buffers.hpp"
#include "realtime/dust/dust.hpp"
#include "realtime/exposure/exposure.hpp"
#include "realtime/occlusion/occlusion.hpp"
#include "realtime/raster/rasterizers.hpp"
#include "realtime/reflections/reflections.hpp"
#include "realtime/reflective_shadows/reflective_shadows.hpp"
#include "realtime/shadows/show.hpp"
#include "realtime/sun_rays/sun_rays.hpp"
#include "realtime/tone_mapping/tone_mapping.hpp"
#include "realtime/view.hpp"

namespace rushlight::realtime {
namespace {

constexpr std::uint32_t jitter_cycle = 16;
struct Cameras {
  Projection last;  ///< The view's in its last frame, with no jitter.
  Projection jittered;
  View now, before;  ///< Both with this frame's jitter, so that none shows as motion.
};

Cameras advance_view(const FrameContext& frame) {
  ViewState& view = frame.view;
  const Job& job = frame.job;
  frame.graph.start_view(view.history);
  if (frame.starts_afresh()) {
    view.tick = 0;
    view.last_projection.reset();
  }
  view.seconds = frame.is_still() ? job.scene.time : view.seconds + *job.elapsed_seconds;
  const std::uint32_t tick = view.tick++;
  const dvec2 jitter = frame.has_taa() ? jitter_of(tick, frame.is_still() ? rounds_for(job) : jitter_cycle) : dvec2(0);
  const Projection last = std::exchange(view.last_projection, job.projection).value_or(job.projection);
  const Projection jittered = shifted(job.projection, jitter);
  return {last, jittered, make_view(jittered, frame.has_taa() ? tick : 0), make_view(shifted(last, jitter))};
}

Trees add_trees(const FrameContext& frame) {
  return frame.world.rays.trees(frame.graph, frame.world.geometry, frame.job.scene, frame.job.projection.origin);
}

std::optional<TracedLights> add_traced_lights(const FrameContext& frame, const World& world, const LightSplit& split,
                                              bool has_glowing_triangles) {
  if (!split.traces_lamps && !split.traces_suns && !has_glowing_triangles) return std::nullopt;
  const Job& job = frame.job;
  const LightTree tree = frame.world.light_tree.update(frame.graph, job, frame.world.geometry, split.traced);
  return TracedLights{world, split.traced, tree, job.settings.shadows ? std::optional(add_trees(frame)) : std::nullopt};
}

/// Sequences share one. A still starts from an empty one, which they take over unless they have their own.
RadianceCache& choose_radiance_cache(const FrameContext& frame) {
  std::shared_ptr<RadianceCache>& own = frame.view.radiance_cache;
  // Lights on the camera are in another place for each view.
  const bool shares = !frame.is_still() && frame.job.scene.camera_lights.empty();
  if (shares && !frame.world.radiance_cache.expired()) own = frame.world.radiance_cache.lock();
  if (!own || (!shares && own.use_count() > 1)) own = std::make_shared<RadianceCache>();
  if (frame.starts_afresh()) own->clear();
  if (shares) frame.world.radiance_cache = own;
  return *own;
}

/// The light of the sky and of other surfaces. It brings the cache of `bounces` up to date.
AmbientLighting add_ambient_lighting(const FrameContext& frame, const Surfaces& surfaces, const Sky& sky,
                                     const DirectLighting& direct, std::optional<Bounces>& bounces,
                                     std::span<const ReflectiveShadowMap> reflective_maps) {
  gpu::FrameGraph& graph = frame.graph;
  const Job& job = frame.job;
  AmbientLighting ambient{sky, graph.placeholder(gpu::Format::r32f), graph.placeholder(gpu::Format::rgba32f),
                          graph.placeholder(gpu::Format::rgba32u)};
  gpu::ImageId indirect_light;
  if (bounces) {
    RadianceCache* cache =
        job.settings.indirect_bounces == IndirectBounces::many ? &choose_radiance_cache(frame) : nullptr;
    const LightTree sampled_tree = direct.traced ? direct.traced->tree : empty_light_tree(graph);
    const GatheredLight gathered =
        frame.view.gather.add(graph, {job, surfaces, *bounces, cache, frame.view.changes, sampled_tree, frame.round});
    indirect_light = gathered.indirect_light;
    ambient.gathered_lobes = gathered.lobes;
    ambient.changes = gathered.changes;
    ambient.bounces = &*bounces;
    ambient.has_gathered_gloss = job.settings.reflections;
  }
  if (!reflective_maps.empty())
    indirect_light = add_patch_light(graph, reflective_maps, surfaces, job.settings.quality, indirect_light);
  if (indirect_light) frame.outputs.offer("indirect", ambient.indirect_light = indirect_light, 3);

  // Paths find the occlusion by themselves.
  const bool needs_occlusion = !bounces && (sky.shines() || indirect_light);
  if (job.settings.ambient_occlusion && (needs_occlusion || frame.outputs.wants("ao"))) {
    const gpu::ImageId occlusion = add_occlusion(graph, surfaces, job.settings);
    frame.outputs.offer("ao", occlusion, 1);
    if (needs_occlusion) ambient.occlusion = occlusion;
  }
  return ambient;
}

gpu::ImageId add_antialiasing(const FrameContext& frame, const Subjects& subjects, const char* name, gpu::ImageId light,
                              const Relighting& relighting, gpu::BufferId exposure) {
  gpu::FrameGraph& graph = frame.graph;
  if (frame.job.settings.antialiasing == Antialiasing::fxaa) return add_fxaa(graph, light, exposure);
  if (!frame.has_taa()) return light;
  if (!frame.is_still())
    return add_taa(graph, name, subjects.world, subjects.surfaces.motion, light, relighting, exposure);
  if (frame.outputs.is_last_round) keep_motion(graph, subjects.surfaces.motion);
  return add_accumulation(graph, name, light, frame.round);
}

/// From the frame's light to its picture.
void add_post_processing(const FrameContext& frame, const Subjects& subjects, const DirectLighting& direct,
                         const Relighting& relighting) {
  const auto& [graph, sky_filter, world_state, view, job, round, outputs] = frame;
  const gpu::BufferId exposure = outputs.is_last_round ? add_exposure(graph, subjects, job) : gpu::BufferId{};
  gpu::ImageId unlit = subjects.world.has(UNLIT) ? add_unlit_split(graph, subjects) : gpu::ImageId{};
  gpu::ImageId light = add_antialiasing(frame, subjects, "light", subjects.surfaces.light, relighting, exposure);
  if (unlit)
    unlit = add_antialiasing(frame, subjects, "unlit", unlit, {}, graph.upload(gpu::bytes_of(std::vector{1.0f})));
  if (!outputs.is_last_round) return;
  outputs.offer_exposure(exposure);
  if (job.settings.particle_count > 0) {
    const gpu::BufferId motes = add_motes(graph, job, subjects.surfaces, direct, exposure, view.seconds);
    if (outputs.wants("dust")) outputs.offer("dust", add_dust(graph, motes, exposure, {}, light.size), 4);
    light = add_dust(graph, motes, exposure, light, light.size);
  }
  std::optional<DeviceMattes> mattes;
  if (outputs.wants("picture") || outputs.wants("light"))
    mattes = add_backdrop(graph, job, subjects.world, subjects.sky, [&] { return add_trees(frame); });
  if (outputs.wants("light")) {
    const gpu::ImageId joined = unlit ? add_unlit_join(graph, light, unlit) : light;
    outputs.offer("light", mattes ? add_ground(graph, joined, *mattes) : joined, 4);
  }

  const gpu::ImageId bloom = job.settings.bloom ? add_bloom(graph, light) : gpu::ImageId{};
  if (bloom) outputs.offer("bloom", bloom, 4);
  outputs.offer("picture", add_tone_mapping(graph, light, unlit, bloom, exposure, mattes, job.settings), 4);
}

// Labels are unjittered, and of translucent surfaces too, so they have a visibility buffer of their own.
void add_wanted_labels(const FrameContext& frame, const World& world, const Lights& lights, Rasterizer rasterizer,
                       const Projection& last_camera) {
  Outputs& outputs = frame.outputs;
  constexpr std::array names{"depth", "normal", "id", "albedo", "motion", "meshlets"};
  if (std::ranges::none_of(names, [&](const char* name) { return outputs.wants(name); })) return;
  const Projection& camera = frame.job.projection;
  const Visibility nearest =
      add_visibility(frame.graph, world, rasterizer, camera, OPAQUE | TRANSLUCENT, nullptr, "labels");
  const LabelView view{make_view(camera), make_view(last_camera)};
  const Labels labels = add_labels(frame.graph, world, nearest, {&view, 1});
  add_lamp_labels(frame.graph, labels, lights, view);
  outputs.offer("depth", labels.depth, 1);
  outputs.offer("normal", labels.normal, 3);
  outputs.offer("id", labels.id, 1);
  outputs.offer("albedo", labels.albedo, 3);
  outputs.offer("motion", labels.motion, 2);
  outputs.offer("meshlets", labels.meshlets, 1);
}

}  // namespace

std::uint32_t rounds_for(const Job& job) {
  if (job.elapsed_seconds || job.settings.antialiasing != Antialiasing::taa) return 1;
  return jitter_cycle >> static_cast<int>(job.settings.quality);
}

void add_frame(const FrameContext& frame) {
  const auto& [graph, sky_filter, world_state, view, job, round, outputs] = frame;
  const SettingValues& settings = job.settings;
  const Rasterizer rasterizer = choose_rasterizer(graph.capabilities(), settings.rasterizer);
  const Cameras cameras = advance_view(frame);

  // The scene's changes.
  const World world = world_state.geometry.update(graph, job.scene, view.cursor, frame.starts_afresh());
  view.changes.update(world, job);
  const Sky sky = sky_filter.update(graph, job.environment, settings.shadows);
  const Lights lights = world_state.lights.update(graph, job, sky.suns);
  const Media fog = add_media(graph, job);

  // What the camera sees, and the lights that reach it.
  const Visibility visibility =
      add_visibility(graph, world, rasterizer, cameras.jittered, OPAQUE, frame.is_still() ? nullptr : &view.seen);
  const Surfaces surfaces =
      add_surfaces(graph, world, visibility, cameras.now, cameras.before, frame.has_taa(), settings.emission_scale);
  std::optional<Layers> layers;
  if (world.has(TRANSLUCENT)) layers = add_layers(graph, world, rasterizer, cameras.jittered, visibility);
  const bool lights_the_air = world.has(TRANSLUCENT) || fog.any || settings.particle_count > 0;
  const bool has_glowing_triangles =
      job.scene.emissive_objects > 0 && world_state.light_tree.prepare(job, world_state.geometry);
  const ShadowUses uses{lights_the_air, has_glowing_triangles, sun_count(lights)};
  const Shadows shadows =
      view.shadows.update(graph, world, job, rasterizer, uses, frame.starts_afresh(), outputs.stats);
  const LightSplit split = add_light_split(graph, job, lights, shadows);
  const DirectLighting direct{
      .lights = split.clustered,
      .batches = add_light_clusters(graph, job, split.clustered, split.clustered_slots, surfaces, lights_the_air),
      .shadows = shadows,
      .fog = fog,
      .traced = add_traced_lights(frame, world, split, has_glowing_triangles)};

  // Light from other surfaces.
  std::vector<ReflectiveShadowMap> reflective_maps;
  if (settings.indirect && settings.indirect_bounces == IndirectBounces::one)
    reflective_maps = add_reflective_shadow_maps(graph, world, rasterizer, job, lights);
  std::optional<PathScene> path_scene;
  if (settings.indirect || world.has(BACKLIT))
    path_scene.emplace(
        add_path_scene(graph, job, world_state.geometry, sky, fog, add_trees(frame), lights, world_state.light_tree));
  std::optional<Bounces> bounces;
  if (settings.indirect) {
    bounces.emplace(Bounces{*path_scene, no_radiance_cache(graph)});
    for (std::size_t index = 0; index < reflective_maps.size(); ++index)
      bounces->scene.rules.mapped[static_cast<int>(index)] = reflective_maps[index].slot;
  }
  std::optional<ReflectedRays> reflected;
  // With bounce light, rough lobes gather their reflections with that.
  if (settings.reflections && (!bounces || world.has(POLISHED) || outputs.wants("reflections"))) {
    std::optional<ReflectedEmitters> emitters;
    if (direct.traced && direct.traced->tree.has_triangles)
      emitters.emplace(
          ReflectedEmitters{world, bounces ? bounces->scene.trees : add_trees(frame), direct.traced->tree, visibility});
    reflected = add_reflected_rays(graph, surfaces, bounces ? &bounces->scene : nullptr,
                                   layers ? layers->heads : gpu::BufferId{}, emitters ? &*emitters : nullptr, settings);
  }
  const AmbientLighting ambient = add_ambient_lighting(frame, surfaces, sky, direct, bounces, reflective_maps);

  // Opaque surfaces.
  gpu::BufferId sun_rays;
  if (needs_sun_rays(shadows))
    sun_rays = add_sun_rays(graph, job, world, add_trees(frame), surfaces, split.clustered, shadows);
  add_direct_light(graph, surfaces, direct, sun_rays, sky);
  Relighting relighting;
  if (direct.traced)
    relighting = view.sampled_light.add(graph, {job, surfaces, *direct.traced, fog, sky, round, rounds_for(job)});
  relighting.bounce_changes = ambient.changes;
  relighting.follows_an_edit = view.changes.follow_a_relighting();
  if (world.has(BACKLIT)) add_backlight(graph, surfaces, *path_scene, settings.shadows);
  add_ambient_light(graph, surfaces, ambient);
  gpu::ImageId pyramid;
  if (reflected) {
    pyramid = add_light_pyramid(graph, surfaces.light);
    graph.section("reflected paths");
    if (bounces)
      follow_seen_paths(graph, *bounces, reflected->paths, {surfaces.view, surfaces.light, pyramid, surfaces.depths});
    outputs.offer("reflections", add_reflections(graph, surfaces, ambient, *reflected, pyramid, job), 4);
  }
  add_glowing_lamps(graph, surfaces, lights);

  // What lies in front of them.
  const Timeline timeline{frame.is_still(), frame.starts_afresh()};
  const Inscattering inscattering = add_fog(graph, surfaces, direct, ambient, settings, timeline);
  if (fog.any) outputs.offer("fog", inscattering.light, 4);
  if (layers) {
    if (outputs.wants("layers")) outputs.offer("layers", add_layer_counts(graph, *layers, job.projection.size), 1);
    if (!pyramid || fog.any || reflected->tree.has_triangles) pyramid = add_light_pyramid(graph, surfaces.light);
    add_translucent_light(graph, world, *layers, surfaces, direct, ambient, inscattering, pyramid, settings, timeline);
  }

  if (bounces) admit_visitors(graph, bounces->cache);

  add_post_processing(frame, {world, visibility, surfaces, layers, fog, sky, settings}, direct, relighting);

  // Buffers that only show how the frame was made.
  add_wanted_labels(frame, world, lights, rasterizer, cameras.last);
  if (outputs.wants("lights")) {
    const std::vector<Clusters> of_all = add_light_clusters(graph, job, lights, {}, surfaces, lights_the_air);
    outputs.offer("lights", add_lamp_counts(graph, of_all, surfaces), 1);
  }
  if (outputs.wants("rays"))
    outputs.offer("rays", add_ray_depths(graph, world, add_trees(frame), make_view(job.projection)), 1);
  show_shadows(graph, job, shadows, split.clustered, surfaces, outputs);
  add_blank_buffers(graph, job.projection.size, outputs);
}

}  // namespace rushlight::realtime
