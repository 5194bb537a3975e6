#include "model_sample.hpp"

namespace rushlight {
namespace {

class FbxMaterial : public ModelSample {
 protected:
  using Texels = std::vector<std::array<int, 2>>;

  /// A triangle whose material has those numbers, and the maps rough.png and metal.png on the properties named.
  void load_from(std::string_view program, std::string_view rough, std::string_view metal,
                 const std::map<std::string, float>& numbers = {}) {
    write_png("rough.png", {{50, 50, 50, 255}, {200, 200, 200, 255}});
    write_png("metal.png", {{0, 0, 0, 255}, {100, 100, 100, 255}});
    std::string properties, connections;
    for (const auto& [name, value] : numbers) {
      const char* type = name.ends_with("useGlossiness") ? "Integer" : "Number";
      properties += fmt::format("P: \"{}\", \"{}\", \"\", \"A\",{}\n", name, type, value);
    }
    if (!rough.empty()) connections += fmt::format("C: \"OP\",4,3, \"{}\"\n", rough);
    if (!metal.empty()) connections += fmt::format("C: \"OP\",5,3, \"{}\"\n", metal);
    load("a.fbx", fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
  FBXVersion: 7400
  Creator: "{}"
}}
Objects: {{
  Geometry: 1, "Geometry::", "Mesh" {{
    Vertices: *9 {{
      a: 0,0,0,1,0,0,0,1,0
    }}
    PolygonVertexIndex: *3 {{
      a: 0,1,-3
    }}
    LayerElementMaterial: 0 {{
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 {{
        a: 0
      }}
    }}
    Layer: 0 {{
      LayerElement: {{
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }}
    }}
  }}
  Model: 2, "Model::it", "Mesh" {{
  }}
  Material: 3, "Material::paint", "" {{
    ShadingModel: "phong"
    Properties70: {{
      {}
    }}
  }}
  Texture: 4, "Texture::rough", "" {{
    RelativeFilename: "rough.png"
  }}
  Texture: 5, "Texture::metal", "" {{
    RelativeFilename: "metal.png"
  }}
}}
Connections: {{
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
  {}
}}
)",
                              program, properties, connections));
  }
};

TEST_F(FbxMaterial, EachProgramsRoughnessAndMetalnessMapsAreRead) {
  const std::vector<std::array<const char*, 3>> programs{
      {"Blender (stable FBX IO) - 3.6.2 - 5.4.0", "ShininessExponent", "ReflectionFactor"},
      {"FBX SDK", "Maya|TEX_roughness_map", "Maya|TEX_metallic_map"},
      {"FBX SDK", "Maya|specularRoughness", "Maya|metalness"},
      {"FBX SDK", "3dsMax|Parameters|roughness_map", "3dsMax|Parameters|metalness_map"}};
  for (const auto& [program, rough, metal] : programs) {
    load_from(program, rough, metal);
    ASSERT_TRUE(material().metallic_roughness_map.texture) << rough;
    EXPECT_EQ(roughness_and_metalness(), (Texels{{50, 0}, {200, 100}})) << rough;
    EXPECT_TRUE(material().roughness == 1 && material().metallic == 1) << rough;
    EXPECT_EQ(log.messages, std::vector<std::string>()) << rough;
  }
}

TEST_F(FbxMaterial, GlossIsTurnedIntoRoughness) {
  load_from("FBX SDK", "3dsMax|main|roughness_map", "",
            {{"3dsMax|main|useGlossiness", 1}, {"3dsMax|main|metalness", 0.25f}});
  EXPECT_EQ(roughness_and_metalness(), (Texels{{205, 255}, {55, 255}}));
  EXPECT_EQ(material().metallic, 0.25f);
  load_from("FBX SDK", "", "", {{"3dsMax|main|useGlossiness", 1}, {"3dsMax|main|roughness", 0.25f}});
  EXPECT_EQ(material().roughness, 0.75f);
}

TEST_F(FbxMaterial, OnlyBlenderMeansRoughnessAndMetalnessByPhongsProperties) {
  load_from("FBX SDK", "ShininessExponent", "", {{"ReflectionFactor", 0.5f}});
  EXPECT_TRUE(!material().metallic_roughness_map.texture && material().metallic == 0);
  EXPECT_TRUE(warned_of("shininess maps: rough.png"));
  load_from("Blender (stable FBX IO)", "", "", {{"ReflectionFactor", 0.5f}});
  EXPECT_EQ(material().metallic, 0.5f);
}

}  // namespace
}  // namespace rushlight
