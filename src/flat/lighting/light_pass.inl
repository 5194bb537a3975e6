// The light pass. For each lamp and patch, its circle, its cone and its shadows are filled into bit masks, 16 rows at
// a time. Only vectors with a lit pixel are shaded, and only those in a penumbra, a tint or a wall look at edges.

HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {
namespace {

#include "flat/lighting/block_masks.inl"
#include "flat/lighting/shading.inl"
#include "flat/lighting/visibility.inl"
// After what it uses.
#include "flat/lighting/standing.inl"

void sort_by_receiver(const Patch& patch, ivec2 corner, std::vector<ReceiverPixels>& found) {
  const auto first = static_cast<std::ptrdiff_t>(found.size());
  for (int y = 0; y < block_side; ++y) {
    const std::uint32_t* packed = patch.art.surface.row(corner.y + y) + corner.x;
    for (int x = 0, end = 0; x < block_side; x = end) {
      while (end < block_side && packed[end] >> 16 == packed[x] >> 16) ++end;
      const Receiver* receiver = &patch.receivers[packed[x] >> 16];
      const auto known = std::ranges::find(found.begin() + first, found.end(), receiver, &ReceiverPixels::receiver);
      ReceiverPixels& entry = known != found.end() ? *known : found.emplace_back(ReceiverPixels{{}, receiver});
      entry.pixels.rows[y] |= (1u << end) - (1u << x);
    }
  }
}

void unpack(const Patch& patch, ivec2 corner, BlockSurface& surface, std::vector<ReceiverPixels>& receivers) {
  const std::uint32_t first_receiver = patch.art.surface.row(corner.y)[corner.x] >> 16;
  Words differences = Zero(words);
  for (int row = 0; row < block_side; ++row) {
    for (int column = 0; column < block_side; column += lanes) {
      const Words packed = LoadU(words, patch.art.surface.row(corner.y + row) + corner.x + column);
      differences = Or(differences, Xor(packed, Set(words, first_receiver << 16)));
      const Floats x = signed_byte<0>(packed) * all(1.0f / 127), y = signed_byte<1>(packed) * all(1.0f / 127);
      const Floats z = Sqrt(Max(NegMulAdd(x, x, NegMulAdd(y, y, all(1))), Zero(floats)));
      const int at = row * block_side + column;
      Store(x, floats, &surface.normal_x[at]);
      Store(y, floats, &surface.normal_y[at]);
      Store(z - all(1), floats, &surface.normal_z_less_one[at]);
    }
  }
  surface.flat = AllTrue(words, Eq(hn::ShiftLeft<16>(differences), Zero(words)));
  const std::size_t first = receivers.size();
  if (AllTrue(words, Eq(hn::ShiftRight<16>(differences), Zero(words)))) {
    store(every_row(0xffff), receivers.emplace_back(ReceiverPixels{{}, &patch.receivers[first_receiver]}).pixels);
  } else {
    sort_by_receiver(patch, corner, receivers);
  }
  surface.receivers = std::span(receivers).subspan(first);
}

/// One lamp on one patch.
class LampPass {
 public:
  LampPass(const Patch& patch, const Lamp& lamp, LightScratch& scratch)
      : patch_(patch), lamp_(lamp), scratch_(scratch) {}

  void run(const Box& patch_box) {
    const Extent extent = find_reach(patch_box);
    if (extent.empty()) return;
    const Box box{{extent.left, patch_box.min.y}, {extent.right, patch_box.max.y}};
    const int first = block_at(extent.left), last = block_at(extent.right - 1);
    for (int block = first; block <= last; ++block) {
      store(every_row(0), scratch_.dark[block]);
      store(every_row(0), scratch_.dimmed[block]);
    }
    fill_shadows(box);
    for (int block = first; block <= last; ++block) light_block(block);
  }

 private:
  int block_at(int x) const { return (x - patch_.corner.x) / block_side; }
  ivec2 corner_of(int block) const { return patch_.corner + ivec2(block * block_side, 0); }

  Extent find_reach(const Box& box) {
    Region cone;
    if (lamp_.type == LightType::cone && lamp_.half_spread.x > 0) {
      // Drawn back a little: the cone term decides the pixels on its sides.
      const vec2 apex = lamp_.position - lamp_.axis, middle = lamp_.axis * lamp_.half_spread.x;
      const vec2 side = vec2(-lamp_.axis.y, lamp_.axis.x) * lamp_.half_spread.y;
      cone.keep_clockwise_of(apex, middle - side);
      cone.keep_clockwise_of(apex, -middle - side);
    }
    return find_spans(cone, box, patch_.corner.y, reach_, [&](Floats y, Floats& low, Floats& high) HWY_ATTR {
      if (lamp_.type == LightType::directional) return;
      const Floats rise = y - all(lamp_.position.y), room = NegMulAdd(rise, rise, all(lamp_.radius * lamp_.radius));
      const Floats half_chord = IfThenElse(Gt(room, Zero(floats)), Sqrt(Abs(room)), all(-1));
      low = Max(low, all(lamp_.position.x) - half_chord);
      high = Min(high, all(lamp_.position.x) + half_chord);
    });
  }

  void fill(std::array<BlockMask, patch_blocks>& masks, const RowSpans& spans, Extent extent) const {
    for (int block = block_at(extent.left); block <= block_at(extent.right - 1); ++block) {
      store(either(load(masks[block]), bits_of(spans, corner_of(block).x)), masks[block]);
    }
  }

  void fill_shadows(const Box& box) {
    const std::span<const Shadow> shadows = patch_.lights.shadows(lamp_);
    const std::span<const Box> bounds = patch_.lights.shadow_bounds(lamp_);
    for (std::size_t index = 0; index < shadows.size(); ++index) {
      const Shadow& shadow = shadows[index];
      if (!bounds[index].touches(box) || !shadow.region.may_touch(box)) continue;
      ShadowSpans& spanned = scratch_.spanned[spanned_count_];
      const Extent extent = find_spans(shadow.region, box, patch_.corner.y, spanned.spans);
      if (extent.empty()) continue;
      spanned.shadow = &shadow;
      spanned.left = extent.left;
      spanned.right = extent.right;
      ++spanned_count_;
      fill(shadow.cover == Cover::whole ? scratch_.dark : scratch_.dimmed, spanned.spans, extent);
      if (shadow.cover != Cover::umbra) continue;
      RowSpans spans;
      const Extent umbra = find_spans(umbra_of(lamp_, shadow), box, patch_.corner.y, spans);
      if (!umbra.empty()) fill(scratch_.dark, spans, umbra);
    }
  }

  void light_block(int block) {
    BlockLight& light = patch_.blocks[block];
    BlockSurface& surface = scratch_.surfaces[block];
    if (!light.has_direct) {
      light.direct = {};
      unpack(patch_, corner_of(block), surface, scratch_.receivers);
      light.has_direct = true;
    }
    if (lamp_.glow > 0 && !light.has_glow) {
      light.glow = {};
      light.has_glow = true;
    }
    const Bits reach = bits_of(reach_, corner_of(block).x);
    Bits ground = every_row(0);
    for (const auto& [pixels, receiver] : surface.receivers) {
      if ((receiver->mask & lamp_.mask) == 0) continue;
      if (receiver->owner != 0) {
        store(both(load(pixels), reach), lit_);
        light_upright(block, *receiver);
      } else {
        ground = either(ground, load(pixels));
      }
    }
    light_ground(block, both(ground, reach));
  }

  HWY_INLINE void light_ground(int block, const Bits& pixels) {
    const Bits dark = load(scratch_.dark[block]), lit = without(pixels, without(dark, load(patch_.walls[block])));
    const Bits partly_lit = both(lit, either(dark, load(scratch_.dimmed[block])));
    store(lit, lit_);
    const bool simple = lamp_.type == LightType::point && lamp_.radial_falloff == 0 && lamp_.glow == 0;
    const auto color = [&](int) HWY_ATTR { return all(lamp_.color); };
    for (int column = 0; column < block_side; column += lanes) {
      const Strip strip{scratch_.surfaces[block], patch_.blocks[block], corner_of(block), column};
      const std::uint32_t partly_lit_rows = rows_in_strip(partly_lit, column);
      if (const std::uint32_t rows = rows_in_strip(lit, column) & ~partly_lit_rows) {
        simple ? shade<true>(lamp_, strip, lit_, rows, color) : shade<false>(lamp_, strip, lit_, rows, color);
      }
      if (partly_lit_rows != 0) light_by_edges(strip, patch_.walls[block], partly_lit_rows);
    }
  }

  HWY_NOINLINE void light_by_edges(const Strip& strip, const BlockMask& walls, std::uint32_t rows) {
    // A pixel more each way: on the line between two shadows, the spans and the edges may round differently.
    const int left = strip.corner.x + strip.column - 1, right = left + lanes + 2;
    scratch_.in_strip.clear();
    for (const ShadowSpans& spanned : std::span(scratch_.spanned).first(spanned_count_)) {
      if (spanned.left < right && spanned.right > left) scratch_.in_strip.push_back(&spanned);
    }
    const Floats x = centres_from(strip.corner.x + strip.column);
    const Words bits = strip_bits(strip.column);
    shade<false>(lamp_, strip, lit_, rows, [&](int row) HWY_ATTR {
      const float y = static_cast<float>(strip.corner.y + row) + 0.5f;
      Visibility visibility(lamp_, x, y, pixels_of(walls, row, bits), patch_.lights.wall_depth());
      for (const ShadowSpans* spanned : scratch_.in_strip) {
        if (spanned->spans.first[row] < right && spanned->spans.end[row] > left) visibility.add(*spanned->shadow);
      }
      return visibility.color();
    });
  }

  /// Each column of an upright sprite takes the shadow of the nearest point across its foot.
  HWY_NOINLINE void light_upright(int block, const Receiver& receiver) {
    const Box foot = receiver.reach(), near = foot.widened(1);
    const std::span<const Shadow> shadows = patch_.lights.shadows(lamp_);
    const std::span<const Box> bounds = patch_.lights.shadow_bounds(lamp_);
    scratch_.in_reach.clear();
    for (std::size_t index = 0; index < shadows.size(); ++index) {
      const Shadow& shadow = shadows[index];
      if (!bounds[index].touches(near) || !shadow.region.may_touch(near)) continue;
      if (shadow.caster->owner != receiver.owner) scratch_.in_reach.push_back(&shadow);
    }
    for (int column = 0; column < block_side; column += lanes) {
      const std::uint32_t rows = rows_in_strip(load(lit_), column);
      if (rows == 0) continue;
      const Strip strip{scratch_.surfaces[block], patch_.blocks[block], corner_of(block), column};
      const Floats x = Min(Max(centres_from(strip.corner.x + column), all(foot.min.x)), all(foot.max.x));
      const Colors color = [&]() HWY_ATTR {
        if (receiver.base.count > 0)
          return visibility_along_base(lamp_, receiver.base, strip.corner.x + column, scratch_.in_reach);
        Visibility visibility(lamp_, x, receiver.foot.y, FirstN(floats, 0), 0);
        for (const Shadow* shadow : scratch_.in_reach) visibility.add(*shadow);
        return visibility.color();
      }();
      shade<false>(lamp_, strip, lit_, rows, [&](int) HWY_ATTR { return Colors{color.r, color.g, color.b}; });
    }
  }

  RowSpans reach_;
  BlockMask lit_;  ///< Of the block and the receivers in hand.
  const Patch& patch_;
  const Lamp lamp_;  // A copy, which the compiler can tell that no store changes.
  LightScratch& scratch_;
  std::size_t spanned_count_ = 0;
};

}  // namespace

void add_lamps(const Patch& patch, LightScratch& scratch) {
  const Box box{patch.corner, patch.corner + ivec2(patch.blocks.size(), 1) * block_side};
  for (const Lamp* lamp : patch.lamps) {
    if (lamp->bounds.touches(box)) LampPass(patch, *lamp, scratch).run(box);
  }
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(add_lamps);

void light_patch(const Patch& patch, LightScratch& scratch) {
  for (BlockLight& block : patch.blocks) block.has_direct = block.has_glow = false;
  scratch.receivers.clear();
  HWY_DYNAMIC_DISPATCH(add_lamps)(patch, scratch);
}

}  // namespace rushlight::flat
#endif
