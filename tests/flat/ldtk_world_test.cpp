// Where LDtk's levels and parallax layers lie.
#include "map_rig.hpp"

namespace rushlight::flat {
namespace {

/// Of 32x16 pixels.
std::string level_at(const char* name, int x, int depth, const char* color, std::string_view layers = "") {
  return fmt::format(R"({{"identifier": "{}", "worldX": {}, "worldY": 0, "worldDepth": {}, "pxWid": 32, "pxHei": 16,
      "__bgColor": "{}", "layerInstances": [{}]}})",
                     name, x, depth, color, layers);
}

std::string world_of(const std::string& levels, std::string_view layer_fields = "") {
  return fmt::format(R"({{"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": {{
      "layers": [{{"uid": 1, "intGridValues": [{{"value": 1, "color": "#ffffff"}}] {0}}}, {{"uid": 2 {0}}}],
      "tilesets": [{{"uid": 3, "identifier": "T", "relPath": "white.png", "tileGridSize": 16}}]}}, "levels": [{1}]}})",
                     layer_fields, levels);
}

std::string walls(const char* cells) {
  return fmt::format(R"({{"layerDefUid": 1, "__identifier": "Walls", "__type": "IntGrid", "__gridSize": 8, "__cWid": 4,
      "__cHei": 2, "intGridCsv": [{}]}})",
                     cells);
}

std::string lamp_at(int x) {
  return fmt::format(R"({{"layerDefUid": 2, "__identifier": "Things", "__type": "Entities", "__gridSize": 8,
      "entityInstances": [{{"__identifier": "Light", "px": [{}, 4], "__pivot": [0.5, 0.5], "width": 2, "height": 2}}]}})",
                     x);
}

TEST_F(FlatFiles, LevelsAtEveryDepthAreDrawn) {
  ASSERT_TRUE(warns("a.ldtk",
                    world_of(level_at("A", 0, 1, "#ff0000") + "," + level_at("B", 32, 0, "#00ff00") + "," +
                             level_at("C", 64, -1, "#0000ff")),
                    {}));
  const Image wanted = paint({96, 16}, [](int x, int) {
    return std::array<Rgba, 3>{{{255, 0, 0}, {0, 255, 0}, {0, 0, 255}}}[x / 32];
  });
  EXPECT_EQ(largest_difference(picture_of(loaded), wanted), 0);
}

TEST_F(FlatFiles, ALevelHidesTheArtLightsAndWallsOfOneBelowIt) {
  const std::string hall = level_at("Hall", 0, 0, "#ff0000", lamp_at(4));
  const std::string cellar = level_at("Cellar", 12, -1, "#00ff00", lamp_at(2) + "," + walls("0,1,0,0, 0,0,1,1"));
  ASSERT_TRUE(warns("a.ldtk", world_of(hall + "," + cellar), {R"("Cellar" lies under "Hall")"}));
  EXPECT_EQ(loaded.scene.lights().size(), 1u);
  EXPECT_GT(loaded.scene.light_at({{31, 4}}).r, 0.5f);
  const Image picture = unlit(std::move(loaded));
  EXPECT_EQ(pixel(picture, 31, 12), (Rgba{255, 0, 0}));
  EXPECT_EQ(pixel(picture, 34, 4), (Rgba{0, 255, 0}));
  EXPECT_EQ(pixel(picture, 40, 12), white);
  EXPECT_TRUE(warns("a.json", R"({"rushlight": 1, "kind": "2d", "map": "a.ldtk", "level": "Cellar"})",
                    {R"("Cellar" is moved from 12,0 to 0,0)"}));
  EXPECT_EQ(pixel(unlit(std::move(loaded)), 12, 4), white);
}

TEST_F(FlatFiles, AWorldThatIsNotDrawnIsNamed) {
  const auto worlds = fmt::format(R"("worlds": [{{"identifier": "Day", "levels": [{0}]}},
      {{"identifier": "Night", "levels": [{0}]}}], "defs")",
                                  level_at("A", 0, 0, "#000000"));
  EXPECT_TRUE(warns("a.ldtk", replaced(world_of(""), R"("defs")", worlds), {"\"Night\" is not drawn"}));
}

// LDtk's LayerRender puts a point p of such a layer at camera * factor + p * (1 - horizontal factor).
TEST_F(FlatFiles, AParallaxLayerIsScaledAsInLdtk) {
  write_image(folder / "white.png", paint({16, 16}, white));
  const std::string grid = walls("1,1,1,1, 1,1,1,1");
  const std::string loose_tiles = R"({"layerDefUid": 2, "__identifier": "Far", "__type": "Tiles", "__gridSize": 8,
      "__tilesetDefUid": 3, "gridTiles": [{"px": [0, 0], "src": [0, 0]}, {"px": [16, 0], "src": [0, 0], "f": 1}]})";
  const auto project_with = [](const std::string& layers, double x, double y, bool scaling = true) {
    return world_of(
        level_at("A", 0, 0, "#000000", layers),
        fmt::format(R"(, "parallaxFactorX": {}, "parallaxFactorY": {}, "parallaxScaling": {})", x, y, scaling));
  };
  const auto white_from = [](int left, int top, int right, int bottom) {
    return paint({32, 16},
                 [=](int x, int y) { return x >= left && x < right && y >= top && y < bottom ? white : Rgba{}; });
  };
  for (const std::string& layer : {grid, loose_tiles}) {
    const auto picture = [&](auto... fields) { return picture_of(load("a.ldtk", project_with(layer, fields...))); };
    EXPECT_EQ(largest_difference(picture(0.5, 0.5), white_from(8, 4, 24, 12)), 0);
    EXPECT_EQ(largest_difference(picture(0.5, 0), white_from(8, 0, 24, 8)), 0);
    EXPECT_EQ(largest_difference(picture(0.3, 0.3), white_from(5, 2, 27, 13)), 0) << "with no seams";
    EXPECT_EQ(largest_difference(picture(0.5, 0.5, false), white_from(0, 0, 32, 16)), 0);
  }
  // With the camera at 24 the layer spans 12 to 28, and the view starts at 8.
  const Level far = load("a.ldtk", project_with(grid, 0.5, 0.5));
  const Image moved = Renderer().image(far.scene, {.size = {32, 16}, .position = {8, 0}});
  for (int x = 0; x < 24; ++x) EXPECT_EQ(pixel(moved, x, 8) == white, x >= 4 && x < 20) << x;

  // The lamp comes to 10,6, and the wall spans 16,4 to 20,8.
  const Level lit = load("a.ldtk", project_with(lamp_at(4) + "," + walls("0,0,1,0, 0,0,0,0"), 0.5, 0.5));
  EXPECT_EQ(lit.scene.light_at({{10, 6}}).r, 1);
  EXPECT_EQ(lit.scene.light_at({{40, 6}}).r, 0);
  EXPECT_GT(lit.scene.light_at({{40, 18}}).r, 0.5f);
}

TEST_F(FlatFiles, ASpriteAtAnObjectsPositionAndLayerIsDrawnThere) {
  const std::string shifted = replaced(lamp_at(4), R"("__gridSize")", R"("__pxTotalOffsetY": 2, "__gridSize")");
  const std::string levels = level_at("A", -32, 0, "#000000") + "," + level_at("B", 8, 0, "#000000", shifted);
  const std::string tiled = small_map(R"(<group offsetx="3"><objectgroup offsetx="-1" offsety="4">
      <object x="5" y="2"/></objectgroup></group>)");
  const std::tuple<const char*, std::string, Vec2> files[] = {
      {"a.ldtk", world_of(levels), {12, 6}},
      {"a.ldtk", world_of(levels, R"(, "parallaxFactorX": 0.5, "parallaxFactorY": 0.5)"), {18, 7}},
      {"a.tmx", tiled, {7, 6}},
      {"a.tmx", replaced(tiled, "orthogonal", "isometric"), {11.5f, 7.5f}}};
  for (const auto& [name, text, position] : files) {
    Level level = load(name, text);
    const MapObject object = level.objects.back();
    EXPECT_EQ(object.position, position);
    const TileId tile = level.scene.add(Tile{level.scene.add(Sheet{paint({1, 1}, white)})});
    level.scene.add(Sprite{tile, object.layer, object.position});
    level.view = {.size = {1, 1}, .position = position, .parallax = false};
    EXPECT_EQ(pixel(unlit(std::move(level)), 0, 0), white) << text;
  }
}

TEST_F(FlatFiles, LevelsAreListedAndChosenInTheirPlaces) {
  const auto two = level_at("A", -32, 0, "#ff0000", walls("1,0,0,0, 0,0,0,0")) + "," +
                   level_at("B", 40, 1, "#00ff00", lamp_at(4) + "," + walls("0,0,0,0, 0,0,0,1"));
  const auto path = folder.write("a.ldtk", replaced(world_of(two), R"("B",)", R"("B", "iid": "b-1",)"));
  const std::vector<LevelInfo> listed = list_levels(path);
  ASSERT_EQ(listed.size(), 2u);
  EXPECT_EQ(std::tie(listed[1].name, listed[1].id, listed[1].position, listed[1].size, listed[1].depth),
            std::tuple("B", "b-1", Vec2{40, 0}, Size{32, 16}, 1));
  EXPECT_TRUE(list_levels(samples / "room.tmx").empty());

  const Level world = load_level(path);
  EXPECT_TRUE(fails_with(R"(write it as "B/Walls")", [&] { world.scene.find_layer("Walls"); }));
  EXPECT_TRUE(fails_with(R"(did you mean "B/Walls"?)", [&] { world.scene.find_layer("B/Wals"); }));
  EXPECT_EQ(world.scene.cell_at(world.scene.find_layer("B/Walls"), {70, 9}), (CellIndex{3, 1}));
  for (const char* name : {"B", "b-1"}) {
    const Level level = load_level(path, {}, name);
    ASSERT_EQ(level.levels.size(), 1u);
    EXPECT_EQ(level.view.position, (Vec2{40, 0}));
    EXPECT_EQ(level.objects.back().position, (Vec2{44, 4}));
    EXPECT_TRUE(level.scene.cell(level.scene.find_layer("Walls"), 3, 1).tile);
    save_lighting(level.scene, path, folder / "saved.json", name);
    EXPECT_TRUE(warns("again.json", std::string(as_text(read_file(folder / "saved.json"))), {}));
    EXPECT_EQ(loaded.view.position, level.view.position);
    EXPECT_EQ(largest_difference(picture_of(loaded), picture_of(level)), 0);
  }
  EXPECT_TRUE(fails_with("picks its own", [&] { load_level(folder / "saved.json", {}, "A"); }));

  const std::string start = R"({"rushlight": 1, "kind": "2d", "map": "a.ldtk", )";
  EXPECT_TRUE(warns("a.json", start + R"("level": "B", "level_in_place": false})", {}));
  EXPECT_EQ(loaded.objects.back().position, (Vec2{4, 4}));
  const Scene scene = load("a.json", start + R"("layers": {"Walls": {"lit": false}, "A/Walls": {"lit": true}}})").scene;
  EXPECT_TRUE(scene.get(scene.find_layer("A/Walls")).lit);
  EXPECT_FALSE(scene.get(scene.find_layer("B/Walls")).lit);
}

TEST_F(FlatFiles, AnEntityHasItsDefinitionsOpacity) {
  write_image(folder / "white.png", paint({8, 8}, white));
  const Level level = load("a.ldtk", small_project("white.png", narrow_entity, R"(, "tileOpacity": 0.2)"));
  EXPECT_EQ(pixel(picture_of(level), 1, 1), (Rgba{51, 51, 51}));
}

}  // namespace
}  // namespace rushlight::flat
