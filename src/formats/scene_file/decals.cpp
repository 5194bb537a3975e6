// A scene file's decals, read and written.
#include "formats/scene_file/parts.hpp"
#include "formats/scene_file/writer.hpp"

namespace rushlight::scene_file {

Decal read_decal(Fields& fields, Materials& materials) {
  Decal decal{materials.find(fields["material"])};
  if (!decal.material) fields.json["material"].fail("is missing");
  fields.take("position", decal.position);
  fields.take("normal", decal.normal);
  fields.take("up", decal.up);
  fields.take("size", decal.size);
  fields.take("depth", decal.depth);
  read_layers(fields["layer_mask"], decal.layer_mask);
  return decal;
}

Members decal_members(const Decal& decal, const std::string& material) {
  constexpr Decal usual;
  Members members;
  members.put("material", material);
  members.put("position", decal.position);
  members.put("normal", decal.normal, usual.normal);
  members.put("up", decal.up, usual.up);
  members.put("size", decal.size, usual.size);
  members.put("depth", decal.depth, usual.depth);
  members.put("layer_mask", decal.layer_mask & all_layers, all_layers);
  return members;
}

}  // namespace rushlight::scene_file
