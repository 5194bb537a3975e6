#include "gpu_scene/billboards/billboards.hpp"

namespace rushlight::gpu_scene {

BillboardEye BillboardSets::eye_of(const Projection& camera, dvec3 origin) const {
  // An orthographic camera's eye is its near plane.
  const dvec3 forward = camera.orthographic ? camera.axes[2] : dvec3(0);
  return {far_point(origin),        camera.origin + forward * camera.near_plane - origin,
          -camera.body().linear[1], forward,
          camera.unseen_layers,     static_cast<std::uint32_t>(sets.bytes / sizeof(BillboardSet))};
}

BillboardSets BillboardsCopy::update(gpu::FrameGraph& graph, const SceneData& scene, Textures& textures) {
  resident_.resize(scene.billboards.capacity());
  scene.billboards.for_each_change(cursor_, [&](std::uint32_t slot, const BillboardsRecord* record) {
    Resident& resident = resident_[slot];
    if (record && record->values == resident.values) return;
    heap_.free(std::exchange(resident, {}).place);
    if (!record) return;
    resident = {record->values, heap_.allocate(record->values->floats.size())};
    heap_.write(graph, resident.place, gpu::bytes_of(record->values->floats));
  });
  if (scene.billboard_count == 0) return {};

  BillboardSets all;
  std::vector<BillboardSet> sets;
  scene.billboards.for_each([&](BillboardsId id, const BillboardsRecord& record) {
    using enum BillboardValues::Array;
    const Billboards& set = record.billboards;
    const BillboardValues& values = *record.values;
    if (values.count == 0) return;
    const auto place = [&](BillboardValues::Array array) {
      return values.of(array).empty() ? ABSENT : resident_[id.index].place.first + values.starts[array];
    };
    // The tiles of an atlas are its frames.
    const Size tiles = set.texture ? scene.textures[set.texture].texture.tiles : Size{1, 1};
    const uvec2 sheet = tiles == Size{1, 1} ? uvec2(set.columns, set.rows) : uvec2(tiles.width, tiles.height);
    sets.push_back(
        {all.count, far_point(values.origin), place(positions), place(sizes), place(colors), place(opacities),
         place(emissions), place(rotations), place(stretches), place(frames),
         set.texture ? textures.use(graph, scene, set.texture.index, Encoding::premultiplied_srgb) : TextureRef{},
         set.additive, set.size, to_glm(set.color), set.opacity, to_glm(set.emission), set.softness, sheet,
         set.layers});
    all.count += static_cast<std::uint32_t>(values.count);
    if (set.color != Color{} || !values.of(colors).empty()) all.lit_bounds.grow(values.bounds);
  });
  all.sets = graph.upload(gpu::bytes_of(sets));
  all.values = heap_.flush(graph);
  return all;
}

}  // namespace rushlight::gpu_scene
