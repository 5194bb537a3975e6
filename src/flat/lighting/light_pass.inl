// The second half of the light pass. Each block stays in the nearest cache while all its lamps add to it. Only vectors
// with a lit pixel are shaded, and only those in a penumbra, a tint or a wall look at edges.

HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {
namespace {

#include "flat/lighting/coverage.inl"
#include "flat/lighting/shading.inl"
#include "flat/lighting/visibility.inl"
// After what it uses.
#include "flat/lighting/standing.inl"

/// The lamps of one block.
class BlockPass {
 public:
  HWY_INLINE BlockPass(const Band& band, int column, LightScratch& scratch, BlockLight& light)
      : band_(band),
        corner_(column * block_side, band.top),
        walls_(band.walls[column]),
        scratch_(scratch),
        light_(light) {
    unpack();
  }

  HWY_INLINE void add(const BandLamp& entry, const BlockMask& lit) {
    const Lamp& lamp = *entry.lamp;
    if (lamp.glow > 0 && !light_.has_glow) {
      light_.glow = {};
      light_.has_glow = true;
    }
    if (only_ground_) {
      if ((only_ground_->mask & lamp.mask) != 0) light_ground(entry, lit);
      return;
    }
    Bits ground = every_row(0);
    for (const auto& [pixels, receiver] : scratch_.receivers) {
      if ((receiver->mask & lamp.mask) == 0) continue;
      if (receiver->owner != 0) {
        light_upright(entry, pixels, *receiver);
      } else {
        ground = either(ground, load(pixels));
      }
    }
    BlockMask lit_ground;
    store(both(load(lit), either(ground, to_high_half(ground))), lit_ground);
    light_ground(entry, lit_ground);
  }

 private:
  HWY_INLINE void unpack() {
    const std::uint32_t* const first = band_.art.surface.row(corner_.y) + corner_.x;
    const std::size_t stride = band_.art.surface.stride();
    prefetch_block(first + block_side, stride);
    const Words plain = Set(words, *first & 0xffff0000);
    const Floats zero = Zero(floats), unit = constant(normal_unit);
    Words differences = Zero(words);
    for (int row = 0; row < block_side; ++row) {
      HWY_UNROLL(4)
      for (int column = 0; column < block_side; column += lanes) {
        const Words packed = LoadU(words, first + row * stride + column);
        differences = Or(differences, Xor(packed, plain));
        const Floats x = signed_byte<0>(packed), y = signed_byte<1>(packed);
        const int at = row * block_side + column;
        Store(x, floats, &surface_.normal_x[at]);
        Store(y, floats, &surface_.normal_y[at]);
        Store(Sqrt(at_least(NegMulAdd(x, x, NegMulAdd(y, y, unit * unit)), zero)) - unit, floats,
              &surface_.normal_z_less_one[at]);
        store(Colors{zero, zero, zero}, light_.direct, at);
      }
    }
    surface_.flat = AllTrue(words, Eq(hn::ShiftLeft<16>(differences), Zero(words)));
    const Receiver& receiver = band_.receivers[*first >> 16];
    const bool one_receiver = AllTrue(words, Eq(hn::ShiftRight<16>(differences), Zero(words)));
    only_ground_ = one_receiver && receiver.owner == 0 ? &receiver : nullptr;
    if (!only_ground_) sort_by_receiver();
  }

  HWY_NOINLINE void sort_by_receiver() {
    std::vector<ReceiverPixels>& found = scratch_.receivers;
    found.clear();
    for (int y = 0; y < block_side; ++y) {
      const std::uint32_t* packed = band_.art.surface.row(corner_.y + y) + corner_.x;
      for (int x = 0, end = 0; x < block_side; x = end) {
        while (end < block_side && packed[end] >> 16 == packed[x] >> 16) ++end;
        const Receiver* receiver = &band_.receivers[packed[x] >> 16];
        const auto known = std::ranges::find(found, receiver, &ReceiverPixels::receiver);
        ReceiverPixels& entry = known != found.end() ? *known : found.emplace_back(ReceiverPixels{{}, receiver});
        entry.pixels.rows[y] |= (1u << end) - (1u << x);
      }
    }
  }

  Strip strip_at(int column) const { return {surface_, light_, corner_, column}; }

  HWY_NOINLINE void light_ground(const BandLamp& entry, const BlockMask& lit) {
    const Lamp& lamp = *entry.lamp;
    const bool simple = lamp.type == LightType::point && lamp.radial_falloff == 0 && lamp.glow == 0;
    const bool bumpy = !surface_.flat && lamp.normal_strength > 0;
    HWY_UNROLL(2)
    for (int column = 0; column < block_side; column += lanes) {
      const std::uint32_t dimmed_rows = rows_in_strip(load(lit), block_side + column);
      const std::uint32_t rows = rows_in_strip(load(lit), column) & ~dimmed_rows;
      if (!simple) {
        light_wholly(entry, column, lit, rows, all(lamp.color));
      } else if (bumpy) {
        shade_simply<true>(entry, strip_at(column), lit, rows);
      } else {
        shade_simply<false>(entry, strip_at(column), lit, rows);
      }
      if (dimmed_rows != 0) light_by_edges(entry, column, lit, dimmed_rows);
    }
  }

  HWY_NOINLINE void light_wholly(const BandLamp& entry, int column, const BlockMask& lit, std::uint32_t rows,
                                 const Colors& color) {
    shade(entry, strip_at(column), lit, rows, [&](int) HWY_ATTR -> const Colors& { return color; });
  }

  HWY_NOINLINE void light_by_edges(const BandLamp& entry, int column, const BlockMask& lit, std::uint32_t rows) {
    // A pixel more each way: on the line between two shadows, the spans and the edges may round differently.
    const int left = corner_.x + column - 1, right = left + lanes + 2;
    std::size_t count = 0;
    for (const ShadowSpans& spanned : entry.shadows) {
      scratch_.in_strip[count] = &spanned;
      count += std::min(right - spanned.left, spanned.right - left) > 0 ? 1 : 0;
    }
    const auto in_strip = std::span(scratch_.in_strip).first(count);
    const Floats x = centres_from(corner_.x + column);
    const Words bits = strip_bits(column);
    shade(entry, strip_at(column), lit, rows, [&](int row) HWY_ATTR {
      const float y = static_cast<float>(corner_.y + row) + 0.5f;
      Visibility visibility(*entry.lamp, x, y, pixels_of(walls_, row, bits), band_.lights.wall_depth());
      for (const ShadowSpans* spanned : in_strip) {
        if (spanned->spans.first[row] < right && spanned->spans.end[row] > left) visibility.add(*spanned->shadow);
      }
      return visibility.color();
    });
  }

  /// Each column of an upright sprite takes the shadow of the nearest point across its foot.
  HWY_NOINLINE void light_upright(const BandLamp& entry, const BlockMask& pixels, const Receiver& receiver) {
    const Box foot = receiver.reach(), near = foot.widened(1);
    const std::span<const Shadow*> in_rows =
        shadows_between(band_.lights, *entry.lamp, near.min.y, near.max.y, scratch_);
    const std::span shadows(in_rows.begin(), std::remove_if(in_rows.begin(), in_rows.end(), [&](const Shadow* shadow) {
                              return shadow->caster->owner == receiver.owner || !shadow->region.may_touch(near);
                            }));
    for (int column = 0; column < block_side; column += lanes) {
      const std::uint32_t rows = rows_in_strip(load(pixels), column);
      if (rows == 0) continue;
      if (receiver.base.count > 0) {
        light_wholly(entry, column, pixels, rows,
                     visibility_along_base(*entry.lamp, receiver.base, corner_.x + column, shadows));
        continue;
      }
      const Floats x = Min(Max(centres_from(corner_.x + column), all(foot.min.x)), all(foot.max.x));
      Visibility visibility(*entry.lamp, x, receiver.foot.y, FirstN(floats, 0), 0);
      for (const Shadow* shadow : shadows) visibility.add(*shadow);
      light_wholly(entry, column, pixels, rows, visibility.color());
    }
  }

  BlockSurface surface_;
  const Band& band_;
  const ivec2 corner_;
  const BlockMask& walls_;
  LightScratch& scratch_;
  BlockLight& light_;
  const Receiver* only_ground_ = nullptr;  ///< With none, the scratch holds the block's receivers.
};

}  // namespace

void add_lamps(const Band& band, int column, LightScratch& scratch, BlockLight& light) {
  BlockPass pass(band, column, scratch, light);
  for (int at = scratch.first_lamps[column]; at >= 0; at = scratch.block_lamps[at].next) {
    pass.add(*scratch.block_lamps[at].lamp, scratch.lit[at]);
  }
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(add_lamps);

void light_block(const Band& band, int column, LightScratch& scratch, BlockLight& light) {
  light.has_direct = scratch.first_lamps[column] >= 0;
  light.has_glow = false;
  if (light.has_direct) HWY_DYNAMIC_DISPATCH(add_lamps)(band, column, scratch, light);
}

}  // namespace rushlight::flat
#endif
