#include <set>
#include <tuple>

#include "core/error.hpp"
#include "core/spelling.hpp"
#include "flat/scene/outline.hpp"
#include "flat/scene/scene_data.hpp"
#include "flat/scene/validation.hpp"

namespace rushlight::flat {
namespace {

void check_sprite(const SceneData& scene, const Sprite& sprite) {
  validate(sprite);
  scene.tiles.check(sprite.tile);
  if (sprite.layer) scene.layers.check(sprite.layer);
}

OccluderRecord to_record(Occluder occluder) {
  validate(occluder);
  OccluderRecord record{std::move(occluder)};
  append_sides(record.occluder.outline, record.sides);
  for (const Vec2 point : record.occluder.outline.points) record.extent.grow(to_glm(point));
  return record;
}

}  // namespace

Scene::Scene() : data_(std::make_unique<SceneData>()) {}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

SpriteId Scene::add(const Sprite& sprite) {
  check_sprite(*data_, sprite);
  ++data_->tiles.edit_quietly(sprite.tile).users;
  return data_->sprites.add({sprite, data_->next_sequence++});
}

void Scene::set(SpriteId id, const Sprite& sprite) {
  check_sprite(*data_, sprite);
  Sprite& stored = data_->sprites.edit_quietly(id).sprite;
  --data_->tiles.edit_quietly(stored.tile).users;
  ++data_->tiles.edit_quietly(sprite.tile).users;
  stored = sprite;
}

void Scene::remove(SpriteId id) {
  --data_->tiles.edit_quietly(get(id).tile).users;
  data_->sprites.remove(id);
}

LightId Scene::add(const Light& light) {
  validate(light);
  const LightId id = data_->lights.add(light);
  if (data_->look.ambient.automatic) data_->look.ambient = {};
  return id;
}

void Scene::set(LightId id, const Light& light) {
  validate(light);
  data_->lights.edit_quietly(id) = light;
}

void Scene::remove(LightId id) {
  data_->lights.remove(id);
}

OccluderId Scene::add(Occluder occluder) {
  return data_->occluders.add(to_record(std::move(occluder)));
}

void Scene::set(OccluderId id, Occluder occluder) {
  data_->occluders.edit_quietly(id) = to_record(std::move(occluder));
}

void Scene::remove(OccluderId id) {
  data_->occluders.remove(id);
}

const Look& Scene::look() const {
  return data_->look;
}

void Scene::set(Look look) {
  validate(look);
  look.ambient.automatic = look.ambient == Ambient::until_lit();
  if (look.ambient.automatic && data_->lights.size() > 0) look.ambient = {};
  data_->look = std::move(look);
}

const Tile& Scene::get(TileId id) const {
  return data_->tiles[id].tile;
}

const Layer& Scene::get(LayerId id) const {
  return data_->layers[id].layer;
}

const Sprite& Scene::get(SpriteId id) const {
  return data_->sprites[id].sprite;
}

const Light& Scene::get(LightId id) const {
  return data_->lights[id];
}

const Occluder& Scene::get(OccluderId id) const {
  return data_->occluders[id].occluder;
}

std::vector<SheetId> Scene::sheets() const {
  return data_->sheets.ids();
}

std::vector<TileId> Scene::tiles() const {
  return data_->tiles.ids();
}

std::vector<SpriteId> Scene::sprites() const {
  return data_->sprites.ids();
}

std::vector<LightId> Scene::lights() const {
  return data_->lights.ids();
}

std::vector<OccluderId> Scene::occluders() const {
  return data_->occluders.ids();
}

std::vector<LayerId> Scene::layers() const {
  std::vector<LayerId> ids = data_->layers.ids();
  std::ranges::sort(ids, {}, [&](LayerId id) { return std::tuple(get(id).order, data_->layers[id].sequence); });
  return ids;
}

LayerId Scene::find_layer(std::string_view name) const {
  LayerId found;
  std::set<std::string> known;
  data_->layers.for_each([&](LayerId id, const LayerRecord& record) {
    const Layer& layer = record.layer;
    const std::string path = layer.level.empty() ? layer.name : layer.level + "/" + layer.name;
    known.insert(name.find('/') == name.npos ? layer.name : path);
    if (name != layer.name && name != path) return;
    if (found && get(found).level != layer.level) {
      fail(ErrorCode::invalid_argument, R"(several levels have a layer "{:.60}"; write it as "{:.120}")", name, path);
    }
    if (!found || record.sequence < data_->layers[found].sequence) found = id;
  });
  if (found) return found;
  const std::vector<std::string_view> names(known.begin(), known.end());
  fail(ErrorCode::invalid_argument, "there is no layer \"{:.120}\"; {}", name, suggest(name, names));
}

}  // namespace rushlight::flat
