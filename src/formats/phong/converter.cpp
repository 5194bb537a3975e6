#include "formats/phong/converter.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "formats/model_building.hpp"
#include "formats/phong/metallic_roughness.hpp"
#include "formats/polygons/tangents.hpp"
#include "formats/reading/text.hpp"

namespace rushlight::phong {
namespace {

constexpr Color white{1, 1, 1};

float within(float value, float high) {
  return value > 0 ? std::min(value, high) : 0;
}

Color within(Color color, float high) {
  return {within(color.r, high), within(color.g, high), within(color.b, high)};
}

/// The bump slot holds a normal map as often as a height map. Normals are bluish.
bool holds_normals(const Image& image) {
  constexpr double least_mean_excess = 0.1;  // Between a grey map's 0 and a flat normal map's 0.5.
  const auto texels = image.values<std::uint8_t>();
  double blue_over_red = 0;
  for (std::size_t at = 0; at < texels.size(); at += 4) blue_over_red += texels[at + 2] - texels[at];
  return blue_over_red / 255 > least_mean_excess * image.width() * image.height();
}

Layout wraps_of(const Layout& layout) {
  return {.wrap_u = layout.wrap_u, .wrap_v = layout.wrap_v};
}

TextureMap laid_map(TextureId texture, const Layout& layout) {
  return {texture,
          layout.uv_set,
          {layout.offset_u, 1 - layout.scale_v - layout.offset_v},
          0,
          {layout.scale_u, layout.scale_v}};
}

Material factors_of(const Description& from) {
  // These formats promise nothing about winding, and their viewers draw both sides.
  Material material{.double_sided = true, .name = as_utf8(from.name)};
  material.base_color = within(from.diffuse, 1);
  material.emission = within(from.emission, 1e9f);
  material.metallic = within(from.metallic, 1);
  // The GGX lobe that is as wide as Blinn's (Walter et al. 2007).
  if (from.exponent && *from.exponent >= 0) material.roughness = std::pow(2 / (*from.exponent + 2), 0.25f);
  material.roughness = within(from.roughness.value_or(material.roughness), 1);
  // Exporters disagree on which end is opaque, and nobody exports what cannot be seen.
  if (from.opacity > 0 && from.opacity < 1) {
    material.alpha = from.opacity;
    material.alpha_mode = AlphaMode::blend;
  }
  return material;
}

}  // namespace

std::size_t Converter::add_mesh(Primitives primitives, const Extent& extent, const Description& description) {
  model_.meshes.emplace_back();
  Mesh points = mesh_of_points(primitives, extent), lines = mesh_of_lines(primitives, extent);
  add_part(std::move(primitives.mesh), description, /*is_surface=*/true);
  add_part(std::move(points), description, /*is_surface=*/false);
  add_part(std::move(lines), description, /*is_surface=*/false);
  return model_.meshes.size() - 1;
}

void Converter::add_part(Mesh mesh, const Description& description, bool is_surface) {
  if (mesh.indices.empty()) return;
  const auto [entry, fresh] = materials_.try_emplace(&description);
  Converted& converted = entry->second;
  if (fresh) converted = convert(description);
  // Beside a texture, a scan's vertex colours repeat it, and a game's are a mask for some shader.
  if (converted.has_diffuse_map) {
    const auto is_tint = [](Vec4 color) { return std::min({color.x, color.y, color.z}) < nearly_white; };
    if (std::ranges::any_of(mesh.colors, is_tint)) omissions_.add("vertex colours where there is a texture");
    mesh.colors = std::vector<Vec4>();
  }
  // Black would hide them, so it can only be a placeholder.
  const bool whiten = !mesh.colors.empty() && (!description.has_diffuse || converted.material.base_color == Color{});
  // A scan's colours have its light in them, and without normals more light would only add speckle.
  const bool unlit = !is_surface && mesh.normals.empty() && !mesh.colors.empty();
  MaterialId& id = converted.ids[{whiten, unlit}];
  if (!id) {
    Material material = converted.material;
    if (whiten) material.base_color = white;
    material.unlit = unlit;
    id = model_.own_materials.emplace_back(scene_.add(material));
  }
  if (const std::optional<int> uv_set = uv_set_for_tangents(converted.material); uv_set && is_surface)
    add_tangents(mesh, *uv_set);
  model_.meshes.back().push_back({model_.own_meshes.emplace_back(scene_.add(std::move(mesh))), id});
}

Converter::Converted Converter::convert(const Description& from) {
  Material material = factors_of(from);
  const ConvertedTexture colors = use_map(from.diffuse_alpha_is_opacity ? Use::colors : Use::opaque_colors,
                                          from.diffuse_map, from.opacity_map, material.base_color_map);
  if (colors.has_colors) material.base_color = white;
  if (material.alpha_mode == AlphaMode::opaque) material.alpha_mode = colors.alpha_mode;
  if (use_map(Use::emission, from.emission_map, {}, material.emission_map).id) {
    if (material.emission == Color{}) material.emission = white;
  } else if (!from.emission_map.name.empty()) {
    material.emission = {};  // Without its map, an emitter would glow all over.
  }
  if (use_map(Use::normals, from.normal_map, {}, material.normal_map).id) {
    material.normal_scale = from.normal_map.strength;
  }
  use_roughness_and_metalness(from, material);
  return {std::move(material), colors.has_colors};
}

void Converter::use_roughness_and_metalness(const Description& from, Material& into) {
  const auto key_of = [](const Map& map) { return NumberMap{map.name, map.layout, map.channel}; };
  const auto [entry, fresh] = packed_textures_.try_emplace(
      {key_of(from.roughness_map), key_of(from.metalness_map), from.roughness_map_is_gloss});
  if (fresh) entry->second = make_packed_texture(from);
  into.metallic_roughness_map = entry->second.map;
  if (entry->second.has_roughness) into.roughness = 1;
  if (entry->second.has_metalness) into.metallic = 1;
}

Converter::PackedTexture Converter::make_packed_texture(const Description& from) {
  const Map &rough = from.roughness_map, &metal = from.metalness_map;
  Image roughness = image_named(rough.name);
  Image metalness = metal.name == rough.name ? roughness : image_named(metal.name);
  PackedTexture made{.has_roughness = roughness.channels() > 0, .has_metalness = metalness.channels() > 0};
  if (!made.has_roughness && !made.has_metalness) return made;
  if (made.has_roughness && made.has_metalness) {
    if (rough.layout.uv_set != metal.layout.uv_set) {
      omissions_.add("the UV set of metalness maps, which take the roughness map's", metal.name);
    } else if (!combine_everywhere(rough.layout, metal.layout)) {
      omissions_.add("the tiling past UV 0 to 1 of metalness maps that lie otherwise than the roughness map",
                     metal.name);
    }
  }
  LaidImage packed = pack_metallic_roughness(from, std::move(roughness), std::move(metalness));
  const Layout layout = packed.layout;
  made.map = laid_map(add_texture(std::move(packed)), layout);
  return made;
}

Converter::ConvertedTexture Converter::use_map(Use use, const Map& map, const Map& opacity, TextureMap& into) {
  // A texture serves at any scale and offset, unless two layouts have gone into it.
  const bool apart = !map.name.empty() && !opacity.name.empty() && map.layout != opacity.layout;
  const auto [entry, fresh] =
      textures_.try_emplace({use, map.name, apart ? map.layout : wraps_of(map.layout), opacity.name,
                             apart ? opacity.layout : wraps_of(opacity.layout), opacity.channel});
  if (fresh) entry->second = make_texture(use, map, opacity);
  const ConvertedTexture& made = entry->second;
  if (!made.id) return made;
  Layout layout = made.has_colors ? map.layout : opacity.layout;
  if (made.resampled) layout = {.uv_set = layout.uv_set};
  into = laid_map(made.id, layout);
  return made;
}

Converter::ConvertedTexture Converter::make_texture(Use use, const Map& map, const Map& opacity) {
  LaidImage laid{image_named(map.name), map.layout};
  ConvertedTexture made{.has_colors = laid.image.channels() > 0};
  if (use == Use::normals && made.has_colors && !holds_normals(laid.image)) {
    omissions_.add("height maps", map.name);
    return {};
  }
  LaidImage mask{opacity.name == map.name && !map.name.empty() ? laid.image : image_named(opacity.name),
                 opacity.layout};
  if (mask.image.channels() > 0) {
    made.resampled = made.has_colors && map.layout != opacity.layout;
    if (made.resampled && map.layout.uv_set != opacity.layout.uv_set) {
      omissions_.add("the UV set of opacity maps, which take the colour map's", opacity.name);
    } else if (made.resampled && !combine_everywhere(map.layout, opacity.layout)) {
      omissions_.add("the tiling past UV 0 to 1 of opacity maps that lie otherwise than the colour map", opacity.name);
    }
    // An exporter names the colour map twice to mean its alpha, whether it has any or not.
    const Channel usual = opacity.name == map.name || has_alpha(mask.image) ? Channel::alpha : Channel::luminance;
    laid = with_opacity(std::move(laid), std::move(mask), opacity.channel.value_or(usual));
  } else if (!made.has_colors) {
    return {};
  } else if (use == Use::opaque_colors && has_alpha(laid.image)) {
    omissions_.add("the alpha of textures that no map_d names", map.name);
    make_opaque(laid.image);
  }
  made.alpha_mode = alpha_mode_for(laid.image);
  made.id = add_texture(std::move(laid));
  return made;
}

TextureId Converter::add_texture(LaidImage laid) {
  if ((texture_bytes_ += laid.image.bytes().size()) > max_texture_bytes) {
    fail(ErrorCode::limit, "its textures unpack to more than the limit of {} GiB", max_texture_bytes >> 30);
  }
  return model_.own_textures.emplace_back(
      scene_.add(Texture{std::move(laid.image), laid.layout.wrap_u, laid.layout.wrap_v}));
}

/// Empty for no name, and after a warning if it cannot be read.
Image Converter::image_named(const std::string& name) {
  if (name.empty() || unreadable_.contains(name)) return {};
  try {
    Image image = read_(name);
    if (image.type() != PixelType::uint8) fail(ErrorCode::format, "a texture cannot be an HDR image");
    return image;
  } catch (const Error& error) {
    unreadable_.insert(name);
    warn("{}: left out the texture {}: {}", file_, as_utf8(name), error.what());
    return {};
  }
}

}  // namespace rushlight::phong
