#include "camera_path.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "formats/reading/json.hpp"

namespace rushlight::cli {
namespace {

constexpr double narrowest_fov = 0.001, widest_fov = 179;

double number_between(const Json& value, double low, double high) {
  const double number = value.number();
  if (!(number >= low && number <= high)) value.fail("must be from {:g} to {:g}, got {:g}", low, high, number);
  return number;
}

dvec3 point_of(const Json& value) {
  const auto [x, y, z] = value.numbers<3>();
  return {x, y, z};
}

}  // namespace

CameraPath::CameraPath(const std::string& file) {
  const std::vector<std::byte> text = read_file(path_from_utf8(file));
  at_place(file, [&] {
    const JsonDocument document(text);
    document.refuse_repeated_keys();
    document.root().allow_keys({"keys"});
    const Json keys = document.root()["keys"];
    if (keys.size() == 0) keys.fail("must list at least one key");
    for (const Json& given : keys.items()) {
      given.allow_keys({"time", "eye", "target", "fov"});
      Key key{number_between(given["time"], 0, 1e6), point_of(given["eye"]), point_of(given["target"]),
              keys_.empty() ? 0 : keys_.back().fov_degrees};
      if (!keys_.empty() && key.time <= end()) given["time"].fail("must be later than the key before, at {:g}", end());
      if (key.eye == key.target) given["target"].fail("must not be where the eye is");
      if (given["fov"] && !keys_.empty() && key.fov_degrees == 0) given["fov"].fail("the first key must have one too");
      if (given["fov"]) key.fov_degrees = number_between(given["fov"], narrowest_fov, widest_fov);
      keys_.push_back(key);
    }
  });
}

/// A cubic Hermite spline whose slope at a key is that of the line through its neighbours (Catmull and Rom 1974).
template <class Value>
Value CameraPath::blend(Value Key::*field, double time) const {
  const auto next = std::ranges::upper_bound(keys_, time, {}, &Key::time);
  if (next == keys_.begin()) return keys_.front().*field;
  if (next == keys_.end()) return keys_.back().*field;
  const auto slope = [&](auto key) {
    const Key &before = key == keys_.begin() ? *key : key[-1], &after = key + 1 == keys_.end() ? *key : key[1];
    // Two keys that are the same hold still between them.
    const bool rests =
        (&before != &*key && before.*field == *key.*field) || (&after != &*key && after.*field == *key.*field);
    return rests ? Value(0) : (after.*field - before.*field) / (after.time - before.time);
  };
  const Key& last = next[-1];
  const double span = next->time - last.time, s = (time - last.time) / span;
  return last.*field + (*next.*field - last.*field) * (s * s * (3 - 2 * s)) +
         (slope(next - 1) * (1 - s) - slope(next) * s) * (span * s * (1 - s));
}

CameraChoice CameraPath::at(double time, CameraChoice choice) const {
  choice.eye = to_point(blend(&Key::eye, time));
  choice.target = to_point(blend(&Key::target, time));
  if (keys_.front().fov_degrees > 0)
    choice.fov_degrees = std::clamp(blend(&Key::fov_degrees, time), narrowest_fov, widest_fov);
  return choice;
}

}  // namespace rushlight::cli
