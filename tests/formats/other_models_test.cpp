#include "gltf_sample.hpp"
#include "support/options.hpp"

namespace rushlight {
namespace {

using namespace std::string_literals;

const std::string obj =
    "mtllib My Paint.mtl\nv 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nvt 0 0.25\nusemtl paint\nf 1/1 2/1 3/1 4/1\n";
const std::string ply = R"(ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
end_header
0 0 0 255 188 0
1 0 0 0 0 0
0 1 0 0 0 0
3 0 1 2
)";

Scene load_text(std::string_view name, std::string_view content) {
  return load_scene(ScratchFolder().write(name, content));
}

dvec3 far_corner(const Scene& scene) {
  return to_glm(scene.bounds().value().max);
}

TEST(OtherModels, AnObjFromWindowsFindsItsMaterialAndTextures) {
  const ScratchFolder folder;
  folder.write("my paint.MTL", "newmtl paint\r\nKd 0 0 0\r\nNs 30\r\nd 0.5\r\nKe 1 2 3\r\nmap_Kd Maps\\a b.tga\r\n");
  folder.write("maps/A B.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\3\2\1"s);
  const Scene scene = load_scene(folder.write("é.OBJ", "\xEF\xBB\xBF" + obj));
  const Mesh& mesh = scene.get(scene.meshes().at(0));
  EXPECT_EQ(mesh.indices.size(), 6u);
  EXPECT_EQ(mesh.uvs[0], std::vector<Vec2>(4, {0, 0.75f}));
  const Material& paint = scene.get(scene.materials().at(0));
  EXPECT_EQ(paint.base_color, (Color{1, 1, 1}));
  EXPECT_EQ(paint.emission, (Color{1, 2, 3}));
  EXPECT_FLOAT_EQ(paint.roughness, 0.5f);
  EXPECT_TRUE(paint.alpha == 0.5f && paint.alpha_mode == AlphaMode::blend);
  EXPECT_EQ(as_text(scene.get(paint.base_color_map.texture).image.bytes()), "\1\2\3\xff");
}

TEST(OtherModels, AMaterialFileThatIsMissingOrOutOfBoundsIsNamed) {
  const ScratchFolder folder;
  const WarningLog log;
  EXPECT_TRUE(load_scene(folder.write("a.obj", obj)).bounds());
  folder.write("secret.mtl", "newmtl paint\nKe 1 1 1\n");
  const Scene scene = load_scene(folder.write("upload/a.obj", "mtllib ../secret.mtl\n" + obj), {.confined = true});
  EXPECT_EQ(scene.get(scene.materials().at(0)).emission, Color{});
  ASSERT_EQ(log.messages.size(), 3u);
  EXPECT_NE(log.messages[0].find("My Paint.mtl: cannot read"), std::string::npos);
  EXPECT_NE(log.messages[1].find("outside the scene's folder"), std::string::npos);
}

TEST(OtherModels, TextMayBeUtf16) {
  std::string wide = "\xFF\xFE";
  for (const char letter : "v 0 0 0\r\nv 1 0 0\r\nv 0 2 0\r\nf 1 2 3\r\n"s) wide += {letter, '\0'};
  EXPECT_TRUE(is_near(far_corner(load_text("a.obj", wide)), {1, 2, 0}));
  EXPECT_TRUE(fails_with("not valid UTF-16", [&] { load_text("a.obj", wide + "\0\xD8v\0"s); }));
}

TEST(OtherModels, APlysColoursAreSrgb) {
  const Scene scene = load_text("a.ply", ply);
  EXPECT_NEAR(scene.get(scene.meshes().at(0)).colors.at(0).y, 0.503, 0.001);
  EXPECT_EQ(scene.get(scene.materials().at(0)).base_color, (Color{1, 1, 1}));
}

TEST(OtherModels, AnStlHasZUp) {
  SKIP_WITHOUT(RUSHLIGHT_ASSIMP);
  const Scene scene = load_text("a.stl",
                                "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                                "vertex 0 -2 3\nendloop\nendfacet\nendsolid a\n");
  EXPECT_TRUE(is_near(far_corner(scene), {1, 3, 2}));
}

TEST(OtherModels, AnFbxComesInMetresWithYUp) {
  SKIP_WITHOUT(RUSHLIGHT_ASSIMP);
  const Scene scene = load_text("a.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "UnitScaleFactor", "double", "Number", "",2.54
  }
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,100,0,0,0,-200,300
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
  Model: 2, "Model::it", "Mesh" {
    Version: 232
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
}
)");
  EXPECT_TRUE(is_near(far_corner(scene), dvec3(1, 3, 2) * 2.54));
}

TEST(OtherModels, AColladaFileComesInMetresAndPlaysInSeconds) {
  SKIP_WITHOUT(RUSHLIGHT_ASSIMP);
  Scene scene = load_text("a.dae", R"(<COLLADA version="1.4.1">
<asset><unit meter="0.1"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="pa" count="9">0 0 0 10 0 0 0 -20 30</float_array><technique_common>
    <accessor source="#pa" count="3" stride="3">
      <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor>
  </technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_animations><animation>
  <source id="t"><float_array id="ta" count="2">0 2</float_array>
    <technique_common><accessor source="#ta" count="2"><param name="TIME" type="float"/></accessor></technique_common></source>
  <source id="x"><float_array id="xa" count="2">0 40</float_array>
    <technique_common><accessor source="#xa" count="2"><param name="X" type="float"/></accessor></technique_common></source>
  <sampler id="k"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#x"/></sampler>
  <channel source="#k" target="n/at.X"/>
</animation></library_animations>
<library_visual_scenes><visual_scene id="s">
  <node id="n"><translate sid="at">0 0 0</translate><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
  EXPECT_TRUE(is_near(far_corner(scene), {1, 3, 2}));
  scene.set_time(1);
  EXPECT_TRUE(is_near(far_corner(scene), {3, 3, 2}));
}

TEST(OtherModels, BadOnesAreNamed) {
  const auto changed = [](std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
  };
  EXPECT_TRUE(
      fails_with("a.ply: the file is cut off", [&] { load_text("a.ply", changed(ply, "x 3", "x 2000000000")); }));
  EXPECT_TRUE(fails_with("out of range", [&] { load_text("a.ply", changed(ply, "3 0 1 2", "3 0 1 9")); }));
  EXPECT_TRUE(fails_with("out of range", [&] { load_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"); }));
  EXPECT_TRUE(fails_with("export it as glTF", [&] { load_text("a.blend", "BLENDER"); }));
  if (!RUSHLIGHT_ASSIMP) return;
  EXPECT_TRUE(fails_with("a.fbx: the file is a Git LFS", [&] { load_text("a.fbx", "version https://git-lfs"); }));
}

}  // namespace
}  // namespace rushlight
