#include "trace/film/fingerprint.hpp"

#include <zlib.h>

#include "scene/scene_data.hpp"
#include "view/shutter.hpp"

namespace rushlight::trace {
namespace {

/// What it is given must have no padding.
class Checksum {
 public:
  template <class... Values>
  Checksum& add(const Values&... values) {
    (add_one(values), ...);
    return *this;
  }
  void add_text(std::string_view text) { add_bytes(std::as_bytes(std::span(text))); }
  std::uint32_t value() const { return static_cast<std::uint32_t>(value_); }

 private:
  void add_bytes(std::span<const std::byte> bytes) {
    if (!bytes.empty()) value_ = crc32_z(value_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  }
  template <class Value>
  void add_one(const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value>);
    add_bytes(std::as_bytes(std::span(&value, 1)));
  }
  template <class Value>
  void add_one(const std::vector<Value>& values) {
    add_one(std::uint64_t{values.size()});
    add_bytes(std::as_bytes(std::span(values)));
  }
  void add_one(const Image& image) {
    add_one(image.size());
    add_bytes(image.bytes());
  }

  uLong value_ = 0;
};

/// The same in every process, which a generation is not.
std::uint32_t slot_of(auto id) {
  return id ? id.index + 1 : 0;
}

std::uint32_t of_geometry(const SceneData& scene) {
  Checksum sum;
  scene.meshes.for_each([&](MeshId id, const MeshRecord& record) {
    const Mesh& mesh = record.mesh;
    sum.add(id.index, record.shape.has_value(), mesh.positions, mesh.indices, mesh.normals, mesh.tangents, mesh.uvs[0],
            mesh.uvs[1], mesh.colors, mesh.joints, mesh.weights);
    for (const MorphTarget& target : mesh.morph_targets) sum.add(target.positions, target.normals, target.tangents);
  });
  scene.objects.for_each([&](ObjectId, const ObjectRecord& record) {
    if (!record.is_drawn()) return;
    const Object& object = record.object;
    sum.add(slot_of(object.mesh), slot_of(object.material), object.cast_shadows == CastShadows::disabled,
            record.mesh_to_world());
    if (record.pose) sum.add(record.pose->morph_weights, record.pose->joints);
    if (record.tint != vec3(1)) sum.add(record.tint);
    if (record.layers != default_layer) sum.add(record.layers);
  });
  for (const DecalId id : scene.decals_in_order()) {
    const DecalRecord& record = scene.decals[id];
    const Decal& decal = record.decal;
    if (record.shown)
      sum.add(slot_of(decal.material), record.position, record.axes, decal.size, decal.depth,
              unseen_layers_of(decal.layer_mask));
  }
  scene.billboards.for_each([&](BillboardsId, const BillboardsRecord& record) {
    const Billboards& it = record.billboards;
    sum.add(slot_of(it.texture), it.additive, it.size, it.color, it.opacity, it.emission, it.softness, it.columns,
            it.rows, it.layers, record.values->origin, record.values->starts, record.values->floats);
  });
  return sum.value();
}

bool has_uneven_alpha(const Texture& texture) {
  const std::span<const std::uint8_t> values = texture.image.values<std::uint8_t>();
  for (std::size_t at = 3; at < values.size() && texture.filter == Filter::linear; at += 4) {
    if (values[at] != values[3]) return true;
  }
  return false;
}

/// Starts a row of the material table, and returns whether its value is to follow.
bool start_row(Checksum& sum, const auto& row, bool is_set) {
  if (row.fingerprinted == Fingerprinted::if_set && is_set) {
    sum.add_text(row.name);
    return true;
  }
  return row.fingerprinted == Fingerprinted::always;
}

void add_parameter(Checksum& sum, const Material& material, const MaterialParameter& parameter) {
  static const Material usual;
  std::visit(
      [&](auto member) {
        if (start_row(sum, parameter, material.*member != usual.*member)) sum.add(material.*member);
      },
      parameter.member);
}

void add_map(Checksum& sum, const SceneData& scene, const Material& material, const MapSlot& slot) {
  const TextureMap& map = material.*slot.map;
  if (!start_row(sum, slot, static_cast<bool>(map.texture))) return;
  sum.add(slot_of(map.texture), map.uv_set, map.offset, map.rotation, map.scale);
  // How these are read is a part of the material, but only where it makes a difference.
  if (is_weighted_by_alpha(material, map) && has_uneven_alpha(scene.textures[map.texture].texture)) sum.add('a');
  if (slot.holds_normals && map.texture && (map.rotation != 0 || map.scale.x < 0 || map.scale.y < 0)) sum.add('n');
}

void add_code(Checksum& sum, const BoundCode& bound, double time) {
  sum.add_text(bound.code->definitions(0));
  sum.add(bound.given, bound.values, bound.max_displacement, bound.code->reads_time ? time : 0);
}

std::uint32_t of_lights(const Job& job) {
  Checksum sum;
  sum.add(job.settings.light_scale);
  job.scene.lights.for_each([&](LightId, const LightRecord& record) {
    const WorldLight& it = record.world;
    sum.add(it.kind, it.position, it.direction, it.up, it.strength, it.range, it.radius, it.inner_angle, it.outer_angle,
            it.size, it.cast_shadows, it.on_camera);
    if (it.pattern) sum.add(it.pattern->texels, it.pattern_scale);
    if (it.unseen_layers != 0) sum.add(it.unseen_layers);
  });
  return sum.value();
}

std::uint32_t of_environment(const Environment& environment) {
  Checksum sum;
  sum.add(environment.scale, environment.backdrop.value_or(vec4(-1)));
  if (environment.map) sum.add(*environment.map);
  if (environment.is_cut_out) sum.add_text("cut out");
  return sum.value();
}

std::uint32_t of_fog(const Job& job) {
  const SettingValues& it = job.settings;
  Checksum sum;
  sum.add(it.fog_density, it.fog_anisotropy, it.fog_albedo, it.fog_distance, it.fog_height, it.fog_falloff);
  job.scene.fogs.for_each([&](FogId, const FogRecord& record) {
    const WorldFog& fog = record.world;
    sum.add(fog.to_own_space, fog.faces, fog.round, fog.density, fog.albedo, fog.anisotropy);
    if (fog.softness > 0) sum.add(fog.softness);
  });
  return sum.value();
}

}  // namespace

std::uint32_t fingerprint_of_materials(const SceneData& scene, float emission_scale,
                                       std::span<const MaterialParameter> parameters, std::span<const MapSlot> maps) {
  Checksum sum;
  sum.add(emission_scale);
  scene.textures.for_each([&](TextureId id, const TextureRecord& record) {
    sum.add(id.index, record.texture.image, record.texture.wrap_u, record.texture.wrap_v, record.texture.filter);
    if (has_tiles(record.texture)) sum.add(record.texture.tiles);
  });
  scene.materials.for_each([&](MaterialId id, const MaterialRecord& record) {
    sum.add(id.index);
    for (const MaterialParameter& parameter : parameters) add_parameter(sum, record.material, parameter);
    for (const MapSlot& slot : maps) add_map(sum, scene, record.material, slot);
    if (record.code) add_code(sum, *record.code, scene.time);
  });
  return sum.value();
}

namespace {

Fingerprint fingerprint_of_moment(const Job& job, int bounces) {
  const Projection& view = job.projection;
  Checksum camera;
  camera.add(view.origin, view.axes, view.focal, view.center, view.skew, view.near_plane, view.far_plane,
             view.orthographic);
  // Only if set, so that earlier films still match.
  if (const optics::Distortion& bend = view.distortion; !view.is_linear())
    camera.add(bend.kind, bend.numerator, bend.denominator, bend.tangential, bend.prism, bend.tilt, bend.keystone);
  if (view.aperture_radius > 0) camera.add(view.aperture_radius, view.inverse_focus);
  if (view.unseen_layers != 0) camera.add(view.unseen_layers);
  return {camera.value(),
          job.shot.seed,
          static_cast<std::uint32_t>(bounces),
          of_geometry(job.scene),
          fingerprint_of_materials(job.scene, job.settings.emission_scale),
          of_lights(job),
          of_environment(job.environment),
          of_fog(job)};
}

}  // namespace

Fingerprint fingerprint_of(const Job& job, int bounces) {
  if (!job.shutter) return fingerprint_of_moment(job, bounces);
  // A part that is the same at all these moments stays as in a sharp picture, so that an error names the right one.
  const Fingerprint own = fingerprint_of_moment(job.shutter->pose(job, 0), bounces);
  Fingerprint all = own;
  for (const double share : {-0.5, -0.19, 0.31, 0.5}) {
    const Fingerprint then = fingerprint_of_moment(job.shutter->pose(job, share), bounces);
    for (std::size_t part = 0; part < all.size(); ++part) {
      if (then[part] != own[part]) all[part] = Checksum().add(all[part], share, then[part]).value();
    }
  }
  job.shutter->pose(job, 0);
  return all;
}

}  // namespace rushlight::trace
