#include "realtime/surfaces/labels.hpp"

#include "realtime/clusters/seen_lamps.hpp"
#include "realtime/raster/rasterizers.hpp"
#include "realtime/surfaces/records.h"
#include "realtime/view.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

struct Labels {
  gpu::ImageId depth, normal, id, albedo, meshlets, motion;

  void declare(gpu::Pass& pass) const {
    pass.write("depths", depth).write("normals", normal).write("ids", id);
    pass.write("albedos", albedo).write("meshlets", meshlets).write("motions", motion);
  }
};

Visibility add_nearest(gpu::FrameGraph& graph, const Job& job, const LabelledViews& views) {
  constexpr std::uint32_t draws = OPAQUE | TRANSLUCENT;
  graph.section("labels");
  if (!views.cameras.front().is_linear())
    return add_traced_visibility(graph, views.world, views.cameras, views.trees_at);
  if (views.cameras.size() > 1) return add_stacked_visibility(graph, views.world, views.cameras, draws);
  return add_visibility(graph, views.world, choose_rasterizer(graph.capabilities(), job.settings.rasterizer),
                        views.cameras.front(), draws, nullptr, "labels");
}

void add_lamp_labels(gpu::FrameGraph& graph, const LabelledViews& views, gpu::BufferId records, const Labels& labels) {
  const Projection& camera = views.cameras.front();
  const gpu::BufferId slots = views.lights.areas;
  const auto count = static_cast<std::uint32_t>(slots.bytes / sizeof(std::uint32_t));
  const bool has_tiles = count > few_area_lights && views.cameras.size() == 1 && camera.is_linear();
  const SeenLamps seen =
      has_tiles ? add_seen_lamps(graph, views.lights, make_view(camera)) : SeenLamps{slots, slots, slots, count};
  graph.compute(shaders::lamp_labels)
      .variant(0, !camera.is_linear(), has_tiles)
      .read(views.lights, seen, records)
      .write(labels)
      .constants(count)
      .cost(nanoseconds_per_lamp * (has_tiles ? few_area_lights : count))
      .cover(labels.id.size, labels.id.layers);
}

}  // namespace

bool is_label(std::string_view buffer) {
  constexpr std::array names{"depth", "normal", "id", "albedo", "motion", "meshlets", "position", "distance"};
  return std::ranges::count(names, buffer) > 0;
}

void add_labels(gpu::FrameGraph& graph, const Job& job, const LabelledViews& views, const KeepLabel& keep) {
  using gpu::Format;
  if (std::ranges::none_of(job.shot.buffers, is_label)) return;
  const Visibility nearest = add_nearest(graph, job, views);
  std::vector<LabelView> listed;
  for (std::size_t layer = 0; layer < views.cameras.size(); ++layer) {
    const Projection &now = views.cameras[layer], &before = views.before[layer];
    listed.push_back({make_view(now), make_view(before), lens_model_of(now), lens_model_of(before)});
  }
  const gpu::BufferId records = graph.upload(gpu::bytes_of(listed));
  const auto layers = static_cast<int>(listed.size());
  const bool has_distortion = !views.cameras.front().is_linear();
  const auto image = [&](Format format) {
    return graph.image({.format = format, .size = nearest.size, .layers = layers});
  };

  graph.section("labels");
  const Labels labels{image(Format::r32f),    image(Format::rgba32f), image(Format::r32u),
                      image(Format::rgba32f), image(Format::r32u),    image(Format::rg32f)};
  graph.compute(shaders::labels)
      .variant_at(decals_variant, views.world.decals.any)
      .variant(views.world.texture_pools, has_distortion)
      .on_demand(2, {labels.normal, labels.albedo, labels.meshlets, labels.motion})
      .read(views.world, nearest, records)
      .write(labels)
      .constants(views.world.frame)
      .cover(nearest.size, layers);
  if (views.lights.has_areas()) add_lamp_labels(graph, views, records, labels);

  gpu::ImageId position, distance;
  if (job.wants("position") || job.wants("distance")) {
    graph.compute(shaders::positions)
        .variant(0, has_distortion)
        .read(records)
        .read("depths", labels.depth)
        .read("ids", labels.id)
        .write("positions", position = image(Format::rgba32f))
        .write("distances", distance = image(Format::r32f))
        .cover(nearest.size, layers);
  }
  const auto offer = [&](const char* name, gpu::ImageId label, int channels) {
    if (job.wants(name)) keep(name, label, channels);
  };
  offer("depth", labels.depth, 1);
  offer("normal", labels.normal, 3);
  offer("id", labels.id, 1);
  offer("albedo", labels.albedo, 3);
  offer("motion", labels.motion, 2);
  offer("meshlets", labels.meshlets, 1);
  offer("position", position, 3);
  offer("distance", distance, 1);
}

gpu::ImageId add_opaque_depths(gpu::FrameGraph& graph, const World& world, const Visibility& visibility,
                               const View& drawn, vec2 jitter, Size size) {
  graph.section("labels");
  const gpu::ImageId depths = graph.image(gpu::Format::r32f, size);
  graph.compute(shaders::opaque_depths)
      .read(world, visibility)
      .write("depths", depths)
      .constants(drawn, jitter)
      .cover(depths);
  return depths;
}

}  // namespace rushlight::realtime
