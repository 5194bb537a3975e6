HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {
namespace {

constexpr std::uint32_t white = 0xffffffff;

/// Texels for a run of pixels. Normal and emission may be null.
struct Run {
  const std::uint32_t *color, *normal, *emission;
};

/// Two bytes, 16 bits apart, times `factor` / 255, rounded (Blinn 1995, "Three Wrongs Make a Right").
HWY_INLINE Words scale_pair(Words pair, Words factor) {
  const Words low_bytes = Set(words, 0x00ff00ff);
  const Words product = Add(Mul(And(pair, low_bytes), factor), Set(words, 0x00800080));
  return And(hn::ShiftRight<8>(Add(product, And(hn::ShiftRight<8>(product), low_bytes))), low_bytes);
}

HWY_INLINE Words scale(Words color, Words factor) {
  return Or(scale_pair(color, factor), hn::ShiftLeft<8>(scale_pair(hn::ShiftRight<8>(color), factor)));
}

HWY_INLINE Words tinted(Words color, std::uint32_t tint) {
  if (tint == white) return color;
  const auto part = [&](std::uint32_t bytes, Words pair, int index) HWY_ATTR {
    return scale_pair(And(pair, Set(words, bytes)), Set(words, static_cast<std::uint32_t>(channel(tint, index))));
  };
  const Words odd = hn::ShiftRight<8>(color);
  return Or(Or(part(0xff, color, 0), part(0xff0000, color, 2)),
            hn::ShiftLeft<8>(Or(part(0xff, odd, 1), part(0xff0000, odd, 3))));
}

void blend_run(const Draw& draw, Run run, int x, int y, int count, ArtPlanes& art) {
  std::uint32_t* const own = (draw.lit ? art.color : art.unlit).row(y) + x;
  std::uint32_t* const other = art.unlit.empty() ? nullptr : (draw.lit ? art.unlit : art.color).row(y) + x;
  std::uint32_t* const emission = art.emission.empty() ? nullptr : art.emission.row(y) + x;
  std::uint32_t* const surface = art.surface.row(y) + x;
  const Words zero = Zero(words), full = Set(words, 255), receiver = Set(words, std::uint32_t{draw.receiver} << 16);
  for (int at = 0; at < count; at += lanes) {
    const auto within = FirstN(words, static_cast<std::size_t>(std::min(count - at, lanes)));
    const Words color = IfThenElseZero(within, tinted(LoadU(words, run.color + at), draw.tint));
    const Words alpha = hn::ShiftRight<24>(color);
    const auto clear = Eq(alpha, zero);
    if (AllTrue(words, clear)) continue;
    const bool cut_out = AllTrue(words, Or(clear, Eq(alpha, full)));
    const auto cover = [&](std::uint32_t* plane, Words with) HWY_ATTR {
      const Words below = LoadU(words, plane + at);
      StoreU(Add(with, cut_out ? IfThenElseZero(clear, below) : scale(below, Sub(full, alpha))), words, plane + at);
    };
    cover(own, color);
    if (other) cover(other, zero);
    if (emission) {
      cover(emission, run.emission ? IfThenElseZero(within, tinted(LoadU(words, run.emission + at), draw.tint)) : zero);
    }
    // A pixel has one normal and one receiver: those of the art that gives most of its colour.
    const auto keeps = cut_out ? clear : Or(clear, Lt(Add(alpha, alpha), hn::ShiftRight<24>(LoadU(words, own + at))));
    const Words normal = run.normal ? LoadU(words, run.normal + at) : zero;
    StoreU(IfThenElse(keeps, LoadU(words, surface + at), Or(normal, receiver)), words, surface + at);
  }
}

/// Opaque, lit, untinted art in whole vectors, in a frame with no other planes: most of a tile map.
void copy_rows(const Draw& draw, Run run, int top, int bottom, ArtPlanes& art) {
  const Words receiver = Set(words, std::uint32_t{draw.receiver} << 16);
  const std::size_t source_stride = draw.texels->size.width, stride = art.color.stride(), width = draw.pixels.width;
  std::uint32_t* color = art.color.row(top) + draw.pixels.x;
  std::uint32_t* surface = art.surface.row(top) + draw.pixels.x;
  for (std::size_t row = 0; row < static_cast<std::size_t>(bottom - top); ++row, color += stride, surface += stride) {
    for (std::size_t at = 0; at < width; at += lanes) {
      const std::size_t source = row * source_stride + at;
      StoreU(LoadU(words, run.color + source), words, color + at);
      StoreU(run.normal ? Or(LoadU(words, run.normal + source), receiver) : receiver, words, surface + at);
    }
  }
}

void draw_unturned(const Draw& draw, int top, int bottom, ArtPlanes& art) {
  const Texels& texels = *draw.texels;
  const auto run_at = [&](int y) {
    const std::size_t row = draw.area.y + y - first_pixel_from(draw.placement.origin.y);
    const std::size_t at =
        row * texels.size.width + draw.area.x + draw.pixels.x - first_pixel_from(draw.placement.origin.x);
    return Run{&texels.color[at], texels.normal.empty() ? nullptr : &texels.normal[at],
               texels.emission.empty() ? nullptr : &texels.emission[at]};
  };
  if (draw.opaque && draw.tint == white && art.unlit.empty() && art.emission.empty() &&
      draw.pixels.width % lanes == 0) {
    return copy_rows(draw, run_at(top), top, bottom, art);
  }
  for (int y = top; y < bottom; ++y) blend_run(draw, run_at(y), draw.pixels.x, y, draw.pixels.width, art);
}

/// Packed normals, with their x along `right` and their y along `down`.
HWY_INLINE Words turned(Words normals, vec2 right, vec2 down) {
  const Floats x = signed_byte<0>(normals), y = signed_byte<1>(normals);
  const auto part = [&](int axis) HWY_ATTR {
    const Floats value = x * all(right[axis]) + y * all(down[axis]);
    return And(BitCast(words, NearestInt(Min(Max(value, all(-127)), all(127)))), Set(words, 255));
  };
  return Or(part(0), hn::ShiftLeft<8>(part(1)));
}

/// Flipped, turned or scaled art: each pixel takes the texel under its centre.
void draw_turned(const Draw& draw, int top, int bottom, ArtPlanes& art) {
  constexpr int longest_run = 64;
  HWY_ALIGN std::uint32_t color[longest_run], normal[longest_run], emission[longest_run];
  const Texels& texels = *draw.texels;
  const Run run{color, texels.normal.empty() ? nullptr : normal, texels.emission.empty() ? nullptr : emission};
  const Placement& placement = draw.placement;
  const vec2 to_u = placement.x_axis / glm::dot(placement.x_axis, placement.x_axis);
  const vec2 to_v = placement.y_axis / glm::dot(placement.y_axis, placement.y_axis);
  const vec2 right = glm::normalize(placement.x_axis), down = glm::normalize(placement.y_axis);
  const Floats width = all(static_cast<float>(draw.area.width)), height = all(static_cast<float>(draw.area.height));
  const Ints first = Set(ints, draw.area.y * texels.size.width + draw.area.x), stride = Set(ints, texels.size.width);
  for (int y = top; y < bottom; ++y) {
    const float rise = static_cast<float>(y) + 0.5f - placement.origin.y;
    for (int x = draw.pixels.x, end = x + draw.pixels.width; x < end; x += longest_run) {
      const int count = std::min(end - x, longest_run);
      for (int at = 0; at < count; at += lanes) {
        // Nothing is fused here, so every processor picks the same texels.
        const Floats across = centres_from(x + at) - all(placement.origin.x);
        const Floats u = across * all(to_u.x) + all(rise * to_u.y), v = across * all(to_v.x) + all(rise * to_v.y);
        const FloatMask inside = And(Ge(Min(u, v), Zero(floats)), And(Lt(u, width), Lt(v, height)));
        const Ints index =
            first + ConvertTo(ints, IfThenElseZero(inside, v)) * stride + ConvertTo(ints, IfThenElseZero(inside, u));
        const auto fetch = [&](const std::vector<std::uint32_t>& plane) HWY_ATTR {
          return IfThenElseZero(RebindMask(words, inside), GatherIndex(words, plane.data(), index));
        };
        Store(fetch(texels.color), words, color + at);
        if (run.normal) Store(turned(fetch(texels.normal), right, down), words, normal + at);
        if (run.emission) Store(fetch(texels.emission), words, emission + at);
      }
      blend_run(draw, run, x, y, count, art);
    }
  }
}

}  // namespace

void draw_band(const DrawList& draws, int band, ArtPlanes& art) {
  for (const std::uint32_t index : draws.in_band(band)) {
    const Draw& draw = draws[index];
    const int top = std::max(draw.pixels.y, band * block_side);
    const int bottom = std::min(draw.pixels.y + draw.pixels.height, (band + 1) * block_side);
    const Placement& placement = draw.placement;
    const bool unturned = placement == Placement{.origin = glm::floor(placement.origin)};
    (unturned ? draw_unturned : draw_turned)(draw, top, bottom, art);
  }
}

}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::flat {

HWY_EXPORT(draw_band);

void compose_band(const DrawList& draws, int band, ArtPlanes& art) {
  for (Plane* plane : {&art.color, &art.surface, &art.unlit, &art.emission}) plane->clear_band(band);
  HWY_DYNAMIC_DISPATCH(draw_band)(draws, band, art);
}

void import_band(const Surfaces& surfaces, Rect view, int band, ArtPlanes& art) {
  const auto pixel = [](const ConstPixels& pixels, int x, int y) {
    const std::uint8_t* bytes = static_cast<const std::uint8_t*>(pixels.data) + y * pixels.stride + 4 * std::size_t(x);
    const int red = pixels.bgra ? 2 : 0;
    return Rgba{bytes[red], bytes[1], bytes[2 - red], bytes[3]};
  };
  const auto fill = [&](Plane& plane, const ConstPixels& pixels, std::uint32_t otherwise, auto&& to_word) {
    for (int y = band * block_side; y < (band + 1) * block_side; ++y) {
      std::uint32_t *const row = plane.row(y), *const first = row + view.x, *const end = first + view.width;
      if (!pixels.data) {
        std::fill_n(row, art.size.width, otherwise);
        continue;
      }
      const int source_y = std::clamp(y - view.y, 0, view.height - 1);
      for (int x = 0; x < view.width; ++x) first[x] = to_word(pixel(pixels, x, source_y));
      std::fill(row, first, *first);
      std::fill(end, row + art.size.width, end[-1]);
    }
  };
  fill(art.color, surfaces.color, pack(255, 255, 255, 255), [](Rgba color) { return premultiplied(color); });
  fill(art.surface, surfaces.normal, 0, [&](Rgba normal) { return pack_normal(normal, surfaces.normal_format); });
}

}  // namespace rushlight::flat
#endif
