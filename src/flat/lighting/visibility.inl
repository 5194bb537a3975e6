// How much of a lamp some points see, edge by edge. A soft lamp is a line across the view from each point, of which an
// edge hides an interval (after Lembcke, "2D Lighting with Soft Shadows"). That never leaks, and no corner is special.

/// One vector of points on a row, looking at a lamp.
class Visibility {
 public:
  HWY_INLINE Visibility(const Lamp& lamp, Floats x, float y, FloatMask in_wall, float wall_depth)
      : x_(x), in_wall_(in_wall), y_(y), source_radius_(lamp.source_radius) {
    const bool directional = lamp.type == LightType::directional;
    to_x_ = directional ? all(lamp.position.x) : all(lamp.shadow_origin.x) - x;
    to_y_ = directional ? lamp.position.y : lamp.shadow_origin.y - y;
    const Floats distance = Sqrt(MulAdd(to_x_, to_x_, all(to_y_ * to_y_ + 1e-12f)));
    depths_ = distance * all(1 / std::max(wall_depth, 1e-6f));
    spread_ = source_radius_ > 0 ? all(source_radius_) / distance : Zero(floats);
    any_wall_ = !AllFalse(floats, in_wall);
    opaque_cover_ = tinted_cover_ = Zero(floats);
    passed_ = all(lamp.color);
  }

  HWY_INLINE void add(const Shadow& shadow) {
    const auto [low, high, weight] = hidden_by(shadow);
    if (shadow.caster->opaque && source_radius_ > 0) return coverage_.add(low, high, weight);
    const Floats cover = (high - low) * weight;
    if (shadow.caster->opaque) {
      opaque_cover_ = opaque_cover_ + cover;
      return;
    }
    if (shadow.caster != tinting_) apply_tint();
    tinting_ = shadow.caster;
    tinted_cover_ = tinted_cover_ + cover;
  }

  /// The lamp's colour, as the points see it.
  HWY_INLINE Colors color() {
    apply_tint();
    const Floats open = Max(all(1) - opaque_cover_ - coverage_.total(), Zero(floats));
    return scaled(passed_, open);
  }

 private:
  HWY_INLINE Coverage::Interval hidden_by(const Shadow& shadow) const {
    const Floats zero = Zero(floats), one = all(1);
    const Floats from_x = all(shadow.from.x) - x_, to_x = all(shadow.to.x) - x_;
    const float from_y = shadow.from.y - y_, to_y = shadow.to.y - y_;
    const vec2 along = shadow.to - shadow.from;
    // Each is a cross product: how far behind the edge the points lie, and how far its ends lie to the side.
    const Floats behind = MulSub(from_x, all(along.y), all(from_y * along.x));
    const Floats from_side = MulSub(to_x_, all(from_y), all(to_y_) * from_x);
    const Floats to_side = MulSub(to_x_, all(to_y), all(to_y_) * to_x);
    Floats whole_way = to_side - from_side;

    Floats first = zero, last = one, cover;
    if (source_radius_ == 0) {
      cover = IfThenElseZero(And(And(Le(from_side, zero), Gt(to_side, zero)), Gt(whole_way, behind)), one);
    } else {
      // The hidden stretch of the source, which runs from -1 to 1: between the edge's ends, and in front of it.
      const Floats from_ahead = MulAdd(from_x, to_x_, all(from_y * to_y_)) * spread_;
      const Floats to_ahead = MulAdd(to_x, to_x_, all(to_y * to_y_)) * spread_;
      const Floats tilt = to_ahead - from_ahead;
      const Floats level = (whole_way - behind) / CopySign(Max(Abs(tilt), all(1e-12f)), tilt);
      const auto tilts_back = Lt(CopySign(one, tilt), zero);
      Floats low = Max(IfThenElse(Gt(from_ahead, zero), from_side / from_ahead, all(-1)), all(-1));
      Floats high = Min(IfThenElse(Gt(to_ahead, zero), to_side / to_ahead, one), one);
      low = Min(IfThenElse(tilts_back, Max(low, level), low), one);
      high = Max(IfThenElse(tilts_back, high, Min(high, level)), low);
      // A round source is brightest across its middle.
      const auto share_below = [](Floats at) HWY_ATTR {
        return MulAdd(at, NegMulAdd(at * at, all(0.25f), all(0.75f)), all(0.5f));
      };
      first = share_below(low);
      last = share_below(high);
      cover = IfThenElseZero(Gt(Max(from_ahead, to_ahead), zero), one);
      whole_way = NegMulAdd((low + high) * all(0.5f), tilt, whole_way);
    }
    cover = IfThenElseZero(Gt(behind, zero), cover);

    if (shadow.reach == 1 && !(any_wall_ && shadow.caster->wall)) return {first, last, cover};
    const Floats share = saturate(behind / Max(whole_way, all(1e-20f)));
    if (shadow.reach == 1) {
      const Floats left = Max(NegMulAdd(share, depths_, one), zero);
      return {first, last, IfThenElse(in_wall_, NegMulAdd(left * left, cover, cover), cover)};
    }
    // The top of a wall is taken to stand above whatever the lamp looks over.
    const Floats blur = Max(spread_ * all(2 * shadow.reach), all(1e-20f));
    return {first, last, IfThenZeroElse(in_wall_, cover * saturate((all(shadow.reach) - share) / blur + all(0.5f)))};
  }

  /// Tints once for each time that the lamp is covered by the caster in hand.
  HWY_INLINE void apply_tint() {
    if (!tinting_) return;
    while (!AllFalse(floats, Gt(tinted_cover_, Zero(floats)))) {
      const Floats share = Min(tinted_cover_, all(1));
      const auto tint = [&](Floats light, Floats stopped) HWY_ATTR { return NegMulAdd(share * stopped, light, light); };
      passed_ = each_channel(tint, passed_, all(1.0f - tinting_->transmission));
      tinted_cover_ = tinted_cover_ - share;
    }
  }

  Coverage coverage_;  ///< Of a soft lamp, by opaque edges.
  Floats x_, to_x_;
  Floats depths_;  ///< The distance to the lamp, in wall depths.
  Floats spread_;  ///< The source's radius over its distance.
  Floats opaque_cover_, tinted_cover_;
  Colors passed_;
  FloatMask in_wall_;
  const Caster* tinting_ = nullptr;
  float y_, to_y_, source_radius_;
  bool any_wall_;
};
