#include "gpu_trace/frame_scene.hpp"

#include "gpu_scene/fog/volumes.hpp"

namespace rushlight::gpu_trace {
namespace {

/// A ray takes some tens. This many still end well within a watchdog's time.
constexpr int most_ray_steps = 1 << 15;

CameraSetup camera_setup(const Projection& camera, dvec3 origin) {
  constexpr double endless = 1e30;
  // An orthographic camera's rays start on its near plane.
  const double first_depth = camera.orthographic ? camera.near_plane : 0;
  return {
      .origin = camera.origin + camera.axes[2] * first_depth - origin,
      .axes = camera.axes,
      .lens = lens_model_of(camera),
      .start = static_cast<float>(camera.near_plane - first_depth),
      .reach = static_cast<float>(std::min(camera.orthographic ? camera.far_plane - first_depth : endless, endless)),
      .first_depth = static_cast<float>(first_depth),
      .size = {camera.size.width, camera.size.height},
      .unseen_layers = camera.unseen_layers};
}

/// Appends the buffers of the volumes and of their faces.
FogSetup add_fog(gpu::FrameGraph& graph, const Job& job, dvec3 origin, std::vector<gpu::BufferId>& tables) {
  std::vector<Medium> volumes;
  std::vector<vec4> faces;
  for (const WorldFog* fog : fog_volumes_of(job)) volumes.push_back(pack_fog_volume(*fog, origin, faces));
  tables.insert(tables.end(), {graph.upload(gpu::bytes_of(volumes)), graph.upload(gpu::bytes_of(faces))});
  const SettingValues& settings = job.settings;
  return {.albedo = to_glm(settings.fog_albedo),
          .density = settings.fog_density,
          .anisotropy = settings.fog_anisotropy,
          .height = static_cast<float>(settings.fog_height - origin.y),
          .falloff = settings.fog_falloff,
          .eye = job.projection.origin - origin,
          .reach = settings.fog_distance,
          .volume_count = static_cast<std::uint32_t>(volumes.size())};
}

std::uint32_t features_of(const World& world) {
  const bool all_cast = world.ids_with(OPAQUE) == world.ids_with(STATIC_CASTER | DYNAMIC_CASTER);
  return (world.has(TRANSLUCENT) ? HAS_GLASS | HAS_DIMMED_SHADOWS : 0) | (all_cast ? 0 : HAS_DIMMED_SHADOWS) |
         (world.has(EXTRA_LAYERS) ? HAS_EXTRA_LAYERS : 0) | (world.has(SPHERE) ? HAS_SPHERES : 0) |
         (world.has(BLENDED) ? HAS_BLENDS : 0) | (world.has(RARE_LAYERS) ? HAS_RARE_LAYERS : 0) |
         (world.billboards.count > 0 ? HAS_BILLBOARDS : 0);
}

}  // namespace

gpu::Pass& FrameScene::shading(gpu::FrameGraph& graph, const gpu::Shader& shader) const {
  gpu::Pass& pass = graph.compute(shader).read(world).constants(setup).variant(world.texture_pools, features);
  pass.variant_at(rare_layers_variant, has(HAS_RARE_LAYERS));
  for (const gpu::BufferId table : tables) pass.read(table);
  return pass;
}

/// Floats are finest at the origin, so it is the point of the scene that is nearest to the eye.
dvec3 SceneCopy::choose_origin(const Job& job) {
  const bool moved = job.scene.objects.catch_up(object_cursor_), reshaped = job.scene.meshes.catch_up(mesh_cursor_);
  if (moved || reshaped) bounds_ = job.scene.bounds();
  return bounds_.empty() ? job.projection.origin : glm::clamp(job.projection.origin, bounds_.min, bounds_.max);
}

FrameScene SceneCopy::in(gpu::FrameGraph& graph, const Job& job, const trace::TraceOptions& options) {
  graph.section("scene");
  const dvec3 origin = choose_origin(job);
  FrameScene scene{.world = world_.update(graph, job.scene, cursor_, !job.elapsed_seconds),
                   .trees = rays_.trees(graph, world_, job.scene, origin)};
  scene.origin = origin;
  scene.trees.tops.most_steps = most_ray_steps;

  using Points = trace::Lights::Points;
  lights_.update(graph, world_, job, kind_ == RendererKind::whitted ? Points::listed : Points::sampled);
  const FrameLights lights = lights_.in(graph, job, origin);
  const FrameSky sky = sky_.in(graph, job.environment);
  scene.tables.assign(lights.buffers.begin(), lights.buffers.end());
  scene.tables.insert(scene.tables.end(), sky.buffers.begin(), sky.buffers.end());
  const FogSetup fog = add_fog(graph, job, origin, scene.tables);
  scene.setup = {.origin = far_point(origin),
                 .camera = camera_setup(job.projection, origin),
                 .lights = lights.setup,
                 .sky = sky.setup,
                 .fog = fog,
                 .billboards = billboards_.in(graph, job, scene.world.billboards, origin, scene.tables),
                 .seed = options.seed,
                 .samples = static_cast<std::uint32_t>(options.samples),
                 .bounces = options.bounces,
                 .two = 2};
  scene.features = features_of(scene.world) | lights.features |
                   (scene.world.has_masked_lights || job.projection.unseen_layers != 0 ? HAS_MASKS : 0) |
                   (job.environment.map ? HAS_SKY_MAP : 0) | (fog.density > 0 || fog.volume_count > 0 ? HAS_FOG : 0);
  // A software driver takes longer to compile a variant than to draw a small picture with any, and minutes to compile
  // fog along with all the rest.
  if (graph.capabilities().software)
    scene.features |= scene.has(HAS_FOG) ? HAS_PUNCTUAL_LIGHTS | HAS_LAMPS : EVERY_FEATURE - HAS_FOG;
  if (has_soft_edges(fog_volumes_of(job))) scene.features |= HAS_SOFT_FOG;
  return scene;
}

}  // namespace rushlight::gpu_trace
