// Creatures and furniture, a letter to a texel. The renderer makes their normals from their outlines.
#include <algorithm>

#include "demos/dungeon/art.hpp"

namespace rushlight::flat::dungeon {
namespace {

struct Ink {
  char letter;
  vec3 color;
  float glow = 0;
};

const Ink inks[] = {
    {'k', {34, 28, 42}},         {'i', {74, 72, 86}},          {'I', {128, 126, 140}},     {'S', {176, 170, 172}},
    {'w', {232, 224, 204}},      {'u', {96, 60, 42}},          {'U', {150, 100, 58}},      {'T', {186, 134, 78}},
    {'s', {238, 184, 146}},      {'b', {48, 78, 148}},         {'B', {76, 124, 204}},      {'r', {126, 36, 48}},
    {'R', {176, 54, 58}},        {'d', {214, 168, 74}},        {'v', {92, 66, 116}},       {'g', {46, 132, 66}, 0.6f},
    {'G', {104, 204, 88}, 0.7f}, {'L', {206, 250, 170}, 0.8f}, {'e', {255, 60, 40}, 1},    {'o', {236, 92, 24}, 1},
    {'y', {255, 184, 48}, 1},    {'Y', {255, 244, 190}, 1},    {'n', {40, 84, 176}, 0.7f}, {'c', {70, 170, 240}, 0.85f},
    {'C', {196, 240, 255}, 1},   {'m', {176, 96, 240}, 1},     {'M', {244, 220, 255}, 1},
};

/// Frames stand side by side, with a space between them.
TileId add_figure(Scene& scene, float seconds_per_frame, std::initializer_list<std::string_view> lines) {
  const std::string_view first = *lines.begin();
  const Size size{static_cast<int>(first.size()), static_cast<int>(lines.size())};
  Sheet sheet{.color = Image(size, 4, PixelType::uint8), .emission = Image(size, 4, PixelType::uint8), .bevel = 3};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Ink* ink = std::ranges::find(inks, lines.begin()[y].at(x), &Ink::letter);
      if (ink == std::end(inks)) continue;
      // What glows reflects little, or its own light would wash it out.
      put(sheet.color, x, y, ink->color * (1 - 0.7f * ink->glow));
      put(sheet.emission, x, y, ink->color * ink->glow);
    }
  }
  const int width = static_cast<int>(std::min(first.find(' '), first.size()));
  Tile tile{scene.add(sheet), {0, 0, width, size.height}};
  for (int x = 0; width < size.width && x < size.width; x += width + 1) {
    tile.animation.push_back({scene.add(Tile{tile.sheet, {x, 0, width, size.height}}), seconds_per_frame});
  }
  return scene.add(tile);
}

// clang-format off
void add_creatures(Scene& scene, Figures& figures) {
  figures.hero = add_figure(scene, 0.2f, {
      "....kkkk...... ..............",
      "...kBBBBk..... ....kkkk......",
      "..kBBBBBBk.... ...kBBBBk.....",
      "..kBBbbbbk.... ..kBBBBBBk....",
      "..kBbssssk.... ..kBBbbbbk....",
      "..kBbsksks.... ..kBbssssk....",
      "..kbbssssk.... ..kBbsksks....",
      "..kRRRRRk..... ..kbbssssk....",
      ".kRbBBBBBkkk.. .kRRRRRRRkkk..",
      ".kRbBBBBBBssk. kRRbBBBBBBssk.",
      "..kbBBBBkkkik. ..kbBBBBkkkik.",
      "..kuuduuk.iYi. ..kuuduuk.iYi.",
      "..kbBBBBk.yYy. ..kbBBBBk.yYy.",
      "..kbbbbbk.iii. ..kbbbbbk.iii.",
      "..kuk.kuk..... ...kuuuk......",
      "..kuukkuuk.... ...kuuuuk....."});
  figures.skeleton = add_figure(scene, 0.28f, {
      "...kkkkk...S ............",
      "..kwwwwwk..S ...kkkkk...S",
      ".kwwwwwwwk.S ..kwwwwwk..S",
      ".kwwkewkek.S .kwwwwwwwk.S",
      ".kwwkkwkkk.S .kwwkewkek.S",
      "..kwwwkwk..S .kwwkkwkkk.S",
      "...kwkwk..dd ..kwwwkwk..S",
      "..kkkwkkk.kw ...kwkwk..dd",
      ".kwwwwwwwww. .kwwwwwwwwww",
      "kwkkkwkkkk.. kwkkkwkkkkk.",
      "kwkwwwwwk... kwkwwwwwk...",
      ".k.kkwkk.... .k.kkwkk....",
      "..kwwwwwk... ..kwwwwwk...",
      "..kwk.kwk... ...kwkwk....",
      "..kwk.kwk... ...kwkwk....",
      "..kwwkkwwk.. ...kwwwwk..."});
  figures.slime = add_figure(scene, 0.35f, {
      "....gggg.... ............",
      "..ggGGGGgg.. ............",
      ".gGLLGGGGGg. ...gggggg...",
      ".gGLGGGGGGg. .ggGLLGGGgg.",
      ".gGGGkGGkGg. gGGLGGGGGGGg",
      ".gGGGkGGkGg. gGGGGkGGkGGg",
      ".ggGGGGGGgg. ggGGGGGGGGgg",
      "..gggggggg.. .gggggggggg."});
  figures.bat = add_figure(scene, 0.12f, {
      "kk.........kk .............",
      "kvk..k.k..kvk .....k.k.....",
      "kvvkkvvvkkvvk ..kkkvvvkkk..",
      ".kvvvevevvvk. .kvvvevevvvk.",
      "..kkkvvvkkk.. kvvkkvvvkkvvk",
      ".....kkk..... kkk..kkk..kkk"});
  figures.wisp = add_figure(scene, 0.15f, {
      "..m.. .....",
      ".mMm. .mMm.",
      "mMMMm .MMM.",
      ".mMm. .mMm.",
      "..m.. ....."});
}

void add_lamps(Scene& scene, Figures& figures) {
  figures.flame = add_figure(scene, 0.11f, {
      "..o.. ...o. .o...",
      "..oo. ..o.. ..o..",
      ".oyo. .oyo. .ooo.",
      ".oyyo oyyo. .oyyo",
      "oyYyo oyYyo oyYyo",
      "oyYyo oYYyo oyYYo",
      ".yYy. .yYy. .yYy."});
  figures.fire = add_figure(scene, 0.1f, {
      "....o..... ......o... ..........",
      "....oo..o. ..o..oo... ...o...o..",
      ".o.ooo.... ....ooo... ...oo.....",
      "...oyoo... ...ooyoo.. ..oooo.o..",
      "..ooyyoo.. ..ooyyyo.. ..oyyoooo.",
      ".ooyyyyoo. .ooyyYyoo. .ooyYyyoo.",
      ".oyyYYyyo. .oyyYYyyo. .oyyYYyyo.",
      "oyyYYYYyyo oyYYYYYyyo oyyYYYYYyo",
      "oyYYYYYYyo oyYYYYYYyo oyYYYYYYyo"});
  figures.sconce = add_figure(scene, 0, {
      "kiIik",
      ".kUk.",
      ".kUk.",
      ".kik.",
      "..k.."});
  figures.brazier = add_figure(scene, 0, {
      "kkkooooooookkk",
      "kIIIIIIIIIIIIk",
      ".kiiiiiiiiiik.",
      "..kkiiiiiikk..",
      "....kkiikk....",
      "....kiIIik....",
      "..kkiikkiikk..",
      "..kiik..kiik.."});
  figures.crystal = add_figure(scene, 0, {
      "......C......",
      ".....cCn.....",
      ".....cCn.....",
      "....ccCnn....",
      "....cCcnn..C.",
      ".C..cCcnn.cC.",
      ".Cc.cCcnn.cCn",
      "cCcncCcnncCnn",
      "cCcncCcnncCn.",
      ".cCnnccnccnn.",
      ".ccnnccncnn..",
      "kiinnninnniik",
      ".kiiIiiiIiik."});
  figures.shard = add_figure(scene, 0, {
      "..C...",
      ".cCn..",
      ".cCn.C",
      ".ccncn",
      "kinnik"});
}

void add_furniture(Scene& scene, Figures& figures) {
  figures.pillar = add_figure(scene, 0, {
      ".kkkkkkkkkkkk.",
      "kSSSSSSSSSSSSk",
      "kSSSSSSSSSSSSk",
      "kSSSSSSSSSSSSk",
      "kIIIIIIIIIIIIk",
      ".kiiiiiiiiiik.",
      "..kISISSISIk..",
      "..kISISSISIk..",
      "..kISISSISIk..",
      "..kISISSISIk..",
      "..kISISSiSIk..",
      "..kISISiISIk..",
      "..kISISSISIk..",
      "..kISISSISIk..",
      "..kISISSISIk..",
      "..kiiISSISIk..",
      "..kISiSSISIk..",
      "..kISISSISIk..",
      "..kISISSISIk..",
      "..kISISSISIk..",
      ".kSiiiiiiiiSk.",
      "kSSSSSSSSSSSSk",
      "kIIIIIIIIIIIIk",
      "kIIIIIIIIIIIIk",
      ".kkkkkkkkkkkk."});
  figures.barrel = add_figure(scene, 0, {
      "...kkkkkk...",
      ".kkTTTTTTkk.",
      "kTuUUuUUUuTk",
      "kTuUUuUUUuTk",
      "kuTTTTTTTTuk",
      "kiuUUuUUuUik",
      "kuiIIIIIIiuk",
      "kuUuUTuTUuUk",
      "kuUuUTuTUuUk",
      "kiUuUTuTUuik",
      "kuiIIIIIIiuk",
      ".kuuUUuUUuk.",
      "..kkkkkkkk.."});
  figures.crate = add_figure(scene, 0, {
      "kkkkkkkkkkkkk",
      "kTTTTTTTTTTTk",
      "kTUUuUUUuUUTk",
      "kTUUuUUUuUUTk",
      "kTTTTTTTTTTTk",
      "kIUUUUUUUUUIk",
      "kUTTuuuuuuuUk",
      "kUuTTTUuUUuUk",
      "kUuUuTTTUUuUk",
      "kUuUuUUTTTuUk",
      "kUuuuuuuuTTUk",
      "kIUUUUUUUUUIk",
      "kkkkkkkkkkkkk"});
  figures.banner = add_figure(scene, 0, {
      "duuuuuuuuud",
      ".rRRRRRRRr.",
      ".rRRRRRRRr.",
      ".rRRRdRRRr.",
      ".rRRdddRRr.",
      ".rRddRddRr.",
      ".rRRdddRRr.",
      ".rRRRdRRRr.",
      ".rRRRRRRRr.",
      ".rRRRRRRRr.",
      ".rRRr.rRRr.",
      ".dd.....dd."});
}
// clang-format on

}  // namespace

Figures add_figures(Scene& scene) {
  Figures figures;
  add_creatures(scene, figures);
  add_lamps(scene, figures);
  add_furniture(scene, figures);
  return figures;
}

}  // namespace rushlight::flat::dungeon
