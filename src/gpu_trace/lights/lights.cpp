#include "gpu_trace/lights/lights.hpp"

#include "gpu_scene/lights/records.h"

namespace rushlight::gpu_trace {

void Table::set(gpu::FrameGraph& graph, std::span<const std::byte> bytes) {
  buffer_ = bytes.empty() ? nullptr : graph.lasting_buffer(bytes.size());
  if (buffer_) graph.copy(graph.stage(bytes), graph.import(buffer_).part(0, bytes.size()));
}

void LightTables::update(gpu::FrameGraph& graph, const WorldCopy& world, const Job& job, trace::Lights::Points points) {
  const auto numbering = [&](MeshId mesh) { return std::span<const uvec4>(world.assets.meshes[mesh.index].triangles); };
  if (!lights_.update(job.scene, job.projection, job.settings, points, numbering, job.environment)) return;
  send_sources(graph, job.scene);
  send_glowing(graph);
  nodes_.set(graph, std::as_bytes(lights_.tree().nodes()));
  leaves_.set(graph, std::as_bytes(lights_.tree().leaves()));
  lamp_nodes_.set(graph, std::as_bytes(lights_.lamp_tree().nodes()));
}

void LightTables::send_sources(gpu::FrameGraph& graph, const SceneData& scene) {
  std::map<const LightPattern*, Patterns::Pattern> owners;
  scene.lights.for_each(
      [&](LightId, const LightRecord& record) { owners.emplace(record.world.pattern.get(), record.world.pattern); });
  std::vector<Lamp> sources;
  const auto add = [&](const trace::Emitter& light) {
    const auto place = static_cast<std::uint32_t>(sources.size());
    sources.push_back({static_cast<const LightSource&>(light), patterns_.use(graph, place, owners[light.pattern]),
                       far_point(light.position)});
  };
  for (first_glowing_ = 0;
       first_glowing_ < lights_.sampled_count() && !lights_.sampled(first_glowing_).is_glowing_object();
       ++first_glowing_)
    add(lights_.sampled(first_glowing_));
  for (const trace::Emitter& light : lights_.listed()) add(light);
  const auto count = static_cast<std::uint32_t>(sources.size());
  for (std::uint32_t unused = count; unused < source_count_; ++unused) patterns_.use(graph, unused, {});
  source_count_ = count;
  sources_.set(graph, gpu::bytes_of(sources));
}

void LightTables::send_glowing(gpu::FrameGraph& graph) {
  std::vector<uvec2> parts;
  std::vector<std::uint32_t> firsts;
  for (std::uint32_t light = first_glowing_; light < lights_.sampled_count(); ++light) {
    const trace::Emitter& emitter = lights_.sampled(light);
    const auto [object, triangle] = emitter.primitive;
    parts.emplace_back(object, emitter.kind == LIGHT_ELLIPSOID ? ABSENT : triangle);
    // The objects come in the order of their slots.
    if (triangle == 0) firsts.resize(object + 1, light);
  }
  glowing_.set(graph, gpu::bytes_of(parts));
  first_of_object_.set(graph, gpu::bytes_of(firsts));
}

FrameLights LightTables::in(gpu::FrameGraph& graph, const Job& job, dvec3 origin) {
  const auto count = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  const std::uint32_t lamps = count(lights_.lamps().size()), sampled = count(lights_.sampled_count());
  const std::uint32_t choices = sampled <= FEW_LIGHTS ? sampled : lights_.tree().nodes().empty() ? 0 : 1;
  return {{sources_.in(graph), glowing_.in(graph), first_of_object_.in(graph), nodes_.in(graph), leaves_.in(graph),
           lamp_nodes_.in(graph), patterns_.flush(graph)},
          {.tree_origin = lights_.tree().origin() - origin,
           .lamp_tree_origin = lights_.lamp_tree().origin() - origin,
           .lamp_count = lamps,
           .first_glowing = first_glowing_,
           .sampled_count = sampled,
           .listed_count = count(lights_.listed().size()),
           .choice_count = choices,
           .lamp_node_count = count(lights_.lamp_tree().nodes().size()),
           .emission_scale = job.settings.emission_scale},
          (lamps > 0 ? HAS_LAMPS : 0) | (source_count_ > lamps ? HAS_PUNCTUAL_LIGHTS : 0) |
              (job.scene.emissive_objects > 0 ? HAS_GLOWING_OBJECTS : 0)};
}

FrameSky SkyTables::in(gpu::FrameGraph& graph, const Environment& environment) {
  if (environment.map && environment.map != sent_) {
    sky_.update(environment);
    map_.set(graph, environment.map->bytes());
    irradiance_.set(graph, sky_.irradiance_map().bytes());
    row_shares_.set(graph, std::as_bytes(sky_.row_shares()));
    cell_shares_.set(graph, std::as_bytes(sky_.cell_shares()));
    sent_ = environment.map;
  }
  const auto sides = [](Size size) { return ivec2(size.width, size.height); };
  return {{map_.in(graph), irradiance_.in(graph), row_shares_.in(graph), cell_shares_.in(graph)},
          {.backdrop = environment.backdrop.value_or(vec4(0)),
           .has_backdrop = environment.backdrop.has_value(),
           .is_cut_out = environment.is_cut_out,
           .scale = environment.scale,
           .map_size = environment.map ? sides(environment.map->size()) : ivec2(0),
           .cells = sides(sky_.cells()),
           .irradiance_size = sides(sky_.irradiance_map().size()),
           .is_metered = environment.is_metered(),
           .discs = environment.discs()}};
}

}  // namespace rushlight::gpu_trace
