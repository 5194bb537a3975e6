// The first half of the light pass. For each lamp, its circle, its cone and its shadows are filled into the bit masks
// of a band, 16 rows at a time.

HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {
namespace {

RowRanges reach_of(const Lamp& lamp, const Band& band) {
  const Floats width = all(static_cast<float>(band.walls.size() * block_side));
  RowRanges reach;
  for (int at = 0; at < row_vectors; ++at) {
    const Floats rise = centres_from(band.top + at * lanes) - all(lamp.position.y);
    const Floats room = NegMulAdd(rise, rise, all(lamp.radius * lamp.radius));
    const Floats half_chord = IfThenElse(Gt(room, Zero(floats)), Sqrt(Abs(room)), all(-1));
    const bool everywhere = lamp.type == LightType::directional;
    reach.low[at] = everywhere ? Zero(floats) : Max(all(lamp.position.x) - half_chord, Zero(floats));
    reach.high[at] = everywhere ? width : Min(all(lamp.position.x) + half_chord, width);
  }
  if (lamp.type != LightType::cone || lamp.half_spread.x <= 0) return reach;
  // Drawn back a little: the cone term decides the pixels on its sides.
  const vec2 apex = lamp.position - lamp.axis, middle = lamp.axis * lamp.half_spread.x;
  const vec2 side = vec2(-lamp.axis.y, lamp.axis.x) * lamp.half_spread.y;
  Region cone;
  cone.keep_clockwise_of(apex, middle - side);
  cone.keep_clockwise_of(apex, -middle - side);
  return clipped(reach, cone, band.top);
}

class LitPixelFinder {
 public:
  LitPixelFinder(const Band& band, LightScratch& scratch) : band_(band), scratch_(scratch) {}

  void add(const Lamp& lamp) {
    const RowRanges reach = reach_of(lamp, band_);
    RowSpans spans;
    const Extent extent = to_spans(reach, spans);
    if (extent.empty()) return;
    const std::size_t first_spanned = spanned_count_;
    const auto top = static_cast<float>(band_.top);
    for (const Shadow* shadow : shadows_between(band_.lights, lamp, top, top + block_side, scratch_))
      add_shadow(lamp, *shadow, reach);

    BandLamp& entry = scratch_.band_lamps[lamp_count_++];
    entry.lamp = &lamp;
    entry.shadows = std::span(scratch_.spanned).subspan(first_spanned, spanned_count_ - first_spanned);
    for (int row = 0; row < block_side; row += lanes) {
      const Floats y = lamp.type == LightType::directional ? Zero(floats) : centres_from(band_.top + row);
      const Floats rise = (all(lamp.position.y) - y) * all(lamp.inverse_radius);
      StoreU(rise, floats, &entry.rise[row]);
      StoreU(rise * rise, floats, &entry.rise_squared[row]);
      StoreU(rise * all(bump_scale(lamp)), floats, &entry.bump_rise[row]);
    }
    list_in_blocks(entry, spans, extent);
  }

 private:
  /// `marks(bits, block)` gives what to add to a block's shadowed pixels.
  template <class Marks>
  HWY_INLINE void fill(const RowSpans& spans, Extent extent, Marks&& marks) {
    BlockMask* const shadowed = scratch_.shadowed.data();
    for (int block = extent.first_block(), last = extent.last_block(); block <= last; ++block) {
      store(either(load(shadowed[block]), marks(bits_of(spans, block * block_side), block)), shadowed[block]);
    }
  }

  HWY_INLINE void add_shadow(const Lamp& lamp, const Shadow& shadow, const RowRanges& reach) {
    ShadowSpans& spanned = scratch_.spanned[spanned_count_];
    const Extent extent = to_spans(clipped(reach, shadow.region, band_.top), spanned.spans);
    if (extent.empty()) return;
    spanned.shadow = &shadow;
    spanned.left = extent.left;
    spanned.right = extent.right;
    if (shadow.cover == Cover::whole) {
      spanned_count_ += darken(shadow, spanned.spans, extent) ? 1 : 0;
      return;
    }
    ++spanned_count_;
    fill(spanned.spans, extent, [](const Bits& bits, int) HWY_ATTR { return to_high_half(bits); });
    if (shadow.cover != Cover::umbra) return;
    RowSpans spans;
    const Extent umbra = to_spans(clipped(reach, umbra_of(lamp, shadow), band_.top), spans);
    if (!umbra.empty()) darken(shadow, spans, umbra);
  }

  /// Returns whether it may have only dimmed some pixels: those of walls near its edge, into which light fades.
  HWY_INLINE bool darken(const Shadow& shadow, const RowSpans& spans, Extent extent) {
    const BlockMask* const walls = band_.walls.data();
    if (shadow.reach < 1) {
      fill(spans, extent, [&](const Bits& bits, int block) HWY_ATTR { return without(bits, load(walls[block])); });
      return false;
    }
    if (band_.top >= shadow.fade_end.y || band_.top + block_side <= shadow.fade_first.y) {
      fill(spans, extent, [](const Bits& bits, int) HWY_ATTR { return bits; });
      return false;
    }
    const Bits rows = rows_between(shadow.fade_first.y - band_.top, shadow.fade_end.y - band_.top);
    fill(spans, extent, [&](const Bits& bits, int block) HWY_ATTR {
      const auto before = [&](int x) { return (1u << std::clamp(x - block * block_side, 0, block_side)) - 1; };
      const Bits near = both(rows, every_row(before(shadow.fade_end.x) - before(shadow.fade_first.x)));
      const Bits fading = both(both(bits, near), load(walls[block]));
      return either(without(bits, fading), to_high_half(fading));
    });
    return true;
  }

  HWY_INLINE void list_in_blocks(const BandLamp& lamp, const RowSpans& reach, Extent extent) {
    int count = block_lamp_count_;
    for (int block = extent.first_block(); block <= extent.last_block(); ++block) {
      const Bits shadowed = load(scratch_.shadowed[block]), lit = without(bits_of(reach, block * block_side), shadowed);
      store(every_row(0), scratch_.shadowed[block]);
      store(either(lit, both(to_high_half(lit), shadowed)), scratch_.lit[count]);
      int& first = scratch_.first_lamps[block];
      scratch_.block_lamps[count] = {&lamp, first};
      // A sprite may stand up into a shadow. No branch here could be predicted.
      const int listed = static_cast<int>(any(lit)) | static_cast<int>(band_.has_upright);
      first += (count - first) * listed;
      count += listed;
    }
    block_lamp_count_ = count;
  }

  const Band& band_;
  LightScratch& scratch_;
  std::size_t lamp_count_ = 0, spanned_count_ = 0;
  int block_lamp_count_ = 0;
};

}  // namespace

void fill_lamp_masks(const Band& band, LightScratch& scratch) {
  std::ranges::fill(scratch.first_lamps, -1);
  const Box box{{0, band.top}, {band.walls.size() * block_side, band.top + block_side}};
  LitPixelFinder finder(band, scratch);
  for (const Lamp& lamp : band.lights.lamps()) {
    if (lamp.bounds.touches(box)) finder.add(lamp);
  }
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(fill_lamp_masks);

void find_lit_pixels(const Band& band, LightScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(fill_lamp_masks)(band, scratch);
}

}  // namespace rushlight::flat
#endif
