#include <algorithm>

#include "realtime/antialiasing/antialiasing.hpp"
#include "realtime/backlight/backlight.hpp"
#include "realtime/blur/light_pyramid.hpp"
#include "realtime/buffers.hpp"
#include "realtime/occlusion/occlusion.hpp"
#include "realtime/post_processing.hpp"
#include "realtime/raster/rasterizers.hpp"
#include "realtime/reflections/reflections.hpp"
#include "realtime/reflective_shadows/reflective_shadows.hpp"
#include "realtime/shadows/show.hpp"
#include "realtime/sun_rays/sun_rays.hpp"
#include "realtime/surfaces/labels.hpp"
#include "realtime/view.hpp"

namespace rushlight::realtime {
namespace {

struct Cameras {
  Projection last;  ///< The view's in its last frame, at the picture's size and with no jitter.
  Projection jittered;
  View now, before;  ///< Both with this frame's jitter, so that none shows as motion.
};

Cameras advance_view(const FrameContext& frame) {
  ViewState& view = frame.view;
  const Job& job = frame.job;
  const Projection& full = frame.full_job().projection;
  const Size drawn = job.projection.size;
  const bool is_resized = !view.last_projection || view.last_projection->size != full.size;
  frame.graph.start_view(view.history,
                         std::exchange(view.last_drawn_size, drawn) != drawn && !is_resized && !frame.is_still());
  view.cursor.is_in_hurry = !frame.is_still();
  if (frame.starts_afresh()) {
    view.tick = 0;
    view.last_projection.reset();
  }
  view.seconds = frame.is_still() ? job.scene.time : view.seconds + *job.elapsed_seconds;
  const std::uint32_t tick = view.tick++;
  const dvec2 jitter = frame.jitter();
  const Projection last = std::exchange(view.last_projection, full).value_or(full);
  const Projection jittered = shifted(job.projection, jitter);
  const float footprint = frame.has_taa() ? static_cast<float>(drawn.height) / static_cast<float>(full.size.height) : 1;
  return {last, jittered, make_view(jittered, frame.has_taa() ? tick : 0, footprint),
          make_view(shifted(resized(last, drawn), jitter))};
}

Shadows add_shadows(const FrameContext& frame, const World& world, Rasterizer rasterizer, ShadowUses uses) {
  ShadowCache& own = frame.view.shadows;
  const Job& job = frame.job;
  if (frame.group)
    return frame.group->update_shadows(frame.graph, world, job, rasterizer, uses, own, frame.outputs.stats);
  own.update(frame.graph, world, job, {&job.projection, 1}, rasterizer, uses, frame.starts_afresh(),
             frame.outputs.stats);
  return own.publish(frame.graph, job, 0);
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
        frame.view.gather.add(graph, {job, surfaces, *bounces, cache, frame.view.changes, sampled_tree, frame.round,
                                      frame.group ? &frame.group->cache : nullptr});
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

}  // namespace

void add_pinhole_frame(const FrameContext& frame) {
  const auto& [graph, sky_filter, world_state, view, job, round, outputs, group, lens, scale, unscaled_job] = frame;
  const SettingValues& settings = job.settings;
  const Rasterizer rasterizer = choose_rasterizer(graph.capabilities(), settings.rasterizer);
  const Cameras cameras = advance_view(frame);

  // The scene's changes.
  const World world = group ? group->update_world(graph, world_state.geometry, job.scene, view.cursor)
                            : world_state.geometry.update(graph, job.scene, view.cursor, frame.starts_afresh());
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
  if (world.has(TRANSLUCENT))
    layers = add_layers(graph, world, rasterizer, cameras.jittered, visibility, world_state.layer_room);
  const bool lights_the_air = world.has(TRANSLUCENT) || fog.any || settings.particle_count > 0;
  const bool has_glowing_triangles =
      job.scene.emissive_objects > 0 && world_state.light_tree.prepare(job, world_state.geometry);
  const ShadowUses uses{lights_the_air, has_glowing_triangles, sun_count(lights)};
  const Shadows shadows = add_shadows(frame, world, rasterizer, uses);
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
  if (settings.indirect || world.has(BACKLIT) || !world.billboards.lit_bounds.empty())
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

  std::optional<ReadyBillboards> billboards;
  if (world.billboards.count > 0) {
    billboards = add_billboard_setup(frame, world, surfaces, fog, inscattering, path_scene ? &*path_scene : nullptr,
                                     ambient.bounces);
  }
  if (bounces && group) {
    group->cache.visited.push_back(bounces->cache);
  } else if (bounces) {
    admit_visitors(graph, bounces->cache);
  }

  add_post_processing(frame, {world, visibility, surfaces, layers, fog, sky, settings}, direct, relighting, billboards);

  add_wanted_labels(frame, world, lights, cameras.last);
  const Projection& full = frame.full_job().projection;
  if (outputs.wants("depth.opaque"))
    outputs.offer("depth.opaque", add_opaque_depths(graph, world, visibility, cameras.now, frame.jitter(), full.size),
                  1);

  // Buffers that only show how the frame was made.
  if (outputs.wants("lights")) {
    const std::vector<Clusters> of_all = add_light_clusters(graph, job, lights, {}, surfaces, lights_the_air);
    outputs.offer("lights", add_lamp_counts(graph, of_all, surfaces), 1);
  }
  if (outputs.wants("rays")) outputs.offer("rays", add_ray_depths(graph, world, add_trees(frame), make_view(full)), 1);
  show_shadows(graph, job, shadows, split.clustered, surfaces, outputs);
  add_blank_buffers(graph, job.projection.size, outputs);
}

}  // namespace rushlight::realtime
