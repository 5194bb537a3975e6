#pragma once

#include "bvh/traverse.hpp"

namespace rushlight::peers {

/// For rays that heed no traits.
struct NoFilter final : bvh::HitFilter {
  bool stops(const bvh::Ray&, const bvh::Hit&) override { return true; }
};

}  // namespace rushlight::peers
