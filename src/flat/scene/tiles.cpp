// The scene's art: sheets, the tiles cut from them, and the cells that show those.
#include "core/checks.hpp"
#include "flat/scene/cell_layout.hpp"
#include "flat/scene/outline.hpp"
#include "flat/scene/scene_data.hpp"
#include "flat/scene/validation.hpp"

namespace rushlight::flat {
namespace {

bool is_opaque(const Texels& texels, Rect area) {
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) {
      if (texels.alpha(x, y) != 255) return false;
    }
  }
  return true;
}

int count_clear_rows(const Texels& texels, Rect area) {
  for (int y = 0; y < area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) {
      if (texels.alpha(x, area.y + y) >= half_opaque) return y;
    }
  }
  return area.height;
}

bool is_whole_rectangle(const std::vector<Segment>& sides, vec2 size) {
  const auto is_corner = [&](vec2 at) { return (at.x == 0 || at.x == size.x) && (at.y == 0 || at.y == size.y); };
  float area = 0;
  for (const Segment& side : sides) area += is_corner(side.from) ? cross(side.from, side.to) / 2 : NAN;
  return sides.size() == 4 && area == size.x * size.y;
}

/// How far a tile can reach out of its cell, in any flip.
float overhang(const TileRecord& record, Size cell_size, int turns) {
  const Tile& tile = record.tile;
  const vec2 beyond = glm::max(-record.extent.min, record.extent.max - record.size());
  const float side = std::max(record.size().x, record.size().y) + std::max(beyond.x, beyond.y);
  const float scale = std::max(tile.scale.x, tile.scale.y);
  const float excess = side * scale - static_cast<float>(std::min(cell_size.width, cell_size.height));
  const float swing = turns == 0 ? 0 : side * scale;
  return std::max({excess, beyond.x * scale, beyond.y * scale}) + swing + std::abs(tile.offset.x) +
         std::abs(tile.offset.y);
}

void check_cell_index(Size cell_size, int column, int row) {
  const double columns = std::floor(max_coordinate / cell_size.width),
               rows = std::floor(max_coordinate / cell_size.height);
  check_between("column", column, -columns, columns);
  check_between("row", row, -rows, rows);
}

/// Where it is drawn, which is on whole pixels.
vec2 grid_origin_of(const Layer& layer) {
  return glm::floor(to_glm(layer.offset) + 0.5f) + glm::floor(to_glm(layer.grid.origin) + 0.5f);
}

float bevel_of(const Sheet& sheet) {
  return sheet.normal.width() > 0 ? 0 : sheet.bevel;
}

/// What a tile takes from its sheet's texels, and adds to them.
void cut_out(TileRecord& record, SheetRecord& sheet, SceneData& scene) {
  if (sheet.bevel > 0) {
    make_normals(*sheet.texels, record.tile.area, sheet.bevel);
    scene.texels_identity = record.identity;
  }
  record.texels = sheet.texels.get();
  record.opaque = is_opaque(*record.texels, record.tile.area);
  record.clear_rows = count_clear_rows(*record.texels, record.tile.area);
}

}  // namespace

const std::vector<Segment>& TileRecord::alpha_outline() const {
  std::call_once(traced->once, [&] {
    if (texels) traced->sides = alpha_sides(*texels, tile.area);
  });
  return traced->sides;
}

const TileRecord& SceneData::shown(const TileRecord& tile, double seconds) const {
  if (tile.tile.animation.empty()) return tile;
  // Durations are floats: a time that is meant to lie on a step's start must not fall just short of it.
  constexpr double least_slack = 1e-6, float_rounding = 1e-7;
  seconds += least_slack + std::abs(seconds) * float_rounding;
  const double loop = tile.animation_seconds;
  double left = loop > 0 ? seconds - std::floor(seconds / loop) * loop : -1;
  for (const AnimationStep& step : tile.tile.animation) {
    if ((left -= step.seconds) < 0) return *tiles.at(step.tile.index);
  }
  return *tiles.at(tile.tile.animation.back().tile.index);
}

SheetId SceneData::reserve_sheet(Scene& scene, Size size) {
  return scene.data_->sheets.add({std::make_unique<Texels>(Texels{.size = size})});
}

void SceneData::fill_sheets(Scene& scene, const std::function<Sheet(SheetId)>& art_of) {
  SceneData& data = *scene.data_;
  for (const SheetId id : data.sheets.ids()) {
    SheetRecord& record = data.sheets.edit_quietly(id);
    if (!record.texels->color.empty()) continue;
    const Sheet sheet = art_of(id);
    if (sheet.color.width() == 0) continue;
    *record.texels = to_texels(sheet);
    record.bevel = bevel_of(sheet);
  }
  for (const TileId id : data.tiles.ids()) {
    TileRecord& record = data.tiles.edit_quietly(id);
    if (!record.tile.sheet || record.texels) continue;
    SheetRecord& sheet = data.sheets.edit_quietly(record.tile.sheet);
    if (!sheet.texels->color.empty()) cut_out(record, sheet, data);
  }
}

void SceneData::scale_layer(Scene& scene, LayerId layer, float scale) {
  check_above_zero("scale", scale);
  scene.data_->layers.edit_quietly(layer).scale = scale;
}

SheetId Scene::add(const Sheet& sheet) {
  validate(sheet);
  return data_->sheets.add({std::make_unique<Texels>(to_texels(sheet)), bevel_of(sheet)});
}

void Scene::remove(SheetId id) {
  if (const std::size_t users = data_->sheets[id].users) {
    fail(ErrorCode::in_use, "sheet {} is still used by {} tiles; remove them first", id.index, users);
  }
  data_->sheets.remove(id);
}

TileId Scene::add(Tile tile) {
  SheetRecord* sheet = tile.sheet ? &data_->sheets.edit_quietly(tile.sheet) : nullptr;
  const Size sheet_size = sheet ? sheet->texels->size : Size{Image::max_side, Image::max_side};
  if (sheet && tile.area == Rect{}) tile.area = {0, 0, sheet_size.width, sheet_size.height};
  validate(tile, sheet_size);
  for (const AnimationStep& step : tile.animation) data_->tiles.check(step.tile);

  TileRecord record{.tile = std::move(tile), .identity = next_generation()};
  record.extent = {vec2(0), record.size()};
  for (const Outline& shape : record.tile.shapes) append_sides(shape, record.shape_sides);
  for (const Segment& side : record.shape_sides) record.extent.grow(side.from);
  record.shape_is_whole = is_whole_rectangle(record.shape_sides, record.size());
  for (const AnimationStep& step : record.tile.animation) {
    TileRecord& shown = data_->tiles.edit_quietly(step.tile);
    ++shown.users;
    record.extent.grow(shown.size());
    record.animation_seconds += step.seconds;
  }
  if (sheet) {
    ++sheet->users;
    if (!sheet->texels->color.empty()) cut_out(record, *sheet, *data_);
  }
  return data_->tiles.add(std::move(record));
}

void Scene::remove(TileId id) {
  const TileRecord& record = data_->tiles[id];
  if (record.users > 0) {
    fail(ErrorCode::in_use, "tile {} is still used by {} cells, sprites or animations", id.index, record.users);
  }
  for (const AnimationStep& step : record.tile.animation) --data_->tiles.edit_quietly(step.tile).users;
  if (record.tile.sheet) --data_->sheets.edit_quietly(record.tile.sheet).users;
  data_->tiles.remove(id);
}

LayerId Scene::add(Layer layer) {
  validate(layer);
  return data_->layers.add({.layer = std::move(layer), .sequence = data_->next_sequence++});
}

void Scene::set(LayerId id, Layer layer) {
  validate(layer);
  LayerRecord& record = data_->layers.edit_quietly(id);
  if (layer.cell_size != record.layer.cell_size) {
    record.cells.for_each([&](PackedCell cell) {
      record.overhang =
          std::max(record.overhang, overhang(*data_->tiles.at(cell.tile()), layer.cell_size, cell.turns()));
    });
  }
  record.layer = std::move(layer);
}

void Scene::remove(LayerId id) {
  data_->layers[id].cells.for_each(
      [&](PackedCell cell) { --data_->tiles.edit_quietly(data_->tiles.id_at(cell.tile())).users; });
  for (const SpriteId sprite : sprites()) {
    if (get(sprite).layer == id) remove(sprite);
  }
  data_->layers.remove(id);
}

Cell Scene::cell(LayerId layer, int column, int row) const {
  const PackedCell cell = data_->layers[layer].cells.at(column, row);
  return cell ? Cell{data_->tiles.id_at(cell.tile()), cell.flip(), cell.turns()} : Cell{};
}

void Scene::set_cell(LayerId layer, int column, int row, Cell cell) {
  LayerRecord& record = data_->layers.edit_quietly(layer);
  const Size cell_size = record.layer.cell_size;
  check_cell_index(cell_size, column, row);
  check_between("turns", cell.turns, 0, 5);
  if (cell.tile) {
    TileRecord& tile = data_->tiles.edit_quietly(cell.tile);
    ++tile.users;
    record.overhang = std::max(record.overhang, overhang(tile, cell_size, cell.turns));
    record.has_shapes |= !tile.shape_sides.empty();
  }
  if (const PackedCell old = record.cells.at(column, row)) {
    --data_->tiles.edit_quietly(data_->tiles.id_at(old.tile())).users;
  }
  record.cells.set(column, row, PackedCell::of(cell));
}

CellIndex Scene::cell_at(LayerId layer, Vec2 position) const {
  const LayerRecord& record = data_->layers[layer];
  check_position("position", position);
  const ivec2 cell = CellLayout(record.layer).cell_at((to_glm(position) - grid_origin_of(record.layer)) / record.scale);
  return {cell.x, cell.y};
}

Vec2 Scene::cell_center(LayerId layer, int column, int row) const {
  const LayerRecord& record = data_->layers[layer];
  check_cell_index(record.layer.cell_size, column, row);
  const vec2 center = CellLayout(record.layer).center({column, row}) * record.scale + grid_origin_of(record.layer);
  return {center.x, center.y};
}

}  // namespace rushlight::flat
