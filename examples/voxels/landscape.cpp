// All that the engine is told of the blocks. It finds their shadows, bounce light and reflections by itself.
#include "landscape.hpp"

#include <cstdio>
#include <utility>

#include <rushlight/error.hpp>

namespace voxels {
namespace {

constexpr const char* ripples = R"(
void surface(Point at, inout Surface s) {
  for (int wave = 0; wave < 5; ++wave) {
    float size = 2.3 * pow(0.68, wave), fade = 1.0 - smoothstep(0.25, 0.75, at.footprint / size);
    vec2 way = vec2(cos(2.4 * wave), sin(2.4 * wave));
    s.normal.xz += way * at.normal.y * 0.025 * fade * cos(6.28 / size * dot(way, at.position.xz) - 3.0 * at.time);
  }
})";

}  // namespace

Landscape::Landscape(Scene& scene, int reach) : scene_(scene), reach_(reach) {
  const TextureMap atlas{
      scene.add(Texture{.image = paint_atlas(), .filter = Filter::nearest, .tiles = {tiles_across, tiles_across}})};
  const Material rough{.base_color = {1, 1, 1}, .roughness = 0.9f, .specular = 0.2f, .base_color_map = atlas};
  Material leaves = rough;
  leaves.alpha_mode = AlphaMode::mask;
  leaves.double_sided = true;
  const auto clear = [&](float ior) {
    return Material{.base_color = {1, 1, 1},
                    .roughness = 0.03f,
                    .double_sided = true,
                    .ior = ior,
                    .transmission = 1,
                    .base_color_map = atlas};
  };
  const auto glowing = [&](Color luminance) {
    return Material{
        .roughness = 1, .emission = luminance, .specular = 0, .base_color_map = atlas, .emission_map = atlas};
  };
  Material water = clear(1.33f);
  try {
    water.shader = scene.add(MaterialShader{ripples});
  } catch (const Error& error) {  // The engine's compiler is optional.
    std::fprintf(stderr, "The water will be still: %s\n", error.what());
  }
  materials_ = {scene.add(rough),
                scene.add(leaves),
                scene.add(clear(1.5f)),
                scene.add(water),
                scene.add(glowing({8, 11, 6})),
                scene.add(glowing({1500, 3000, 30000}))};
}

void Landscape::add(Column column) {
  Shown& chunk = shown_[column];
  chunk.root = scene_.add(Object{.transform = {{1.0 * column[0] * chunk_side, 0, 1.0 * column[1] * chunk_side}}});
  for (int surface = 0; surface < surface_count; ++surface) {
    chunk.meshes[surface] = scene_.add(Mesh{});
    scene_.add(Object{.mesh = chunk.meshes[surface],
                      .material = materials_[surface],
                      .transform = {{0, surface == liquid ? -0.12 : 0, 0}},
                      .parent = chunk.root,
                      // A flame only glows. The light is its lamp's.
                      .cast_shadows = surface == flame ? CastShadows::disabled : CastShadows::static_caster});
  }
  remesh(column);
}

void Landscape::remesh(Column column) {
  Shown& chunk = shown_.at(column);
  ChunkShape shape = mesh_chunk(terrain, column);
  for (int surface = 0; surface < surface_count; ++surface) {
    const Mesh& old = scene_.get(chunk.meshes[surface]);
    Mesh& mesh = shape.meshes[surface];
    if (mesh.positions != old.positions || mesh.uvs != old.uvs) scene_.set(chunk.meshes[surface], std::move(mesh));
  }

  chunk.vents = std::move(shape.vents);
  std::erase_if(chunk.torches, [&](const auto& torch) {
    const bool is_gone = shape.torches.erase(torch.first) == 0;
    if (is_gone) scene_.remove(torch.second);
    return is_gone;
  });
  for (const Cell& cell : shape.torches) {
    chunk.torches[cell] = scene_.add(PointLight{.position = {cell[0] + 0.5, cell[1] + flame_height, cell[2] + 0.5},
                                                .intensity = 100,
                                                .color = {1, 0.62f, 0.3f},
                                                .range = 12,
                                                .radius = 0.06f,
                                                .parent = chunk.root});
  }
}

void Landscape::set(Cell cell, Block block) {
  const auto [x, y, z] = cell;
  if (y < 0 || y >= world_height) return;
  Chunk& chunk = terrain.chunk(column_of(cell));
  chunk.at(x, y, z) = block;
  chunk.is_edited = true;
  for (const int step : {-1, 1}) edited_.insert({column_of({x + step, y, z}), column_of({x, y, z + step})});
}

std::vector<Cell> Landscape::vents_near(Point player) const {
  std::vector<Cell> vents;
  for (const auto& [column, chunk] : shown_) {
    if (chunks_between(column, column_of(cell_at(player))) <= 1)
      vents.insert(vents.end(), chunk.vents.begin(), chunk.vents.end());
  }
  return vents;
}

void Landscape::follow(Point player, int most_added) {
  const Column middle = column_of(cell_at(player));
  std::erase_if(shown_, [&](const auto& entry) {
    if (chunks_between(entry.first, middle) <= reach_ + 1) return false;
    scene_.remove(entry.second.root);  // With its objects and lamps, which hang from it.
    for (const MeshId mesh : entry.second.meshes) scene_.remove(mesh);
    return true;
  });
  terrain.forget_beyond(middle, reach_ + 2);
  for (const Column& column : std::exchange(edited_, {})) {
    if (shown_.contains(column)) remesh(column);
  }
  for (int x = middle[0] - reach_; x <= middle[0] + reach_; ++x) {
    for (int z = middle[1] - reach_; z <= middle[1] + reach_; ++z) {
      if (!shown_.contains({x, z}) && most_added-- > 0) add({x, z});
    }
  }
}

}  // namespace voxels
