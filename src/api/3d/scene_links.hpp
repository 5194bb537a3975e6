#pragma once

#include "api/descriptors.hpp"
#include "rushlight/c/scene.h"
#include "scene/scene_data.hpp"

// The 3D scene's structs, field by field.
namespace rushlight::c {

template <class Way>
void link(Way way, rush_mesh_desc& desc, Mesh& value) {
  if constexpr (Way::reads_c) {
    if (desc.vertex_count > 0) required("positions", desc.positions);
    if (desc.index_count > 0) required("indices", desc.indices);
  } else {
    desc.vertex_count = value.positions.size();
    desc.index_count = value.indices.size();
  }
  link_array(way, "index_count", desc.indices, desc.index_count, value.indices);
  const auto attribute = [&](const float*& numbers, auto& items) {
    link_array(way, "vertex_count", numbers, desc.vertex_count, items);
  };
  attribute(desc.positions, value.positions);
  attribute(desc.normals, value.normals);
  attribute(desc.tangents, value.tangents);
  attribute(desc.uvs, value.uvs[0]);
  attribute(desc.second_uvs, value.uvs[1]);
  attribute(desc.colors, value.colors);
}

void link(auto way, rush_shape_desc& desc, Shape& shape) {
  link_variant(way, desc.type, shape, [&](auto& value) {
    if constexpr (requires { value.size; }) {
      way("size", desc.size[0], value.size.x);
      way("size", desc.size[1], value.size.y);
    }
    if constexpr (requires { value.size.z; }) way("size", desc.size[2], value.size.z);
    LINK_IF_THERE(radius);
    LINK_IF_THERE(height);
    LINK_IF_THERE(tube_radius);
    LINK_IF_THERE(segments);
  });
}

void link(auto way, rush_texture_desc& desc, Texture& value) {
  link_image(way, "image", desc.image, value.image);
  way("wrap_u", desc.wrap_u, value.wrap_u, RUSH_WRAP_MIRROR);
  way("wrap_v", desc.wrap_v, value.wrap_v, RUSH_WRAP_MIRROR);
  way("filter", desc.filter, value.filter, RUSH_FILTER_NEAREST);
  LINK(mipmaps), LINK(tiles);
}

void link(auto way, rush_map& desc, TextureMap& value) {
  LINK(texture), LINK(uv_set), LINK(offset), LINK(rotation), LINK(scale);
}

void link_parameter(auto way, const char* name, auto& desc, auto& value) {
  way(name, desc, value);
}

void link_parameter(auto way, const char* name, rush_alpha_mode& desc, AlphaMode& value) {
  way(name, desc, value, RUSH_ALPHA_BLEND);
}

void link(auto way, rush_material_desc& desc, Material& value) {
  LINK(name), LINK(shader), LINK(max_displacement);
#define ROW(field, ...) link_parameter(way, #field, desc.field, value.field);
  MATERIAL_PARAMETERS(ROW)
#undef ROW
#define ROW(field, ...) link(way, desc.field, value.field);
  MATERIAL_MAPS(ROW)
#undef ROW
}

void link(auto way, rush_shader_desc& desc, MaterialShader& value) {
  LINK(source), LINK(name);
}

void link_transform(auto way, auto& desc, Transform& value) {
  LINK(position), LINK(rotation), LINK(scale);
}

void link(auto way, rush_object_desc& desc, Object& value) {
  LINK(mesh), LINK(material), LINK(parent), LINK(visible), LINK(id), LINK(name), LINK(tint), LINK(layers);
  link_transform(way, desc, value.transform);
  way("cast_shadows", desc.cast_shadows, value.cast_shadows, RUSH_SHADOWS_DYNAMIC);
}

void link(auto way, rush_light_desc& desc, Light& light) {
  link_variant(way, desc.type, light, [&](auto& value) {
    LINK(color), LINK(cast_shadows), LINK(parent), LINK(name), LINK(layer_mask);
    LINK_IF_THERE(position);
    LINK_IF_THERE(direction);
    LINK_IF_THERE(up);
    LINK_IF_THERE(intensity);
    LINK_IF_THERE(luminance);
    LINK_IF_THERE(range);
    LINK_IF_THERE(radius);
    LINK_IF_THERE(inner_angle);
    LINK_IF_THERE(outer_angle);
    LINK_IF_THERE(angular_diameter);
    LINK_IF_THERE(size);
    LINK_IF_THERE(on_camera);
    LINK_IF_THERE(profile);
    LINK_IF_THERE(cookie);
    LINK_IF_THERE(id);
  });
}

template <class Way>
void link(Way way, rush_volume& desc, Volume& value) {
  link_transform(way, desc, value.transform);
  LINK(parent);
  if constexpr (!Way::reads_c) {
    desc.shape = RUSH_SHAPE_BOX;
  } else if (desc.shape == RUSH_SHAPE_SPHERE) {
    value.shape = Sphere{};
  } else if (desc.shape == RUSH_SHAPE_CONE) {
    value.shape = Cone{};
  } else if (desc.shape != RUSH_SHAPE_BOX) {
    fail(ErrorCode::invalid_argument, "shape: a volume is a box, a sphere or a cone");
  }
}

template <class Way>
void link(Way way, rush_fog_desc& desc, Fog& value) {
  link(way, desc.volume, value.volume);
  LINK(density), LINK(albedo), LINK(anisotropy);
  // A float would lie in the padding of a shorter struct, which `struct_size` could not tell.
  if constexpr (Way::reads_c) {
    check_between("softness", desc.softness, 0, 1);
    value.softness = static_cast<float>(desc.softness);
  } else {
    desc.softness = value.softness;
  }
}

void link(auto way, rush_decal_desc& desc, Decal& value) {
  LINK(material), LINK(position), LINK(normal), LINK(up), LINK(size), LINK(depth), LINK(layer_mask), LINK(parent);
}

void link(auto way, rush_billboards_desc& desc, Billboards& value) {
  LINK(texture), LINK(additive), LINK(size), LINK(color), LINK(opacity), LINK(emission);
  LINK(softness), LINK(columns), LINK(rows), LINK(layers);
}

template <class Way>
void link_distortion(Way, rush_camera_desc& desc, std::vector<double>& coefficients) {
  if constexpr (Way::reads_c) {
    check_between("distortion_count", static_cast<double>(desc.distortion_count), 0, Calibrated::most_coefficients);
    coefficients.assign(desc.distortion, desc.distortion + desc.distortion_count);
  } else {
    desc.distortion_count = coefficients.size();
    std::ranges::copy(coefficients, desc.distortion);
  }
}

void link(auto way, rush_camera_desc& desc, Camera& camera) {
  [&](Camera& value) {
    LINK(position), LINK(rotation), LINK(parent), LINK(name);
    LINK(f_stop), LINK(focus_distance), LINK(sensor_height), LINK(shutter), LINK(layer_mask);
  }(camera);
  link_variant(way, desc.type, camera.lens, [&](auto& value) {
    LINK_IF_THERE(vertical_fov);
    LINK_IF_THERE(near_plane);
    LINK_IF_THERE(far_plane);
    LINK_IF_THERE(height);
    if constexpr (requires { value.fx; }) {
      LINK(fx), LINK(fy), LINK(cx), LINK(cy), LINK(size), LINK(fisheye);
      link_distortion(way, desc, value.distortion);
    }
    if constexpr (requires { value.view; }) {
      LINK(view), LINK(projection), LINK(y_down);
      way("depth_range", desc.depth_range, value.depth_range, RUSH_DEPTH_ONE_TO_ZERO);
    }
  });
}

/// The default of the alternative that `type` names.
template <class Variant>
Variant of_type(std::int32_t type) {
  Variant variant;
  link_variant(FromC{}, type, variant, [](auto&) {});
  return variant;
}

template <class Variant, class Desc>
Variant take_variant(const Desc* desc) {
  size_of(desc);
  return take(desc, of_type<Variant>(desc->type));
}

inline Camera take_camera(const rush_camera_desc* desc) {
  size_of(desc);
  return take(desc, Camera{.lens = of_type<Lens>(desc->type)});
}

}  // namespace rushlight::c
