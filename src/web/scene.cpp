// For web/src/scene.ts.
#include "web/calls.hpp"

namespace rushlight::web {
namespace {

template <class Thing, class IdType, std::vector<IdType> (flat::Scene::*list)() const>
void offer_kind(const std::string& kind) {
  offer("add" + kind, {"scene", "fields"},
        [](OwnedLevel it, const val& js) { return it->scene.add(changed(Thing{}, js)); });
  offer("remove" + kind, {"scene", "id"}, [](OwnedLevel it, IdType id) { it->scene.remove(id); });
  offer("list" + kind, {"scene"}, [](OwnedLevel it) { return (it->scene.*list)(); });
  if constexpr (requires(flat::Scene scene) { scene.get(IdType{}); })
    offer("get" + kind, {"scene", "id"}, [](OwnedLevel it, IdType id) { return it->scene.get(id); });
  if constexpr (requires(flat::Scene scene) { scene.set(IdType{}, Thing{}); }) {
    offer("set" + kind, {"scene", "id", "changes"},
          [](OwnedLevel it, IdType id, const val& js) { it->scene.set(id, changed(it->scene.get(id), js)); });
  }
}

void offer_cells() {
  using flat::LayerId;
  offer("cell", {"scene", "layer", "column", "row"},
        [](OwnedLevel it, LayerId layer, int column, int row) { return it->scene.cell(layer, column, row); });
  offer("setCell", {"scene", "layer", "column", "row", "cell"},
        [](OwnedLevel it, LayerId layer, int column, int row, flat::Cell cell) {
          it->scene.set_cell(layer, column, row, cell);
        });
  offer("cellAt", {"scene", "layer", "position"}, [](OwnedLevel it, LayerId layer, Vec2 position) {
    const auto [column, row] = it->scene.cell_at(layer, position);
    return std::vector{column, row};
  });
  offer("cellCenter", {"scene", "layer", "column", "row"},
        [](OwnedLevel it, LayerId layer, int column, int row) { return it->scene.cell_center(layer, column, row); });
}

void offer_settings() {
  offer("listSettings", {}, [] { return std::vector(flat::list_settings().begin(), flat::list_settings().end()); });
  offer("setting", {"scene", "key"},
        [](OwnedLevel it, const std::string& key) { return flat::setting_of(it->scene.look(), key); });
  offer("setSettings", {"scene", "settings"}, [](OwnedLevel it, const std::vector<std::vector<std::string>>& pairs) {
    flat::Look look = it->scene.look();
    for (const std::vector<std::string>& pair : pairs) flat::apply_setting(look, pair.at(0), pair.at(1));
    it->scene.set(std::move(look));
  });
}

}  // namespace

void offer_scene() {
  using namespace flat;
  offer("newScene", {}, [] { return OwnedLevel{new Level()}; });
  offer("deleteScene", {"scene"}, [](OwnedLevel it) { delete it.thing; });
  offer_kind<Sheet, SheetId, &flat::Scene::sheets>("Sheet");
  offer_kind<Tile, TileId, &flat::Scene::tiles>("Tile");
  offer_kind<Layer, LayerId, &flat::Scene::layers>("Layer");
  offer_kind<Sprite, SpriteId, &flat::Scene::sprites>("Sprite");
  offer_kind<flat::Light, flat::LightId, &flat::Scene::lights>("Light");
  offer_kind<Occluder, OccluderId, &flat::Scene::occluders>("Occluder");
  offer_cells();
  offer_settings();
  offer("findLayer", {"scene", "name"},
        [](OwnedLevel it, const std::string& name) { return it->scene.find_layer(name); });
  offer("lightAt", {"scene", "probe"}, [](OwnedLevel it, const Probe& probe) { return it->scene.light_at(probe); });
  offer("view", {"scene"}, [](OwnedLevel it) { return it->view; });
  offer("objects", {"scene"}, [](OwnedLevel it) { return it->objects; });
  offer("tilesets", {"scene"}, [](OwnedLevel it) { return it->tilesets; });
  offer("levels", {"scene"}, [](OwnedLevel it) { return it->levels; });
  offer("properties", {"scene"}, [](OwnedLevel it) { return it->properties; });
  offer("animate", {"scene", "seconds"}, [](OwnedLevel it, double seconds) {
    if (it->animate) it->animate(it->scene, seconds);
  });
}

}  // namespace rushlight::web
