#include "flat/occluders/edges.hpp"

namespace rushlight::flat {
namespace {

template <std::size_t Count>
constexpr std::array<Segment, Count> loop_through(const std::array<vec2, Count>& corners) {
  std::array<Segment, Count> sides{};
  for (std::size_t at = 0; at < Count; ++at) sides[at] = {corners[at], corners[(at + 1) % Count]};
  return sides;
}

const auto unit_square = loop_through<4>({{{0, 0}, {1, 0}, {1, 1}, {0, 1}}});
/// An octagon of width 1 stands in for a footprint's ellipse.
const auto unit_footprint = loop_through<8>({{{-0.2f, -0.5f},
                                              {0.2f, -0.5f},
                                              {0.5f, -0.2f},
                                              {0.5f, 0.2f},
                                              {0.2f, 0.5f},
                                              {-0.2f, 0.5f},
                                              {-0.5f, 0.2f},
                                              {-0.5f, -0.2f}}});

}  // namespace

void EdgeList::build(const SceneData& scene, const Viewport& viewport, const Box& region) {
  viewport_ = viewport;
  region_ = region;
  edges_.clear();
  casters_.clear();
  groups_.clear();
  group_boxes_.clear();
  if (region.empty()) return;
  scene.layers.for_each([&](LayerId, const LayerRecord& layer) { add_cells(scene, layer); });
  scene.sprites.for_each([&](SpriteId id, const SpriteRecord& record) {
    if (id != viewport.ignored) add_sprite(scene, id, record.sprite);
  });
  scene.occluders.for_each([&](OccluderId, const OccluderRecord& record) {
    const Placement placement{.origin = to_glm(record.occluder.position) - viewport.origin};
    if (record.sides.empty() || !placement.bounds(record.extent).touches(region)) return;
    begin_caster(record.occluder.blocking);
    add_sides(record.sides, placement);
  });
  group_edges();
}

void EdgeList::group_edges() {
  for (std::size_t first = 0; first < edges_.size(); first += group_size) {
    Group& group = groups_.emplace_back();
    Box& bounds = group_boxes_.emplace_back();
    for (std::size_t at = 0; at < group_size; ++at) {
      const Box box = first + at < edges_.size() ? edges_[first + at].box() : Box{};
      group.left[at] = box.min.x;
      group.top[at] = box.min.y;
      group.right[at] = box.max.x;
      group.bottom[at] = box.max.y;
      bounds = {glm::min(bounds.min, box.min), glm::max(bounds.max, box.max)};
    }
  }
}

std::uint32_t EdgeList::Group::touching(const Box& box) const {
  static constexpr auto bits = [] {
    std::array<std::uint32_t, group_size> values{};
    for (std::size_t at = 0; at < group_size; ++at) values[at] = 1u << at;
    return values;
  }();
  const auto all_if = [](bool holds) { return holds ? ~0u : 0u; };
  std::uint32_t found = 0;
  for (std::size_t at = 0; at < group_size; ++at) {
    found |= bits[at] & all_if(left[at] <= box.max.x) & all_if(right[at] >= box.min.x) & all_if(top[at] <= box.max.y) &
             all_if(bottom[at] >= box.min.y);
  }
  return found;
}

void EdgeList::begin_caster(const Blocking& blocking, std::uint32_t owner, bool upright) {
  const bool opaque = blocking.transmission == Color{};
  casters_.push_back(
      {to_glm(blocking.transmission), blocking.height, blocking.mask, owner, opaque, opaque && !upright});
}

void EdgeList::add_sides(std::span<const Segment> sides, const Placement& placement) {
  const auto caster = static_cast<std::uint32_t>(casters_.size() - 1);
  const bool mirrors = placement.mirrors();
  for (const Segment& side : sides) {
    const vec2 from = placement * side.from, to = placement * side.to;
    if (from != to) edges_.push_back(mirrors ? Edge{to, from, caster} : Edge{from, to, caster});
  }
}

void EdgeList::add_sprite(const SceneData& scene, SpriteId id, const Sprite& sprite) {
  const Layer& layer = scene.layer_of(sprite);
  if (!sprite.visible || (!layer.visible && (layer.casts == Casts::automatic || layer.casts == Casts::none))) return;
  const TileRecord& tile = *scene.tiles.at(sprite.tile.index);
  const Casts casts = sprite.casts == Casts::automatic ? layer.casts : sprite.casts;
  const bool from_footprint = sprite.upright && sprite.casts == Casts::automatic;
  const bool from_shapes = casts == Casts::automatic || casts == Casts::shapes;
  if (casts == Casts::none || (!from_footprint && from_shapes && tile.shape_sides.empty())) return;

  const vec2 shift = layer_shift(layer, viewport_);
  const auto cast = [&](std::span<const Segment> sides, const Box& extent, const Placement& placement) {
    if (cross(placement.x_axis, placement.y_axis) == 0 || !placement.bounds(extent).touches(region_)) return;
    begin_caster(sprite.blocking, id.index + 1, sprite.upright);
    add_sides(sides, placement);
  };
  if (from_footprint) {
    const vec2 footprint = to_glm(sprite.footprint);
    return cast(unit_footprint, {vec2(-0.5f), vec2(0.5f)},
                {{footprint.x, 0}, {0, footprint.y}, to_glm(sprite.position) + shift});
  }
  const TileRecord& source = from_shapes ? tile : scene.shown(tile, viewport_.time - sprite.animation_start);
  const Placement placement = place_sprite(sprite, source.size(), shift);
  if (casts == Casts::box) {
    return cast(unit_square, {vec2(0), vec2(1)},
                {placement.x_axis * source.size().x, placement.y_axis * source.size().y, placement.origin});
  }
  cast(from_shapes ? source.shape_sides : source.alpha_outline(), source.extent, placement);
}

}  // namespace rushlight::flat
