// What Assimp says of a file's materials.
#include <map>

#include <assimp/commonMetaData.h>

#include "core/files.hpp"
#include "formats/assimp/parts.hpp"
#include "formats/polygons/polygons.hpp"
#include "image/codecs.hpp"

namespace rushlight::assimp {
namespace {

const std::map<unsigned, std::string_view> kinds_of_maps{{aiTextureType_SPECULAR, "specular maps"},
                                                         {aiTextureType_AMBIENT, "ambient maps"},
                                                         {aiTextureType_HEIGHT, "height maps"},
                                                         {aiTextureType_SHININESS, "shininess maps"},
                                                         {aiTextureType_DISPLACEMENT, "displacement maps"},
                                                         {aiTextureType_LIGHTMAP, "light maps"},
                                                         {aiTextureType_REFLECTION, "reflection maps"},
                                                         {aiTextureType_AMBIENT_OCCLUSION, "occlusion maps"}};

// A key is three arguments, as Assimp's macros give it.
std::optional<float> number_of(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
  float value = 0;
  return material.Get(key, type, index, value) == aiReturn_SUCCESS ? std::optional(value) : std::nullopt;
}

std::optional<Color> color_of(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
  aiColor3D color;
  if (material.Get(key, type, index, color) != aiReturn_SUCCESS) return std::nullopt;
  return Color{color.r, color.g, color.b};
}

Wrap wrap_of(aiTextureMapMode mode) {
  return mode == aiTextureMapMode_Clamp ? Wrap::clamp : mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::repeat;
}

/// The first of the given kinds of texture that the material has.
phong::Map first_map(const aiMaterial& from, std::initializer_list<aiTextureType> types, Omissions& omissions) {
  for (const aiTextureType type : types) {
    aiString name;
    unsigned uv_set = 0;
    std::array<aiTextureMapMode, 3> modes{};
    if (from.GetTexture(type, 0, &name, nullptr, &uv_set, nullptr, nullptr, modes.data()) != aiReturn_SUCCESS) continue;
    aiUVTransform transform;
    from.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
    if (transform.mRotation != 0) omissions.add("the rotation of textures", name.C_Str());
    if (uv_set > 1) omissions.add("UV sets past the second, for textures", name.C_Str());
    const aiVector2D scale = transform.mScaling, offset = transform.mTranslation;
    return {name.C_Str(),
            {uv_set == 1, finite_or_zero(scale.x), finite_or_zero(scale.y), finite_or_zero(offset.x),
             finite_or_zero(offset.y), wrap_of(modes[0]), wrap_of(modes[1])}};
  }
  return {};
}

/// An FBX property that Assimp passes on by its own name.
std::optional<float> fbx_number(const aiMaterial& material, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const auto number = number_of(material, fmt::format("$raw.{}", name).c_str(), 0, 0)) return number;
  }
  return std::nullopt;
}

phong::Map fbx_map(const aiMaterial& material, std::string_view name) {
  aiString file;
  aiUVTransform transform;
  material.Get(fmt::format("$raw.{}|file", name).c_str(), aiTextureType_UNKNOWN, 0, file);
  material.Get(fmt::format("$raw.{}|uvtrafo", name).c_str(), aiTextureType_UNKNOWN, 0, transform);
  const aiVector2D scale = transform.mScaling, offset = transform.mTranslation;
  return {file.C_Str(),
          {0, finite_or_zero(scale.x), finite_or_zero(scale.y), finite_or_zero(offset.x), finite_or_zero(offset.y)}};
}

bool is_fbx_from_blender(const Source& source) {
  aiString program;
  return source.extension == ".fbx" && source.imported.mMetaData &&
         source.imported.mMetaData->Get(AI_METADATA_SOURCE_GENERATOR, program) &&
         std::string_view(program.C_Str()).starts_with("Blender");
}

/// FBX has no place for these, so each program has its own.
void read_roughness_and_metalness(const aiMaterial& from, const Source& source, phong::Description& to) {
  // Blender puts them in Phong's exponent and reflection factor. 3ds Max may mean gloss by roughness.
  const bool blender = is_fbx_from_blender(source);
  const bool gloss = fbx_number(from, {"3dsMax|main|useGlossiness", "3dsMax|Parameters|roughness_inv"}) == 1.0f;
  to.roughness = number_of(from, AI_MATKEY_ROUGHNESS_FACTOR);
  if (const auto own = fbx_number(from, {"3dsMax|main|roughness", "3dsMax|main|glossiness",
                                         "3dsMax|Parameters|roughness", "Maya|specularRoughness"})) {
    to.roughness = gloss ? 1 - *own : *own;
  }
  const auto metallic = blender ? number_of(from, AI_MATKEY_REFLECTIVITY) : number_of(from, AI_MATKEY_METALLIC_FACTOR);
  to.metallic = fbx_number(from, {"3dsMax|main|metalness", "3dsMax|Parameters|metalness", "Maya|metalness"})
                    .value_or(metallic.value_or(0));

  to.roughness_map = fbx_map(from, "Maya|specularRoughness");
  if (to.roughness_map.name.empty()) {
    const aiTextureType other = blender || gloss ? aiTextureType_SHININESS : aiTextureType_DIFFUSE_ROUGHNESS;
    to.roughness_map = first_map(from, {aiTextureType_DIFFUSE_ROUGHNESS, other}, source.omissions);
  }
  to.roughness_map_is_gloss = gloss;
  to.metalness_map = first_map(from, {aiTextureType_METALNESS}, source.omissions);
  if (to.metalness_map.name.empty() && blender) to.metalness_map = fbx_map(from, "ReflectionFactor");
}

phong::Description describe(const aiMaterial& from, const Source& source) {
  aiString name;
  from.Get(AI_MATKEY_NAME, name);
  phong::Description to{.name = name.C_Str()};
  if (to.name == AI_DEFAULT_MATERIAL_NAME || source.extension == ".stl") return to;
  const std::optional<Color> diffuse = color_of(from, AI_MATKEY_COLOR_DIFFUSE);
  to.diffuse = diffuse.value_or(to.diffuse);
  to.has_diffuse = diffuse.has_value();
  to.emission = color_of(from, AI_MATKEY_COLOR_EMISSIVE).value_or(Color{});
  to.opacity = number_of(from, AI_MATKEY_OPACITY).value_or(1);
  to.exponent = number_of(from, AI_MATKEY_SHININESS);
  read_roughness_and_metalness(from, source, to);
  to.diffuse_map = first_map(from, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, source.omissions);
  to.opacity_map = first_map(from, {aiTextureType_OPACITY}, source.omissions);
  to.emission_map = first_map(from, {aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR}, source.omissions);
  to.normal_map =
      first_map(from, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT}, source.omissions);
  return to;
}

/// Mentions each to the references, and notes those that the description lacks.
void account_for_textures(const aiMaterial& from, const phong::Description& read, const Source& source) {
  for (const std::string& name : {read.roughness_map.name, read.metalness_map.name}) {
    if (!name.empty() && !source.imported.GetEmbeddedTexture(name.c_str())) source.references.mention(name);
  }
  for (const aiMaterialProperty* property : std::span(from.mProperties, from.mNumProperties)) {
    aiString text;
    if (property->mKey != aiString(_AI_MATKEY_TEXTURE_BASE) ||
        from.Get(_AI_MATKEY_TEXTURE_BASE, property->mSemantic, property->mIndex, text) != aiReturn_SUCCESS) {
      continue;
    }
    const std::string name = text.C_Str();
    if (!source.imported.GetEmbeddedTexture(name.c_str())) source.references.mention(name);
    const auto kind = kinds_of_maps.find(property->mSemantic);
    const bool is_read = name == read.diffuse_map.name || name == read.opacity_map.name ||
                         name == read.emission_map.name || name == read.normal_map.name;
    // Exporters repeat the diffuse map as the ambient one, which Collada's reader calls a light map.
    const bool may_repeat = kind == kinds_of_maps.end() || kind->first == aiTextureType_HEIGHT ||
                            kind->first == aiTextureType_AMBIENT || kind->first == aiTextureType_LIGHTMAP;
    const bool is_physical = name == read.roughness_map.name || name == read.metalness_map.name;
    if (is_physical || (is_read && may_repeat)) continue;
    source.omissions.add(kind == kinds_of_maps.end() ? "further layers and other kinds of maps" : kind->second, name);
  }
}

}  // namespace

std::vector<phong::Description> read_materials(const Source& source) {
  std::vector<phong::Description> materials;
  for (const aiMaterial* from : std::span(source.imported.mMaterials, source.imported.mNumMaterials)) {
    account_for_textures(*from, materials.emplace_back(describe(*from, source)), source);
  }
  return materials;
}

Image read_texture(const Source& source, const std::string& name) {
  const aiTexture* embedded = source.imported.GetEmbeddedTexture(name.c_str());
  if (!embedded || embedded->mHeight != 0) return read_image(source.references.resolve(name));
  return decode_image({reinterpret_cast<const std::byte*>(embedded->pcData), embedded->mWidth}, name);
}

}  // namespace rushlight::assimp
