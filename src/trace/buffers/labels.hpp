#pragma once

#include "trace/lights/lights.hpp"
#include "view/backend.hpp"

namespace rushlight::trace {

struct LampHit {
  float t;
  std::uint32_t id;
  vec3 normal;
};

/// The sphere or rectangle light that a camera ray sees in front of its hit.
std::optional<LampHit> lamp_before(const Lights& lights, Ray ray, const Hit& hit);

/// Adds the buffers that the job wants of what the centre of each pixel sees: the labels, and the views of the tree.
void draw_labels(const World& world, const Lights& lights, const Job& job, FrameResult& result);

}  // namespace rushlight::trace
