// What hides a soft lamp from one vector of points. The lamp runs from 0 to 1, by shares of its light, and each edge
// hides an interval of it. A part that two edges hide counts once.

class Coverage {
 public:
  /// `weight` is how much of its light is stopped. A lane with none keeps 1, 0 and 0.
  struct Interval {
    Floats low, high, weight;
  };

  HWY_INLINE Coverage() : overflow_(Zero(floats)) { intervals_[0] = {all(1), Zero(floats), Zero(floats)}; }

  HWY_INLINE void add(Floats low, Floats high, Floats weight) {
    const Floats zero = Zero(floats), one = all(1);
    FloatMask pending = And(Gt(high, low), Gt(weight, zero));
    // The sides of one occluder hide intervals that meet, so few are left.
    for (int index = 0; !AllFalse(floats, pending); ++index) {
      if (index == most_intervals) {
        overflow_ = overflow_ + IfThenElseZero(pending, (high - low) * weight);
        return;
      }
      Interval& known = intervals_[index];
      if (index == count_) {
        known = {IfThenElse(pending, low, one), IfThenElseZero(pending, high), IfThenElseZero(pending, weight)};
        ++count_;
        return;
      }
      const FloatMask joins = And(Eq(Min(known.weight, weight), one), And(Le(low, known.high), Ge(high, known.low)));
      const FloatMask takes = And(pending, Or(joins, Eq(known.weight, zero)));
      known = {IfThenElse(takes, Min(low, known.low), known.low), IfThenElse(takes, Max(high, known.high), known.high),
               IfThenElse(takes, weight, known.weight)};
      pending = AndNot(takes, pending);
    }
  }

  /// The share of the lamp that is hidden. It may pass 1.
  HWY_INLINE Floats total() const {
    const Floats zero = Zero(floats), one = all(1);
    if (count_ == 0) return zero;
    if (count_ == 1) return (intervals_[0].high - intervals_[0].low) * intervals_[0].weight;
    Floats hidden = overflow_;
    // From each end of an interval to the next.
    for (Floats at = zero; !AllTrue(floats, Eq(at, one));) {
      Floats next = one, stopped = zero;
      for (int index = 0; index < count_; ++index) {
        const Interval& interval = intervals_[index];
        const FloatMask ahead = Gt(interval.low, at), unfinished = Gt(interval.high, at);
        next = Min(next, IfThenElse(ahead, interval.low, IfThenElse(unfinished, interval.high, one)));
        stopped = stopped + IfThenElseZero(AndNot(ahead, unfinished), interval.weight);
      }
      hidden = MulAdd(next - at, Min(stopped, one), hidden);
      at = next;
    }
    return hidden;
  }

 private:
  /// Past this many separate ones, as behind a fine grating, their shares are added up.
  static constexpr int most_intervals = 16;

  Interval intervals_[most_intervals];
  Floats overflow_;
  int count_ = 0;
};
