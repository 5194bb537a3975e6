#pragma once

#include <limits>
#include <map>
#include <string>
#include <vector>

#include "rushlight/ids.hpp"
#include "rushlight/image.hpp"
#include "rushlight/math.hpp"

namespace rushlight {

enum class Wrap { repeat, clamp, mirror };
enum class Filter { linear, nearest };

struct Texture {
  /// Four uint8 channels. A material reads them as sRGB where it wants a colour, and as linear elsewhere.
  Image image;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  Filter filter = Filter::linear;  ///< When magnified.
  bool mipmaps = true;
  /// The columns and rows of an atlas. Each tile wraps and has mipmaps by itself, so none bleeds into another. A
  /// triangle shows only the tile where its lowest u and v lie, and repeats it if its coordinates run further.
  Size tiles{1, 1};
};

/// A material's use of a texture. The coordinates are scaled, rotated, then offset (KHR_texture_transform).
struct TextureMap {
  TextureId texture;  ///< None by default.
  int uv_set = 0;     ///< 0 or 1.
  Vec2 offset;
  float rotation = 0;
  Vec2 scale{1, 1};
};

/// Your own GLSL for materials, as docs/shaders.md describes it. It has either or both of these functions:
///
///     void surface(Point at, inout Surface s) { s.base_color *= noise(at.position + at.time); }
///     void vertex(Point at, inout Vertex v) { v.offset.y = 0.1 * sin(at.position.x + at.time); }
struct MaterialShader {
  std::string source;           ///< It includes no files; load_shader() reads code that does.
  std::string name = "shader";  ///< Its file, as errors give it.
};

enum class AlphaMode { opaque, mask, blend };

/// glTF's metallic-roughness material and its extensions. Each map multiplies its factor, with glTF's channels.
struct Material {
  Color base_color{0.8f, 0.8f, 0.8f};
  float metallic = 0;
  float roughness = 0.5f;
  Color emission;  ///< cd/m².
  float alpha = 1;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5f;
  bool double_sided = false;
  bool unlit = false;  ///< Shows its base colour as it is, and lights nothing.

  float specular = 1;  ///< 0 on a non-metal is exactly Lambertian.
  Color specular_color{1, 1, 1};
  float ior = 1.5f;

  float transmission = 0;
  float thickness = 0;               ///< In the mesh's units. 0 is a thin sheet; above 0 the mesh bounds a volume.
  Color attenuation_color{1, 1, 1};  ///< What white light has become after `attenuation_distance` metres.
  float attenuation_distance = std::numeric_limits<float>::infinity();

  float clearcoat = 0;
  float clearcoat_roughness = 0;

  float normal_scale = 1;
  float clearcoat_normal_scale = 1;
  float occlusion_strength = 1;

  TextureMap base_color_map;
  TextureMap metallic_roughness_map;
  TextureMap normal_map;
  TextureMap occlusion_map;  ///< Stands in for shadows of ambient light. The path tracer finds the real ones.
  TextureMap emission_map;
  TextureMap specular_map;
  TextureMap specular_color_map;
  TextureMap transmission_map;
  TextureMap thickness_map;
  TextureMap clearcoat_map;
  TextureMap clearcoat_roughness_map;
  TextureMap clearcoat_normal_map;

  std::string name;

  /// Cloth: a layer of fibres over the base. Black is none.
  Color sheen_color;
  float sheen_roughness = 0;
  TextureMap sheen_color_map;
  TextureMap sheen_roughness_map;

  /// A thin film, as of soap or oil. Its thickness is in nanometres: the greatest, or between the two by the map.
  float iridescence = 0;
  float iridescence_ior = 1.3f;
  float iridescence_thickness_min = 100;
  float iridescence_thickness_max = 400;
  TextureMap iridescence_map;
  TextureMap iridescence_thickness_map;

  /// Brushed metal: it is rougher along the mesh's tangent, turned counter-clockwise by the rotation in radians.
  float anisotropy = 0;
  float anisotropy_rotation = 0;
  TextureMap anisotropy_map;

  /// Leaves and paper: the share of the diffuse light that comes out on the far side.
  float diffuse_transmission = 0;
  Color diffuse_transmission_color{1, 1, 1};
  TextureMap diffuse_transmission_map;
  TextureMap diffuse_transmission_color_map;

  float dispersion = 0;  ///< Of a volume: 20 over its Abbe number.

  ShaderId shader;  ///< None by default.
  /// Values for the shader's uniforms, by name: one to four numbers each. The others keep their defaults.
  std::map<std::string, std::vector<float>> parameters;
  float max_displacement = 0.5f;  ///< Metres. The shader's vertex() moves no vertex further.
};

}  // namespace rushlight
