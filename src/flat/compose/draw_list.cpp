#include "flat/compose/draw_list.hpp"

#include <numeric>

namespace rushlight::flat {
namespace {

/// A pixel names its receiver in 16 bits. Upright sprites past this many in one view are lit as ground.
constexpr std::size_t max_receivers = 1 << 16;

/// In pixels. Art that is squashed flatter has no inverse to sample it by.
constexpr float least_texel_area = 1e-12f;

/// In pixels. A standing tile takes its shadows this far in front of its base, where its own do not fall.
constexpr float base_clearance = 1.0f / 16;

struct Copies {
  int first = 0, last = 0;
};

/// Which repeats of the span from `low` to `high` reach a view of this length.
Copies copies_in_view(float spacing, float low, float high, int length) {
  if (spacing == 0) return {};
  return {floor_to_int(-high / spacing) + 1, floor_to_int((static_cast<float>(length) - low) / spacing)};
}

}  // namespace

void DrawList::clear(const Viewport& viewport) {
  viewport_ = viewport;
  draws_.clear();
  orders_.clear();
  bases_.clear();
  receivers_.assign(1, {});
  grounds_.assign(1, 0);
  band_starts_.assign(divide_up(viewport.size.height, block_side) + 2, 0);
  tallest_ = 0;
  has_unlit_ = has_emission_ = false;
}

void DrawList::build(const SceneData& scene, const Viewport& viewport) {
  clear(viewport);
  scene.layers.for_each([&](LayerId, const LayerRecord& layer) { add_cells(scene, layer); });
  scene.sprites.for_each([&](SpriteId id, const SpriteRecord& sprite) { add_sprite(scene, id, sprite); });
  sort_into_bands();
}

bool DrawList::same_band(const DrawList& other, int band) const {
  return std::ranges::equal(in_band(band), other.in_band(band),
                            [&](std::uint32_t ours, std::uint32_t theirs) { return draws_[ours] == other[theirs]; });
}

std::uint16_t DrawList::ground_receiver(Mask mask) {
  for (const std::uint16_t index : grounds_) {
    if (receivers_[index].mask == mask) return index;
  }
  if (receivers_.size() == max_receivers) return 0;
  grounds_.push_back(static_cast<std::uint16_t>(receivers_.size()));
  receivers_.push_back({mask});
  return grounds_.back();
}

bool DrawList::add(const TileRecord& shown, const Placement& placement, Draw draw, Order order) {
  const Box box = placement.bounds({vec2(0), shown.size()});
  const int left = std::max(first_pixel_from(box.min.x), 0), top = std::max(first_pixel_from(box.min.y), 0);
  const int right = std::min(first_pixel_from(box.max.x), viewport_.size.width);
  const int bottom = std::min(first_pixel_from(box.max.y), viewport_.size.height);
  if (left >= right || top >= bottom || !shown.texels || channel(draw.tint, 3) == 0) return false;
  if (std::abs(cross(placement.x_axis, placement.y_axis)) < least_texel_area) return false;
  draw.texels = shown.texels;
  draw.identity = shown.identity;
  draw.area = shown.tile.area;
  draw.placement = placement;
  draw.pixels = {left, top, right - left, bottom - top};
  draw.opaque = shown.opaque;
  order.draw = static_cast<std::uint32_t>(draws_.size());
  draws_.push_back(draw);
  orders_.push_back(order);
  has_unlit_ |= !draw.lit;
  has_emission_ |= !shown.texels->emission.empty();
  return true;
}

void DrawList::add_cells(const SceneData& scene, const LayerRecord& record) {
  const Layer& layer = record.layer;
  if (!layer.visible || record.cells.used().empty()) return;
  const CellPlacer placer(record, viewport_);
  const CellLayout& layout = placer.layout();
  const CellShapes shapes(scene, record, placer, viewport_.time);
  const Draw draw{.tint = premultiplied(layer.tint), .receiver = ground_receiver(layer.mask), .lit = layer.lit};
  const bool by_y = layer.draw_order == DrawOrder::by_y;
  const bool upwards = layer.draw_order == DrawOrder::right_up || layer.draw_order == DrawOrder::left_up;
  const bool leftwards = layer.draw_order == DrawOrder::left_down || layer.draw_order == DrawOrder::left_up;
  const CellRange range = placer.cells_near(viewport_.box());
  record.cells.for_each(range, [&](int column, int row, PackedCell cell) {
    const TileRecord& tile = *scene.tiles.at(cell.tile());
    const TileRecord& shown = scene.shown(tile, viewport_.time);
    // What stands beside a diamond or a hexagon is in front of it if it is lower than its middle.
    const ivec2 at(column, row);
    const float y = placer.to_view(layout.orthogonal() ? layout.art_corner(at) : layout.center(at)).y;
    const auto along = static_cast<std::uint64_t>(leftwards ? range.last.x - column : column - range.first.x);
    const Placement placement = placer.place(tile.tile, shown.size(), cell, at);
    const Order order{layer.order, record.sequence, by_y ? 0 : std::numeric_limits<int>::min(), upwards ? -y : y,
                      along};
    if (add(shown, placement, draw, order) && shapes.stands(shown, placement, cell, at))
      stand_on_base(shapes, cell, at, layer.mask);
  });
}

/// Gives the last draw a receiver of its own, if its cell casts a shadow.
void DrawList::stand_on_base(const CellShapes& shapes, PackedCell cell, ivec2 at, Mask mask) {
  Base base{&bases_, bases_.size()};
  shapes.append_base(cell, at, bases_);
  base.count = bases_.size() - base.first;
  if (base.count == 0 || receivers_.size() == max_receivers) return;
  for (Segment& side : std::span(bases_).subspan(base.first)) {
    for (vec2* end : {&side.from, &side.to}) {
      end->y += base_clearance;
      base.box.grow(*end);
    }
  }
  Draw& draw = draws_.back();
  draw.receiver = static_cast<std::uint16_t>(receivers_.size());
  receivers_.push_back({.mask = mask, .owner = std::numeric_limits<std::uint32_t>::max(), .base = base});
  const vec2 first(draw.pixels.x, draw.pixels.y), last = first + vec2(draw.pixels.width, draw.pixels.height);
  tallest_ = std::max(tallest_, glm::length(glm::max(base.box.max - first, last - base.box.min)));
}

void DrawList::add_sprite(const SceneData& scene, SpriteId id, const SpriteRecord& record) {
  const Sprite& sprite = record.sprite;
  const Layer& layer = scene.layer_of(sprite);
  if (!sprite.visible || !layer.visible) return;
  const TileRecord& shown = scene.shown(*scene.tiles.at(sprite.tile.index), viewport_.time - sprite.animation_start);
  const vec2 shift = layer_shift(layer, viewport_);
  const Placement placement = place_sprite(sprite, shown.size(), shift);
  const Box box = placement.bounds({vec2(0), shown.size()});
  if (layer.repeat == Vec2{} && !box.touches(viewport_.box())) return;

  const vec2 foot = to_glm(sprite.position) + shift;
  Draw draw{.tint = premultiplied(times(sprite.tint, layer.tint)), .lit = layer.lit};
  if (sprite.upright && layer.repeat == Vec2{} && receivers_.size() < max_receivers) {
    draw.receiver = static_cast<std::uint16_t>(receivers_.size());
    receivers_.push_back({layer.mask, id.index + 1, foot, sprite.footprint.x / 2});
    tallest_ = std::max(tallest_, glm::length(glm::max(foot - box.min, box.max - foot)));
  } else {
    draw.receiver = ground_receiver(layer.mask);
  }

  // Sprites with no layer sort among themselves by order, and if upright, by their feet.
  const bool by_y = layer.draw_order == DrawOrder::by_y || (!sprite.layer && sprite.upright);
  const float y = !by_y ? -std::numeric_limits<float>::infinity() : sprite.upright ? foot.y : box.max.y;
  constexpr std::uint64_t after_cells = std::uint64_t{1} << 32;
  const Order order{sprite.layer ? layer.order : std::numeric_limits<int>::max(),
                    sprite.layer ? scene.layers.at(sprite.layer.index)->sequence : scene.next_sequence, sprite.order, y,
                    after_cells + record.sequence};
  const Copies across = copies_in_view(layer.repeat.x, box.min.x, box.max.x, viewport_.size.width);
  const Copies down = copies_in_view(layer.repeat.y, box.min.y, box.max.y, viewport_.size.height);
  for (int row = down.first; row <= down.last; ++row) {
    for (int column = across.first; column <= across.last; ++column) {
      const vec2 origin = placement.origin + vec2(column, row) * to_glm(layer.repeat);
      add(shown, {placement.x_axis, placement.y_axis, origin}, draw, order);
    }
  }
}

// A counting sort, which keeps the order within each band.
void DrawList::sort_into_bands() {
  if (!std::ranges::is_sorted(orders_, std::less())) std::ranges::sort(orders_, std::less());
  const auto for_each_band = [&](auto&& visit) {
    for (const Order& order : orders_) {
      const Rect& pixels = draws_[order.draw].pixels;
      for (int band = pixels.y / block_side; band <= (pixels.y + pixels.height - 1) / block_side; ++band) {
        visit(band, order.draw);
      }
    }
  };
  for_each_band([&](int band, std::uint32_t) { ++band_starts_[band + 2]; });
  std::partial_sum(band_starts_.begin(), band_starts_.end(), band_starts_.begin());
  binned_.resize(band_starts_.back());
  for_each_band([&](int band, std::uint32_t draw) { binned_[band_starts_[band + 1]++] = draw; });
}

}  // namespace rushlight::flat
