// A scene file's sets of billboards, read and written.
#include "formats/scene_file/parts.hpp"
#include "formats/scene_file/writer.hpp"

namespace rushlight::scene_file {
namespace {

template <class Value>
std::vector<Value> read_billboard_array(const Json& json) {
  std::vector<Value> values;
  for (const Json& item : json.items()) {
    if (!item) item.fail("must not be null");
    if constexpr (std::is_integral_v<Value>) {
      values.push_back(item.integer(0, UINT32_MAX));
    } else {
      read(item, values.emplace_back());
    }
  }
  return values;
}

}  // namespace

void add_billboards(Scene& scene, Materials& materials, const Json& json) {
  Fields fields(json);
  Billboards set{materials.find_texture(fields["texture"])};
  fields.take("additive", set.additive);
  fields.take("size", set.size);
  fields.take("color", set.color);
  fields.take("opacity", set.opacity);
  fields.take("emission", set.emission);
  fields.take("softness", set.softness);
  fields.take("columns", set.columns);
  fields.take("rows", set.rows);
  read_layers(fields["layers"], set.layers);
  const auto positions = read_billboard_array<Point>(fields["positions"]);
  const auto sizes = read_billboard_array<float>(fields["sizes"]);
  const auto colors = read_billboard_array<Color>(fields["colors"]);
  const auto opacities = read_billboard_array<float>(fields["opacities"]);
  const auto emissions = read_billboard_array<Color>(fields["emissions"]);
  auto rotations = read_billboard_array<float>(fields["rotations"]);
  for (float& angle : rotations) angle = radians(angle);
  const auto stretches = read_billboard_array<Vec3>(fields["stretches"]);
  const auto frames = read_billboard_array<std::uint32_t>(fields["frames"]);
  fields.refuse_unknown_keys();
  json.at_field([&] {
    scene.set_billboards(scene.add(set),
                         {positions, sizes, colors, opacities, emissions, rotations, stretches, frames});
  });
}

Members billboards_members(const BillboardsRecord& record, const SceneData& scene, FileNames& files) {
  constexpr Billboards usual;
  const Billboards& set = record.billboards;
  Members members;
  if (set.texture) members.put_json("texture", texture_text(set.texture, scene, files));
  members.put("additive", set.additive, usual.additive);
  members.put("size", set.size, usual.size);
  members.put("color", set.color, usual.color);
  members.put("opacity", set.opacity, usual.opacity);
  members.put("emission", set.emission, usual.emission);
  members.put("softness", set.softness, usual.softness);
  members.put("columns", set.columns, usual.columns);
  members.put("rows", set.rows, usual.rows);
  members.put("layers", set.layers, usual.layers);

  const BillboardValues& values = *record.values;
  constexpr std::array keys{"positions", "sizes",     "colors",    "opacities",
                            "emissions", "rotations", "stretches", "frames"};
  for (int array = 0; array < BillboardValues::array_count; ++array) {
    const std::span<const float> numbers = values.of(static_cast<BillboardValues::Array>(array));
    if (numbers.empty()) continue;
    std::vector<std::string> items;
    for (std::size_t index = 0; index < values.count; ++index) {
      if (numbers.size() == values.count) {
        items.push_back(array == BillboardValues::rotations ? json_text::of_degrees(numbers[index])
                                                            : json_text::of(numbers[index]));
        continue;
      }
      const vec3 three(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]);
      items.push_back(array == BillboardValues::positions ? json_text::of(to_point(values.origin + dvec3(three)))
                                                          : json_text::of(to_vec3(three)));
    }
    members.put_json(keys[array], json_text::array_of(items));
  }
  return members;
}

}  // namespace rushlight::scene_file
