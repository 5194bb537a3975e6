// Tiled maps, LDtk projects and 2D scene files.
#include <set>

#include "formats/reading/json.hpp"
#include "map_rig.hpp"

namespace rushlight::flat {
namespace {

TEST_F(FlatFiles, AnUnlitMapIsWhatTiledDraws) {
  const std::string csv = R"(encoding="csv">1,2,1073741826,2684354561)";
  const std::filesystem::path maps[] = {
      samples / "room.tmx", samples / "room.tmj",
      folder.write("offset.tmx", small_map(small_layer(csv) + small_layer(csv, R"(offsetx="-3" offsety="5")"))),
      folder.write("infinite.tmx",
                   small_map(small_layer(R"(encoding="csv"><chunk x="-16" y="16" width="2" height="1">1,2</chunk>
                                            <chunk x="0" y="0" width="2" height="1">4,1</chunk>)"),
                             R"(infinite="1")"))};
  for (const std::filesystem::path& map : maps)
    EXPECT_LE(largest_difference(unlit(load_level(map)), rasterized(map)), 2) << map;
}

TEST_F(FlatFiles, AGifTilesetIsWhatTiledDraws) {
  using namespace std::string_literals;
  // Written by Pillow: 2x2 pixels, one of them clear.
  folder.write("t.gif",
               "GIF89a\2\0\2\0\x81\0\0\0\0\0\xc8\x64\x32\x0a\x14\x1e\1\2\3\x21\xf9\4\1\0\0\3\0"
               "\x2c\0\0\0\0\2\0\2\0\0\x08\7\0\3\x08\x18\x10\x20\x20\0;"s);
  const auto map = folder.write(
      "a.tmx", small_map(R"(<tileset firstgid="9" tilewidth="2" tileheight="2"><image source="t.gif"/></tileset>)" +
                         small_layer(R"(encoding="csv">9,1,0,9)")));
  EXPECT_EQ(pixel(picture_of(load_level(map)), 0, 6), (Rgba{200, 100, 50}));
  EXPECT_EQ(largest_difference(picture_of(load_level(map)), rasterized(map)), 0);
}

TEST_F(FlatFiles, AMapsBackgroundColorLiesBehindIt) {
  const auto corner = [&](const char* name, const std::string& text) {
    return pixel(picture_of(load(name, text)), 0, 0);
  };
  EXPECT_EQ(corner("a.tmx", small_map("", R"(backgroundcolor="#ff8000")")), (Rgba{255, 128, 0}));
  EXPECT_EQ(corner("a.tmj", R"({"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [],
                                "backgroundcolor": "#800000ff"})"),
            (Rgba{0, 0, 255, 128}));
  EXPECT_EQ(
      corner("a.json", R"({"rushlight": 1, "kind": "2d", "map": "a.tmx", "settings": {"background": "transparent"}})")
          .a,
      0);
}

// The places are those of Tiled's CellRenderer: the art lies in the middle, and its offset is scaled with it.
TEST_F(FlatFiles, ATileThatKeepsItsAspectLiesInTheMiddleOfItsObjectOrCell) {
  write_image(folder / "bar.png", paint({4, 2}, white));
  const auto drawn = [&](std::string_view attributes, std::string_view offset, const std::string& body) {
    const Image picture = picture_of(
        load("a.tmx", small_map(fmt::format(
                          R"(<tileset firstgid="9" tilewidth="4" tileheight="2" fillmode="preserve-aspect-fit" {}>
           <tileoffset {}/><image source="bar.png"/></tileset>{})",
                          attributes, offset, body))));
    std::array box{16, 16, 0, 0};
    for (int at = 0; at < 16 * 16; ++at) {
      const int x = at % 16, y = at / 16;
      if (pixel(picture, x, y).a > 0) box = {std::min(box[0], x), std::min(box[1], y), std::max(box[2], x + 1), y + 1};
    }
    return box;
  };
  const auto object = [](const char* place) {
    return fmt::format(R"(<objectgroup><object gid="9" {}/></objectgroup>)", place);
  };
  EXPECT_EQ(drawn("", "", object(R"(x="0" y="4" width="16" height="4")")), (std::array{4, 0, 12, 4}));
  EXPECT_EQ(drawn("", R"(x="1" y="-1")", object(R"(x="0" y="16" width="8" height="16")")), (std::array{2, 4, 10, 8}));
  EXPECT_EQ(drawn(R"(objectalignment="topright")", "", object(R"(x="16" y="0" width="16" height="4")")),
            (std::array{4, 0, 12, 4}));
  EXPECT_EQ(drawn("", "", object(R"(x="0" y="0" width="16" height="4" rotation="90")")), (std::array{0, 4, 4, 12}));
  const char* grid = R"(tilerendersize="grid")";
  EXPECT_EQ(drawn(grid, "", small_layer(R"(encoding="csv">0,0,0,9)")), (std::array{8, 10, 16, 14}));
  EXPECT_EQ(drawn(grid, "", small_layer(R"(encoding="csv">0,0,0,536870921)")), (std::array{10, 8, 14, 16}));
}

TEST_F(FlatFiles, EveryEncodingGivesTheSameCells) {
  const Image wanted = picture_of(load("a.tmx", small_map(small_layer(R"(encoding="csv">1,2,0,2147483652)"))));
  EXPECT_EQ(pixel(wanted, 9, 2), (Rgba{68, 62, 100}));
  for (const char* data : {
           R"(><tile gid="1"/><tile gid="2"/><tile/><tile gid="2147483652"/>)",
           R"(encoding="base64">AQAAAAIAAAAAAAAABAAAgA==)",
           R"(encoding="base64" compression="zlib">eJxjZGBgYGKAABYGhgYAAMgAiA==)",
           R"(encoding="base64" compression="gzip">H4sIAAAAAAACA2NkYGBgYoAAFgaGBgAsUDLMEAAAAA==)",
           R"(encoding="base64" compression="zstd">KLUv/QRYgQAAAQAAAAIAAAAAAAAABAAAgGLXtVw=)",
       }) {
    EXPECT_EQ(largest_difference(picture_of(load("a.tmx", small_map(small_layer(data)))), wanted), 0) << data;
  }
}

TEST_F(FlatFiles, AMapsObjectsBecomeLightsAndOccluders) {
  for (const char* name : {"room.tmx", "room.tmj"}) {
    const Level level = load_level(samples / name);
    EXPECT_NEAR(level.scene.light_at({{0.5f, 20.5f}}).r, 0.25 + 0.5625, 1e-5);
    EXPECT_EQ(level.scene.light_at({{0.5f, 20.5f}}).g, 0.25f);
    EXPECT_EQ(level.scene.light_at({{20.5f, 2}}).r, 0.25f) << "behind the polygon";
    EXPECT_EQ(level.scene.light_at({{44, 20.5f}}).r, 0.25f) << "behind a tile's collision shape";
    EXPECT_NEAR(value(Renderer().image(level.scene, level.view, "normal"), 20, 3), 0.6, 0.01) << "from tiles_n.png";
    const auto bush = std::ranges::find(level.objects, "bush", &MapObject::name);
    ASSERT_NE(bush, level.objects.end());
    EXPECT_EQ(bush->properties.at("berries"), Property(3.0));
    EXPECT_EQ(level.scene.get(level.scene.get(bush->sprite).tile).area, (Rect{1, 11, 8, 8})) << "from its template";
  }
}

TEST_F(FlatFiles, AmbientLightGoesOutWithTheFirstLightUnlessItWasSet) {
  const auto far_from_a_torch = [&](const std::string& map, const std::function<void(Look&)>& change) {
    Scene scene = load("a.tmx", map).scene;
    Look look = scene.look();
    change(look);
    scene.set(look);
    const float before = scene.light_at({{500, 0}}).g;
    scene.remove(scene.add(Light{}));
    return std::pair(before, scene.light_at({{500, 0}}).g);
  };
  const std::string plain = small_map(""),
                    bright = small_map(R"(<properties><property name="ambient" value="1"/></properties>)");
  EXPECT_EQ(far_from_a_torch(plain, [](Look& look) { look.bands = 4; }), std::pair(1.0f, 0.0f));
  EXPECT_EQ(far_from_a_torch(plain, [](Look& look) { look.ambient = {1, 1, 1}; }), std::pair(1.0f, 1.0f));
  EXPECT_EQ(far_from_a_torch(plain, [](Look& look) { look.ambient.g = 0.5f; }), std::pair(0.5f, 0.5f));
  EXPECT_EQ(far_from_a_torch(plain, [](Look& look) { apply_setting(look, "ambient", "1"); }), std::pair(1.0f, 1.0f));
  EXPECT_EQ(far_from_a_torch(bright, [](Look&) {}), std::pair(1.0f, 1.0f));
  EXPECT_EQ(far_from_a_torch(bright, [](Look& look) { apply_setting(look, "ambient", "auto"); }),
            std::pair(1.0f, 0.0f));
  const char* no_lights = R"({"rushlight": 1, "kind": "2d", "map": "world.ldtk", "map_lights": false})";
  EXPECT_EQ(load("a.json", no_lights).scene.light_at({{500, 0}}).g, 1);
}

TEST_F(FlatFiles, AnLdtkWorldHasItsTilesWallsAndLights) {
  const Level level = load_level(samples / "world.ldtk");
  const Image picture = unlit(load_level(samples / "world.ldtk")), tiles = read_image(samples / "tiles.png");
  ASSERT_EQ(picture.size(), (Size{64, 16}));
  EXPECT_EQ(pixel(picture, 0, 0), (Rgba{0x10, 0x20, 0x30}));
  EXPECT_EQ(pixel(picture, 16, 1), pixel(tiles, 18, 2)) << "flipped";
  EXPECT_EQ(pixel(picture, 16, 8), pixel(tiles, 1, 18)) << "the top of a stack";
  EXPECT_EQ(pixel(picture, 23, 15), pixel(tiles, 8, 8)) << "what shows through it";
  EXPECT_EQ(pixel(picture, 34, 3), pixel(tiles, 3, 4)) << "from the level in a file of its own";
  EXPECT_EQ(level.scene.light_at({{4, 4}}).r, 1);
  EXPECT_EQ(level.scene.light_at({{28, 6}}).r, 0);
}

TEST_F(FlatFiles, Version1StillOpens) {
  const Level level = load_level(samples / "version-1.json");
  const Scene& scene = level.scene;
  EXPECT_EQ(level.view.size, (Size{48, 24}));
  EXPECT_EQ(level.view.position, (Vec2{-4, -2}));
  EXPECT_EQ(scene.look(),
            (Look{.ambient = {0.02f, 0.02f, 0.03f}, .background = {}, .bands = 8, .dither = Dither::ordered}));
  ASSERT_EQ(scene.lights().size(), 4u);
  EXPECT_EQ(scene.get(scene.lights()[1]), (Light{.position = {6, 6},
                                                 .radius = 40,
                                                 .color = {1, 0.5f, 0.25f},
                                                 .intensity = 2,
                                                 .radial_falloff = 1,
                                                 .height = 8,
                                                 .normal_strength = 0.5f,
                                                 .softness = 2,
                                                 .glow = 0.1f,
                                                 .mask = 1}));
  EXPECT_FLOAT_EQ(scene.get(scene.lights()[2]).spread, pi / 4);
  EXPECT_EQ(scene.get(scene.occluders().at(0)).blocking, (Blocking{{1, 0, 0}, 5, 1}));
  EXPECT_FALSE(scene.get(scene.occluders().at(1)).outline.closed);
  const Sprite& sprite = scene.get(scene.sprites().back());
  EXPECT_EQ(sprite.tint, (Rgba{255, 128, 0, 128}));
  EXPECT_EQ(scene.get(sprite.tile).animation.at(1).seconds, 0.25f);
  EXPECT_EQ(scene.get(sprite.layer).draw_order, DrawOrder::by_y);
  EXPECT_EQ(scene.get(sprite.layer).blocking.height, 30);
}

TEST_F(FlatFiles, SavedLightingLoadsAsItWas) {
  std::filesystem::create_directory(folder / "saved");
  for (const char* name : {"room.tmx", "version-1.json"}) {
    Level level = load_level(folder / name);
    Look look = level.scene.look();
    for (const auto& [key, value] :
         {std::pair("palette", "#000000,#ff8000,#ffffff"), {"ambient", "0.1"}, {"bands", "0"}})
      apply_setting(look, key, value);
    level.scene.set(look);
    level.scene.add(Light{.type = LightType::cone, .position = {30, 3}, .color = {0, 1, 0}, .angle = 2, .mask = 5});
    for (const bool edits_the_maps_light : {false, true}) {
      if (edits_the_maps_light) level.scene.set(level.scene.lights().front(), Light{.position = {9, 9}, .radius = 20});
      save_lighting(level.scene, folder / name, folder / "saved/a.json");
      const Level saved = load_level(folder / "saved/a.json");
      EXPECT_EQ(saved.scene.look(), look) << name;
      EXPECT_EQ(saved.scene.lights().size(), level.scene.lights().size());
      EXPECT_EQ(std::ranges::none_of(saved.objects, [](const MapObject& object) { return bool(object.light); }),
                edits_the_maps_light);
      EXPECT_EQ(largest_difference(picture_of(saved), picture_of(level)), 0) << name;
    }
  }
  EXPECT_TRUE(fails_with(".json", [&] { save_lighting(Scene(), folder / "room.tmx", folder / "room.tmx"); }));
}

TEST_F(FlatFiles, ASceneFileRelightsTheDungeon) {
  Level level = load("dungeon.json", R"({"rushlight": 1, "kind": "2d", "map": "demo:dungeon"})");
  Level demo = make_dungeon();
  for (Level* each : {&level, &demo}) each->scene.remove(each->scene.lights().front());
  save_lighting(level.scene, folder / "dungeon.json", folder / "saved.json");
  Level saved = load_level(folder / "saved.json");
  saved.animate(saved.scene, 0);
  EXPECT_EQ(largest_difference(picture_of(saved), picture_of(demo)), 0);
  EXPECT_TRUE(refused("a.json", R"({"rushlight": 1, "kind": "2d", "map": "demo:dungeon", "level": "A"})", "level: is"));
}

void collect_keys(const Json& json, bool of_schema, std::set<std::string>& keys) {
  if (json.is_array()) {
    for (const Json& item : json.items()) collect_keys(item, of_schema, keys);
  }
  if (!json.is_object() || json.key() == "settings") return;
  for (const Json& member : json.members()) {
    if (of_schema ? json.key() == "properties" : json.key() != "layers") keys.emplace(member.key());
    collect_keys(member, of_schema, keys);
  }
}

TEST_F(FlatFiles, TheSchemaTheSampleAndTheManualHaveTheSameKeys) {
  std::set<std::string> declared, used;
  collect_keys(JsonDocument(read_file(project / "docs/scene-2d.schema.json")).root(), true, declared);
  collect_keys(JsonDocument(read_file(samples / "version-1.json")).root(), false, used);
  EXPECT_EQ(declared, used);
  for (const SettingInfo& setting : list_settings()) used.insert(setting.key);
  const std::string manual = sample("../../../docs/2d.md") + sample("../../../docs/2d-files.md");
  for (const std::string& key : used) EXPECT_NE(manual.find("`" + key + "`"), std::string::npos) << key;
}

TEST_F(FlatFiles, AFileSavedOnWindowsGivesTheSamePicture) {
  std::filesystem::create_directory(folder / "Art é+");
  std::filesystem::copy(samples, folder / "Art é+");
  for (const char* name : {"room.tmx", "room.tmj", "world.ldtk", "version-1.json"}) {
    const bool xml = extension_of(name) == ".tmx";
    std::string text = replaced(sample(name), "\"tiles.", xml ? "\"art é+\\Tiles." : "\"art é+\\\\Tiles.");
    text = "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n") + (xml ? "<!-- the end -->" : "// the end");
    EXPECT_EQ(largest_difference(picture_of(load(name, text)), picture_of(load_level(samples / name))), 0) << name;
  }
}

TEST_F(FlatFiles, AMistakeIsNamedWithItsPlace) {
  const std::string room = sample("room.tmx"), scene = sample("version-1.json");
  EXPECT_TRUE(refused("a.tmx", replaced(room, "orthogonal", "oblique"), "orientation: must be one of orthogonal, iso"));
  EXPECT_TRUE(refused("a.tmx", replaced(room, "0.8", "0,8"), "line 12, group \"above\": opacity: must be a number"));
  EXPECT_TRUE(refused("a.tmx", replaced(room, "\"40\"", "\"40,5\""), "radius: must be a number, with a point"));
  EXPECT_TRUE(refused("a.tmx", room.substr(0, 400), "is not valid XML"));
  const char* shouted = R"({"tilewidth": 8, "layers": [{"type": "GROUP"}]})";
  EXPECT_TRUE(refused("a.tmj", shouted, R"(layers[0].type: unknown value "GROUP")"));
  EXPECT_TRUE(refused("a.tmx", small_map(small_layer(R"(encoding="csv">1,2,3)")), "must have 4 cells, got 3"));
  EXPECT_TRUE(refused("a.tmx", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "Git LFS"));
  EXPECT_TRUE(refused("a.json", replaced(scene, "\"glow\"", "\"glwo\""), R"(lights[0]: unknown key "glwo"; did you)"));
  EXPECT_TRUE(refused("a.json", replaced(scene, "\"bands\"", "\"band\""), R"(did you mean "bands"?)"));
  EXPECT_TRUE(refused("a.json", replaced(scene, "\"Hall\"", "\"Hal\""), R"(did you mean "Hall"?)"));
  EXPECT_TRUE(refused("a.json", replaced(scene, "\"radius\": 40", "\"radius\": -2"), "lights[0].radius: must"));
}

TEST_F(FlatFiles, AFaultInAnObjectIsAnErrorAndNoCrash) {
  EXPECT_TRUE(refused("a.ldtk", small_project("http://icons.png", narrow_entity), "is a URL"));
  EXPECT_TRUE(refused(
      "a.tmx", small_map(R"(<objectgroup><object visible="maybe" width="1" height="1"/></objectgroup>)"), "visible"));
}

TEST_F(FlatFiles, LdtkTilesOverhangCropAndStandAsInTheEditor) {
  // Red is 10 times a texel's column, plus 10.
  Image ramp = paint({11, 6}, white);
  for (int texel = 0; texel < 11 * 6; ++texel) ramp.values<std::uint8_t>()[4 * texel] = 10 * (texel % 11) + 10;
  write_image(folder / "ramp.png", ramp);
  const auto reds = [&](std::string_view layer, std::string_view definitions, int row) {
    const Image picture = unlit(load("a.ldtk", small_project("ramp.png", layer, definitions)));
    std::vector<int> found;
    for (int x = 0; x < 6; ++x) found.push_back(picture.values<std::uint8_t>()[4 * (32 * row + x)]);
    return found;
  };
  constexpr auto edge = R"("__type": "Tiles", "__gridSize": 8, "gridTiles": [{"px": [0, 0], "src": [8, 0]}])";
  EXPECT_EQ(reds(edge, "", 0), std::vector({90, 100, 110, 0, 0, 0}));
  EXPECT_EQ(reds(edge, "", 6), std::vector(6, 0));
  EXPECT_EQ(reds(narrow_entity, R"(, "tileRenderMode": "Cover")", 0), std::vector({50, 60, 70, 80, 0, 0}));
  EXPECT_EQ(reds(R"("__type": "Tiles", "__gridSize": 4, "gridTiles": [{"px": [4, 0], "src": [0, 0]}])",
                 R"(, "tilePivotX": 0.5)", 0),
            std::vector({0, 0, 10, 20, 30, 40}));

  const std::string wide =
      replaced(replaced(std::string(narrow_entity), R"("px": [4, 0], "__pivot": [1, 0], "width": 4)",
                        R"("px": [6, 0], "__pivot": [1, 0], "width": 6)"),
               R"("x": 0, "y": 0, "w": 8)", R"("x": 1, "y": 0, "w": 4)");
  EXPECT_EQ(reds(wide, R"(, "tileRenderMode": "Repeat")", 0), std::vector({20, 30, 40, 50, 20, 30}));
  EXPECT_EQ(reds(wide, R"(, "tileRenderMode": "Repeat")", 6), std::vector(6, 0));
  EXPECT_EQ(reds(wide, R"(, "tileRenderMode": "NineSlice", "nineSliceBorders": [0, 2, 0, 1])", 0),
            std::vector({20, 30, 30, 30, 40, 50}));
  EXPECT_TRUE(refused("a.ldtk",
                      small_project("ramp.png", replaced(wide, R"("width": 6)", R"("width": 99999)"),
                                    R"(, "tileRenderMode": "Repeat")"),
                      "at most 16384 pixels a side"));

  // The last of the copies of 11 ends at the level's right edge, 32.
  const std::string background = R"("bgRelPath": "ramp.png", "bgPos": "Repeat", "bgPivotX": 1, "bgPivotY": 0,
      "__bgPos": {"cropRect": [0, 0, 11, 6], "topLeftPx": [21, 0], "scale": [1, 1]}, "worldX")";
  const Image picture = unlit(load("a.ldtk", replaced(small_project("ramp.png", edge), R"("worldX")", background)));
  for (int x = 0; x < 32; ++x) EXPECT_EQ(picture.values<std::uint8_t>()[4 * (32 * 7 + x)], 10 * ((x + 1) % 11) + 10);
}

TEST_F(FlatFiles, InputPastALimitIsRefused) {
  const std::string packed = R"(<data encoding="base64" compression="zlib">eJxjAAAAAQAB</data></layer>)";
  const std::string vast = R"(<layer width="8192" height="8192">)" + packed;
  EXPECT_TRUE(refused("a.tmx", small_map(vast), "9 bytes of data cannot hold 67108864 cells"));
  EXPECT_TRUE(refused("a.tmx", small_map(vast + vast), "more than 67108864 cells"));
  EXPECT_TRUE(refused("a.tmx", small_map(R"(<layer width="1" height="9000000">)" + packed), "more than 67108864"));
  EXPECT_TRUE(refused("a.tmx", small_map(repeated("<group>", 300) + repeated("</group>", 300)), "nested more than"));
  write_image(folder / "large.png", Image({1024, 513}, 4, PixelType::uint8));
  const char* specks = R"(<tileset firstgid="9" tilewidth="1" tileheight="1"><image source="large.png"/></tileset>)";
  EXPECT_TRUE(refused("a.tmx", small_map(specks), "more than 524288 tiles"));
  const std::string heavy =
      R"(<properties><property name="a" value=")" + std::string(1 << 20, 'a') + "\"/></properties>";
  EXPECT_TRUE(refused("a.tmx", small_map("<group>" + heavy + repeated("<group/>", 300) + "</group>"), "256 MiB"));
}

TEST_F(FlatFiles, AConfinedFileCannotReachOutOfItsFolder) {
  const std::pair<const char*, std::string> escapes[] = {
      {"in/a.tmx", replaced(small_map(""), "tiles.tsx", "../tiles.tsx")},
      {"in/b.tmx", R"(<map width="1" height="1" tilewidth="8" tileheight="8">
                      <imagelayer><image source="../tree.png"/></imagelayer></map>)"},
      {"in/c.tmx", R"(<map width="1" height="1" tilewidth="8" tileheight="8">
                      <objectgroup><object template="../bush.tx"/></objectgroup></map>)"},
      {"in/d.tmx", R"(<map width="1" height="1" tilewidth="8" tileheight="8">
                      <tileset firstgid="1" tilewidth="1" tileheight="1"><image source="../tree.png"/></tileset>
                      <objectgroup><object gid="1"/></objectgroup></map>)"},
      {"in/a.ldtk", replaced(replaced(sample("world.ldtk"), "\"yard.", "\"../yard."), "\"tiles.", "\"../tiles.")},
      {"in/a.json", R"({"rushlight": 1, "kind": "2d", "map": "../room.tmx"})"},
      {"in/b.json", R"({"rushlight": 1, "kind": "2d", "sprites": [{"image": "../tree.png"}]})"}};
  for (const auto& escape : escapes) {
    EXPECT_NO_THROW(load(escape.first, escape.second)) << escape.first;
    EXPECT_TRUE(fails_with("confined", [&] { load(escape.first, escape.second, {.confined = true}); })) << escape.first;
  }
  EXPECT_NO_THROW(load_level(samples / "version-1.json", {.confined = true}));
  EXPECT_TRUE(refused("a.tmx", replaced(small_map(""), "tiles.tsx", "file://tiles.tsx"), "is a URL"));
}

}  // namespace
}  // namespace rushlight::flat
