// The scene's sets of billboards.
#include <algorithm>

#include "core/checks.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

void check_billboards(const SceneData& scene, const Billboards& billboards) {
  constexpr int most_frames_across = 256;
  if (billboards.texture) at_place("texture", [&] { scene.textures.check(billboards.texture); });
  check_not_negative("size", billboards.size);
  check_color("color", billboards.color, 1);
  check_between("opacity", billboards.opacity, 0, 1);
  check_color("emission", billboards.emission);
  check_not_negative("softness", billboards.softness);
  check_between("columns", billboards.columns, 1, most_frames_across);
  check_between("rows", billboards.rows, 1, most_frames_across);
  check_between("layers", billboards.layers, 1, all_layers);
}

void count_sheet_users(SceneData& scene, const Billboards& billboards, int change) {
  if (billboards.texture) scene.textures.edit_quietly(billboards.texture).users += change;
}

/// Returns its numbers. The first loop has no branch, since it runs in every frame.
template <class Number, class Item>
std::span<const Number> checked_numbers(std::string_view name, std::span<const Item> items, std::size_t count,
                                        Number low, Number high) {
  if (!items.empty() && items.size() != count)
    fail(ErrorCode::invalid_argument, "{}: has {} values for {} billboards", name, items.size(), count);
  constexpr std::size_t number_bytes = sizeof(Number), width = sizeof(Item) / number_bytes;
  const std::span numbers(reinterpret_cast<const Number*>(items.data()), items.size() * width);
  Number faults = 0;
  for (const Number number : numbers) faults = ((number >= low) & (number <= high)) ? faults : 1;
  for (std::size_t at = 0; faults != 0 && at < numbers.size(); ++at) {
    if (!(numbers[at] >= low && numbers[at] <= high))
      reject_outside(fmt::format("{}[{}]", name, at / width), numbers[at], low, high);
  }
  return numbers;
}

BillboardValues values_from(const BillboardArrays& arrays) {
  constexpr auto vast = static_cast<float>(max_magnitude);
  constexpr std::uint32_t last_exact_float = 1 << 24;
  const std::size_t count = arrays.positions.size();
  checked_numbers("positions", arrays.positions, count, -max_magnitude, max_magnitude);
  const std::array of_floats{checked_numbers("sizes", arrays.sizes, count, 0.0f, vast),
                             checked_numbers("colors", arrays.colors, count, 0.0f, 1.0f),
                             checked_numbers("opacities", arrays.opacities, count, 0.0f, 1.0f),
                             checked_numbers("emissions", arrays.emissions, count, 0.0f, vast),
                             checked_numbers("rotations", arrays.rotations, count, -vast, vast),
                             checked_numbers("stretches", arrays.stretches, count, -vast, vast)};
  checked_numbers("frames", arrays.frames, count, 0u, last_exact_float);

  BillboardValues values{.count = count};
  for (const Point& position : arrays.positions) values.bounds.grow(to_glm(position));
  if (count > 0) values.origin = values.bounds.center();
  std::size_t total = 3 * count + arrays.frames.size();
  for (const std::span<const float> numbers : of_floats) total += numbers.size();
  std::vector<float>& floats = values.floats;
  floats.reserve(total);
  floats.resize(3 * count);
  for (std::size_t index = 0; index < count; ++index) {
    const dvec3 offset = to_glm(arrays.positions[index]) - values.origin;
    for (int axis = 0; axis < 3; ++axis) floats[3 * index + axis] = static_cast<float>(offset[axis]);
  }
  std::size_t ended = 0;
  const auto end_array = [&] { values.starts[++ended] = static_cast<std::uint32_t>(floats.size()); };
  end_array();
  for (const std::span<const float> numbers : of_floats) {
    floats.insert(floats.end(), numbers.begin(), numbers.end());
    end_array();
  }
  floats.insert(floats.end(), arrays.frames.begin(), arrays.frames.end());
  end_array();
  return values;
}

}  // namespace

BillboardsId Scene::add(const Billboards& billboards) {
  check_billboards(*data_, billboards);
  count_sheet_users(*data_, billboards, +1);
  return data_->billboards.add({billboards, std::make_shared<const BillboardValues>()});
}

const Billboards& Scene::get(BillboardsId id) const {
  return data_->billboards[id].billboards;
}

void Scene::set(BillboardsId id, const Billboards& billboards) {
  check_billboards(*data_, billboards);
  Billboards& stored = data_->billboards.edit(id).billboards;
  count_sheet_users(*data_, stored, -1);
  count_sheet_users(*data_, billboards, +1);
  stored = billboards;
}

void Scene::set_billboards(BillboardsId id, const BillboardArrays& arrays) {
  const std::size_t total = data_->billboard_count - data_->billboards[id].values->count + arrays.positions.size();
  if (total > most_billboards)
    fail(ErrorCode::limit, "positions: the limit is {} billboards in a scene, and these make {}", most_billboards,
         total);
  auto values = std::make_shared<const BillboardValues>(values_from(arrays));
  data_->billboards.edit(id).values = std::move(values);
  data_->billboard_count = total;
}

void Scene::remove(BillboardsId id) {
  count_sheet_users(*data_, get(id), -1);
  data_->billboard_count -= data_->billboards[id].values->count;
  data_->billboards.remove(id);
}

std::vector<BillboardsId> Scene::billboards() const {
  return data_->billboards.ids();
}

}  // namespace rushlight
