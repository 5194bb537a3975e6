#pragma once

#include "core/math.hpp"
#include "scenes.hpp"

namespace rushlight::cli {

/// A camera that passes smoothly through the keys of a JSON file, and rests before the first and after the last.
class CameraPath {
 public:
  /// Throws Error with the file, the place and the cause.
  explicit CameraPath(const std::string& file);

  double end() const { return keys_.back().time; }
  /// Sets the eye and the target, and the field of view if the keys have one.
  CameraChoice at(double time, CameraChoice choice) const;

 private:
  struct Key {
    double time;
    dvec3 eye, target;
    double fov_degrees;  ///< 0 if no key has one.
  };

  template <class Value>
  Value blend(Value Key::*field, double time) const;

  std::vector<Key> keys_;
};

}  // namespace rushlight::cli
