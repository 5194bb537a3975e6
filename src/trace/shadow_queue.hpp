#pragma once

#include <vector>

#include "trace/visibility.hpp"

namespace rushlight::trace {

/// Light that arrives as far as a shadow ray lets it.
struct Connection {
  /// All of it is found by the shadow ray alone.
  static Connection unshared(const Ray& ray, vec3 light) { return {ray, light, light, light}; }

  vec3 after(const Passage& passage) const {
    const vec3 rest = glm::max(passage.light - passage.open, 0.0f);
    return open * passage.open + rest * (passage.through_glass ? through_glass : dimmed);
  }

  Ray ray;
  vec3 open;                   ///< Where a scattered ray could go as well, and has its share.
  vec3 dimmed, through_glass;  ///< Where none could.
};

/// Traces shadow rays, and adds the light that they let through to sums.
class ShadowQueue {
 public:
  /// One that `waits` keeps its rays for flush(), which traces them as a stream. One that does not traces each at once.
  ShadowQueue(const World& world, bool waits) : world_(world), waits_(waits) {}

  void add(const Connection& connection, vec3& sum);
  void flush();

 private:
  const World& world_;
  bool waits_;
  std::vector<Connection> connections_;
  std::vector<vec3*> sums_;
  std::vector<Ray> rays_;
};

/// Where light goes, and what it is multiplied by on the way.
struct Tally {
  Tally times(vec3 factor) const { return {queue, sum, weight * factor}; }
  Tally times(float factor) const { return {queue, sum, weight * factor}; }

  void add(vec3 light) const { sum += weight * light; }
  void add(const Connection& light) const {
    queue.add({light.ray, weight * light.open, weight * light.dimmed, weight * light.through_glass}, sum);
  }

  ShadowQueue& queue;
  vec3& sum;
  vec3 weight{1};
};

}  // namespace rushlight::trace
