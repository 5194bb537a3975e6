// Isometric, staggered and hexagonal maps.
#include "map_rig.hpp"

namespace rushlight::flat {
namespace {

const std::string isometric = R"(orientation="isometric" )";

std::vector<std::string> every_grid() {
  std::vector<std::string> grids{isometric};
  for (const char* orientation : {"staggered", "hexagonal"}) {
    for (const char* axis : {"x", "y"}) {
      for (const char* index : {"odd", "even"}) {
        grids.push_back(fmt::format(R"(orientation="{}" staggeraxis="{}" staggerindex="{}" hexsidelength="6" )",
                                    orientation, axis, index));
      }
    }
  }
  return grids;
}

int count_differences(const Image& a, const Image& b) {
  if (a.size() != b.size()) return std::numeric_limits<int>::max();
  int count = 0;
  for (int y = 0; y < a.height(); ++y) {
    for (int x = 0; x < a.width(); ++x) count += pixel(a, x, y) != pixel(b, x, y);
  }
  return count;
}

std::string layer_of(std::string_view cells, std::string_view attributes = "", std::string_view properties = "") {
  return fmt::format(R"(<layer width="5" height="4" {}><properties>{}</properties>
      <data encoding="csv">{}</data></layer>)",
                     attributes, properties, cells);
}

class FlatGrids : public FlatFiles {
 protected:
  FlatGrids() {
    write_image(folder / "noise.png", paint({64, 20}, [&](int, int) {
                  const auto byte = [&] { return static_cast<std::uint8_t>(random.below(256)); };
                  return random.below(3) == 0 ? Rgba{0, 0, 0, 0} : Rgba{byte(), byte(), byte()};
                }));
  }

  /// Of 5x4 cells. Its four tiles of 16x20 are noise with holes, and overlap, so that place and order both show.
  std::filesystem::path map_of(const std::string& grid, const std::string& body, Size cell = {16, 12},
                               std::string_view in_tileset = R"(<tileoffset x="-1" y="2"/>)") {
    return folder.write("a.tmx", fmt::format(R"(<map {} renderorder="left-up" width="5" height="4" tilewidth="{}"
        tileheight="{}"><tileset firstgid="1" name="t" tilewidth="16" tileheight="20">{}<image source="noise.png"/>
        </tileset>{}</map>)",
                                             grid, cell.width, cell.height, in_tileset, body));
  }

  /// `flags` are the four high bits that may be set.
  std::string cells(int count, std::uint32_t flags) {
    std::string text;
    for (int at = 0; at < count; ++at)
      text += fmt::format("{}{}", at ? "," : "", (1 + random.below(4)) | (random.below(16) & flags) << 28);
    return text;
  }

  Random random{7};
};

TEST_F(FlatGrids, EveryGridIsWhatTiledDraws) {
  const std::string objects = R"(<objectgroup offsetx="4" offsety="-2"><object gid="2" x="24" y="12" width="16"
      height="20"/><object gid="2147483651" x="12" y="36" width="32" height="20" rotation="90"/></objectgroup>
      <imagelayer offsetx="9" offsety="30"><image source="tiles.png"/></imagelayer>)";
  for (const std::string& grid : every_grid()) {
    const std::uint32_t flips = grid.find("hexagonal") == grid.npos ? 15 : 12;
    const auto map = map_of(grid, layer_of(cells(20, flips)) + objects +
                                      layer_of(cells(3, 0) + repeated(",0", 17), R"(offsetx="-5" offsety="3")"));
    EXPECT_EQ(count_differences(picture_of(load_level(map)), rasterized(map)), 0) << grid;
  }
}

TEST_F(FlatGrids, TheSamplesAreWhatTiledDraws) {
  for (const char* name : {"hexagons.tmx", "diamonds.tmj"})
    EXPECT_LE(largest_difference(unlit(load_level(samples / name)), rasterized(samples / name)), 2) << name;
}

TEST_F(FlatGrids, CellsOfAnOddSizeAreWhatTiledDraws) {
  for (const int index : {0, 2, 7}) {
    const auto map = map_of(every_grid()[index], layer_of(cells(20, 0)), {15, 11}, "");
    EXPECT_EQ(count_differences(picture_of(load_level(map)), rasterized(map)), 0) << every_grid()[index];
  }
}

TEST_F(FlatGrids, HexagonsTurnAsInTiled) {
  for (const int index : {5, 8}) {
    const auto map = map_of(every_grid()[index], layer_of(cells(20, 15)));
    // Qt steps through a turned image in fixed point, and so may pick the next texel at the very edge of one.
    EXPECT_LE(count_differences(picture_of(load_level(map)), rasterized(map)), 10) << every_grid()[index];
  }
}

TEST_F(FlatGrids, AnInfiniteMapIsWhatTiledDraws) {
  const std::string chunks = fmt::format(R"(<chunk x="-3" y="-5" width="4" height="4">{}</chunk>
      <chunk x="2" y="1" width="4" height="4">{}</chunk>)",
                                         cells(16, 12), cells(16, 12));
  for (const int index : {0, 3, 6}) {
    const auto map = map_of(every_grid()[index] + R"(infinite="1")", layer_of(chunks));
    Level level = load_level(map);
    // Tiled 1.8 frames such an isometric map as if it had no rows, and so cuts off its right corner.
    if (index == 0) level.view.position.x -= 4 * 16.0f / 2;
    EXPECT_EQ(count_differences(picture_of(level), rasterized(map)), 0) << every_grid()[index];
  }
}

TEST_F(FlatGrids, APartOfAMapIsCutFromTheWhole) {
  for (const std::string& grid : every_grid()) {
    const Level level = load_level(map_of(grid, layer_of(cells(20, 15))));
    const Image whole = picture_of(level);
    Renderer renderer;
    for (int part = 0; part < 30; ++part) {
      const int left = static_cast<int>(random.below(whole.width() - 3));
      const int top = static_cast<int>(random.below(whole.height() - 3));
      const View view{.size = {3, 3}, .position = {static_cast<float>(left), static_cast<float>(top)}, .threads = 1};
      const Image wanted = paint({3, 3}, [&](int x, int y) { return pixel(whole, left + x, top + y); });
      ASSERT_EQ(count_differences(renderer.image(level.scene, view), wanted), 0) << grid << left << "," << top;
    }
  }
}

/// How far out a point is from the middle of a cell of 16x12, where 1 is on its outline.
float outwards(const Grid& grid, float x, float y) {
  const float across = std::abs(grid.stagger_columns ? y / 6 : x / 8), along = std::abs(grid.stagger_columns ? x : y);
  const float tip = grid.stagger_columns ? 8 : 6, slant = tip - static_cast<float>(grid.hex_side) / 2;
  return std::max(across, (along + across * slant) / tip);
}

TEST_F(FlatGrids, CellsAreFoundSetAndSolidWhereTheyLie) {
  for (const std::string& grid : every_grid()) {
    Level level = load_level(map_of(grid, layer_of(repeated("0,", 20), R"(name="Walls" offsetx="3" offsety="-7")",
                                                   R"(<property name="occluder" value="true"/>)")));
    Scene& scene = level.scene;
    const LayerId walls = scene.find_layer("Walls");
    const TileId dot = scene.add(Tile{scene.add(Sheet{paint({2, 2}, white)}), {}, {7, -5}});
    for (int at = 0; at < 40; ++at)
      scene.set_cell(walls, static_cast<int>(random.below(9)) - 4, static_cast<int>(random.below(9)) - 4, {dot});
    const View view{.size = {64, 48}, .position = {-20, -30}, .threads = 1};
    const Image solid = Renderer().picture(scene, view, "occluders"), picture = Renderer().image(scene, view);
    for (int at = 0; at < 64 * 48; ++at) {
      const int x = at % 64, y = at / 64;
      const Vec2 point{static_cast<float>(x) - 19.5f, static_cast<float>(y) - 29.5f};
      const auto [column, row] = scene.cell_at(walls, point);
      const Vec2 middle = scene.cell_center(walls, column, row);
      const float out = outwards(scene.get(walls).grid, point.x - middle.x, point.y - middle.y);
      const bool filled = bool(scene.cell(walls, column, row).tile);
      ASSERT_LE(out, 1.001f) << grid << x << "," << y;
      ASSERT_EQ(pixel(picture, x, y) == white, filled && std::hypot(point.x - middle.x, point.y - middle.y) < 1)
          << grid;
      if (out < 0.999f) {
        ASSERT_EQ(pixel(solid, x, y).r > 128, filled) << grid << x << "," << y;
      }
    }
  }
}

// The top corner of the map is at 32,0, and a step of 12 along either axis is one cell: 8 across and 6 down.
TEST_F(FlatGrids, IsometricObjectsAreProjected) {
  const Level level = load_level(map_of(isometric, R"(<objectgroup offsetx="100">
      <object type="light" x="12" y="0" width="24" height="24"><ellipse/></object>
      <object type="occluder" x="0" y="24" width="12" height="24"/>
      <object x="12" y="12" rotation="90"><polyline points="0,0 12,0"/></object></objectgroup>)"));
  const Light& light = level.scene.get(level.objects[0].light);
  EXPECT_NEAR(light.position.x, 140, 1e-3);
  EXPECT_NEAR(light.position.y, 18, 1e-3);
  EXPECT_NEAR(light.radius, 8 * std::sqrt(2), 1e-3);
  const std::vector<Vec2> wanted{{116, 12}, {124, 18}, {108, 30}, {100, 24}, {132, 12}, {126, 20}};
  std::vector<Vec2> points = level.scene.get(level.objects[1].occluder).outline.points;
  for (const Vec2 point : level.objects[2].outline.points) points.push_back(point);
  ASSERT_EQ(points.size(), wanted.size());
  for (std::size_t at = 0; at < points.size(); ++at)
    EXPECT_LT(std::hypot(points[at].x - wanted[at].x, points[at].y - wanted[at].y), 1e-3) << at;
}

TEST_F(FlatGrids, TilesThatCastFromTheirWholeCellsJoinIntoOneWall) {
  const std::string row = layer_of("0,0,0,0,0, 1,1,1,1,1" + repeated(",0", 10));
  const char* tiles[] = {
      R"(<tileoffset x="2" y="3"/><tile id="0"><properties><property name="occluder" value="true"/></properties></tile>)",
      R"(<grid orientation="isometric" width="16" height="12"/>
         <tile id="0"><objectgroup><object width="12" height="12"/></objectgroup></tile>)",
      R"(<tile id="0"><objectgroup><object x="8" y="8"><polygon points="0,0.5 8,6 0.5,12 -8,6"/></object></objectgroup>
         </tile>)"};
  for (const char* tile : tiles) {
    Level level = load_level(map_of(isometric, row, {16, 12}, tile));
    level.scene.add(Light{.position = {60, 10}, .radius = 1000});
    Renderer renderer;
    renderer.image(level.scene, level.view);
    EXPECT_EQ(renderer.stats().edges, 4) << tile;
    EXPECT_EQ(level.scene.light_at({{20, 36}}).r, 0) << tile;
    EXPECT_GT(level.scene.light_at({{48, 23}}).r, 0.9f) << "just before it";
  }
}

TEST_F(FlatGrids, APixelOnTheSideOfAHexagonIsLit) {
  Room room;
  const LayerId walls = room.scene.add(Layer{.cell_size = {14, 12},
                                             .visible = false,
                                             .casts = Casts::box,
                                             .grid = {.orientation = Orientation::hexagonal, .hex_side = 6}});
  room.scene.set_cell(walls, 1, 2, {room.tile});
  for (const auto& [from_y, y] : {std::pair(-50.0f, 19), {100.0f, 28}}) {
    const LightId lamp = room.scene.add(Light{.position = {21, from_y}, .radius = 1e5, .softness = 1});
    for (const int x : {17, 24}) EXPECT_GT(room.light(x, y), 0.9f) << x << "," << y;
    room.scene.remove(lamp);
  }
}

/// White blocks of 32x48 on isometric cells of 32x16. Cell 0,0 has its middle at 16,8.
struct Blocks {
  explicit Blocks(std::vector<Outline> shapes = {}) {
    walls = scene.add(Layer{.cell_size = {32, 16},
                            .draw_order = DrawOrder::by_y,
                            .casts = shapes.empty() ? Casts::box : Casts::shapes,
                            .grid = {Orientation::isometric}});
    block = scene.add(Tile{.sheet = scene.add(Sheet{paint({32, 48}, white)}), .shapes = std::move(shapes)});
    scene.set_cell(walls, 0, 0, {block});
  }
  Image image(std::string_view buffer, float x, float y) {
    return Renderer().image(scene, {.size = {1, 1}, .position = {x, y}}, buffer);
  }
  float light(float x, float y) { return value(image("lightmap", x, y), 0, 0); }

  Scene scene;
  LayerId walls;
  TileId block;
};

TEST_F(FlatGrids, ATallTileIsLitAllTheWayUpOnTheFaceThatSeesTheLight) {
  for (Blocks& blocks : std::array{Blocks(), Blocks({{{{16, 36}, {24, 40}, {16, 44}, {8, 40}}}})}) {
    const LightId lamp = blocks.scene.add(Light{.position = {-60, 12}, .radius = 1e5});
    for (const float y : {8.0f, -10.0f, -28.0f}) {
      EXPECT_NEAR(blocks.light(10, y), 1, 1e-4) << y;
      EXPECT_EQ(blocks.light(21, y), 0) << y;
    }
    blocks.scene.set(lamp, Light{.position = {16, -60}, .radius = 1e5});
    EXPECT_EQ(blocks.light(12, -28), 0) << "from behind";
  }
}

TEST_F(FlatGrids, ATallTileIsLitWithTheWallThatItIsPartOf) {
  Blocks blocks;
  for (const int column : {1, 2}) blocks.scene.set_cell(blocks.walls, column, 0, {blocks.block});
  blocks.scene.add(Light{.position = {24, 100}, .radius = 1e5});
  for (float x = 1; x < 48; x += 5) EXPECT_NEAR(blocks.light(x, -31 + x / 2), 1, 1e-4) << x;
  // The wall's foot at 24,20 is behind this, and its foot at 8,12 is not.
  blocks.scene.add(Occluder{box(22, 50, 26, 52)});
  EXPECT_EQ(blocks.light(24, -28), 0);
  EXPECT_NEAR(blocks.light(8, -28), 1, 1e-4);
}

TEST_F(FlatGrids, ASpriteBesideADiamondIsInFrontIfItIsLowerThanItsMiddle) {
  Blocks blocks;
  const Rgba red{255, 0, 0};
  Sprite hero{.tile = blocks.scene.add(Tile{blocks.scene.add(Sheet{paint({4, 8}, red)})}),
              .layer = blocks.walls,
              .position = {2, 11},
              .pivot = {2, 8},
              .upright = true};
  const SpriteId id = blocks.scene.add(hero);
  EXPECT_EQ(pixel(blocks.image("picture", 2, 4), 0, 0), red);
  hero.position.y = 5;
  blocks.scene.set(id, hero);
  EXPECT_EQ(pixel(blocks.image("picture", 2, 4), 0, 0), white);
}

TEST_F(FlatGrids, ABadGridIsNamed) {
  const auto refuses = [&](const std::string& grid, Size cell, std::string_view part) {
    return fails_with(part, [&] { load_level(map_of(grid, "", cell)); });
  };
  EXPECT_TRUE(refuses(R"(orientation="staggered" staggeraxis="z")", {8, 8}, "staggeraxis: must be one of y, x"));
  EXPECT_TRUE(refuses(R"(orientation="hexagonal" hexsidelength="-2")", {8, 8}, "hexsidelength: must be"));
  EXPECT_TRUE(refuses(isometric, {8, 1}, "tileheight: must be"));
  Blocks blocks;
  EXPECT_TRUE(fails_with("turns: must be", [&] { blocks.scene.set_cell(blocks.walls, 0, 0, {blocks.block, {}, 6}); }));
}

}  // namespace
}  // namespace rushlight::flat
