#include "model_sample.hpp"

namespace rushlight {
namespace {

class Mtl : public ModelSample {
 protected:
  Mtl() {
    write_png("red blue.png", {{255, 0, 0, 255}, {0, 0, 255, 255}});
    write_png("mask.png", {{0, 0, 0, 255}, {255, 255, 255, 255}});
    write_png("holes.png", {{9, 8, 7, 0}, {9, 8, 7, 255}});
  }

  /// On a triangle whose vertices end in `color`.
  const Material& read(const std::string& statements, std::string_view color = "") {
    folder.write("a.mtl", "newmtl m\n" + statements + "\n");
    load("a.obj",
         fmt::format("mtllib a.mtl\nv 0 0 0 {0}\nv 1 0 0 {0}\nv 0 1 0 {0}\nvt 0.1 0.2\nusemtl m\nf 1/1 2/1 3/1\n",
                     color));
    return material();
  }
};

TEST_F(Mtl, AMapIsScaledAndThenOffsetFromItsBottomLeft) {
  for (const char* statement : {"map_Kd -s 4 2 1 -o 0.25 0.5 0 red blue.png", "map_Kd -o 0.25 0.5 -s 4 2 red blue.png",
                                "MAP_KD\t-blendu on -s 4 2 -mm 0 1 -o 0,25 0,5 \"red blue.png\"",
                                "map_Kd red blue.png -s 4 2 1 -o 0.25 0.5 0"}) {
    const TextureMap& map = read(statement).base_color_map;
    const vec2 place = to_glm(mesh().uvs[0].at(0)) * to_glm(map.scale) + to_glm(map.offset);
    EXPECT_NEAR(place.x, 0.1 * 4 + 0.25, 1e-6) << statement;
    EXPECT_NEAR(1 - place.y, 0.2 * 2 + 0.5, 1e-6) << statement;
    EXPECT_TRUE(map.texture && log.messages.empty()) << statement;
  }
  EXPECT_EQ(read("map_Ke -s 3 mask.png").emission_map.scale, (Vec2{3, 1}));
}

TEST_F(Mtl, AMapMayBeClampedAndANormalMapWeakened) {
  const TextureId clamped = read("map_Kd -clamp on mask.png").base_color_map.texture;
  EXPECT_TRUE(scene.get(clamped).wrap_u == Wrap::clamp && scene.get(clamped).wrap_v == Wrap::clamp);
  const TextureId repeated = read("map_Kd -clamp off mask.png").base_color_map.texture;
  EXPECT_EQ(scene.get(repeated).wrap_u, Wrap::repeat);
  EXPECT_TRUE(read("map_Kd -clamp mask.png").base_color_map.texture);
  write_png("normals.png", {{128, 128, 255, 255}});
  EXPECT_EQ(read("map_Bump -bm 0.25 normals.png").normal_scale, 0.25f);
}

TEST_F(Mtl, AnOpacityMapAloneCutsTheColour) {
  for (const char* map : {"map_d mask.png", "map_d holes.png", "map_d -imfchan b red blue.png",
                          "map_Kd missing.png\nmap_d mask.png", "map_d -s -1 -imfchan r red blue.png"}) {
    EXPECT_EQ(read(fmt::format("Kd 0 1 0\n{}", map)).base_color, (Color{0, 1, 0})) << map;
    EXPECT_EQ(material().alpha_mode, AlphaMode::mask) << map;
    EXPECT_EQ(texel_at(0.25), (Texel{255, 255, 255, 0})) << map;
    EXPECT_EQ(texel_at(0.75), (Texel{255, 255, 255, 255})) << map;
  }
}

TEST_F(Mtl, AGreyOpacityMapBlends) {
  write_png("grey.png", {{77, 77, 77, 255}});
  EXPECT_EQ(read("map_d grey.png").alpha_mode, AlphaMode::blend);
  EXPECT_EQ(texel_at(0.5)[3], 77);
}

TEST_F(Mtl, AnOpacityMapKeepsItsOwnSizeAndTiling) {
  write_png("dot.png", {{1, 2, 3, 255}});
  read("map_Kd dot.png\nmap_d mask.png");
  EXPECT_TRUE(texel_at(0.25) == (Texel{1, 2, 3, 0}) && texel_at(0.75) == (Texel{1, 2, 3, 255}));
  write_png("wide mask.png", {{0, 0, 0, 255}, {0, 0, 0, 255}, {0, 0, 0, 255}, {255, 255, 255, 255}});
  read("map_Kd -s 2 1 1 red blue.png\nmap_d wide mask.png");
  EXPECT_EQ(texel_at(0.375), (Texel{0, 0, 255, 0}));
  EXPECT_EQ(texel_at(0.625), (Texel{255, 0, 0, 0}));
  EXPECT_EQ(texel_at(0.875), (Texel{0, 0, 255, 255}));
}

TEST_F(Mtl, ATexturesAlphaCountsOnlyIfMapDNamesIt) {
  EXPECT_EQ(read("d 1\nmap_Kd holes.png").alpha_mode, AlphaMode::opaque);
  EXPECT_TRUE(warned_of("no map_d names: holes.png"));
  EXPECT_EQ(read("d 0.5\nmap_Kd holes.png").alpha, 0.5f);
  EXPECT_EQ(texel_at(0.25), (Texel{9, 8, 7, 255}));
  EXPECT_EQ(read("map_Kd holes.png\nmap_d holes.png").alpha_mode, AlphaMode::mask);
  EXPECT_EQ(texel_at(0.25)[3], 0);
  EXPECT_EQ(read("map_Kd mask.png\nmap_d mask.png").alpha_mode, AlphaMode::opaque);
}

TEST_F(Mtl, AnExponentOfZeroIsFullyRough) {
  EXPECT_EQ(read("Ns 0").roughness, 1);
  EXPECT_EQ(read("Kd 1 1 1").roughness, Material().roughness);
  EXPECT_EQ(read("Pr 0\nNs 0").roughness, 0);
}

TEST_F(Mtl, OneNumberIsAGreyAndDissolveOverrulesTr) {
  EXPECT_EQ(read("Kd 0.5").base_color, (Color{0.5f, 0.5f, 0.5f}));
  EXPECT_EQ(read("Tr 0.25").alpha, 0.75f);
  EXPECT_EQ(read("d 0.25\nTr 0.25").alpha, 0.25f);
}

TEST_F(Mtl, VertexColoursMultiplyTheMaterial) {
  EXPECT_EQ(read("Kd 1 0 0", "1 1 1").base_color, (Color{1, 0, 0}));
  EXPECT_EQ(read("Kd 1 0.5 0", "0 0.5 1").base_color, (Color{1, 0.5f, 0}));
  EXPECT_NEAR(mesh().colors.at(0).y, 0.214, 0.001);
  EXPECT_EQ(read("Ns 10", "0 188 255").base_color, (Color{1, 1, 1}));
  EXPECT_NEAR(mesh().colors.at(0).y, 0.503, 0.001);
  read("map_Kd mask.png", "1 0 0");
  EXPECT_TRUE(mesh().colors.empty());
  EXPECT_TRUE(warned_of("vertex colours"));
}

TEST_F(Mtl, ATexturesNameIsReadAsPeopleWriteIt) {
  for (const char* name : {"chêne.png", "a #2.png", "-s.png"}) write_png(name, {{1, 2, 3, 255}});
  for (const char* name : {"mask.png \t\r", "ch\xEAne.png ", "mask.png # wood", "a #2.png", "-s.png"}) {
    EXPECT_TRUE(read(fmt::format("map_Kd {}", name)).base_color_map.texture) << name;
    EXPECT_TRUE(log.messages.empty()) << name;
  }
}

TEST_F(Mtl, AnUndefinedMaterialIsNamedAndPlain) {
  folder.write("a.mtl", "newmtl r\xE9 d \nKd 1 0 0\n");
  load("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nusemtl  ré d\nf 1 2 3\nusemtl steel\nf 1 2 3\n");
  EXPECT_EQ(material(0).base_color, Material().base_color);
  EXPECT_EQ(material(1).base_color, (Color{1, 0, 0}));
  EXPECT_EQ(material(2).base_color, Material().base_color);
  EXPECT_TRUE(warned_of("no MTL file defines: steel"));
}

TEST_F(Mtl, LibrariesAreFoundInListsLateAndByTheModelsName) {
  const std::string faces = "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\nusemtl blue\nf 1 2 3\n";
  folder.write("my red.mtl", "newmtl red\nKd 1 0 0\n");
  folder.write("a.mtl", "newmtl blue\nKd 0 0 1\n");
  for (const std::string& text : {"mtllib my red.mtl a.mtl\n" + faces, faces + "mtllib a.mtl\nmtllib my red.mtl",
                                  "mtllib my red.mtl\nmtllib renamed.mtl\n" + faces}) {
    load("a.obj", text);
    EXPECT_TRUE(material(0).base_color == (Color{1, 0, 0}) && material(1).base_color == (Color{0, 0, 1})) << text;
  }
  load("b.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_EQ(material().base_color, (Color{0, 0, 1}));
}

TEST_F(Mtl, RoughnessAndMetalnessMapsGoIntoGreenAndBlueAndReplaceTheirFactors) {
  write_png("rough.png", {{50, 50, 50, 255}, {200, 200, 200, 255}});
  write_png("packed.png", {{1, 2, 3, 4}, {5, 6, 7, 8}});
  using Numbers = std::vector<std::array<int, 2>>;
  const auto check = [&](const std::string& statements, float roughness, float metallic, const Numbers& texels) {
    const Material& made = read("Pr 0.25\nPm 0.5\n" + statements);
    EXPECT_TRUE(made.roughness == roughness && made.metallic == metallic) << statements;
    EXPECT_EQ(roughness_and_metalness(), texels) << statements;
  };
  check("map_Pr rough.png\nmap_Pm mask.png", 1, 1, {{50, 0}, {200, 255}});
  check("map_Pr rough.png", 1, 0.5f, {{50, 255}, {200, 255}});
  check("map_Pm -s 3 3 rough.png", 0.25f, 1, {{255, 50}, {255, 200}});
  EXPECT_EQ(material().metallic_roughness_map.scale, (Vec2{3, 3}));
  check("map_Pr packed.png\nmap_Pm packed.png", 1, 1, {{2, 3}, {6, 7}});
  check("map_Pr -imfchan m packed.png\nmap_Pm -imfchan r packed.png", 1, 1, {{4, 1}, {8, 5}});
  EXPECT_TRUE(log.messages.empty());
  check("map_Pr rough.png\nmap_Pm lost.png", 1, 0.5f, {{50, 255}, {200, 255}});
  EXPECT_TRUE(warned_of("left out the texture lost.png"));
}

TEST_F(Mtl, WhatIsSkippedIsNamed) {
  read(
      "map_Ks s.png\nmap_Ns n.png\nrefl -type sphere e.png\ndisp d.png\nbump mask.png\n"
      "map_Ka a.png\nmap_Kd -mm 0.2 1 mask.png\nKd spectral x.rfl\nPc 1\nTf 1 0 0\nillum 7");
  for (const char* part : {"specular maps: s.png", "shininess maps: n.png", "-mm", "spectral", "reflection maps: e.png",
                           "displacement maps: d.png", "illum", "height maps: mask.png", "ambient maps: a.png",
                           "clear coats", "transmission"}) {
    EXPECT_TRUE(warned_of(part));
  }
  read("Ka 1 1 1\nKs 0.5 0.5 0.5\nNi 1.45\nillum 2\nTf 1 1 1\nPs 0\nPc 0\nPcr 0.03\nmap_Ka mask.png\nmap_Kd mask.png");
  EXPECT_TRUE(log.messages.empty());
}

}  // namespace
}  // namespace rushlight
